//! Workbooks.

use std::io::{Cursor, Write};

use ndarray::array;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};
use serde_json::json;

use crate::{assert_says, ids, read_with, refusal, table};

/// A sheet whose table starts at B2. A cell that starts with an apostrophe is stored as text.
fn sheet(name: &str, rows: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, cells) in (1..).zip(rows.lines()) {
        for (column, cell) in (1..).zip(cells.split('|')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, cell.trim_start_matches('\'')),
            }
            .unwrap();
        }
    }
    sheet
}

fn book(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut book = Workbook::new();
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    book.save_to_buffer().unwrap()
}

fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_first_sheet_with_a_real_table_is_read_unless_another_is_named() {
    let mut hidden = sheet("old", "n|x|y\np|0|0\nq|0|0");
    hidden.set_hidden(true);
    let bytes = book([
        sheet("About", "Notes\nVersion|2"),
        hidden,
        sheet("2023", "n|x|y\na|1|2\nb|3|4"),
        sheet("Later", "n|x|y\nc|1|2\nd|3|4\ne|5|6"),
    ]);
    assert_says(table(&bytes).reading, &["sheet \"2023\"", "--sheet): \"About\", \"Later\""]);
    for name in ["later", "4"] {
        assert_eq!(ids(&read_with(&bytes, json!({"sheet": name})).unwrap()), ["c", "d", "e"]);
    }
    assert_says(read_with(&bytes, json!({"sheet": "x"})).unwrap_err(), &["no sheet \"x\"", "\"Later\""]);
}

#[test]
fn a_bad_cell_is_named_as_the_spreadsheet_names_it() {
    assert_eq!(
        refusal(book([sheet("2024", "n|age|income\na|1|2\nb|3|12..5\nc|4|5")])),
        "data, sheet \"2024\", cell D4: \"12..5\" in column \"income\" is not a number\n  Correct the cell, or \
         leave the column out with --exclude income"
    );
}

#[test]
fn stored_numbers_are_untouched_by_the_marks_of_numbers_stored_as_text() {
    assert_eq!(
        table(book([sheet("s", "n|x\na|1.234\nb|2,5\nc|'1.234")])).values,
        array![[1.234], [2.5], [1234.0]]
    );
}

#[test]
fn dates_and_padded_codes_come_back_as_shown() {
    let mut sheet = sheet("s", "stock|day|x\n0|0|1.5\n0|0|2.5");
    for (row, code, moment) in [(2, 737, "2024-01-10"), (3, 300572, "2024-01-10T08:30:00")] {
        sheet.write_with_format(row, 1, code, &Format::new().set_num_format("000000")).unwrap();
        let moment = ExcelDateTime::parse_from_str(moment).unwrap();
        sheet.write_with_format(row, 2, &moment, &Format::new().set_num_format("d/m/yy")).unwrap();
    }
    let table = table(book([sheet]));
    assert_eq!(ids(&table), ["000737", "300572"]);
    assert_eq!(table.text_columns[0].cells, ["2024-01-10", "2024-01-10 08:30:00"]);
}

#[test]
fn a_stray_cell_in_the_far_corner_is_a_note() {
    let mut sheet = sheet("s", "n|x|y\na|1|2\nb|3|4");
    sheet.write(1_048_575, 16_383, "oops").unwrap();
    assert_says(table(book([sheet])).reading, &["2 rows, 2 features", "row 1048576"]);
}

#[test]
fn an_opendocument_sheet_is_read() {
    let text = |text| {
        format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
    };
    let twice = |value| {
        format!(
            r#"<table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="{value}"/>"#
        )
    };
    let rows = [text("n") + &text("x") + &text("y"), text("a") + &twice(1.5), text("b") + &twice(2.0)];
    let rows = rows.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat();
    let content = format!(
        r#"<office:document-content><table:table table:name="s">{rows}</table:table></office:document-content>"#
    );
    let table = table(archive(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ]));
    assert_eq!((ids(&table), &table.values), (vec!["a", "b"], &array![[1.5, 1.5], [2.0, 2.0]]));
}

#[test]
fn a_small_workbook_that_unpacks_to_a_huge_one_is_refused() {
    let claiming = |size: u32| {
        let mut bytes = archive(&[("[Content_Types].xml", &[b' '; 10_000])]);
        let entry = bytes.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        refusal(bytes)
    };
    assert_says(claiming(4_000_000_000), &["unpacks to over 2 GB"]);
    assert_says(claiming(500_000_000), &["over 200 times its size"]);
    assert_says(claiming(100), &["damaged"]);
}

#[test]
fn an_archive_that_is_no_workbook_is_refused() {
    assert_says(refusal(archive(&[("data.csv", b"x\n1\n")])), &["ZIP archive"]);
}
