//! Settles each feature's decimal mark, and refuses cells that are not numbers under it.

use ndarray::ArrayViewMut1;

use super::{layout::Layout, survey::Tally};
use crate::{
    Container, Decimal, Delimiter, Error, Problem, Reading, Remark, Spot,
    grid::Row,
    number::{Token, Value},
};

/// A column that is to be a feature.
pub struct Feature<'a> {
    pub layout: &'a Layout<'a>,
    /// The column in the grid.
    pub column: usize,
    pub name: &'a str,
    pub tally: &'a Tally,
    /// The decimal mark that the survey read the column with.
    pub surveyed: Decimal,
}

/// The decimal mark of the file: the one that all its telling columns have, if they agree.
pub fn common_decimal<'a>(tallies: impl Iterator<Item = &'a Tally>) -> Option<Decimal> {
    let mut marks = tallies.filter_map(Tally::decimal);
    marks.next().filter(|&first| marks.all(|other| other == first))
}

impl Feature<'_> {
    /// Makes `values`, which the survey filled in, the column's final numbers.
    pub fn settle(
        &self,
        given: Option<Decimal>,
        common: Option<Decimal>,
        mut values: ArrayViewMut1<f64>,
        reading: &mut Reading,
    ) -> Result<(), Error> {
        let tally = self.tally;
        let decimal = match given.or(tally.decimal()).or(common) {
            Some(decimal) => decimal,
            None => self.assume_decimal(reading)?,
        };
        if decimal == Decimal::Comma && tally.commas + tally.either > 0 {
            reading.decimal = decimal;
        }
        let contrary = if decimal == Decimal::Point { tally.commas } else { tally.points };
        if tally.words + contrary > 0 || tally.infinite || tally.either > 0 && decimal != self.surveyed {
            for (&row, value) in self.layout.samples.iter().zip(&mut values) {
                *value = self.read(row, decimal).map_err(|problem| self.error(problem, row, reading))?;
            }
        }
        if tally.with_unit > 0 { self.check_units(reading) } else { Ok(()) }
    }

    fn read(&self, row: Row, decimal: Decimal) -> Result<f64, Problem> {
        let (cell, column) = (|| row.cell(self.column).to_owned(), || self.name.to_owned());
        match row.token(self.column) {
            Token::Missing => Ok(f64::NAN),
            Token::Word => Err(Problem::NotANumber { cell: cell(), column: column() }),
            Token::Number { value, .. } => match value.under(decimal) {
                Some(value) if value.is_finite() => Ok(value),
                Some(_) => Err(Problem::Infinite { cell: cell(), column: column() }),
                None => Err(Problem::OtherDecimal { cell: cell(), column: column(), decimal }),
            },
        }
    }

    /// The decimal mark where no number in the file tells it, and only the delimiter hints at it.
    fn assume_decimal(&self, reading: &mut Reading) -> Result<Decimal, Error> {
        let doubtful = self.layout.samples.iter().take(if self.tally.either > 0 { usize::MAX } else { 0 });
        let doubtful = doubtful.copied().find_map(|row| match row.token(self.column) {
            Token::Number { value: Value::Either { point, comma }, .. } => Some((row, point, comma)),
            _ => None,
        });
        let Some((row, point, comma)) = doubtful else { return Ok(Decimal::Point) };
        let cell = row.cell(self.column).to_owned();
        let delimiter = match reading.container {
            Container::Text { delimiter: Delimiter::Char(mark), .. } => Some(mark),
            _ => None,
        };
        let has_comma = point.abs() > comma.abs();
        // A fixed three decimals shows in every cell, and a thousands separator only in the large ones.
        let in_every_cell = self.tally.either == self.tally.numbers;
        let (decimal, value) = match (delimiter, has_comma) {
            (Some(';'), true) if in_every_cell => (Decimal::Comma, comma),
            (Some(';'), false) if in_every_cell => (Decimal::Point, point),
            (Some(','), true) => (Decimal::Point, point),
            (Some(';'), _) | (_, true) => {
                return Err(self.error(
                    Problem::AmbiguousDecimal { cell, column: self.name.into() },
                    row,
                    reading,
                ));
            }
            (_, false) => return Ok(Decimal::Point),
        };
        if !reading.remarks.iter().any(|remark| matches!(remark, Remark::DecimalAssumed { .. })) {
            reading.remarks.push(Remark::DecimalAssumed { cell, value });
        }
        Ok(decimal)
    }

    /// Refuses two currencies, or percentages among bare numbers: 7% is read as 7, and 0.07 is not.
    fn check_units(&self, reading: &Reading) -> Result<(), Error> {
        let units = self.layout.samples.iter().filter_map(|&row| match row.token(self.column) {
            Token::Number { value, unit } if value.likely() != 0.0 => Some((row, unit)),
            _ => None,
        });
        let Some((first, Some(unit))) = units.clone().find(|(_, unit)| unit.is_some()) else { return Ok(()) };
        let differs = |other: Option<char>| other.map_or(matches!(unit, '%' | '‰'), |other| other != unit);
        let Some((row, _)) = units.into_iter().find(|&(_, other)| differs(other)) else { return Ok(()) };
        let (cell, other) = (row.cell(self.column).into(), first.cell(self.column).into());
        Err(self.error(Problem::MixedUnits { cell, other, column: self.name.into() }, row, reading))
    }

    fn error(&self, problem: Problem, row: Row, reading: &Reading) -> Error {
        problem.at(reading.at(Spot::Cell { row: row.line, column: self.column + 1 }))
    }
}
