//! Searching by matrix products, for rows with many columns.
//!
//! Products of rounded rows give every pair's key to within a known error. That leaves each seeker a few
//! candidates, and their exact keys decide.

use std::sync::Mutex;

use fearless_simd::{Bytes, Simd, SimdBase, SimdFloat, SimdInt, SimdIntWiden, SimdMask, dispatch};

use super::candidates::{Candidates, with_ties};
use super::form::Form;
use super::harvest::{Batch, Harvest};
use super::quantized::{BAND, Band, Frame, Pairs, Quantized};
use super::{Search, Seekers};
use crate::context::Stage;
use crate::error::Result;
use crate::lists::Link;
use crate::params::Neighborhood;

/// The number of bands in a block. Two blocks of image-sized rows fit the second-level cache.
const BANDS: usize = 8;
const BLOCK: usize = BANDS * BAND;

/// Finds neighbours, and returns the seekers that it could not settle: those with too many candidates,
/// because of ties or because they sit in a cluster that is finer than the rounding.
pub(super) fn search(search: &Search, harvest: &Harvest) -> Result<Vec<u32>> {
    let (context, count) = (search.context, search.seeker_count());
    let frame = Frame::new(search);
    let point = |point| (search.matrix().row(point), search.group_of_point(point));
    let points = Quantized::new(search.points.distinct(), point, &frame, search)?;
    let seeker = |seeker| (search.row_of(seeker), search.group_of_seeker(seeker));
    let mutual = matches!(search.seekers, Seekers::All);
    let others = if mutual { None } else { Some(Quantized::new(count, seeker, &frame, search)?) };
    let seekers = others.as_ref().unwrap_or(&points);
    let error = points.error.max(seekers.error) + 1e-12;
    if error > 0.01 {
        return Ok((0..count as u32).collect());
    }

    let blocks: Vec<Mutex<Block>> = seekers
        .bands
        .chunks(BANDS)
        .map(|bands| Mutex::new(Block::new(search, bands, &frame, error)))
        .collect();
    let across = points.bands.len().div_ceil(BANDS);
    // Among the points themselves a tile serves both of its blocks. Going by diagonals keeps threads apart.
    let tiles = (0..across).flat_map(|offset| {
        let rows = if mutual { across - offset } else { blocks.len() };
        (0..rows).map(move |row| (row, (row + offset) % across))
    });
    let total = if mutual { across * (across + 1) / 2 } else { across * blocks.len() };
    let tally = context.tally(Stage::Neighbors, 1, total as u64);
    let threads =
        context.threads_for(count * (1000 + search.points.distinct() * search.points.columns() / 400));
    context.share(threads, tiles, |(row, column)| {
        let lock = |block: usize| blocks[block].lock().expect("no holder panics");
        let (mut rows, mut columns) = (lock(row), (mutual && column != row).then(|| lock(column)));
        let mut tile =
            Tile { seekers, points: &points, row, column, rows: &mut rows, columns: columns.as_deref_mut() };
        dispatch!(context.simd.level, simd => tile.scan(simd));
        tally.add(1)
    })?;

    let blocks = blocks.into_iter().map(|block| block.into_inner().expect("no holder panics"));
    let states = context.share_with(
        threads,
        blocks.enumerate(),
        || Ok((Batch::new(), Vec::new(), Candidates::new(search, 1.0))),
        |(batch, unsettled, exact), (index, mut block)| {
            for (at, seeker) in (index * BLOCK..count).take(BLOCK).enumerate() {
                if block.bounds[at] == f32::NEG_INFINITY {
                    unsettled.push(seeker as u32);
                    continue;
                }
                block.candidates[at].shed(block.bounds[at].into());
                measure(search, seeker, &block.candidates[at].found, exact);
                harvest.reap(batch, seeker as u32, exact)?;
            }
            tally.add(0)
        },
    )?;
    let mut open = Vec::new();
    for (batch, unsettled, _) in states {
        harvest.deliver(batch)?;
        open.extend(unsettled);
    }
    Ok(open)
}

