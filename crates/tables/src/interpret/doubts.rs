//! What looks wrong in a table that can be read all the same.

use ndarray::ArrayView2;

use super::{layout::Layout, survey::Tally, vocabulary};

/// Whether a row is, in every column, the sum of the other rows.
pub fn is_sum(values: ArrayView2<f64>, row: usize) -> bool {
    let mut telling = 0;
    let adds_up = values.columns().into_iter().filter(|column| !column[row].is_nan()).all(|column| {
        let own = column[row];
        let others = column.iter().filter(|value| !value.is_nan()).sum::<f64>() - own;
        telling += usize::from(own != 0.0);
        // Published totals come from unrounded parts.
        (others - own).abs() <= 1e-3 * own.abs()
    });
    adds_up && telling > 1 && values.nrows() > 3
}

/// Whether a feature looks like years, codes or classes rather than measurements.
pub fn is_category(layout: &Layout, column: usize, name: &str) -> bool {
    vocabulary::heads_categories(name) || layout.cells(column).take(200).any(vocabulary::has_leading_zero)
}

/// Whether a text column may have been meant as numbers: many cells are, or most are like `12 kg` or `<0.1`.
pub fn hides_numbers(layout: &Layout, column: usize, tally: &Tally) -> bool {
    let is_quantity = |cell: &&str| {
        let cell = cell.trim_start_matches(['<', '>', '≤', '≥', '~', '-', ' ']);
        let rest = cell.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
        rest.len() < cell.len()
            && cell.matches('.').count() < 2
            && !rest.contains(|c: char| c.is_ascii_digit())
    };
    let quantities = layout.cells(column).take(200).filter(is_quantity).count();
    10 * tally.numbers > tally.words || 2 * quantities > layout.samples.len().min(200)
}
