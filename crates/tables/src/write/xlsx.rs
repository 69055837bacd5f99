//! Tables as sheets.

use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::{Cells, Column};
use crate::{Problem, Table};

pub(super) fn workbook(table: &Table) -> Result<Vec<u8>, Problem> {
    if !table.fits_sheet(0) {
        return Err(Problem::TooLargeForExcel);
    }
    let build = || {
        let mut workbook = Workbook::new();
        // The default is the present time, which would make each run's bytes differ.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        table.write_sheet(workbook.add_worksheet(), 0, None)?;
        workbook.save_to_buffer()
    };
    build().map_err(|failure| Problem::Unwritable(io::Error::other(failure)))
}

impl Table {
    /// Whether it is within Excel's limits, with this many rows and columns to spare.
    pub fn fits_sheet(&self, spare: usize) -> bool {
        let is_short = |text: &str| text.len() <= 32_767 || text.chars().count() <= 32_767;
        let fits = |column: &Column| {
            is_short(&column.name)
                && !matches!(column.cells, Cells::Text(cells) if !cells.iter().all(|cell| is_short(cell)))
        };
        self.values.nrows() + spare < 1_048_576
            && self.columns().is_ok_and(|all| all.len() + spare <= 16_384 && all.iter().all(fits))
    }

    /// Writes it from the row `first`, under a frozen header. With `numbered`, a column of that name counts the rows.
    pub fn write_sheet(
        &self,
        sheet: &mut Worksheet,
        first: u32,
        numbered: Option<&str>,
    ) -> Result<(), XlsxError> {
        let mut columns = self.columns().map_err(|problem| XlsxError::ParameterError(problem.to_string()))?;
        let numbers = ndarray::Array1::range(1.0, self.values.nrows() as f64 + 0.5, 1.0);
        if let Some(name) = numbered {
            columns.insert(0, Column { name: name.into(), cells: Cells::Numbers(numbers.view()) });
        }
        let bold = Format::new().set_bold();
        sheet.set_freeze_panes(first + 1, 0)?;
        for (at, column) in (0..).zip(&columns) {
            sheet.write_string_with_format(first, at, &*column.name, &bold)?;
            let width = match column.cells {
                Cells::Text(cells) => sheet_width(cells.iter().map(String::as_str)),
                Cells::Numbers(_) => 13.0,
            };
            sheet.set_column_width(at, width.max(sheet_width([&*column.name])))?;
        }
        for (line, row) in (first + 1..).zip(0..self.values.nrows()) {
            for (at, column) in (0..).zip(&columns) {
                match &column.cells {
                    Cells::Text(cells) => sheet.write_string(line, at, &cells[row])?,
                    Cells::Numbers(cells) if cells[row].is_nan() => continue,
                    Cells::Numbers(cells) => sheet.write_number(line, at, cells[row])?,
                };
            }
        }
        Ok(())
    }
}

/// The width of a column that fits `cells`, in digits, of which a Chinese character takes two.
pub fn sheet_width<'a>(cells: impl IntoIterator<Item = &'a str>) -> f64 {
    let of = |text: &str| text.chars().map(|c| if c < '\u{2e80}' { 1 } else { 2 }).sum::<usize>();
    (cells.into_iter().map(of).max().unwrap_or(0) + 2).clamp(8, 80) as f64
}
