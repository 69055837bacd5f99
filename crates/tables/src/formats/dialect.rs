//! Finds the delimiter: the one that leaves the most digits inside numbers.
//!
//! Evenness alone cannot tell `1,5;2,5` cut at the commas from the same cut at the semicolon.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

use super::split;
use crate::{Delimiter, threads::Threads};

/// ASCII's unit separator, which stands in for delimiters that are not one byte.
const STAND_IN: char = '\u{1f}';

/// In order of preference: text is full of commas, but holds the others only for a reason.
const MARKS: [char; 5] = ['\t', ';', '|', ',', '，'];

pub fn delimiter(text: &str) -> Delimiter {
    let sample = sample(text);
    let fits = MARKS.map(|mark| (mark, Fit::of(sample, Delimiter::Char(mark))));
    let (mark, best) = fits
        .into_iter()
        .min_by_key(|(_, fit)| Reverse((fit.digits, fit.width > 1 && !fit.cuts_one_column)))
        .expect("there are marks to try");
    // Names hold spaces, so spaces must cut no less evenly, and a deliberate mark yields only if it is ragged.
    let spaces = Fit::of(sample, Delimiter::Spaces);
    let deliberate = mark != ',' && best.width > 1 && best.digits > 0;
    let better = if deliberate {
        mark == '\t' && spaces.digits == best.digits && spaces.ragged_numbers < best.ragged_numbers
    } else {
        spaces.digits > best.digits && (best.width == 1 || best.digits == 0 || spaces.even >= best.even)
    };
    if better && spaces.width > 1 { Delimiter::Spaces } else { Delimiter::Char(mark) }
}

/// The first lines: enough to get past a long preamble, and several however long they are.
fn sample(text: &str) -> &str {
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    let enough = line_ends.enumerate().find(|&(lines, at)| lines >= 8 && at >= 1 << 15);
    enough.map_or(text, |(_, at)| &text[..at])
}

/// How well a delimiter cuts the text.
struct Fit {
    digits: usize,
    /// The usual length of a row with numbers.
    width: usize,
    /// The rows of that length.
    even: usize,
    /// The rows with numbers of another length.
    ragged_numbers: usize,
    /// Whether pairs stand under a single name, as a column with decimal commas does when cut at them.
    cuts_one_column: bool,
}

impl Fit {
    fn of(sample: &str, delimiter: Delimiter) -> Self {
        let (sample, mark) = regular(sample, delimiter);
        // The sample may end inside quotes, and the rows before that are evidence enough.
        let (grid, _) = split::rows(&sample, mark, Threads::ONE);
        let mut digits = 0;
        let mut lengths = BTreeMap::<usize, usize>::new();
        for row in grid.rows() {
            let own: usize =
                row.numbers().map(|at| row.cell(at).chars().filter(|c| c.is_numeric()).count()).sum();
            if own > 0 {
                digits += own;
                *lengths.entry(row.len()).or_default() += 1;
            }
        }
        let (width, usual) =
            lengths.iter().max_by_key(|&(_, rows)| rows).map_or((1, 0), |(&w, &rows)| (w, rows));
        let even = grid.rows().filter(|row| row.len() == width).count();
        let header = grid.rows().take_while(|row| row.numbers().next().is_none()).last();
        let cuts_one_column =
            width == 2 && header.is_some_and(|row| row.len() == 1 && !row.cell(0).starts_with('#'));
        Self { digits, width, even, cuts_one_column, ragged_numbers: lengths.values().sum::<usize>() - usual }
    }
}

/// The text as it is split: one byte between cells, and no space before an opening quote.
pub fn regular(text: &str, delimiter: Delimiter) -> (Cow<'_, str>, u8) {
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
