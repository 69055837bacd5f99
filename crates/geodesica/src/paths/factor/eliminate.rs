//! Filling the graph in, so that every shortest path has a form that first climbs and then descends.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, dispatch};

use super::fronts::{Front, Fronts};
use crate::context::{Buffer, Context, Tally};
use crate::error::Result;
use crate::lists::{Lists, NONE};

/// Rows are padded to whole vectors of the widest kind.
pub(super) const PAD: usize = 8;

/// The pivots that are applied together: enough to hide a row's load and store, few enough to stay in cache.
const PIVOTS_TOGETHER: usize = 32;

const COLUMNS_TOGETHER: usize = 128;

/// Where a row starts in a padded lower triangle. What lies on or past the diagonal means nothing.
fn start_of(row: usize) -> usize {
    let (whole, rest) = (row / PAD, row % PAD);
    PAD * (whole + 1) * (PAD * whole / 2 + rest)
}

/// The cost of a front, for the progress of both halves of the factoring.
pub(super) fn work_of(front: &Front) -> u64 {
    (front.pivots.len() * front.len() * front.len()) as u64
}

/// For each vertex in turn, the lengths to the members of its front that come before it.
pub(super) fn eliminate(lists: &Lists, fronts: &Fronts, tally: &Tally) -> Result<Buffer<f64>> {
    let mut lengths = Buffer::zeroed(fronts.fill())?;
    let mut end = lengths.len();
    let mut matrices: Vec<Vec<f64>> = vec![Vec::new(); fronts.fronts.len()];
    let (mut place_of, mut places) = (vec![0; lists.len()], Vec::new());
    for (index, front) in fronts.fronts.iter().enumerate().rev() {
        let mut matrix = std::mem::take(&mut matrices[index]);
        matrix.resize(start_of(front.len()), f64::INFINITY);
        fronts.members(front).enumerate().for_each(|(place, vertex)| place_of[vertex as usize] = place);
        for pivot in front.pivots.clone() {
            let row = &mut matrix[start_of(place_of[pivot])..];
            for link in lists.of(pivot) {
                // A link to a later vertex lands on the diagonal, which saves an unpredictable branch.
                lower(&mut row[place_of[pivot.min(link.to as usize)]], link.length);
            }
        }

        let mut last = front.len();
        while last > front.border_len() {
            let first = last.saturating_sub(PIVOTS_TOGETHER).max(front.border_len());
            apply_pivots(&mut matrix, first, last, tally.context)?;
            tally.add(work_of(front) / front.pivots.len() as u64 * (last - first) as u64)?;
            last = first;
        }
        for row in (front.border_len()..front.len()).rev() {
            end -= row;
            lengths[end..end + row].copy_from_slice(&matrix[start_of(row)..][..row]);
        }

        if front.parent != NONE {
            let parent = &mut matrices[front.parent as usize];
            parent.resize(start_of(fronts.fronts[front.parent as usize].len()), f64::INFINITY);
            fronts.places_in_parent(front, &mut places);
            for (row, &place) in places.iter().enumerate() {
                let target = &mut parent[start_of(place)..];
                for (&length, &column) in matrix[start_of(row)..][..row].iter().zip(&places) {
                    lower(&mut target[column], length);
                }
            }
        }
    }
    Ok(lengths)
}

#[inline(always)]
fn lower(length: &mut f64, other: f64) {
    *length = if other < *length { other } else { *length };
}

/// Adds to each row before `last` the ways through those of the pivots `first..last` that come after it.
fn apply_pivots(matrix: &mut [f64], first: usize, last: usize, context: &Context) -> Result<()> {
    const BAND: usize = 32;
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
    context.share(context.threads_for(first * first * (last - first) / 50), bands, |(top, band)| {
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
