//! Rows rounded to 16-bit integers, whose products are exact and four times as fast as `f64`'s.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use fearless_simd::dispatch;

use super::Search;
use crate::context::Buffer;
use crate::error::Result;

/// The number of rows that are stored side by side.
pub(super) const BAND: usize = 32;

/// The length of each rounded row. No entry passes `i16`, and no product of two rows passes `i32`.
const LENGTH: f64 = 32_000.0;

/// Two columns of a band: a pair of `i16` for each row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Pairs(pub [i32; BAND]);

/// What is needed besides the integers, for each row of a band.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Band {
    /// The size of the integer 1.
    pub steps: [f32; BAND],
    /// The squared length of the rounded row; ∞ where there is no row.
    pub squares: [f32; BAND],
    pub groups: [u32; BAND],
}

/// Where the rows are measured from, and in what unit, so that they are short and fit an `f32`.
pub(super) struct Frame {
    centre: Vec<f64>,
    pub scale: f64,
}

impl Frame {
    /// Medians, so that outliers do not make all other rows long.
    pub fn new(search: &Search) -> Frame {
        let matrix = search.matrix();
        let count = matrix.rows().min(31);
        let sample: Vec<_> = (0..count).map(|i| matrix.row(i * matrix.rows() / count)).collect();
        let mut values = vec![0.0; count];
        let mut median = |of: &dyn Fn(&[f64]) -> f64| {
            values.iter_mut().zip(&sample).for_each(|(value, row)| *value = of(row));
            *values.select_nth_unstable_by(count / 2, f64::total_cmp).1
        };
        let centre: Vec<f64> = (0..matrix.columns).map(|column| median(&|row| row[column])).collect();
        let square = median(&|row| row.iter().zip(&centre).map(|(x, c)| (x - c) * (x - c)).sum());
        Frame { centre, scale: square.sqrt().recip() }
    }
}

pub(super) struct Quantized {
    /// For each band, each pair of columns.
    pub pairs: Buffer<Pairs>,
    pub bands: Vec<Band>,
    /// The most that rounding has moved a row, relative to its length; ∞ if some row does not fit.
    pub error: f64,
}

impl Quantized {
    /// `row` gives each of `count` rows with its group.
    pub fn new<'a>(
        count: usize,
        row: impl Fn(usize) -> (Cow<'a, [f64]>, u32) + Sync,
        frame: &Frame,
        search: &Search,
    ) -> Result<Quantized> {
        const BANDS_PER_TASK: usize = 8;
        let (context, depth) = (search.context, frame.centre.len().div_ceil(2));
        let empty = Band { steps: [0.0; BAND], squares: [f32::INFINITY; BAND], groups: [0; BAND] };
        let mut bands = vec![empty; count.div_ceil(BAND)];
        let mut pairs = Buffer::<Pairs>::zeroed(bands.len() * depth)?;
        let tasks = bands.chunks_mut(BANDS_PER_TASK).zip(pairs.chunks_mut(BANDS_PER_TASK * depth));
        let padded = (2 * depth).next_multiple_of(16);
        let states = context.share_with(
            context.threads_for(count * (depth + 20)),
            tasks.enumerate(),
            || Ok((0.0, vec![0.0; padded], vec![0; padded / 2])),
            |(worst, centred, integers), (task, (bands, pairs))| {
                let first = task * BANDS_PER_TASK * BAND;
                for at in 0..(bands.len() * BAND).min(count - first) {
                    let (row, group) = row(first + at);
                    let (band, lane) = (&mut bands[at / BAND], at % BAND);
                    let halves = bytemuck::cast_slice_mut(integers);
                    let (step, square, error) =
                        dispatch!(context.simd.level, _ => round(&row, frame, centred, halves));
                    (band.steps[lane], band.squares[lane], band.groups[lane]) = (step, square, group);
                    *worst = error.max(*worst);
                    let pairs = &mut pairs[at / BAND * depth..][..depth];
                    pairs.iter_mut().zip(&*integers).for_each(|(pairs, &pair)| pairs.0[lane] = pair);
                }
                Ok(())
            },
        )?;
        Ok(Quantized { pairs, bands, error: states.iter().map(|state| state.0).fold(0.0, f64::max) })
    }
}

/// Rounds one row. Returns its step, its squared length and its relative error.
#[inline(always)]
pub(super) fn round(
    row: &[f64],
    frame: &Frame,
    centred: &mut [f64],
    integers: &mut [i16],
) -> (f32, f32, f64) {
    // Adding this leaves the nearest integer in the low bits, which vectorises where a cast does not.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    for ((to, x), centre) in centred.iter_mut().zip(row).zip(&frame.centre) {
        *to = (x - centre) * frame.scale;
    }
    let mut squares = [0.0; 16];
    for chunk in centred.as_chunks::<16>().0 {
        for (square, x) in squares.iter_mut().zip(chunk) {
            *square += x * x;
        }
    }
    let length = squares.iter().sum::<f64>().sqrt();
    if length < 1e-15 || length.is_nan() || length > 1e15 {
        // A row this near the centre is taken to be there; the search's bounds allow for that.
        integers.fill(0);
        return (0.0, 0.0, if length < 1.0 { 0.0 } else { f64::INFINITY });
    }
    let per_step = LENGTH / length;
    let (mut squares, mut errors) = ([0.0; 16], [0.0; 16]);
    for (chunk, integers) in centred.as_chunks::<16>().0.iter().zip(integers.as_chunks_mut::<16>().0) {
        for lane in 0..16 {
            let exact = chunk[lane] * per_step;
            let rounded = (exact + ROUNDER) - ROUNDER;
            integers[lane] = (exact + ROUNDER).to_bits() as i16;
            squares[lane] += rounded * rounded;
            errors[lane] += (exact - rounded) * (exact - rounded);
        }
    }
    let square = squares.iter().sum::<f64>() / (per_step * per_step);
    (per_step.recip() as f32, square as f32, errors.iter().sum::<f64>().sqrt() / LENGTH)
}
