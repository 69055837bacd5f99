//! Writes a table in any of the output formats.

mod npy;
mod parquet;
pub(crate) mod text;
mod xlsx;

use std::{
    borrow::Cow,
    io::{BufWriter, Write},
    path::Path,
};

use ndarray::ArrayView1;

pub use npy::write_npy;
pub use xlsx::sheet_width;

use crate::{Error, Problem, Table, table::unnamed};

/// A format that tables are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for its extension")]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
    Npy,
    Parquet,
}

impl Format {
    /// The format that a file's extension stands for. A stream such as `/dev/stdout` gets CSV.
    pub fn of_path(path: &Path) -> Result<Self, Error> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("csv") => Ok(Self::Csv),
            Some("tsv" | "txt") => Ok(Self::Tsv),
            Some("xlsx") => Ok(Self::Xlsx),
            Some("npy") => Ok(Self::Npy),
            Some("parquet") => Ok(Self::Parquet),
            None if path.starts_with("/dev")
                || path.metadata().is_ok_and(|m| !m.is_file() && !m.is_dir()) =>
            {
                Ok(Self::Csv)
            }
            _ => Err(Problem::UnknownExtension.in_file(path)),
        }
    }
}

struct Column<'a> {
    name: Cow<'a, str>,
    cells: Cells<'a>,
}

enum Cells<'a> {
    Text(&'a [String]),
    Numbers(ArrayView1<'a, f64>),
}

impl Table {
    /// Writes the IDs, the numbers and then the text columns; `.npy` holds the numbers alone.
    ///
    /// NaN becomes an empty cell. The same table always gives the same bytes.
    pub fn write(&self, format: Format, output: &mut (impl Write + Send)) -> Result<(), Error> {
        self.write_to(format, output).map_err(|problem| problem.in_file(Path::new("the output")))
    }

    fn write_to(&self, format: Format, output: &mut (dyn Write + Send)) -> Result<(), Problem> {
        let (columns, rows) = (self.columns()?, self.values.nrows());
        let mut output = BufWriter::with_capacity(1 << 16, output);
        let written = match format {
            Format::Csv => text::write(&columns, rows, b',', &mut output),
            Format::Tsv => text::write(&columns, rows, b'\t', &mut output),
            Format::Xlsx => output.write_all(&xlsx::workbook(self)?),
            Format::Npy => write_npy(self.values.dim(), self.values.iter().copied(), &mut output),
            Format::Parquet => parquet::write(&columns, &mut output),
        };
        written.and_then(|()| output.flush()).map_err(Problem::Unwritable)
    }

    fn columns(&self) -> Result<Vec<Column<'_>>, Problem> {
        let rows = self.values.nrows();
        let text = |name, cells| text_column(name, cells, rows);
        let ids = self.ids.iter().map(|ids| text(self.id_name.as_deref().unwrap_or("Row"), ids));
        let numbers = self.values.columns().into_iter().enumerate().map(|(index, cells)| {
            let name = self.feature_names.get(index).map_or_else(|| unnamed(index).into(), Cow::from);
            Ok(Column { name, cells: Cells::Numbers(cells) })
        });
        let texts = self.text_columns.iter().map(|column| text(&column.name, &column.cells));
        if self.text_first {
            ids.chain(texts).chain(numbers).collect()
        } else {
            ids.chain(numbers).chain(texts).collect()
        }
    }
}

fn text_column<'a>(name: &'a str, cells: &'a [String], rows: usize) -> Result<Column<'a>, Problem> {
    if cells.len() != rows {
        return Err(Problem::UnevenColumns { column: name.into(), cells: cells.len(), rows });
    }
    Ok(Column { name: name.into(), cells: Cells::Text(cells) })
}
