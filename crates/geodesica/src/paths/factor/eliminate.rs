//! Filling the graph in, so that every shortest path has a form that first climbs and then descends.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::dense::{PIVOTS_TOGETHER, apply_pivots, start_of};
use super::fronts::Fronts;
use crate::context::{Buffer, Tally};
use crate::error::Result;
use crate::lists::Lists;

/// Writes the `lengths` of each front. Threads take small subtrees whole, and share the large fronts above.
pub(super) fn eliminate(
    lists: &Lists,
    fronts: &Fronts,
    mut lengths: Vec<&mut [f64]>,
    tally: &Tally,
) -> Result<()> {
    let threads = fronts.threads(tally.context);
    let new = |threads| Eliminator { lists, fronts, tally, threads, open: Vec::new(), places: Vec::new() };
    let (mut eliminator, mut roots) = (new(threads), small_subtrees(fronts, threads));
    // Finished subtrees, descending, with the matrices that they leave for their parents.
    let (mut waiting, mut end) = (VecDeque::<(usize, Buffer<f64>)>::new(), fronts.fronts.len());
    let most_waiting = (fronts.fill() / 8).max(1 << 20);
    while end > 0 {
        if waiting.is_empty() && !roots.is_empty() {
            let mut room = most_waiting;
            while let Some(root) = roots.pop_if(|_| room > 0) {
                room = room.saturating_sub(start_of(fronts.fronts[root].len()));
                waiting.push_back((root, Buffer::default()));
            }
            let (mut rest, mut jobs) = (&mut lengths[..], Vec::new());
            for (root, matrix) in &mut waiting {
                jobs.push((*root, rest.split_off_mut(*root..).expect("a later subtree's start"), matrix));
            }
            jobs.sort_by_key(|job| Reverse(fronts.cost(fronts.subtree(job.0))));
            tally.context.share(threads, jobs.into_iter(), |(root, lengths, matrix)| {
                new(1).eliminate_subtree(root, lengths).map(|left| *matrix = left)
            })?;
        }
        let matrix;
        (end, matrix) = match waiting.pop_front_if(|(root, _)| fronts.subtree(*root).end == end) {
            Some(finished) => finished,
            None => (end - 1, eliminator.eliminate(end - 1, lengths[end - 1])?),
        };
        if end > 0 {
            eliminator.hand_up(end, &matrix)?;
        }
    }
    Ok(())
}

/// The roots of the largest subtrees of which each thread can have several, ascending.
fn small_subtrees(fronts: &Fronts, threads: usize) -> Vec<usize> {
    let most = fronts.cost(0..fronts.fronts.len()) / (8 * threads) as u64;
    let (mut roots, mut next) = (Vec::new(), 0);
    while next < fronts.fronts.len() && threads > 1 {
        let is_small = fronts.cost(fronts.subtree(next)) <= most;
        roots.extend(is_small.then_some(next));
        next = if is_small { fronts.subtree(next).end } else { next + 1 };
    }
    roots
}

/// Takes fronts from the last to the first.
struct Eliminator<'a> {
    lists: &'a Lists,
    fronts: &'a Fronts,
    tally: &'a Tally<'a>,
    threads: usize,
    /// The fronts that some children have been eliminated into, with their matrices.
    open: Vec<(usize, Buffer<f64>)>,
    places: Vec<usize>,
}

impl Eliminator<'_> {
    fn take(&mut self, index: usize) -> Result<Buffer<f64>> {
        if let Some((_, matrix)) = self.open.pop_if(|open| open.0 == index) {
            return Ok(matrix);
        }
        let mut matrix = Buffer::brief(start_of(self.fronts.fronts[index].len()))?;
        matrix.fill(f64::INFINITY);
        Ok(matrix)
    }

    /// Writes the `lengths` of the fronts from `root` on, and returns its matrix.
    fn eliminate_subtree(&mut self, root: usize, lengths: &mut [&mut [f64]]) -> Result<Buffer<f64>> {
        for index in self.fronts.subtree(root).skip(1).rev() {
            let matrix = self.eliminate(index, lengths[index - root])?;
            self.hand_up(index, &matrix)?;
        }
        self.eliminate(root, lengths[0])
    }

    /// Writes a front's `lengths`, and returns its matrix.
    fn eliminate(&mut self, index: usize, mut lengths: &mut [f64]) -> Result<Buffer<f64>> {
        let (front, mut matrix) = (&self.fronts.fronts[index], self.take(index)?);
        let border = self.fronts.border(front);
        for (place, pivot) in (border.len()..).zip(front.pivots.clone()) {
            let row = &mut matrix[start_of(place)..];
            for link in self.lists.of(pivot).iter().filter(|link| (link.to as usize) < pivot) {
                let column = match (link.to as usize).checked_sub(front.pivots.start) {
                    Some(among_pivots) => border.len() + among_pivots,
                    None => border.partition_point(|&vertex| vertex < link.to),
                };
                lower(&mut row[column], link.length);
            }
        }

        let mut last = front.len();
        while last > border.len() {
            let first = last.saturating_sub(PIVOTS_TOGETHER).max(border.len());
            apply_pivots(&mut matrix, first..last, self.threads, self.tally.context)?;
            self.tally.add(front.cost() * (last - first) as u64 / front.pivots.len() as u64)?;
            last = first;
        }
        for row in border.len()..front.len() {
            let own = lengths.split_off_mut(..row).expect("a row for each pivot");
            own.copy_from_slice(&matrix[start_of(row)..][..row]);
        }
        Ok(matrix)
    }

    /// Merges the border of an eliminated front's `matrix` into its parent's.
    fn hand_up(&mut self, index: usize, matrix: &[f64]) -> Result<()> {
        let front = &self.fronts.fronts[index];
        let mut parent = self.take(front.parent as usize)?;
        self.fronts.places_in_parent(front, &mut self.places);
        for (row, &place) in self.places.iter().enumerate() {
            let target = &mut parent[start_of(place)..];
            for (&length, &column) in matrix[start_of(row)..][..row].iter().zip(&self.places) {
                lower(&mut target[column], length);
            }
        }
        self.open.push((front.parent as usize, parent));
        Ok(())
    }
}

#[inline(always)]
fn lower(length: &mut f64, other: f64) {
    *length = if other < *length { other } else { *length };
}
