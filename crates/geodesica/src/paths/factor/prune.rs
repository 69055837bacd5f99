//! Dropping the links of the filled graph that no shortest path needs, which is most of them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};

use fearless_simd::{Simd, dispatch};

use super::dense::{PAD, relax};
use super::fronts::{Front, Fronts};
use crate::context::{Buffer, Tally};
use crate::error::Result;

/// A link is not needed if another way is as short but for rounding, as is common on grids and lines.
const AS_SHORT: f64 = 1.0 + 4.0 * f64::EPSILON;

/// A subtree that costs fewer nanoseconds is not worth another thread's while.
const WORTH_SHARING: u64 = 30_000;

/// Pruning a larger front costs more than it saves in a few panels.
const LARGE: usize = 1000;

/// The distances between the members of a front: the true ones, or upper bounds if a large front was passed over.
struct Square {
    distances: Buffer<f64>,
    stride: usize,
    front: usize,
}

/// A subtree for the next free thread. The work is over when no job is left to send another.
struct Job<'a, 'b> {
    root: Square,
    lengths: &'a mut [&'b mut [f64]],
    sender: Sender<Job<'a, 'b>>,
}

/// Makes each of the fronts' `lengths` that is not needed ∞, and returns the number that are left.
pub(super) fn prune(
    fronts: &Fronts,
    mut lengths: Vec<&mut [f64]>,
    thorough: bool,
    tally: &Tally,
) -> Result<usize> {
    let (threads, unfinished, (sender, jobs)) =
        (fronts.threads(tally.context), AtomicUsize::new(1), channel());
    let add_pivots = |square: &mut Square, lengths: &mut [f64], threads| match &fronts.fronts[square.front] {
        front if !thorough && front.len() > LARGE => square.copy_pivots(front, lengths, tally),
        front => square.add_pivots(front, lengths, threads, tally),
    };
    // The root holds most of the work in many dimensions, and has the threads to itself.
    let mut root = Square::new(fronts, 0, None, &mut Vec::new())?;
    let in_root = add_pivots(&mut root, lengths[0], threads)?;
    let _ = sender.clone().send(Job { root, lengths: &mut lengths, sender });
    let work = |count: &mut usize, Job { root, mut lengths, sender }| {
        let (end, mut next) = (fronts.subtree(root.front).end, Some(root));
        let (mut ancestors, mut places) = (Vec::<Square>::new(), Vec::new());
        while let Some(mut square) = next {
            let subtree = fronts.subtree(square.front);
            // Waiting squares take memory, so there are only enough to keep the threads busy.
            let is_shared = subtree.end < end
                && unfinished.load(Relaxed) < 2 * threads - 1
                && fronts.cost(subtree.clone()) > WORTH_SHARING;
            let taken = if is_shared { subtree.len() } else { 1 };
            let own = lengths.split_off_mut(..taken).expect("lengths for each front");
            if is_shared {
                unfinished.fetch_add(1, Relaxed);
                // Nobody listens if another job has failed, and then that error is returned.
                let _ = sender.send(Job { root: square, lengths: own, sender: sender.clone() });
            } else {
                if square.front > 0 {
                    *count += add_pivots(&mut square, own[0], 1)?;
                }
                ancestors.extend((subtree.len() > 1).then_some(square));
            }
            let index = subtree.start + taken;
            next = (index < end)
                .then(|| Square::new(fronts, index, ancestors.last(), &mut places))
                .transpose()?;
            if index < end {
                ancestors.pop_if(|parent| fronts.subtree(parent.front).end == fronts.subtree(index).end);
            }
        }
        unfinished.fetch_sub(1, Relaxed);
        Ok(())
    };
    Ok(in_root + tally.context.share_with(threads, jobs.into_iter(), || Ok(0), work)?.iter().sum::<usize>())
}

impl Square {
    /// With the distances within the front's border, which its parent knows.
    fn new(
        fronts: &Fronts,
        index: usize,
        parent: Option<&Square>,
        places: &mut Vec<usize>,
    ) -> Result<Square> {
        let front = &fronts.fronts[index];
        let stride = front.len().next_multiple_of(PAD);
        let mut distances = Buffer::brief(front.len() * stride)?;
        if let Some(parent) = parent {
            fronts.places_in_parent(front, places);
            let known = &*parent.distances;
            for (row, &place) in distances.chunks_exact_mut(stride).zip(&*places) {
                let source = &known[place * parent.stride..][..parent.stride];
                row.iter_mut().zip(&*places).for_each(|(distance, &column)| *distance = source[column]);
            }
        }
        Ok(Square { distances, stride, front: index })
    }

