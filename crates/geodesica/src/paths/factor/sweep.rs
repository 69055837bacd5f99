//! One panel's distances from the factor.

use fearless_simd::{Simd, dispatch};

use super::Factor;
use crate::context::{Buffer, Context};
use crate::error::Result;
use crate::paths::panel::{LANES, Part, Row, STRIP, Seed, Sink, Strip};

/// One thread's memory for sweeps.
pub(in crate::paths) struct Sweeper<'a> {
    factor: &'a Factor,
    slots: Buffer<Row>,
    /// A bit for each vertex that the climb has reached but not yet left.
    reached: Vec<u64>,
    /// The vertices that the climb passed, descending, and their rows.
    climbed: Vec<usize>,
    climbed_rows: Vec<Row>,
    strip: Box<Strip>,
}

impl<'a> Sweeper<'a> {
    pub fn new(factor: &'a Factor) -> Result<Self> {
        Ok(Sweeper {
            factor,
            slots: Buffer::zeroed(factor.slot_count)?,
            reached: vec![0; factor.slots.len() / 64],
            climbed: Vec::new(),
            climbed_rows: Vec::new(),
            strip: Box::new([Row::UNREACHED; STRIP]),
        })
    }

    /// Gives `sink` the rows before `end`. Upward links only lead to smaller numbers, so no more are needed.
    pub fn sweep(&mut self, mut seeds: Vec<Seed>, end: usize, sink: &mut Sink, context: &Context) {
        seeds.sort_unstable_by_key(|seed| seed.vertex);
        dispatch!(context.simd.level, simd => {
            self.climb(simd, &mut seeds);
            for first in (0..end).step_by(STRIP) {
                self.descend(simd, first);
                sink(first, &self.strip);
            }
        });
    }

    #[inline(always)]
    fn climb<S: Simd>(&mut self, simd: S, seeds: &mut Vec<Seed>) {
        self.climbed.clear();
        self.climbed_rows.clear();
        let slots = &mut *self.slots;
        let mut word = seeds.last().map_or(0, |seed| seed.vertex as usize / 64);
        loop {
            let seeded = seeds.last().map(|seed| seed.vertex as usize);
            while self.reached[word] == 0 && word > seeded.unwrap_or(0) / 64 {
                word -= 1;
            }
            let reached = self.reached[word].checked_ilog2().map(|bit| 64 * word + bit as usize);
            let Some(vertex) = reached.max(seeded) else { return };
            self.reached[word] &= !(1 << (vertex % 64));
            self.climbed.push(vertex);
            let so_far = if reached == Some(vertex) {
                &slots[self.factor.slots[vertex] as usize]
            } else {
                &Row::UNREACHED
            };
            let row = self.climbed_rows.push_mut(*so_far);
            while let Some(seed) = seeds.pop_if(|seed| seed.vertex as usize == vertex) {
                row.0[seed.lane] = row.0[seed.lane].min(seed.length);
            }
            for step in self.factor.steps_from(vertex) {
                let (bits, bit) = (&mut self.reached[step.to as usize / 64], 1 << (step.to % 64));
                let target = &mut slots[step.slot as usize];
                for lane in (0..LANES).step_by(Part::<S>::LEN) {
                    let mut part =
                        Part::load(simd, if *bits & bit == 0 { &Row::UNREACHED } else { target }, lane);
                    part.relax(simd, row, lane, step.length);
                    part.store(target, lane);
                }
                *bits |= bit;
            }
        }
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, first: usize) {
        let slots = &mut *self.slots;
        for (vertex, row) in (first..).zip(&mut *self.strip) {
            let climbed = self.climbed.pop_if(|next| *next == vertex).is_some();
            let start = if climbed { &self.climbed_rows[self.climbed.len()] } else { &Row::UNREACHED };
            for lane in (0..LANES).step_by(Part::<S>::LEN) {
                let mut part = Part::load(simd, start, lane);
                for step in self.factor.steps_from(vertex) {
                    part.relax(simd, &slots[step.slot as usize], lane, step.length);
                }
                part.store(&mut slots[self.factor.slots[vertex] as usize], lane);
                part.store(row, lane);
            }
        }
    }
}
