//! Standardising columns, and bringing extreme magnitudes into the range where squares are safe.

use serde::{Deserialize, Serialize};

use super::matrix::Ranges;
use super::rows::Rows;
use crate::context::Context;
use crate::error::Result;

/// `x → (x − offset) / divisor` for each column. Sparse rows skip the offsets, which change no difference.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Scaling {
    pub offsets: Vec<f64>,
    pub divisors: Vec<f64>,
}

/// A power of two within a factor of two of `value`, and such that its inverse is finite too.
pub(crate) fn power_of_two_near(value: f64) -> f64 {
    f64::from_bits(value.clamp(f64::MIN_POSITIVE, f64::MAX / 4.0).to_bits() & f64::INFINITY.to_bits())
}

impl Scaling {
    pub(super) fn dividing(divisors: impl Iterator<Item = f64>) -> Scaling {
        let divisors: Vec<f64> = divisors.collect();
        Scaling { offsets: vec![0.0; divisors.len()], divisors }
    }

    /// Divides all columns by one power of two. Ordinary data needs none.
    pub(super) fn into_range(ranges: &Ranges) -> Option<Scaling> {
        let widest = ranges.low.iter().zip(&ranges.high).map(|(low, high)| high - low).fold(0.0, f64::max);
        let unit = match widest {
            // Scaled down no further than needed, so that small distances beside a huge one keep their squares.
            1e120.. => power_of_two_near(widest / 1e120),
            0.0 | 1e-30.. => return None,
            _ => power_of_two_near(widest),
        };
        // Only a constant column can be so much larger than its range that it would overflow.
        let offsets =
            ranges.low.iter().zip(&ranges.high).map(|(&low, &high)| if low == high { low } else { 0.0 });
        Some(Scaling { offsets: offsets.collect(), divisors: vec![unit; ranges.low.len()] })
    }

    /// Mean 0 and population standard deviation 1. A constant column becomes zeros.
    pub(super) fn standardizing(rows: &Rows, ranges: &Ranges) -> Scaling {
        let (count, columns) = rows.dim();
        // Moments are taken of (x − low) / width, which neither overflows nor cancels.
        let widths: Vec<f64> =
            ranges.low.iter().zip(&ranges.high).map(|(low, high)| power_of_two_near(high - low)).collect();
        let inverses: Vec<f64> = widths.iter().map(|width| width.recip()).collect();
        let average = |centres: &[f64], power: fn(f64) -> f64| {
            let term = |j: usize, x: f64| power((x - ranges.low[j]) * inverses[j] - centres[j]);
            let mut sums = vec![0.0; columns];
            match rows {
                Rows::Dense(matrix) => (0..count).map(|row| matrix.row(row)).for_each(|row| {
                    sums.iter_mut().zip(&*row).enumerate().for_each(|(j, (sum, &x))| *sum += term(j, x));
                }),
                Rows::Sparse(sparse) => {
                    let mut zeros = vec![count; columns];
                    for (j, x) in sparse.rows().flatten() {
                        sums[j] += term(j, x);
                        zeros[j] -= 1;
                    }
                    (0..columns)
                        .filter(|&j| zeros[j] > 0)
                        .for_each(|j| sums[j] += zeros[j] as f64 * term(j, 0.0));
                }
            }
            sums.into_iter().map(|sum| sum / count as f64).collect::<Vec<f64>>()
        };
        let means = average(&vec![0.0; columns], |x| x);
        let variances = average(&means, |x| x * x);
        let spreads = variances.iter().zip(&widths).map(|(variance, width)| variance.sqrt() * width);
        let mean =
            |j: usize| if let Rows::Dense(_) = rows { ranges.low[j] + means[j] * widths[j] } else { 0.0 };
        Scaling {
            offsets: (0..columns).map(mean).collect(),
            divisors: spreads.map(|spread| if spread > 0.0 { spread } else { 1.0 }).collect(),
        }
    }

    #[inline(always)]
    fn apply_to_row(&self, row: &mut [f64]) {
        for (x, (offset, divisor)) in row.iter_mut().zip(self.offsets.iter().zip(&self.divisors)) {
            *x = (*x - offset) / divisor;
        }
    }

    pub fn undo(&self, row: ndarray::ArrayViewMut1<f64>) {
        for (x, (offset, divisor)) in row.into_iter().zip(self.offsets.iter().zip(&self.divisors)) {
            *x = *x * divisor + offset;
        }
    }

    pub(super) fn ranges_after(&self, ranges: &Ranges) -> Ranges {
        let mut ranges = ranges.clone();
        self.apply_to_row(&mut ranges.low);
        self.apply_to_row(&mut ranges.high);
        ranges
    }

    pub(super) fn apply(&self, rows: &mut Rows, context: &Context) -> Result<()> {
        match rows {
            Rows::Dense(matrix) => matrix.edit(context, |_, row| {
                self.apply_to_row(row);
                Ok(())
            }),
            Rows::Sparse(sparse) => {
                sparse
                    .lists
                    .links
                    .iter_mut()
                    .for_each(|entry| entry.length /= self.divisors[entry.to as usize]);
                Ok(())
            }
        }
    }
}
