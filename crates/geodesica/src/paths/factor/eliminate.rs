//! Filling the graph in, so that every shortest path has a form that first climbs and then descends.

use fearless_simd::{Simd, SimdBase, dispatch};

use super::fronts::{Front, Fronts};
use crate::context::{Buffer, Tally};
use crate::error::Result;
use crate::lists::{Lists, NONE};

/// Rows are padded to whole vectors of the widest kind.
pub(super) const PAD: usize = 8;

/// The pivots that are applied together: enough to hide a row's load and store, few enough to stay in cache.
const PIVOTS_TOGETHER: usize = 32;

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
            dispatch!(tally.context.simd.level, simd => apply_pivots(simd, &mut matrix, first, last));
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
#[inline(always)]
fn apply_pivots<S: Simd>(simd: S, matrix: &mut [f64], first: usize, last: usize) {
    let mut ways = [(0, 0.0); PIVOTS_TOGETHER + 1];
    for row in (1..last - 1).rev() {
        let (target, after) = matrix[start_of(row)..].split_at_mut(start_of(row + 1) - start_of(row));
        let mut count = 0;
        for pivot in first.max(row + 1)..last {
            let start = start_of(pivot) - start_of(row + 1);
            ways[count] = (start, after[start + row]);
            count += usize::from(after[start + row] < f64::INFINITY);
        }
        if count > 0 {
            relax(simd, target, after, &ways[..count]);
        }
    }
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
