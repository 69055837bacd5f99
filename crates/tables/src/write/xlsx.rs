//! A workbook of one sheet.

use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::{Cells, Column};
use crate::Problem;

pub(super) fn workbook(columns: &[Column], rows: usize) -> Result<Vec<u8>, Problem> {
    if rows >= 1_048_576 || columns.len() > 16_384 {
        return Err(Problem::TooLargeForExcel);
    }
    build(columns, rows).map_err(|failure| match failure {
        XlsxError::MaxStringLengthExceeded => Problem::TooLargeForExcel,
        other => Problem::Unwritable(io::Error::other(other)),
    })
}

fn build(columns: &[Column], rows: usize) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The default is the present time, which would make each run's bytes differ.
    workbook
        .set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let sheet = workbook.add_worksheet();
    let bold = Format::new().set_bold();
    sheet.set_freeze_panes(1, 0)?;
    for (at, column) in (0..).zip(columns) {
        sheet.write_string_with_format(0, at, &*column.name, &bold)?;
        sheet.set_column_width(at, width(column))?;
    }
    for (line, row) in (1..).zip(0..rows) {
        for (at, column) in (0..).zip(columns) {
            match &column.cells {
                Cells::Text(cells) => sheet.write_string(line, at, &cells[row])?,
                Cells::Numbers(cells) if cells[row].is_nan() => continue,
                Cells::Numbers(cells) => sheet.write_number(line, at, cells[row])?,
            };
        }
    }
    workbook.save_to_buffer()
}

/// In digits, of which a Chinese character takes two.
fn width(column: &Column) -> f64 {
    let of = |text: &str| text.chars().map(|c| if c < '\u{2e80}' { 1 } else { 2 }).sum::<usize>();
    let cells = match column.cells {
        Cells::Text(cells) => cells.iter().map(|cell| of(cell)).max().unwrap_or(0),
        Cells::Numbers(_) => 11,
    };
    (cells.max(of(&column.name)) + 2).clamp(8, 60) as f64
}
