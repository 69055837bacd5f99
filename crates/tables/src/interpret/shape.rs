//! What a typical row of data looks like, so that other rows can be told from it.

use super::vocabulary;
use crate::{grid::Row, number::Token};

/// The columns that typical rows fill.
pub struct Shape {
    /// The columns that mostly hold numbers.
    pub numeric: Vec<usize>,
    /// The first column that rows usually fill.
    pub first: usize,
    /// The usual number of cells in a row, empty ones included.
    pub length: usize,
    /// The usual number of filled cells in a row.
    pub filled: usize,
}

/// What a row has in the numeric columns.
#[derive(Default)]
pub struct Census {
    pub numbers: usize,
    pub words: usize,
    /// Marks of a missing value, such as NA.
    pub marks: usize,
}

impl Shape {
    /// `None` if no row has a number.
    pub fn of(rows: &[Row]) -> Option<Self> {
        let has_number = |row: &Row| row.numbers().next().is_some();
        let is_typical = |row: &Row| has_number(row) && !vocabulary::is_note(row.lead().1);
        // An odd step keeps clear of patterns that alternate.
        let mut sample: Vec<Row> =
            rows.iter().copied().step_by((rows.len() / 200) | 1).filter(is_typical).collect();
        if sample.is_empty() {
            sample = rows.iter().copied().filter(has_number).take(200).collect();
        }
        let width = sample.iter().map(|row| row.len()).max()?;
        let share = |test: &dyn Fn(Row) -> bool| sample.iter().filter(|&&row| test(row)).count();
        let is_numeric = |&column: &usize| {
            let numbers = share(&|row| row.token(column).is_number());
            numbers > 0 && numbers >= share(&|row| row.token(column) == Token::Word)
        };
        let usual = |measure: fn(Row) -> usize| {
            let mut measures: Vec<usize> = sample.iter().map(|&row| measure(row)).collect();
            *measures.select_nth_unstable(sample.len() / 2).1
        };
        Some(Self {
            numeric: (0..width).filter(is_numeric).collect(),
            first: usual(|row| row.lead().0),
            length: usual(|row| row.len()),
            filled: usual(|row| row.filled().count()),
        })
    }

    pub fn census(&self, row: Row) -> Census {
        let mut census = Census::default();
        for &column in &self.numeric {
            match row.token(column) {
                Token::Number { .. } => census.numbers += 1,
                Token::Word => census.words += 1,
                Token::Missing => census.marks += usize::from(!row.cell(column).is_empty()),
            }
        }
        census
    }

    /// The numbers that a row has in the numeric columns.
    pub fn numbers(&self, row: Row) -> Vec<f64> {
        self.numeric.iter().filter_map(|&column| row.token(column).likely()).collect()
    }

    /// Whether a row has numbers where data has them, and few words there.
    pub fn is_data(&self, row: Row) -> bool {
        let Census { numbers, words, marks } = self.census(row);
        numbers > words && 2 * (numbers + marks) >= self.numeric.len().min(self.filled)
    }

    /// Whether a row has words where data has numbers, and is more than a title.
    pub fn is_heading(&self, row: Row) -> bool {
        let Census { numbers, words, .. } = self.census(row);
        let names_the_only_feature = self.numeric.len() == 1 || self.filled == 2 && row.lead().0 > self.first;
        words >= numbers.max(1) && (row.filled().nth(1).is_some() || names_the_only_feature)
    }
}
