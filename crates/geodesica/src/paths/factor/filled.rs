//! The lengths of the filled graph.

use std::ops::Range;

use super::fronts::{Front, Fronts};
use super::{Step, Steps};
use crate::context::Buffer;
use crate::error::Result;

/// About the number of lengths that are freed together.
const CHUNK: usize = 4 << 20;

/// For each vertex in turn, the lengths to the members of its front that come before it; ∞ where there is no link.
pub(super) struct Filled<'a> {
    fronts: &'a Fronts,
    /// Runs of fronts with their lengths. They are apart so that memory is freed as the steps take its place.
    chunks: Vec<(Range<usize>, Buffer<f64>)>,
}

impl<'a> Filled<'a> {
    pub fn new(fronts: &'a Fronts) -> Result<Self> {
        let (mut chunks, mut first, mut size) = (Vec::new(), 0, 0);
        for (end, front) in (1..).zip(&fronts.fronts) {
            size += front.fill();
            if size >= CHUNK || end == fronts.fronts.len() {
                chunks.push((first..end, Buffer::zeroed(size)?));
                (first, size) = (end, 0);
            }
        }
        Ok(Filled { fronts, chunks })
    }

    /// Each front's lengths.
    pub fn by_front(&mut self) -> Vec<&mut [f64]> {
        let mut all = Vec::with_capacity(self.fronts.fronts.len());
        for (range, lengths) in &mut self.chunks {
            let mut rest = &mut **lengths;
            let sizes = self.fronts.fronts[range.clone()].iter().map(Front::fill);
            all.extend(sizes.map(|size| rest.split_off_mut(..size).expect("room for each front")));
        }
        all
    }

    /// The links, of which there are at most `capacity`, without their slots.
    pub fn into_steps(self, capacity: usize) -> Steps {
        let mut steps = Steps { starts: vec![0], all: Vec::with_capacity(capacity) };
        let mut own = Vec::new();
        for (range, lengths) in self.chunks {
            let mut rest = &*lengths;
            for front in &self.fronts.fronts[range] {
                let members: Vec<u32> = self.fronts.members(front).collect();
                own.resize(members.len(), Step { to: 0, slot: 0, length: 0.0 });
                for row in front.border_len()..front.len() {
                    let (lengths, mut count) = (rest.split_off(..row).expect("a row for each pivot"), 0);
                    for (&to, &length) in members.iter().zip(lengths) {
                        own[count] = Step { to, slot: 0, length };
                        count += usize::from(length < f64::INFINITY);
                    }
                    steps.all.extend_from_slice(&own[..count]);
                    steps.starts.push(steps.all.len());
                }
            }
        }
        steps
    }
}