    /// Takes the pivots' `lengths` for their distances, and returns the number of links.
    fn copy_pivots(&mut self, front: &Front, lengths: &[f64], tally: &Tally) -> Result<usize> {
        let (stride, distances, mut rest) = (self.stride, &mut *self.distances, lengths);
        for row in front.border_len()..front.len() {
            for (column, &length) in rest.split_off(..row).expect("a row for each pivot").iter().enumerate() {
                (distances[row * stride + column], distances[column * stride + row]) = (length, length);
            }
        }
        tally.add(front.cost())?;
        Ok(lengths.iter().filter(|length| length.is_finite()).count())
    }

    /// Finds the pivots' distances, prunes their `lengths`, and returns the number that are left.
    fn add_pivots(
        &mut self,
        front: &Front,
        mut lengths: &mut [f64],
        threads: usize,
        tally: &Tally,
    ) -> Result<usize> {
        const TOGETHER: usize = 64;
        let (level, stride) = (tally.context.simd.level, self.stride);
        let mut needed = 0;
        for first in (front.border_len()..front.len()).step_by(TOGETHER) {
            let rows = first..front.len().min(first + TOGETHER);
            let mut own: Vec<_> =
                rows.clone().map(|row| lengths.split_off_mut(..row).expect("a row for each pivot")).collect();
            // The ways through the members before these pivots do not depend on each other.
            let shared = if threads > 1 && first >= 1024 { first } else { 0 };
            if shared > 0 {
                let (before, after) = self.distances.split_at_mut(first * stride);
                tally.context.share(threads, after.chunks_mut(stride).zip(&mut own), |(row, lengths)| {
                    let row = &mut row[..first.next_multiple_of(PAD)];
                    row.fill(f64::INFINITY);
                    dispatch!(level, simd => take_ways(simd, row, before, stride, &mut lengths[..first], 0));
                    Ok(())
                })?;
            }
            dispatch!(level, simd => for lengths in own {
                needed += self.add_row(simd, lengths, shared);
            });
            tally.add(front.cost() * rows.len() as u64 / front.pivots.len() as u64)?;
        }
        Ok(needed)
    }

    /// Finds the distances of the member that has `lengths` to those before it, and keeps the links that give
    /// them. Its row already has the ways through the first `taken` members to each other.
    #[inline(always)]
    fn add_row<S: Simd>(&mut self, simd: S, lengths: &mut [f64], taken: usize) -> usize {
        let (count, stride) = (lengths.len(), self.stride);
        let (before, own) = self.distances.split_at_mut(count * stride);
        let row = &mut own[..count.next_multiple_of(PAD)];
        row[taken..].fill(f64::INFINITY);
        for (place, &length) in lengths[..taken].iter().enumerate().filter(|(_, length)| length.is_finite()) {
            let onward = &before[place * stride..][taken..count];
            row[taken..]
                .iter_mut()
                .zip(onward)
                .for_each(|(distance, rest)| *distance = distance.min(length + rest));
        }
        take_ways(simd, row, before, stride, lengths, taken);
        let mut needed = 0;
        for (length, &distance) in lengths.iter_mut().zip(&*row) {
            *length = if *length == distance { distance } else { f64::INFINITY };
            needed += usize::from(*length < f64::INFINITY);
        }
        for (other, &distance) in before.chunks_exact_mut(stride).zip(&*row) {
            other[count] = distance;
        }
        own[count] = 0.0;
        needed
    }
}

/// Lowers `row` to the ways along `lengths`, from the place `first` on. Those that are beaten become ∞.
#[inline(always)]
fn take_ways<S: Simd>(
    simd: S,
    row: &mut [f64],
    square: &[f64],
    stride: usize,
    lengths: &mut [f64],
    first: usize,
) {
    // Later members tend to be nearer, and then beat the links to the earlier ones.
    for (place, length) in lengths.iter_mut().enumerate().skip(first).rev() {
        if *length * AS_SHORT < row[place] {
            relax(simd, row, square, &[(place * stride, *length)]);
        } else {
            *length = f64::INFINITY;
        }
    }
}