/// Refills `exact` with the points of `found` and their keys, taken from differences.
pub(super) fn measure(search: &Search, seeker: usize, found: &[Link], exact: &mut Candidates) {
    exact.clear();
    let (row, matrix) = (search.row_of(seeker), search.matrix());
    dispatch!(search.context.simd.level, simd => for link in found {
        exact.offer(simd, link.to, Form::Squares.between(simd, &row, &matrix.row(link.to as usize)));
    });
}

/// The state of [`BLOCK`] seekers.
struct Block {
    /// The largest rounded key that each still wants; −∞ once it has given up.
    bounds: [f32; BLOCK],
    /// What rounding can add to a squared distance at each seeker, apart from the share that grows with it.
    slacks: [f32; BLOCK],
    lengths: [f32; BLOCK],
    candidates: Vec<Candidates>,
    error: f32,
    crowded: usize,
}

impl Block {
    fn new(search: &Search, bands: &[Band], frame: &Frame, error: f64) -> Block {
        let mut block = Block {
            bounds: [f32::NEG_INFINITY; BLOCK],
            slacks: [0.0; BLOCK],
            lengths: [0.0; BLOCK],
            candidates: vec![Candidates::new(search, frame.scale * frame.scale); bands.len() * BAND],
            error: error as f32,
            crowded: match search.neighborhood {
                Neighborhood::Nearest(k) => 4 * k.min(search.points.distinct()) + 100,
                Neighborhood::Within(_) => 1000,
            },
        };
        for (at, &square) in bands.iter().flat_map(|band| &band.squares).enumerate() {
            block.lengths[at] = square.sqrt();
            block.slacks[at] = 2e-6 * square + 1e-28;
            block.tighten(at);
        }
        block
    }

    /// Sets the bound to the largest rounded key that a true neighbour can have.
    ///
    /// Rounding moves a row x by at most ε‖x‖, and a point at distance d from x is no longer than
    /// ‖x‖ + d, so that distance changes by at most ε(2‖x‖ + d). This is allowed twice, once for the k-th
    /// candidate and once for the neighbour, and likewise the error of forming a key in `f32`.
    #[inline(always)]
    fn tighten(&mut self, at: usize) {
        let reach = with_ties(self.candidates[at].reach) as f32;
        let distance = (reach.max(0.0) + self.slacks[at]).sqrt();
        let farthest =
            distance * (1.0 + 2.1 * self.error + 1e-5) + 4.2 * self.error * self.lengths[at] + 1e-14;
        self.bounds[at] = (farthest * farthest + self.slacks[at]).min(f32::MAX);
    }

    #[inline(always)]
    fn offer<S: Simd>(&mut self, simd: S, at: usize, point: usize, key: f32) {
        if key > self.bounds[at] {
            return;
        }
        self.candidates[at].offer(simd, point as u32, key.into());
        self.tighten(at);
        let candidates = &mut self.candidates[at];
        if candidates.is_full() {
            candidates.shed(self.bounds[at].into());
            if candidates.found.len() > self.crowded {
                (candidates.found, self.bounds[at]) = (Vec::new(), f32::NEG_INFINITY);
            }
        }
    }
}

/// One block of seekers against one block of points.
struct Tile<'a> {
    seekers: &'a Quantized,
    points: &'a Quantized,
    row: usize,
    column: usize,
    rows: &'a mut Block,
    /// The points' own state, if they are seekers too.
    columns: Option<&'a mut Block>,
}

