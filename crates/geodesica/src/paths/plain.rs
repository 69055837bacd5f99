//! Geodesics by sweeping the graph itself until nothing changes.
//!
//! Data of high intrinsic dimension fills the factor in, but its shortest paths have few links, so a
//! few sweeps find them.

use std::sync::OnceLock;

use fearless_simd::{Simd, SimdBase, SimdMask, dispatch};

use super::panel::{Float, LANES, PADDED, Part, Row, Seed, transpose};
use super::triangle::{Triangle, rows_before};
use crate::context::{Buffer, Context, Stage};
use crate::error::Result;
use crate::lists::{Link, Lists};

/// Vertices by ascending degree. Panels are taken from the last, so the hubs' distances are known first.
pub(super) fn order(lists: &Lists) -> Vec<u32> {
    let mut order: Vec<u32> = (0..lists.len() as u32).collect();
    order.sort_by_key(|&vertex| lists.of(vertex as usize).len());
    order
}

/// One thread's memory for sweeps.
pub(super) struct Relaxer<'a> {
    lists: &'a Lists,
    rows: Buffer<Row>,
    /// The tick at which each row last changed; 0 while it is unreached.
    changed: Vec<u64>,
    /// The tick at which each vertex last looked at its neighbours.
    looked: Vec<u64>,
    /// Whether a neighbour has changed since then.
    stale: Vec<bool>,
    fresh: Vec<Link>,
}

impl<'a> Relaxer<'a> {
    pub fn bytes(count: usize) -> usize {
        count * (size_of::<Row>() + 17)
    }

    pub fn new(lists: &'a Lists) -> Result<Self> {
        let count = lists.len();
        let degree = (0..count).map(|vertex| lists.of(vertex).len()).max().unwrap_or(0);
        Ok(Relaxer {
            lists,
            rows: Buffer::zeroed(count.next_multiple_of(PADDED))?,
            changed: vec![0; count],
            looked: vec![0; count],
            stale: vec![false; count],
            fresh: vec![Link::default(); degree + 1],
        })
    }

    /// The rows of all vertices, padding included.
    pub fn reach<F: Float>(&mut self, seeds: &[Seed], context: &Context) -> &[Row] {
        self.settle::<F>(seeds, self.lists.len(), context)
    }

    /// Finds the first `unknown` rows, given the others.
    fn settle<F: Float>(&mut self, seeds: &[Seed], unknown: usize, context: &Context) -> &[Row] {
        let count = self.lists.len();
        self.changed[..unknown].fill(0);
        self.changed[unknown..].fill(1);
        self.looked.fill(0);
        self.stale.fill(true);
        for seed in seeds {
            let vertex = seed.vertex as usize;
            if std::mem::replace(&mut self.changed[vertex], 1) == 0 {
                self.rows[vertex] = F::UNREACHED;
            }
            seed.plant::<F>(&mut self.rows[vertex]);
        }
        dispatch!(context.simd.level, simd => self.sweep::<_, F>(simd, unknown));
        let last = self.rows[count - 1];
        self.rows[count..].fill(last);
        &self.rows
    }

    #[inline(always)]
    fn sweep<S: Simd, F: Float>(&mut self, simd: S, unknown: usize) {
        let rows = &mut *self.rows;
        let (mut tick, mut descending) = (1, true);
        loop {
            let start = tick;
            for step in 0..unknown {
                let vertex = if descending { unknown - 1 - step } else { step };
                if !std::mem::take(&mut self.stale[vertex]) {
                    continue;
                }
                let (links, since) =
                    (self.lists.of(vertex), std::mem::replace(&mut self.looked[vertex], tick));
                let mut fresh = 0;
                for link in links {
                    self.fresh[fresh] = *link;
                    fresh += usize::from(self.changed[link.to as usize] > since);
                }
                if fresh > 0
                    && pull::<S, F>(simd, rows, vertex, self.changed[vertex] > 0, &self.fresh[..fresh])
                {
                    tick += 1;
                    self.changed[vertex] = tick;
                    for link in links {
                        self.stale[link.to as usize] = true;
                    }
                }
            }
            if tick == start {
                return;
            }
            descending = !descending;
        }
    }
}

/// Relaxes one row through `links`, and returns whether it changed.
#[inline(always)]
fn pull<S: Simd, F: Float>(simd: S, rows: &mut [Row], vertex: usize, reached: bool, links: &[Link]) -> bool {
    let mut changed = !reached;
    for lane in (0..F::LANES).step_by(Part::<S, F>::LEN) {
        let old = Part::<S, F>::load(simd, if reached { &rows[vertex] } else { &F::UNREACHED }, lane);
        let mut new = Part::<S, F>(old.0);
        for link in links {
            new.relax(simd, &rows[link.to as usize], lane, link.length);
        }
        let mut shorter = new.0[0].simd_lt(old.0[0]);
        for index in 1..8 {
            shorter |= new.0[index].simd_lt(old.0[index]);
        }
        changed |= shorter.any_true();
        new.store(&mut rows[vertex], lane);
    }
    changed
}

/// The whole triangle. Each panel copies what later ones have found, by symmetry, and sweeps the rest.
pub(super) fn triangle(lists: &Lists, threads: usize, context: &Context) -> Result<Triangle> {
    let count = lists.len();
    let panels = count.div_ceil(LANES);
    let mut triangle = Triangle::zeroed(panels)?;
    let finished: Vec<OnceLock<&[Row]>> = vec![OnceLock::new(); panels];
    let tally = context.tally(Stage::Paths, 1, rows_before(panels) as u64);
    let sweep = |relaxer: &mut Relaxer, (panel, rows): (usize, _)| {
        let rows: &mut [Row] = rows;
        // The panels in between may be unfinished. To use those that happen not to be would change the rounding.
        let known = panel + threads;
        for later in (known..panels).rev() {
            let tile = &finished[later].wait()[panel * LANES..][..LANES];
            dispatch!(context.simd.level, simd => transpose(simd, tile, &mut relaxer.rows[later * LANES..][..LANES]));
        }
        let found =
            relaxer.settle::<f64>(&Seed::of_panel::<f64>(panel, count), count.min(known * LANES), context);
        rows.copy_from_slice(&found[..rows.len()]);
        let rows = finished[panel].get_or_init(|| rows);
        tally.add(rows.len() as u64)
    };
    context.share_with(threads, triangle.panels_mut(), || Relaxer::new(lists), sweep)?;
    drop(finished);
    Ok(triangle)
}
