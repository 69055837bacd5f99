//! The engine's own copy of dense rows.

use std::any::TypeId;
use std::borrow::Cow;
use std::hash::BuildHasher;

use bytemuck::Pod;
use ndarray::{ArrayView2, ArrayViewMut2, Axis, CowArray, Ix2};

use crate::context::{Buffer, Context, Stage};
use crate::data::Number;
use crate::error::{Error, Result};

/// Beyond this, sums of a few distances could overflow.
const LARGEST_VALUE: f64 = 1e300;

/// Finite numbers, row after row.
pub(crate) struct Matrix {
    values: Values,
    pub columns: usize,
}

/// Long rows stay as narrow as they came, and are widened one at a time.
enum Values {
    Doubles(Buffer<f64>),
    Singles(Buffer<f32>),
    Bytes(Buffer<u8>),
}

macro_rules! with_values {
    ($given:expr, $values:ident => $body:expr) => {
        match $given {
            Values::Doubles($values) => $body,
            Values::Singles($values) => $body,
            Values::Bytes($values) => $body,
        }
    };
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
    fn widen<A: Number>(&mut self, low: &[A], high: &[A]) {
        self.low
            .iter_mut()
            .zip(low)
            .for_each(|(least, &x)| *least = if x.into() < *least { x.into() } else { *least });
        self.high
            .iter_mut()
            .zip(high)
            .for_each(|(most, &x)| *most = if x.into() > *most { x.into() } else { *most });
    }
}

impl Matrix {
    pub fn wide(values: Buffer<f64>, columns: usize) -> Matrix {
        Matrix { values: Values::Doubles(values), columns }
    }

    /// Copies, checks and surveys `rows`.
    pub fn copy<A: Number>(rows: ArrayView2<'_, A>, context: &Context) -> Result<(Matrix, Survey)> {
        let (columns, is_long) = (rows.ncols(), rows.ncols() > 64);
        let (values, survey) = if is_long && TypeId::of::<A>() == TypeId::of::<u8>() {
            copy_as(rows, |x| x as u8, Values::Bytes, context)
        } else if is_long && TypeId::of::<A>() == TypeId::of::<f32>() {
            copy_as(rows, |x| x as f32, Values::Singles, context)
        } else {
            copy_as(rows, |x| x, Values::Doubles, context)
        }?;
        Ok((Matrix { values, columns }, survey))
    }

    /// Calls `edit` with each row's number and values.
    pub fn edit(
        &mut self,
        context: &Context,
        edit: impl Fn(usize, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (height, columns) = (rows_per_block(self.columns), self.columns);
        if let Cow::Owned(values) = self.values() {
            self.values = Values::Doubles(Buffer::Heap(values));
        }
        let Values::Doubles(values) = &mut self.values else { unreachable!("they were just widened") };
        context.share(
            context.threads_for(values.len()),
            values.chunks_mut(height * columns).enumerate(),
            |(block, values)| {
                (block * height..)
                    .zip(values.chunks_exact_mut(columns))
                    .try_for_each(|(row, values)| edit(row, values))
            },
        )
    }

    pub fn rows(&self) -> usize {
        with_values!(&self.values, values => values.len()) / self.columns
    }

    pub fn bytes(&self) -> usize {
        with_values!(&self.values, values => size_of_val(&**values))
    }

    #[inline(always)]
    fn part(&self, range: std::ops::Range<usize>) -> Cow<'_, [f64]> {
        match &self.values {
            Values::Doubles(values) => values[range].into(),
            Values::Singles(values) => values[range].iter().map(|&x| f64::from(x)).collect(),
            Values::Bytes(values) => values[range].iter().map(|&x| f64::from(x)).collect(),
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> Cow<'_, [f64]> {
        self.part(row * self.columns..(row + 1) * self.columns)
    }

    pub fn values(&self) -> Cow<'_, [f64]> {
        self.part(0..self.rows() * self.columns)
    }

