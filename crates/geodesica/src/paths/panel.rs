//! The shape in which geodesics are made and used: 64 sources at a time, one in each lane.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, SimdBase};

/// The number of sources in a panel.
pub(crate) const LANES: usize = 64;

/// The number of vertices that are handed over together: few enough to stay in the nearest cache.
pub(crate) const STRIP: usize = 16;

/// The distances from a panel's sources to one vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [f64; LANES]);

/// The rows of consecutive vertices.
pub(crate) type Strip = [Row; STRIP];

/// Takes a panel's strips in ascending order, each with its first vertex.
pub(crate) type Sink<'a> = dyn FnMut(usize, &Strip) + 'a;

/// A way into the graph for one lane: a vertex, and the distance already gone on reaching it.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub vertex: u32,
    pub lane: usize,
    pub length: f64,
}

impl Seed {
    /// One lane for each of `sources`. Lanes left over repeat the last, so that all distances are finite.
    pub fn at(sources: &[u32]) -> Vec<Seed> {
        (0..LANES)
            .map(|lane| Seed { vertex: sources[lane.min(sources.len() - 1)], lane, length: 0.0 })
            .collect()
    }

    /// The sources of one panel of the lower triangle, in a graph of `count` vertices.
    pub fn of_panel(panel: usize, count: usize) -> Vec<Seed> {
        Seed::at(
            &(panel * LANES..count.min((panel + 1) * LANES)).map(|vertex| vertex as u32).collect::<Vec<_>>(),
        )
    }
}

/// As much of a row as is worth keeping in registers: all of it with AVX-512.
pub(super) struct Part<S: Simd>(pub [S::f64s; 8]);

impl Row {
    pub const UNREACHED: Row = Row([f64::INFINITY; LANES]);

    /// The vector of lanes that starts at `lane`.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, lane: usize) -> S::f64s {
        S::f64s::from_slice(simd, &self.0[lane..lane + S::f64s::LEN])
    }

    #[inline(always)]
    pub fn set_vector<S: Simd>(&mut self, lane: usize, vector: S::f64s) {
        vector.store_slice(&mut self.0[lane..lane + S::f64s::LEN]);
    }
}

impl<S: Simd> Part<S> {
    pub const LEN: usize = 8 * S::f64s::LEN;

    #[inline(always)]
    pub fn load(simd: S, row: &Row, lane: usize) -> Self {
        let mut part = [S::f64s::splat(simd, 0.0); 8];
        for (index, vector) in part.iter_mut().enumerate() {
            *vector = row.vector(simd, lane + index * S::f64s::LEN);
        }
        Part(part)
    }

    /// Takes the way through the vertex of `row`, which is `length` away, wherever that is shorter.
    #[inline(always)]
    pub fn relax(&mut self, simd: S, row: &Row, lane: usize, length: f64) {
        for (index, vector) in self.0.iter_mut().enumerate() {
            *vector = vector.min(row.vector(simd, lane + index * S::f64s::LEN) + length);
        }
    }

    #[inline(always)]
    pub fn store(&self, row: &mut Row, lane: usize) {
        for (index, &vector) in self.0.iter().enumerate() {
            row.set_vector::<S>(lane + index * S::f64s::LEN, vector);
        }
    }
}

/// Hands stored rows to `sink`.
pub(super) fn replay(rows: &[Row], sink: &mut Sink) {
    for (index, strip) in rows.as_chunks().0.iter().enumerate() {
        sink(index * STRIP, strip);
    }
}

/// Swaps the rows and lanes of a square tile.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, from: &[Row], to: &mut [Row]) {
    let width = S::f64s::LEN;
    for (from, row) in from.chunks_exact(width).zip((0..LANES).step_by(width)) {
        for (to, lane) in to.chunks_exact_mut(width).zip((0..LANES).step_by(width)) {
            let mut square = [S::f64s::splat(simd, 0.0); 8];
            for index in 0..width {
                square[index] = from[index].vector(simd, lane);
            }
            for _ in 0..width.ilog2() {
                let old = square;
                for index in 0..width / 2 {
                    (square[2 * index], square[2 * index + 1]) =
                        old[index].interleave(old[index + width / 2]);
                }
            }
            for index in 0..width {
                to[index].set_vector::<S>(row, square[index]);
            }
        }
    }
}
