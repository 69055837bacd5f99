//! Where a table comes from.

use geodesica::Sample;
use geodesica_tables::{ReadOptions, Source, Table};

use crate::error::Result;

/// A user's file or a built-in sample.
pub enum Input {
    /// A file, standard input or an upload.
    File(Source),
    /// This many points of a built-in shape, the same in every run.
    Sample(Sample, usize),
}

impl Input {
    /// Reads or draws the table.
    pub fn table(&self, options: &ReadOptions) -> Result<Table> {
        match *self {
            Input::File(ref source) => Ok(geodesica_tables::read(source, options)?),
            Input::Sample(sample, rows) => {
                let mut table = Table::from_array(sample.generate(rows, 0).points);
                table.reading.file = format!("the {} sample", sample.name());
                Ok(table)
            }
        }
    }
}