    pub fn array(&self) -> CowArray<'_, f64, Ix2> {
        let all = match self.values() {
            Cow::Borrowed(values) => CowArray::from(ndarray::aview1(values)),
            Cow::Owned(values) => ndarray::Array1::from(values).into(),
        };
        all.into_shape_with_order((self.rows(), self.columns)).expect("whole rows")
    }

    pub fn select(&self, rows: &[usize]) -> Result<Matrix> {
        fn of<T: Pod>(values: &[T], rows: &[usize], columns: usize) -> Result<Buffer<T>> {
            let mut chosen = Buffer::zeroed(rows.len() * columns)?;
            chosen
                .chunks_mut(columns)
                .zip(rows)
                .for_each(|(to, &row)| to.copy_from_slice(&values[row * columns..][..columns]));
            Ok(chosen)
        }
        let values = match &self.values {
            Values::Doubles(values) => Values::Doubles(of(values, rows, self.columns)?),
            Values::Singles(values) => Values::Singles(of(values, rows, self.columns)?),
            Values::Bytes(values) => Values::Bytes(of(values, rows, self.columns)?),
        };
        Ok(Matrix { values, columns: self.columns })
    }
}

/// Enough rows to fill a huge page, so that threads seldom fault on the same one.
fn rows_per_block(columns: usize) -> usize {
    (1_usize << 18).div_ceil(columns)
}

fn copy_as<A: Number, T: Number + Pod>(
    rows: ArrayView2<A>,
    narrow: impl Fn(f64) -> T + Sync,
    wrap: fn(Buffer<T>) -> Values,
    context: &Context,
) -> Result<(Values, Survey)> {
    let (columns, height) = (rows.ncols(), rows_per_block(rows.ncols()));
    context.reserve(rows.len().saturating_mul(size_of::<T>()))?;
    let (mut values, mut hashes) = (Buffer::<T>::zeroed(rows.len())?, vec![0; rows.nrows()]);
    let blocks = rows
        .axis_chunks_iter(Axis(0), height)
        .zip(values.chunks_mut(height * columns).zip(hashes.chunks_mut(height)));
    let tally = context.tally(Stage::Prepare, 1, rows.nrows() as u64);
    let found = context.share_with(
        context.threads_for(rows.len()),
        blocks,
        || Ok((Ranges::empty(columns), true)),
        |(ranges, valid), (source, (values, hashes))| {
            let mut block = ArrayViewMut2::from_shape(source.dim(), &mut *values).expect("equal sizes");
            // Adding zero turns −0 into 0, so that equal rows have equal bytes.
            block.zip_mut_with(&source, |to, &from| *to = narrow(from.into() + 0.0));
            *valid &= survey(values, hashes, ranges, context);
            tally.add(hashes.len() as u64)
        },
    )?;
    let mut ranges = Ranges::empty(columns);
    for (part, valid) in found {
        if !valid && let Some(at) = values.iter().position(|&value| !is_valid(value.into())) {
            return Err(Error::BadValue {
                row: at / columns,
                column: at % columns,
                value: values[at].into(),
            });
        }
        ranges.widen(&part.low, &part.high);
    }
    Ok((wrap(values), Survey { hashes, ranges }))
}

#[inline(always)]
pub(super) fn is_valid(value: f64) -> bool {
    value.abs() <= LARGEST_VALUE
}

/// Hashes each row and widens `ranges`. Returns whether all values are valid.
fn survey<T: Number + Pod>(values: &[T], hashes: &mut [u64], ranges: &mut Ranges, context: &Context) -> bool {
    fearless_simd::dispatch!(context.simd.level, _ => {
        let mut valid = true;
        for (row, hash) in values.chunks_exact(ranges.low.len()).zip(hashes) {
            *hash = foldhash::fast::FixedState::default().hash_one(bytemuck::cast_slice::<T, u8>(row));
            ranges.widen(row, row);
            for &value in row {
                valid &= is_valid(value.into());
            }
        }
        valid
    })
}