impl Tile<'_> {
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S) {
        // As many rows at once as leave their sums in registers.
        if S::i32s::LEN == 16 { self.scan_by::<S, 8>(simd) } else { self.scan_by::<S, 4>(simd) }
    }

    #[inline(always)]
    fn scan_by<S: Simd, const ROWS: usize>(&mut self, simd: S) {
        let (seekers, points, width) = (self.seekers, self.points, S::i32s::LEN);
        let depth = points.pairs.len() / points.bands.len();
        for band in (self.row * BANDS..seekers.bands.len()).take(BANDS) {
            let left = &seekers.pairs[band * depth..][..depth];
            for other in (self.column * BANDS..points.bands.len()).take(BANDS) {
                let right = &points.pairs[other * depth..][..depth];
                for lane in (0..BAND).step_by(2 * width) {
                    for first in (0..BAND).step_by(ROWS) {
                        let products = multiply::<S, ROWS>(simd, left, first, right, lane);
                        for (half, products) in products.iter().enumerate() {
                            self.sift(
                                simd,
                                products,
                                band * BAND + first,
                                other * BAND + lane + half * width,
                            );
                        }
                    }
                }
            }
        }
    }

    /// Offers the pairs that are near enough, of some seekers from `seeker` and a vector of points from `point`.
    #[inline(always)]
    fn sift<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        products: &[S::i32s; ROWS],
        seeker: usize,
        point: usize,
    ) {
        let width = S::i32s::LEN;
        let (left, right) = (&self.seekers.bands[seeker / BAND], &self.points.bands[point / BAND]);
        let steps = S::f32s::from_slice(simd, &right.steps[point % BAND..][..width]) * -2.0;
        let squares = S::f32s::from_slice(simd, &right.squares[point % BAND..][..width]);
        let their_bounds = match &self.columns {
            Some(block) => S::f32s::from_slice(simd, &block.bounds[point % BLOCK..][..width]),
            None => S::f32s::splat(simd, f32::NEG_INFINITY),
        };
        let (own_steps, own_squares) =
            (&left.steps[seeker % BAND..][..ROWS], &left.squares[seeker % BAND..][..ROWS]);
        let own_bounds = &self.rows.bounds[seeker % BLOCK..][..ROWS];
        let mut keys = [squares; ROWS];
        let mut margin = S::f32s::splat(simd, f32::INFINITY);
        for row in 0..ROWS {
            keys[row] = products[row]
                .to_float::<S::f32s>()
                .mul_add(steps * own_steps[row], squares + own_squares[row]);
            margin = margin.min(keys[row] - their_bounds.max(own_bounds[row]));
        }
        if !margin.simd_le(0.0).any_true() {
            return;
        }
        let groups = S::u32s::from_slice(simd, &right.groups[point % BAND..][..width]);
        let (mut for_rows, mut for_columns) = (0_u128, 0_u128);
        for row in 0..ROWS {
            let foreign = groups.simd_ne(left.groups[seeker % BAND + row]).to_bitmask();
            for_rows |=
                u128::from(keys[row].simd_le(own_bounds[row]).to_bitmask() & foreign) << (row * width);
            for_columns |=
                u128::from(keys[row].simd_le(their_bounds).to_bitmask() & foreign) << (row * width);
        }
        while for_rows != 0 {
            let bit = for_rows.trailing_zeros() as usize;
            for_rows &= for_rows - 1;
            let (row, lane) = (bit / width, bit % width);
            self.rows.offer(simd, (seeker + row) % BLOCK, point + lane, keys[row][lane]);
        }
        while let (Some(columns), 1..) = (&mut self.columns, for_columns) {
            let bit = for_columns.trailing_zeros() as usize;
            for_columns &= for_columns - 1;
            let (row, lane) = (bit / width, bit % width);
            columns.offer(simd, (point + lane) % BLOCK, seeker + row, keys[row][lane]);
        }
    }
}

/// The products of `ROWS` rows of one band, from `first`, with two vectors of rows of another, from `lane`.
#[inline(always)]
fn multiply<S: Simd, const ROWS: usize>(
    simd: S,
    left: &[Pairs],
    first: usize,
    right: &[Pairs],
    lane: usize,
) -> [[S::i32s; ROWS]; 2] {
    let width = S::i32s::LEN;
    assert!(first + ROWS <= BAND && lane + 2 * width <= BAND);
    let mut sums = [[S::i32s::splat(simd, 0); ROWS]; 2];
    for (left, right) in left.iter().zip(right) {
        let low: S::i16s = S::i32s::from_slice(simd, &right.0[lane..lane + width]).bitcast();
        let high: S::i16s = S::i32s::from_slice(simd, &right.0[lane + width..lane + 2 * width]).bitcast();
        for (row, &pair) in left.0[first..first + ROWS].iter().enumerate() {
            let pair: S::i16s = S::i32s::splat(simd, pair).bitcast();
            sums[0][row] += low.pairwise_dot_product(pair);
            sums[1][row] += high.pairwise_dot_product(pair);
        }
    }
    sums
}
