//! Geodesics by factoring the graph: sparse Cholesky factorisation with (min, +) in place of (+, ×).
//!
//! In the factor every shortest path first *climbs*, to vertices with smaller numbers, and then descends.
//! So one sweep up and one sweep down give a panel's distances.

mod eliminate;
mod fronts;
mod prune;
mod regions;
mod sweep;

pub(super) use fronts::{Elimination, Fronts};
pub(super) use sweep::Sweeper;

use super::panel::LANES;
use crate::context::{Context, Stage};
use crate::error::Result;
use crate::lists::{Link, Lists};

/// The upward links that shortest paths need.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Factor {
    steps: Steps,
    regions: Vec<regions::Region>,
    /// Where a sweep keeps each vertex's row. Rows that are never needed together share a slot, so the
    /// sweep stays in cache.
    #[serde(with = "crate::cluster::raw")]
    slots: Vec<u32>,
    slot_count: usize,
}

/// Links to smaller numbers, vertex after vertex.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Steps {
    #[serde(with = "crate::cluster::raw")]
    starts: Vec<usize>,
    #[serde(with = "crate::cluster::raw")]
    all: Vec<Step>,
}

impl Steps {
    #[inline(always)]
    fn of(&self, vertex: usize) -> &[Step] {
        &self.all[self.starts[vertex]..self.starts[vertex + 1]]
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Step {
    to: u32,
    slot: u32,
    length: f64,
}

impl Factor {
    /// `lists` is the graph in the numbering of `fronts`.
    pub fn new(lists: Lists, fronts: &Fronts, context: &Context) -> Result<Factor> {
        let work: u64 = fronts.fronts.iter().map(eliminate::work_of).sum();
        let tally = context.tally(Stage::Paths, 1, work + work / 4);
        let lengths = eliminate::eliminate(&lists, fronts, &tally)?;
        let count = lists.len();
        drop(lists);
        let mut upward = prune::prune(fronts, &lengths, &tally)?;
        drop(lengths);
        let last = Link { to: count as u32 - 1, length: 0.0 };
        (count..count.next_multiple_of(LANES)).for_each(|_| upward.push([last]));
        Ok(Factor::with_slots(upward))
    }

    fn with_slots(upward: Lists) -> Factor {
        let mut last_reader: Vec<u32> = (0..upward.len() as u32).collect();
        upward.pairs().for_each(|(from, link)| last_reader[link.to as usize] = from);
        let (mut slots, mut free, mut slot_count) = (Vec::with_capacity(upward.len()), Vec::new(), 0);
        for vertex in 0..upward.len() {
            slots.push(free.pop().unwrap_or(slot_count));
            slot_count = slot_count.max(slots[vertex] + 1);
            let read = upward.of(vertex).iter().map(|link| link.to as usize).chain([vertex]);
            free.extend(
                read.filter(|&other| last_reader[other] as usize == vertex).map(|other| slots[other]),
            );
        }
        let step = |Link { to, length }| Step { to, slot: slots[to as usize], length };
        let steps = Steps { starts: upward.starts, all: upward.links.into_iter().map(step).collect() };
        Factor { steps, regions: Vec::new(), slots, slot_count: slot_count as usize }
    }

    /// Spends part of a pass over the lower triangle on making all passes shorter.
    pub fn survey(&mut self, context: &Context) -> Result<()> {
        self.regions = regions::survey(self, context)?;
        Ok(())
    }

    pub fn link_count(&self) -> usize {
        self.steps.all.len()
    }
}
