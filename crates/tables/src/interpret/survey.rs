//! One pass over every cell, which reads the numbers and counts what each column holds.

use std::collections::HashSet;

use ndarray::Array2;

use super::layout::Layout;
use crate::{
    Decimal,
    number::{Token, Value},
};

/// What a column holds.
#[derive(Clone, Default)]
pub struct Tally {
    pub numbers: usize,
    pub words: usize,
    /// The numbers that need a decimal point.
    pub points: usize,
    /// The numbers that need a decimal comma.
    pub commas: usize,
    /// The numbers, such as 1,234, whose value depends on the decimal mark.
    pub either: usize,
    pub with_unit: usize,
    pub infinite: bool,
}

/// The cells as numbers, NaN where they are none, and each column's tally.
pub fn survey(layout: &Layout) -> (Array2<f64>, Vec<Tally>) {
    let shape = (layout.samples.len(), layout.columns.len());
    let mut tallies = vec![Tally::default(); shape.1];
    let mut values = Vec::with_capacity(shape.0 * shape.1);
    for row in &layout.samples {
        values.extend(
            layout.columns.iter().zip(&mut tallies).map(|(&column, tally)| tally.add(row.token(column))),
        );
    }
    (Array2::from_shape_vec(shape, values).expect("each row gave a value for each column"), tallies)
}

impl Tally {
    #[inline]
    fn add(&mut self, token: Token) -> f64 {
        let Token::Number { value, unit } = token else {
            self.words += usize::from(token == Token::Word);
            return f64::NAN;
        };
        self.numbers += 1;
        self.with_unit += usize::from(unit.is_some());
        self.infinite |= value.likely().is_infinite();
        match value {
            Value::Certain(_) => {}
            Value::Only(Decimal::Point, _) => self.points += 1,
            Value::Only(Decimal::Comma, _) => self.commas += 1,
            Value::Either { .. } => self.either += 1,
        }
        value.likely()
    }

    pub fn is_empty(&self) -> bool {
        self.numbers + self.words == 0
    }

    /// Whether the column is meant as numbers, even if a word or two, such as "ND", fills most of it.
    pub fn is_numeric(&self, layout: &Layout, column: usize) -> bool {
        if self.numbers == 0 || self.numbers >= self.words {
            return self.numbers > 0;
        }
        let (mut numbers, mut words) = (HashSet::new(), HashSet::new());
        let column = layout.columns[column];
        for row in &layout.samples {
            match row.token(column) {
                Token::Number { .. } => numbers.insert(row.cell(column)),
                Token::Word => words.insert(row.cell(column)),
                Token::Missing => continue,
            };
        }
        words.len() <= 2 && numbers.len() > 2 * words.len()
    }

    /// The decimal mark that most of the column's telling cells have.
    pub fn decimal(&self) -> Option<Decimal> {
        (self.points + self.commas > 0).then_some(if self.commas > self.points {
            Decimal::Comma
        } else {
            Decimal::Point
        })
    }
}
