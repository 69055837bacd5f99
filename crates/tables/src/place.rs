//! Places in a file, as its owner sees them.

use std::fmt;

/// A file, or a part of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The file's name, as it was given.
    pub file: String,
    /// The sheet, in a workbook.
    pub sheet: Option<String>,
    /// The part of the file or sheet.
    pub spot: Spot,
}

/// A part of a file or sheet. Counting starts at 1, and a text file's rows are its lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Spot {
    #[default]
    Whole,
    Row(usize),
    Cell {
        row: usize,
        column: usize,
    },
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.file.is_empty() { "the data" } else { &self.file })?;
        if let Some(sheet) = &self.sheet {
            write!(f, ", sheet \"{sheet}\"")?;
        }
        match self.spot {
            Spot::Whole => Ok(()),
            Spot::Row(row) => write!(f, ", row {row}"),
            Spot::Cell { row, column } if self.sheet.is_some() => {
                write!(f, ", cell {}{row}", letters(column))
            }
            Spot::Cell { row, column } => write!(f, ", row {row}, column {column}"),
        }
    }
}

/// A spreadsheet's name for a column: 1 is A, and 27 is AA.
pub(crate) fn letters(column: usize) -> String {
    match column.checked_sub(1) {
        None => String::new(),
        Some(before) => format!("{}{}", letters(before / 26), char::from(b'A' + (before % 26) as u8)),
    }
}
