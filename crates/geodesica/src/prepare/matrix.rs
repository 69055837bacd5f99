//! The engine's own copy of dense rows.

use std::hash::BuildHasher;

use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use crate::context::{Buffer, Context, Stage};
use crate::data::Number;
use crate::error::{Error, Result};

/// Beyond this, sums of a few distances could overflow.
const LARGEST_VALUE: f64 = 1e300;

/// Finite numbers, row after row.
pub(crate) struct Matrix {
    pub values: Buffer<f64>,
    pub columns: usize,
}

/// What is learned about the rows while they are copied.
pub(crate) struct Survey {
    pub hashes: Vec<u64>,
    pub ranges: Ranges,
}

/// The least and the greatest value of each column.
#[derive(Clone)]
pub(crate) struct Ranges {
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl Ranges {
    pub fn empty(columns: usize) -> Self {
        Ranges { low: vec![f64::INFINITY; columns], high: vec![f64::NEG_INFINITY; columns] }
    }

    pub fn include(&mut self, column: usize, value: f64) {
        (self.low[column], self.high[column]) = (self.low[column].min(value), self.high[column].max(value));
    }

    #[inline(always)]
    fn widen(&mut self, low: &[f64], high: &[f64]) {
        self.low.iter_mut().zip(low).for_each(|(least, &x)| *least = if x < *least { x } else { *least });
        self.high.iter_mut().zip(high).for_each(|(most, &x)| *most = if x > *most { x } else { *most });
    }
}

impl Matrix {
    /// Copies, checks and surveys `rows`, a cacheful at a time.
    pub fn copy<A: Number>(rows: ArrayView2<'_, A>, context: &Context) -> Result<(Matrix, Survey)> {
        let columns = rows.ncols();
        let mut matrix = Matrix { values: Buffer::zeroed(rows.len())?, columns };
        let mut hashes = vec![0; rows.nrows()];
        let height = matrix.rows_per_block();
        let blocks = (rows.axis_chunks_iter(Axis(0), height))
            .zip(matrix.values.chunks_mut(height * columns).zip(hashes.chunks_mut(height)));
        let tally = context.tally(Stage::Prepare, 1, rows.nrows() as u64);
        let found = context.share_with(
            context.threads_for(rows.len()),
            blocks,
            || Ok((Ranges::empty(columns), true)),
            |(ranges, valid), (source, (values, hashes))| {
                let mut block = ArrayViewMut2::from_shape(source.dim(), &mut *values).expect("equal sizes");
                // Adding zero turns −0 into 0, so that equal rows have equal bytes.
                block.zip_mut_with(&source, |to, &from| *to = from.into() + 0.0);
                *valid &= survey(values, hashes, ranges, context);
                tally.add(hashes.len() as u64)
            },
        )?;
        let mut ranges = Ranges::empty(columns);
        for (part, valid) in found {
            if !valid && let Some(at) = matrix.values.iter().position(|&value| !is_valid(value)) {
                return Err(Error::BadValue {
                    row: at / columns,
                    column: at % columns,
                    value: matrix.values[at],
                });
            }
            ranges.widen(&part.low, &part.high);
        }
        Ok((matrix, Survey { hashes, ranges }))
    }

    /// Calls `edit` with each row's number and values.
    pub fn edit(
        &mut self,
        context: &Context,
        edit: impl Fn(usize, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (height, columns, threads) =
            (self.rows_per_block(), self.columns, context.threads_for(self.values.len()));
        context.share(threads, self.values.chunks_mut(height * columns).enumerate(), |(block, values)| {
            (block * height..)
                .zip(values.chunks_exact_mut(columns))
                .try_for_each(|(row, values)| edit(row, values))
        })
    }

    /// Enough rows to fill a huge page, so that threads seldom fault on the same one.
    fn rows_per_block(&self) -> usize {
        (1_usize << 18).div_ceil(self.columns)
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub fn view(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.rows(), self.columns), &self.values).expect("whole rows")
    }

    /// Keeps only `rows`, which ascend.
    pub fn keep(&mut self, rows: &[usize]) -> Result<()> {
        if rows.len() < self.rows() {
            for (to, &from) in rows.iter().enumerate() {
                self.values.copy_within(from * self.columns..(from + 1) * self.columns, to * self.columns);
            }
            self.values = Buffer::copy_of(&self.values[..rows.len() * self.columns])?;
        }
        Ok(())
    }
}

#[inline(always)]
pub(super) fn is_valid(value: f64) -> bool {
    value.abs() <= LARGEST_VALUE
}

/// Hashes each row and widens `ranges`. Returns whether all values are valid.
fn survey(values: &[f64], hashes: &mut [u64], ranges: &mut Ranges, context: &Context) -> bool {
    fearless_simd::dispatch!(context.simd.level, _ => {
        let mut valid = true;
        for (row, hash) in values.chunks_exact(ranges.low.len()).zip(hashes) {
            *hash = foldhash::fast::FixedState::default().hash_one(bytemuck::cast_slice::<f64, u8>(row));
            ranges.widen(row, row);
            for &value in row {
                valid &= is_valid(value);
            }
        }
        valid
    })
}
