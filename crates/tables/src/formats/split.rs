//! Cuts text into rows and cells.

use std::borrow::Cow;

use csv_core::{ReadRecordResult, ReaderBuilder};

use crate::{Delimiter, Problem, grid::Grid};

/// ASCII's unit separator, which stands in for delimiters that the CSV reader cannot take.
const STAND_IN: char = '\u{1f}';

/// Adds the text's rows to the grid, up to the line of the first problem.
pub fn rows(text: &str, delimiter: Delimiter, grid: &mut Grid) -> Result<(), (usize, Problem)> {
    let (text, mark) = regular(text, delimiter);
    let mut reader = ReaderBuilder::new().delimiter(mark).build();
    let (mut cells, mut ends) = (vec![0; 1 << 12], vec![0; 1 << 8]);
    let (mut start, mut at, mut length, mut count, mut line) = (0, 0, 0, 0, 1);
    loop {
        let (result, read, written, ended) =
            reader.read_record(&text.as_bytes()[at..], &mut cells[length..], &mut ends[count..]);
        (at, length, count) = (at + read, length + written, count + ended);
        match result {
            ReadRecordResult::InputEmpty => {}
            ReadRecordResult::OutputFull => cells.resize(2 * cells.len(), 0),
            ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
            ReadRecordResult::End => return Ok(()),
            ReadRecordResult::Record => {
                let record = text[start..at].trim_start_matches(['\r', '\n']);
                line += line_ends(&text, start..at - record.len());
                let joined = str::from_utf8(&cells[..length]).expect("only ASCII was taken out");
                if !quotes_close(record, joined, &ends[..count]) {
                    return Err((line, Problem::UnclosedQuote));
                }
                grid.push_joined(joined, &ends[..count]);
                grid.end_row(line).map_err(|problem| (line, problem))?;
                line += line_ends(&text, at - record.len()..at);
                (start, length, count) = (at, 0, 0);
            }
        }
    }
}

fn line_ends(text: &str, part: std::ops::Range<usize>) -> usize {
    let bytes = text.as_bytes();
    let marks = memchr::memchr2_iter(b'\n', b'\r', &bytes[part.clone()]);
    // Python's csv module ends lines with CR CR LF on Windows, unless told not to.
    marks
        .filter(|at| !matches!(bytes[part.start + at..], [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..]))
        .count()
}

/// The CSV reader forgives a stray quote, and would let it swallow the rows below.
fn quotes_close(record: &str, joined: &str, ends: &[usize]) -> bool {
    if memchr::memchr2(b'\n', b'\r', joined.as_bytes()).is_none() {
        return true;
    }
    let cells =
        [0].iter().chain(ends).zip(ends).map(|(&start, &end)| joined[start..end].trim_end_matches(' '));
    cells.filter(|cell| cell.contains(['\n', '\r'])).all(|cell| {
        let opened = format!("\"{}", cell.replace('"', "\"\""));
        record.split_once(&opened).is_some_and(|(_, after)| after.trim_start_matches(' ').starts_with('"'))
    })
}

/// The text as the CSV reader needs it: one byte between cells, and no space before an opening quote.
fn regular(text: &str, delimiter: Delimiter) -> (Cow<'_, str>, u8) {
    if let Delimiter::Char(mark) = delimiter
        && mark.is_ascii()
        && memchr::memmem::find(text.as_bytes(), format!("{mark} \"").as_bytes()).is_none()
    {
        return (text.into(), mark as u8);
    }
    #[derive(Clone, Copy, PartialEq)]
    enum At {
        LineStart,
        CellStart,
        Bare,
        Quoted,
        Closed,
    }
    let mut regular = String::with_capacity(text.len());
    let mut at = At::LineStart;
    for c in text.chars() {
        let spaces = delimiter == Delimiter::Spaces && matches!(c, ' ' | '\t' | '\u{3000}');
        let (next, written) = match (at, c) {
            (At::Quoted, '"') => (At::Closed, c),
            (At::Quoted, _) | (At::LineStart | At::CellStart | At::Closed, '"') => (At::Quoted, c),
            (_, '\n' | '\r') => (At::LineStart, c),
            _ if delimiter == Delimiter::Char(c) => (At::CellStart, STAND_IN),
            (At::LineStart | At::CellStart, _) if spaces || c == ' ' => continue,
            _ if spaces => (At::CellStart, STAND_IN),
            _ => (At::Bare, c),
        };
        regular.push(written);
        at = next;
    }
    (regular.into(), STAND_IN as u8)
}
