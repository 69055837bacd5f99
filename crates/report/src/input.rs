//! Where a table comes from.

use geodesica::{Drawn, Sample};
use geodesica_tables::{ReadOptions, Source, Table, TextColumn};
use ndarray::ArrayView1;

use crate::error::Result;

/// A user's file or a built-in sample.
pub enum Input {
    /// A file, standard input or an upload.
    File(Source),
    /// Points of a built-in shape, the same in every run.
    Sample {
        /// The shape.
        sample: Sample,
        /// The number of points.
        rows: usize,
        /// Whether their true coordinates are carried along, as `True1` and `True2`.
        with_truth: bool,
    },
}

impl Input {
    /// Reads or draws the table.
    pub fn table(&self, options: &ReadOptions) -> Result<Table> {
        match *self {
            Input::File(ref source) => Ok(geodesica_tables::read(source, options)?),
            Input::Sample { sample, rows, with_truth } => {
                let Drawn { points, truth } = sample.generate(rows, 0);
                let mut table = Table::from_array(points);
                table.feature_names =
                    ["x", "y", "z"][..table.values.ncols()].iter().map(|&name| name.into()).collect();
                if with_truth {
                    let column = |(axis, values): (usize, ArrayView1<f64>)| TextColumn {
                        name: format!("True{}", axis + 1),
                        cells: values.iter().map(f64::to_string).collect(),
                    };
                    table.text_columns = truth.columns().into_iter().enumerate().map(column).collect();
                    table.reading.text_columns =
                        table.text_columns.iter().map(|column| column.name.clone()).collect();
                    table.reading.shown = Some("True1".into());
                }
                table.single_out(options)?;
                table.reading.file = format!("the {} sample", sample.name());
                Ok(table)
            }
        }
    }
}
