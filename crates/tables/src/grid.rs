//! The cells of a file, before anything is known of what they mean.

use crate::{
    Problem,
    limits::Limit,
    number::{self, Token},
    write::text::spell,
};

/// Rows of cells in one buffer. Rows may differ in length, and empty rows are not kept.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends, from the start of its row's text.
    ends: Vec<u32>,
    /// Whether each cell was stored as a number, up to the last that was.
    typed: Vec<bool>,
    rows: Vec<Extent>,
    /// Where the row being built starts, in `text` and in `ends`.
    open: (usize, usize),
}

struct Extent {
    line: usize,
    text: usize,
    cells: std::ops::Range<usize>,
}

/// A row of a grid. Past its end, cells are empty.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The row's number in the file, counted from 1.
    pub line: usize,
    text: &'a str,
    ends: &'a [u32],
    typed: &'a [bool],
}

impl Grid {
    /// The cells in the row being built.
    pub fn open_cells(&self) -> usize {
        self.ends.len() - self.open.1
    }

    pub fn push_text(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push((self.text.len() - self.open.0) as u32);
    }

    /// Adds a number that the file stores as one, so that its decimal mark is not in doubt.
    pub fn push_typed(&mut self, digits: &str) {
        self.typed.resize(self.ends.len(), false);
        self.typed.push(true);
        self.push_text(digits);
    }

    pub fn push_number(&mut self, value: f64) {
        self.push_typed(spell(value, &mut zmij::Buffer::new()));
    }

    /// Adds cells that lie end to end in `text`.
    pub fn push_joined(&mut self, text: &str, ends: &[usize]) {
        let before = self.text.len() - self.open.0;
        self.text.push_str(text);
        self.ends.extend(ends.iter().map(|end| (before + end) as u32));
    }

    /// Ends the row being built, and forgets it if it is empty.
    pub fn end_row(&mut self, line: usize) -> Result<(), Problem> {
        if trim(&self.text[self.open.0..]).is_empty() {
            self.text.truncate(self.open.0);
            self.ends.truncate(self.open.1);
            self.typed.truncate(self.open.1);
            return Ok(());
        }
        self.keep_row(line)
    }

    /// Ends the row being built, and keeps it even if it is empty.
    pub fn keep_row(&mut self, line: usize) -> Result<(), Problem> {
        let (text, cell) = self.open;
        Limit::Bytes.check(self.text.len() as u64)?;
        Limit::Cells.check(self.ends.len() as u64)?;
        u32::try_from(self.text.len() - text).map_err(|_| Problem::damaged("a row is over 4 GB long"))?;
        self.rows.push(Extent { line, text, cells: cell..self.ends.len() });
        self.open = (self.text.len(), self.ends.len());
        Ok(())
    }

    /// The bytes of text in all the cells.
    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.rows.iter().map(|Extent { line, text, cells }| Row {
            line: *line,
            text: &self.text[*text..],
            ends: &self.ends[cells.clone()],
            typed: self.typed.get(cells.start..).unwrap_or_default(),
        })
    }
}

impl<'a> Row<'a> {
    /// The cells that the file has in this row, empty ones included.
    pub fn len(self) -> usize {
        self.ends.len()
    }

    /// A cell's text, less outer spaces.
    #[inline]
    pub fn cell(self, column: usize) -> &'a str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        trim(&self.text[start as usize..end as usize])
    }

    #[inline]
    pub fn token(self, column: usize) -> Token {
        let typed = column < self.len() && self.typed.get(column) == Some(&true);
        number::read(self.cell(column), typed)
    }

    /// The cells that hold something, with their columns.
    pub fn filled(self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> {
        (0..self.len()).map(move |column| (column, self.cell(column))).filter(|(_, cell)| !cell.is_empty())
    }

    /// The first cell that holds something, with its column.
    pub fn lead(self) -> (usize, &'a str) {
        self.filled().next().unwrap_or_default()
    }

    /// The columns up to the last that holds something.
    pub fn reach(self) -> usize {
        self.filled().next_back().map_or(0, |(column, _)| column + 1)
    }

    /// The columns whose cells are numbers.
    pub fn numbers(self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&column| self.token(column).is_number())
    }
}

/// Also trims what only looks like nothing: padding NULs, end-of-file marks and zero-width characters.
#[inline]
fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => cell,
        _ => cell.trim_matches(|c: char| {
            c.is_whitespace()
                || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        }),
    }
}
