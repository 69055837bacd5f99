//! Parquet, with doubles for numbers and UTF-8 for text.

use std::{
    io::{self, Write},
    sync::Arc,
};

use parquet::{
    basic::{Compression, LogicalType, Repetition, Type as Physical},
    data_type::{ByteArray, ByteArrayType, DoubleType},
    errors::Result,
    file::{properties::WriterProperties, writer::SerializedFileWriter},
    schema::types::Type,
};

use super::{Cells, Column};
use crate::table::distinct_names;

pub(super) fn write(columns: &[Column], output: &mut (impl Write + Send)) -> io::Result<()> {
    Ok(write_columns(columns, output)?)
}

fn write_columns(columns: &[Column], output: &mut (impl Write + Send)) -> Result<()> {
    // Readers of Parquet find columns by name.
    let names = distinct_names(columns.iter().map(|column| column.name.to_string()));
    let fields = columns.iter().zip(&names).map(|(column, name)| field(name, &column.cells).map(Arc::new));
    let schema = Type::group_type_builder("table").with_fields(fields.collect::<Result<_>>()?).build()?;
    let properties =
        WriterProperties::builder().set_compression(Compression::SNAPPY).set_dictionary_enabled(false);
    let mut file = SerializedFileWriter::new(output, schema.into(), properties.build().into())?;
    let mut group = file.next_row_group()?;
    for column in columns {
        let mut writer = group.next_column()?.expect("the schema has a field for each column");
        match &column.cells {
            Cells::Text(cells) => {
                let cells: Vec<ByteArray> = cells.iter().map(|cell| cell.as_str().into()).collect();
                writer.typed::<ByteArrayType>().write_batch(&cells, None, None)?;
            }
            Cells::Numbers(cells) => {
                let present: Vec<i16> = cells.iter().map(|value| i16::from(!value.is_nan())).collect();
                let values: Vec<f64> = cells.iter().copied().filter(|value| !value.is_nan()).collect();
                writer.typed::<DoubleType>().write_batch(&values, Some(&present), None)?;
            }
        }
        writer.close()?;
    }
    group.close()?;
    file.close().map(drop)
}

fn field(name: &str, cells: &Cells) -> Result<Type> {
    let (physical, logical, repetition) = match cells {
        Cells::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String), Repetition::REQUIRED),
        Cells::Numbers(_) => (Physical::DOUBLE, None, Repetition::OPTIONAL),
    };
    Type::primitive_type_builder(name, physical)
        .with_logical_type(logical)
        .with_repetition(repetition)
        .build()
}
