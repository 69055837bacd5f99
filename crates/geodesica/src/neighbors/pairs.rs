//! Searching by measuring each pair once, where a tree could skip few and products do not apply.

use std::sync::Mutex;

use fearless_simd::{Simd, dispatch};

use super::Search;
use super::candidates::{Candidates, with_ties};
use super::form::{Form, specialized};
use super::harvest::{Batch, Harvest};
use super::tree::{LEAF, Lanes, Tree};
use super::walk::{TOGETHER, keys};
use crate::context::Stage;
use crate::error::Result;

/// Finds the neighbours of every point, a block of the tree's leaves against another at a time.
pub(super) fn search(search: &Search, tree: &Tree, harvest: &Harvest) -> Result<()> {
    let (context, columns, leaves) = (search.context, search.matrix().columns, tree.root().leaves);
    // A block fits the second-level cache.
    let size = (4000 / columns).clamp(1, 16);
    let blocks: Vec<_> = (tree.order.chunks(size * LEAF))
        .map(|points| Mutex::new(vec![Candidates::new(search, 1.0); points.len()]))
        .collect();
    // Going by diagonals keeps threads apart.
    let tiles =
        (0..blocks.len()).flat_map(|offset| (offset..blocks.len()).map(move |later| (later - offset, later)));
    let tally = context.tally(Stage::Neighbors, 1, (blocks.len() * (blocks.len() + 1) / 2) as u64);
    let threads = context.threads_for(leaves * leaves * columns * 4);
    context.share(threads, tiles, |(earlier, later)| {
        let lock = |block: usize| blocks[block].lock().expect("no holder panics");
        let (mut own, mut theirs) = (lock(earlier), (later != earlier).then(|| lock(later)));
        for (at, other) in (later * size..leaves).take(size).enumerate() {
            for (leaf, own) in (earlier * size..).zip(own.chunks_mut(LEAF)) {
                let theirs = theirs.as_mut().map_or(&mut [][..], |theirs| &mut theirs[at * LEAF..]);
                dispatch!(context.simd.level, simd => measure(simd, search, tree, [leaf, other], own, theirs));
            }
        }
        tally.add(1)
    })?;

    let mut batch = Batch::new();
    let lists = blocks.into_iter().flat_map(|block| block.into_inner().expect("no holder panics"));
    tree.order
        .iter()
        .zip(lists)
        .try_for_each(|(&point, mut list)| harvest.reap(&mut batch, point, &mut list))?;
    harvest.deliver(batch)
}

/// Offers the pairs of two leaves to the lists of the first, and to those of the second if it has any.
#[inline(always)]
fn measure<S: Simd>(
    simd: S,
    search: &Search,
    tree: &Tree,
    leaves: [usize; 2],
    own: &mut [Candidates],
    theirs: &mut [Candidates],
) {
    let columns = search.matrix().columns;
    let [seekers, points]: [&[Lanes]; 2] = leaves.map(|leaf| &tree.coordinates[leaf * columns..][..columns]);
    for (first, own) in (0..).step_by(TOGETHER).zip(own.chunks_mut(TOGETHER)) {
        let lanes = std::array::from_fn(|lane| first + lane);
        let keys = specialized!(search.form(), form => keys(simd, form, points, seekers, lanes));
        for ((own, keys), &seeker) in own.iter_mut().zip(&keys).zip(&tree.points_of(leaves[0])[first..]) {
            for (at, (&point, &key)) in tree.points_of(leaves[1]).iter().zip(&keys.0).enumerate() {
                if point != seeker {
                    offer(simd, own, point, key);
                }
                if let Some(list) = theirs.get_mut(at) {
                    offer(simd, list, seeker, key);
                }
            }
        }
    }
}

#[inline(always)]
fn offer<S: Simd>(simd: S, list: &mut Candidates, point: u32, key: f64) {
    if key <= with_ties(list.reach) {
        list.offer(simd, point, key);
        if list.is_full() {
            list.shed(with_ties(list.reach));
        }
    }
}
