//! Decides whether the first column names the samples, and checks that IDs do.

use std::{
    collections::{HashMap, HashSet},
    hash::BuildHasher,
};

use ndarray::ArrayView1;

use super::{layout::Layout, survey::Tally, vocabulary};
use crate::{Error, Problem, Reading, Remark, Spot};

/// What the first column is.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Ids,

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
        return Verdict::Ids;
    }
    // Separators and units belong to quantities.
    if !whole || tally.with_unit + tally.either > 0 {
        return Verdict::Feature;
    }
    let counts_from = |start: u32| (start..).zip(values).all(|(count, &value)| value == f64::from(count));
    if counts_from(0) || counts_from(1) {
        return if header.is_some_and(vocabulary::heads_an_axis) { Verdict::Feature } else { Verdict::Count };
    }
    let distinct = numbers().map(f64::to_bits).collect::<HashSet<_>>().len();
    if 10 * distinct < 9 * tally.numbers { Verdict::Feature } else { Verdict::Ambiguous }
}

/// How many different IDs a column holds.
pub struct Variety {
    distinct: usize,
}

impl Variety {
    /// Sorting hashes is several times quicker than a set, and a collision only leads to the exact check.
    pub fn of(layout: &Layout, column: usize) -> Self {
        let hasher = foldhash::quality::FixedState::default();
        let mut hashes =
            layout.threads.each(layout.samples.len(), |sample| hasher.hash_one(layout.cell(sample, column)));
        let blank = hasher.hash_one("");
        hashes.retain(|&hash| hash != blank);
        hashes.sort_unstable();
        hashes.dedup();
        Self { distinct: hashes.len() }
    }

    pub fn mostly_repeats(&self, layout: &Layout) -> bool {
        2 * self.distinct <= layout.samples.len()
    }
}

/// Refuses an ID that occurs twice, and remarks on blank ones.
pub fn check(layout: &Layout, column: usize, variety: &Variety, reading: &mut Reading) -> Result<(), Error> {
    if variety.distinct == layout.samples.len() {
        return Ok(());
    }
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
    Ok(())
}
