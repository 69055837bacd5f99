//! Standardising columns, and bringing extreme magnitudes into the range where squares are safe.

use super::matrix::{Matrix, Ranges};
use crate::context::Context;
use crate::error::Result;

/// `x → (x − offset) / divisor` for each column; with no columns, nothing is done.
pub(crate) struct Scaling {
    pub offsets: Vec<f64>,
    pub divisors: Vec<f64>,
    /// The true length of a distance of 1 between scaled rows. A power of two, so it rounds nothing.
    pub unit: f64,
}

/// A power of two within a factor of two of `value`, and such that its inverse is finite too.
pub(crate) fn power_of_two_near(value: f64) -> f64 {
    f64::from_bits(value.clamp(f64::MIN_POSITIVE, f64::MAX / 4.0).to_bits() & f64::INFINITY.to_bits())
}

impl Scaling {
    /// Leaves ordinary data alone.
    pub fn into_range(ranges: &Ranges) -> Scaling {
        let widest = ranges.low.iter().zip(&ranges.high).map(|(low, high)| high - low).fold(0.0, f64::max);
        let unit = match widest {
            // Scaled down no further than needed, so that small distances beside a huge one keep their squares.
            1e120.. => power_of_two_near(widest / 1e120),
            0.0 | 1e-30.. => return Scaling { offsets: Vec::new(), divisors: Vec::new(), unit: 1.0 },
            _ => power_of_two_near(widest),
        };
        // Only a constant column can be so much larger than its range that it would overflow.
        let offsets =
            ranges.low.iter().zip(&ranges.high).map(|(&low, &high)| if low == high { low } else { 0.0 });
        Scaling { offsets: offsets.collect(), divisors: vec![unit; ranges.low.len()], unit }
    }

    /// Mean 0 and population standard deviation 1. A constant column becomes zeros.
    pub fn standardizing(matrix: &Matrix, ranges: &Ranges) -> Scaling {
        // Moments are taken of (x − low) / width, which neither overflows nor cancels.
        let widths: Vec<f64> =
            ranges.low.iter().zip(&ranges.high).map(|(low, high)| power_of_two_near(high - low)).collect();
        let inverses: Vec<f64> = widths.iter().map(|width| width.recip()).collect();
        let average = |centres: &[f64], power: fn(f64) -> f64| {
            let mut sums = vec![0.0; matrix.columns];
            for row in matrix.values.chunks_exact(matrix.columns) {
                let columns = ranges.low.iter().zip(&inverses).zip(centres);
                for ((sum, x), ((low, inverse), centre)) in sums.iter_mut().zip(row).zip(columns) {
                    *sum += power((x - low) * inverse - centre);
                }
            }
            sums.into_iter().map(|sum| sum / matrix.rows() as f64).collect::<Vec<f64>>()
        };
        let means = average(&vec![0.0; matrix.columns], |x| x);
        let variances = average(&means, |x| x * x);
        let spreads = variances.iter().zip(&widths).map(|(variance, width)| variance.sqrt() * width);
        Scaling {
            offsets: (0..matrix.columns).map(|j| ranges.low[j] + means[j] * widths[j]).collect(),
            divisors: spreads.map(|spread| if spread > 0.0 { spread } else { 1.0 }).collect(),
            unit: 1.0,
        }
    }

    pub fn apply(&self, matrix: &mut Matrix, context: &Context) -> Result<()> {
        if self.divisors.is_empty() {
            return Ok(());
        }
        let block = matrix.rows_per_block() * matrix.columns;
        context.share(context.threads_for(matrix.values.len()), matrix.values.chunks_mut(block), |block| {
            for row in block.chunks_exact_mut(self.divisors.len()) {
                for (x, (offset, divisor)) in row.iter_mut().zip(self.offsets.iter().zip(&self.divisors)) {
                    *x = (*x - offset) / divisor;
                }
            }
            Ok(())
        })
    }
}
