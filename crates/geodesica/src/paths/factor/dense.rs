//! The (min, +) kernels on one front's matrix.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, dispatch};

use crate::context::Context;
use crate::error::Result;

/// Rows are padded to whole vectors of the widest kind.
pub(super) const PAD: usize = 8;

/// The pivots that are applied together: enough to hide a row's load and store, few enough to stay in cache.
pub(super) const PIVOTS_TOGETHER: usize = 32;

const COLUMNS_TOGETHER: usize = 128;

/// Where a row starts in a padded lower triangle. What lies on or past the diagonal means nothing.
pub(super) fn start_of(row: usize) -> usize {
    let (whole, rest) = (row / PAD, row % PAD);
    PAD * (whole + 1) * (PAD * whole / 2 + rest)
}

/// Adds to each row before the last of `pivots` the ways through those of them that come after it.
pub(super) fn apply_pivots(
    matrix: &mut [f64],
    pivots: Range<usize>,
    threads: usize,
    context: &Context,
) -> Result<()> {
    const BAND: usize = 32;
    let (first, last) = (pivots.start, pivots.end);
    // Among the pivots each row needs the later ones. The rows before them need only the pivots.
    let shared = if first >= 512 { first } else { 0 };
    dispatch!(context.simd.level, simd => for row in (shared.max(1)..last - 1).rev() {
        let (target, after) = matrix[start_of(row)..].split_at_mut(start_of(row + 1) - start_of(row));
        let (ways, count) = ways_from(row, first.max(row + 1)..last, after, row + 1);
        if count > 0 {
            relax(simd, target, after, &ways[..count]);
        }
    });
    if shared == 0 {
        return Ok(());
    }
    let (mut rest, pivots) = matrix.split_at_mut(start_of(first));
    let bands = (0..first)
        .step_by(BAND)
        .rev()
        .map(|top| (top, rest.split_off_mut(start_of(top)..).expect("a later band's start")));
    context.share(context.threads_for(first * first * (last - first) / 50).min(threads), bands, |(top, band)| {
        let rows = top..first.min(top + BAND);
        let ways: Vec<_> = rows.clone().map(|row| ways_from(row, first..last, pivots, first)).collect();
        // A part of the pivots' rows at a time, so that it stays in the cache for the whole band.
        dispatch!(context.simd.level, simd => for column in (0..rows.end).step_by(COLUMNS_TOGETHER) {
            for (row, (ways, count)) in rows.clone().zip(&ways).filter(|(row, (_, count))| *row >= column && *count > 0) {
                let target = &mut band[start_of(row) - start_of(top)..start_of(row + 1) - start_of(top)][column..];
                let width = target.len().min(COLUMNS_TOGETHER);
                relax(simd, &mut target[..width], &pivots[column..], &ways[..*count]);
            }
        });
        Ok(())
    })
}

/// Where the `pivots` that `row` is linked to start in `after`, whose first row is `top`, with the links' lengths.
#[inline(always)]
fn ways_from(
    row: usize,
    pivots: Range<usize>,
    after: &[f64],
    top: usize,
) -> ([(usize, f64); PIVOTS_TOGETHER + 1], usize) {
    let (mut ways, mut count) = ([(0, 0.0); PIVOTS_TOGETHER + 1], 0);
    for pivot in pivots {
        let start = start_of(pivot) - start_of(top);
        ways[count] = (start, after[start + row]);
        count += usize::from(after[start + row] < f64::INFINITY);
    }
    (ways, count)
}

/// For each `(start, length)`, lowers `target` to `length` plus the row at `start` in `rows`.
#[inline(always)]
pub(super) fn relax<S: Simd>(simd: S, target: &mut [f64], rows: &[f64], ways: &[(usize, f64)]) {
    let done = relax_by::<S, 8>(simd, target, rows, ways, 0);
    let done = relax_by::<S, 2>(simd, target, rows, ways, done);
    relax_by::<S, 1>(simd, target, rows, ways, done);
}

/// Goes from `column` in steps of `VECTORS`, as far as whole steps reach, and returns where it stopped.
#[inline(always)]
fn relax_by<S: Simd, const VECTORS: usize>(
    simd: S,
    target: &mut [f64],
    rows: &[f64],
    ways: &[(usize, f64)],
    mut column: usize,
) -> usize {
    let width = S::f64s::LEN;
    for target in target[column..].chunks_exact_mut(VECTORS * width) {
        let mut best = [S::f64s::splat(simd, 0.0); VECTORS];
        for index in 0..VECTORS {
            best[index] = S::f64s::from_slice(simd, &target[index * width..][..width]);
        }
        for &(start, length) in ways {
            let row = &rows[start + column..][..VECTORS * width];
            for index in 0..VECTORS {
                best[index] =
                    best[index].min(S::f64s::from_slice(simd, &row[index * width..][..width]) + length);
            }
        }
        for index in 0..VECTORS {
            best[index].store_slice(&mut target[index * width..][..width]);
        }
        column += VECTORS * width;
    }
    column
}
