//! Dijkstra's algorithm: the textbook route, and the way to one path's vertices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::panel::{Float, LANES, PADDED, Row, Seed};
use super::triangle::Triangle;
use crate::context::{Buffer, Context, Stage};
use crate::error::Result;
use crate::lists::{Lists, NONE};

pub(crate) struct Dijkstra<'a> {
    lists: &'a Lists,
    distances: Vec<f64>,
    previous: Vec<u32>,
    /// The vertices with a finite distance, so that a short run costs little however large the graph.
    reached: Vec<u32>,
    /// The bits of a distance, which rise with it, and its vertex.
    open: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'a> Dijkstra<'a> {
    pub fn new(lists: &'a Lists) -> Self {
        let (distances, previous) = (vec![f64::INFINITY; lists.len()], vec![NONE; lists.len()]);
        Dijkstra { lists, distances, previous, reached: Vec::new(), open: BinaryHeap::new() }
    }

    /// Calls `go_on` with each vertex, its distance from `seeds` and the vertex before it, nearest first.
    pub fn settle(
        &mut self,
        seeds: impl IntoIterator<Item = (u32, f64)>,
        go_on: impl FnMut(u32, f64, u32) -> bool,
    ) {
        self.reached.drain(..).for_each(|vertex| self.distances[vertex as usize] = f64::INFINITY);
        self.open.clear();
        self.go_on(seeds, go_on);
    }

    /// The same with further seeds, for the vertices that they bring nearer.
    pub fn go_on(
        &mut self,
        seeds: impl IntoIterator<Item = (u32, f64)>,
        mut go_on: impl FnMut(u32, f64, u32) -> bool,
    ) {
        seeds.into_iter().for_each(|(vertex, length)| self.reach(vertex, length, NONE));
        while let Some(Reverse((bits, vertex))) = self.open.pop() {
            let distance = f64::from_bits(bits);
            if distance == self.distances[vertex as usize] {
                if !go_on(vertex, distance, self.previous[vertex as usize]) {
                    return;
                }
                for link in self.lists.of(vertex as usize) {
                    self.reach(link.to, distance + link.length, vertex);
                }
            }
        }
    }

    #[inline(always)]
    fn reach(&mut self, vertex: u32, distance: f64, from: u32) {
        let known = &mut self.distances[vertex as usize];
        if distance < *known {
            self.reached.extend(known.is_infinite().then_some(vertex));
            (*known, self.previous[vertex as usize]) = (distance, from);
            self.open.push(Reverse((distance.to_bits(), vertex)));
        }
    }

    /// The length of the shortest way that the last run found.
    pub fn distance(&self, vertex: u32) -> f64 {
        self.distances[vertex as usize]
    }

    /// The vertices of a shortest path with their distances, from the last back to the first.
    pub fn path(&mut self, from: u32, to: u32) -> Option<Vec<(u32, f64)>> {
        self.settle([(from, 0.0)], |vertex, _, _| vertex != to);
        let back = |&vertex: &u32| Some(self.previous[vertex as usize]).filter(|&previous| previous != NONE);
        let path =
            std::iter::successors(Some(to), back).map(|vertex| (vertex, self.distances[vertex as usize]));
        self.distances[to as usize].is_finite().then(|| path.collect())
    }
}

/// One thread's means of making panels, a lane at a time.
pub(super) struct Runner<'a> {
    dijkstra: Dijkstra<'a>,
    rows: Buffer<Row>,
}

impl<'a> Runner<'a> {
    pub fn new(lists: &'a Lists) -> Result<Self> {
        Ok(Runner {
            dijkstra: Dijkstra::new(lists),
            rows: Buffer::zeroed(lists.len().next_multiple_of(PADDED))?,
        })
    }

    /// The rows of the vertices before `end`, padding included.
    pub fn reach<F: Float>(&mut self, seeds: &[Seed], end: usize) -> &[Row] {
        for lane in 0..F::LANES {
            let own = seeds.iter().filter(|seed| seed.lane == lane);
            self.dijkstra.settle(own.map(|seed| (seed.vertex, seed.length)), |_, _, _| true);
            let distances = &self.dijkstra.distances;
            let padded = distances.iter().chain(std::iter::repeat(&distances[distances.len() - 1]));
            self.rows[..end]
                .iter_mut()
                .zip(padded)
                .for_each(|(row, &distance)| row.lanes_mut()[lane] = F::near(distance));
        }
        &self.rows[..end]
    }
}

pub(super) fn triangle(lists: &Lists, threads: usize, context: &Context) -> Result<Triangle> {
    let panels = lists.len().div_ceil(LANES);
    let mut triangle = Triangle::zeroed(panels)?;
    let tally = context.tally(Stage::Paths, 1, panels as u64);
    context.share_with(
        threads,
        triangle.panels_mut(),
        || Runner::new(lists),
        |runner, (panel, rows)| {
            rows.copy_from_slice(runner.reach::<f64>(&Seed::of_panel::<f64>(panel, lists.len()), rows.len()));
            tally.add(1)
        },
    )?;
    Ok(triangle)
}
