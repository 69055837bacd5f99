//! Decides whether the first column names the samples, and checks that IDs do.

use std::collections::{HashMap, HashSet};

use ndarray::ArrayView1;

use super::{layout::Layout, survey::Tally, vocabulary};
use crate::{Error, Problem, Reading, Remark, Spot};

/// What the first column is.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Ids,
    /// It would be IDs, but mostly repeats.
    Label,
    /// It counts the rows, with no header that says so.
    Count,
    Feature,
    Ambiguous,
}

/// The rules, first match winning. `values` are the column's cells as numbers.
pub fn judge(
    layout: &Layout,
    column: usize,
    tally: &Tally,
    numeric: bool,
    values: ArrayView1<f64>,
) -> Verdict {
    let header = layout.headers.as_ref().map(|headers| headers[column].as_str());
    let cells = layout.cells(column).filter(|cell| !cell.is_empty());
    let numbers = || values.iter().copied().filter(|value| !value.is_nan());
    let whole = numbers().all(|value| value.fract() == 0.0);
    if !numeric
        || header.is_some_and(vocabulary::heads_ids)
        || whole && cells.clone().any(vocabulary::has_leading_zero)
        || cells.clone().all(vocabulary::is_compact_date)
    {
        return if mostly_repeats(cells, values.len()) { Verdict::Label } else { Verdict::Ids };
    }
    // Separators and units belong to quantities.
    if !whole || tally.with_unit + tally.either > 0 {
        return Verdict::Feature;
    }
    if 10 * numbers().map(f64::to_bits).collect::<HashSet<_>>().len() < 9 * tally.numbers {
        return Verdict::Feature;
    }
    let counts_from = |start: u32| (start..).zip(values).all(|(count, &value)| value == f64::from(count));
    match counts_from(0) || counts_from(1) {
        true if header.is_some_and(vocabulary::heads_an_axis) => Verdict::Feature,
        true => Verdict::Count,
        false => Verdict::Ambiguous,
    }
}

fn mostly_repeats<'a>(mut cells: impl Iterator<Item = &'a str>, rows: usize) -> bool {
    let mut distinct = HashSet::new();
    cells.all(|cell| !distinct.insert(cell) || 2 * distinct.len() <= rows)
}

/// The IDs in a column, as written.
pub fn collect(layout: &Layout, column: usize, reading: &mut Reading) -> Result<Vec<String>, Error> {
    let mut lines = HashMap::with_capacity(layout.samples.len());
    let mut blank = Vec::new();
    for (id, row) in layout.cells(column).zip(&layout.samples) {
        if id.is_empty() {
            blank.push(row.line);
        } else if let Some(first) = lines.insert(id, row.line) {
            let place = reading.at(Spot::Cell { row: row.line, column: layout.columns[column] + 1 });
            return Err(Problem::DuplicateId { id: id.into(), first, second: row.line }.at(place));
        }
    }
    reading.remark_on(blank, Remark::BlankIds);
    Ok(layout.cells(column).map(String::from).collect())
}
