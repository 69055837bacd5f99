//! Dropping the links of the filled graph that no shortest path needs, which is most of them.

use fearless_simd::{Simd, dispatch};

use super::eliminate::{PAD, relax, work_of};
use super::fronts::Fronts;
use crate::context::Tally;
use crate::error::Result;
use crate::lists::{Link, Lists, NONE};

/// A link is not needed if another way is as short but for rounding, as is common on grids and lines.
const AS_SHORT: f64 = 1.0 + 4.0 * f64::EPSILON;

/// The true distances between the members of a front.
#[derive(Default)]
struct Square {
    distances: Vec<f64>,
    stride: usize,
    front: u32,
}

/// For each vertex, its needed links to vertices with smaller numbers.
pub(super) fn prune(fronts: &Fronts, mut lengths: &[f64], tally: &Tally) -> Result<Lists> {
    let mut upward = Lists::with_capacity(fronts.order.len(), 8 * fronts.order.len());
    let mut last_child = vec![NONE; fronts.fronts.len()];
    for (index, front) in fronts.fronts.iter().enumerate().skip(1) {
        last_child[front.parent as usize] = index as u32;
    }
    let mut ancestors: Vec<Square> = Vec::new();
    let (mut places, mut members, mut needed) = (Vec::new(), Vec::new(), Vec::new());
    for (index, front) in fronts.fronts.iter().enumerate() {
        let stride = front.len().next_multiple_of(PAD);
        let mut square = Square { distances: vec![0.0; front.len() * stride], stride, front: index as u32 };
        if let Some(parent) = ancestors.last() {
            fronts.places_in_parent(front, &mut places);
            for (row, &place) in square.distances.chunks_exact_mut(stride).zip(&places) {
                let source = &parent.distances[place * parent.stride..][..parent.stride];
                row.iter_mut().zip(&places).for_each(|(distance, &column)| *distance = source[column]);
            }
            if last_child[parent.front as usize] == square.front {
                ancestors.pop();
            }
        }
        members.clear();
        members.extend(fronts.members(front));
        for row in front.border_len()..front.len() {
            let own = lengths.split_off(..row).expect("a row for each pivot");
            dispatch!(tally.context.simd.level, simd => square.add_row(simd, own, &mut needed));
            upward.push(needed.iter().map(|&place| Link { to: members[place], length: own[place] }));
            if row % 64 == 63 {
                tally.add(0)?;
            }
        }
        if last_child[index] != NONE {
            ancestors.push(square);
        }
        tally.add(work_of(front) / 4)?;
    }
    Ok(upward)
}

impl Square {
    /// Finds the distances of the member that has `lengths` to those before it, and which links give them.
    #[inline(always)]
    fn add_row<S: Simd>(&mut self, simd: S, lengths: &[f64], needed: &mut Vec<usize>) {
        let (count, stride) = (lengths.len(), self.stride);
        let (before, row) = self.distances.split_at_mut(count * stride);
        let row = &mut row[..count.next_multiple_of(PAD)];
        row.fill(f64::INFINITY);
        needed.clear();
        // Later members tend to be nearer, and then beat the links to the earlier ones.
        for (place, &length) in lengths.iter().enumerate().rev() {
            if length * AS_SHORT < row[place] {
                relax(simd, row, before, &[(place * stride, length)]);
                needed.push(place);
            }
        }
        needed.retain(|&place| row[place] == lengths[place]);
        for (other, &distance) in before.chunks_exact_mut(stride).zip(&*row) {
            other[count] = distance;
        }
        self.distances[count * stride + count] = 0.0;
    }
}
