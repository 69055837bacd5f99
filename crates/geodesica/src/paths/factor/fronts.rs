//! The order of elimination, and the tree of dense fronts that it implies.

use std::ops::Range;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::lists::{Lists, NONE, places};

/// An approximate minimum degree order, first eliminated first.
pub(in crate::paths) struct Elimination {
    order: Vec<u32>,
    /// The number of links in the filled graph.
    pub fill: f64,
    /// The number of relaxations that filling it takes.
    pub work: f64,
}

impl Elimination {
    /// The memory that ordering and finding the fronts take; more than any budget if 32 bits cannot index it.
    pub fn bytes(lists: &Lists) -> usize {
        let scratch = amd::order_scratch::<u32>(lists.len(), lists.links.len() / 2).size_bytes();
        let is_indexed = scratch / size_of::<u32>() < i32::MAX as usize;
        if is_indexed { scratch + lists.bytes() } else { usize::MAX }
    }

    /// The lists must ascend.
    pub fn of(lists: &Lists, context: &Context) -> Result<Elimination> {
        context.reserve(Elimination::bytes(lists))?;
        let count = lists.len();
        let (mut starts, mut ends) = (vec![0], Vec::with_capacity(lists.links.len() / 2));
        for vertex in 0..count {
            ends.extend(lists.of(vertex).iter().map(|link| link.to).take_while(|&to| to < vertex as u32));
            starts.push(ends.len() as u32);
        }
        let pattern = SymbolicSparseColMatRef::new_checked(count, count, &starts, None, &ends);
        let needed = amd::order_scratch::<u32>(count, ends.len());
        let refused = Error::OutOfMemory { bytes: needed.size_bytes() };
        let mut scratch = MemBuffer::try_new(needed).map_err(|_| refused.clone())?;
        let (mut order, mut inverse) = (vec![0; count], vec![0; count]);
        let stack = MemStack::new(&mut scratch);
        let counts = amd::order(&mut order, &mut inverse, pattern, amd::Control::default(), stack)
            .map_err(|_| refused)?;
        Ok(Elimination { order, fill: counts.n_div, work: counts.n_mult_subs_ldl })
    }
}

/// Consecutive vertices, the *pivots*, that are eliminated in one dense matrix, together with their
/// *border*: the vertices with smaller numbers that they are linked to in the filled graph.
pub(super) struct Front {
    pub pivots: Range<usize>,
    border: Range<usize>,
    /// The root's is [`NONE`].
    pub parent: u32,
}

impl Front {
    pub fn border_len(&self) -> usize {
        self.border.len()
    }

    /// The order of its matrix, which has the border first and then the pivots.
    pub fn len(&self) -> usize {
        self.border.len() + self.pivots.len()
    }

    /// The number of lengths in the pivots' rows.
    pub fn fill(&self) -> usize {
        self.pivots.len() * (self.border_len() + self.len() - 1) / 2
    }

    /// About the nanoseconds that either half of the factoring spends on it.
    pub fn cost(&self) -> u64 {
        (600 + self.len() * self.len() * (self.pivots.len() + 40) / 80) as u64
    }
}

/// Fronts and vertices, numbered so that each comes before all that are eliminated into it. The largest
/// child comes last, so that a parent's matrix and rows need not be kept during it.
pub(in crate::paths) struct Fronts {
    /// The old number of each vertex.
    pub order: Vec<u32>,
    pub(super) fronts: Vec<Front>,
    borders: Vec<u32>,
    /// For each front, the first after it that is not its descendant.
    ends: Vec<usize>,
    /// The cost of the fronts before each.
    costs: Vec<u64>,
}

impl Fronts {
    pub fn new(lists: &Lists, elimination: &Elimination) -> Fronts {
        let (found, mut borders) = gather(lists, &elimination.order);

        let mut sizes: Vec<usize> = found.iter().map(|front| front.pivots.len()).collect();
        let mut children = Vec::with_capacity(found.len());
        for (index, front) in found.iter().enumerate().filter(|(_, front)| front.parent != NONE) {
            sizes[front.parent as usize] += sizes[index];
            children.push((front.parent, sizes[index], index));
        }
        children.sort_unstable();

        let mut numbers = vec![0; lists.len()];
        let (mut order, mut fronts) = (Vec::with_capacity(lists.len()), Vec::with_capacity(found.len()));
        let mut open = vec![(found.len() - 1, NONE)];
        while let Some((index, parent)) = open.pop() {
            let (first, border) = (order.len(), found[index].border.clone());
            for step in found[index].pivots.clone().rev() {
                numbers[step] = order.len() as u32;
                order.push(elimination.order[step]);
            }
            borders[border.clone()].iter_mut().for_each(|step| *step = numbers[*step as usize]);
            borders[border.clone()].sort_unstable();
            let own = &children[..children.partition_point(|child| child.0 as usize <= index)];
            let own = own.iter().rev().take_while(|child| child.0 as usize == index);
            open.extend(own.map(|child| (child.2, fronts.len() as u32)));
            fronts.push(Front { pivots: first..order.len(), border, parent });
        }
        let mut ends: Vec<usize> = (1..=fronts.len()).collect();
        for (index, front) in fronts.iter().enumerate().skip(1).rev() {
            ends[front.parent as usize] = ends[front.parent as usize].max(ends[index]);
        }
        let mut costs = vec![0];
        fronts.iter().for_each(|front| costs.push(costs[costs.len() - 1] + front.cost()));
        Fronts { order, fronts, borders, ends, costs }
    }

    /// A front and its descendants.
    pub(super) fn subtree(&self, root: usize) -> Range<usize> {
        root..self.ends[root]
    }

    pub(super) fn cost(&self, fronts: Range<usize>) -> u64 {
        self.costs[fronts.end] - self.costs[fronts.start]
    }

    /// The number of threads that factoring can use.
    pub(super) fn threads(&self, context: &Context) -> usize {
        context.threads_for(self.cost(0..self.fronts.len()) as usize / 2)
    }

    pub(super) fn border(&self, front: &Front) -> &[u32] {
        &self.borders[front.border.clone()]
    }

    /// The vertices of a front's matrix, ascending.
    pub(super) fn members(&self, front: &Front) -> impl Iterator<Item = u32> {
        self.border(front).iter().copied().chain(front.pivots.clone().map(|pivot| pivot as u32))
    }

    /// Where each vertex of a front's border is in its parent's matrix.
    pub(super) fn places_in_parent(&self, front: &Front, places: &mut Vec<usize>) {
        let (parent, border) = (&self.fronts[front.parent as usize], self.border(front));
        let outer = self.border(parent);
        let inherited = border.partition_point(|&vertex| (vertex as usize) < parent.pivots.start);
        places.clear();
        places.resize(inherited, 0);
        let (mut own, mut place) = (0, 0);
        while own < inherited {
            places[own] = place;
            own += usize::from(outer[place] == border[own]);
            place += 1;
        }
        places.extend(
            border[inherited..].iter().map(|&vertex| outer.len() + vertex as usize - parent.pivots.start),
        );
    }

    pub(super) fn fill(&self) -> usize {
        self.fronts.iter().map(Front::fill).sum()
    }

    /// About the most memory that factoring takes.
    pub fn bytes(&self) -> usize {
        let widest = self.fronts.iter().map(Front::len).max().unwrap_or(0);
        (self.fill() * 9 / 8 + 2 * widest * widest) * size_of::<f64>() + size_of_val(&self.borders[..])
    }
}

/// The fronts in the order of elimination, with vertices named by their steps in it.
fn gather(lists: &Lists, order: &[u32]) -> (Vec<Front>, Vec<u32>) {
    let step_of = places(order, order.len());
    let (mut fronts, mut borders) = (Vec::<Front>::new(), Vec::<u32>::new());
    // The finished fronts whose borders start at each step, as linked lists.
    let (mut first_waiting, mut next_waiting) = (vec![NONE; order.len()], Vec::<u32>::new());
    let (mut member_of, mut members) = (vec![NONE; order.len()], Vec::<u32>::new());
    let mut step = 0;
    while step < order.len() {
        let (index, first) = (fronts.len() as u32, step);
        let mut limit = usize::MAX;
        members.clear();
        while step < order.len() && (step == first || member_of[step] == index) {
            let before = members.len();
            let mut admit = |other: u32| {
                if other as usize >= step && std::mem::replace(&mut member_of[other as usize], index) != index
                {
                    members.push(other);
                }
            };
            let listed = |child: u32| (child != NONE).then_some(child as usize);
            let children =
                || std::iter::successors(listed(first_waiting[step]), |&child| listed(next_waiting[child]));
            admit(step as u32);
            lists.of(order[step] as usize).iter().for_each(|link| admit(step_of[link.to as usize]));
            for child in children() {
                borders[fronts[child].border.clone()].iter().copied().for_each(&mut admit);
            }
            if members.len() > limit {
                members.truncate(before);
                break;
            }
            // A matrix somewhat larger than needed costs less than another front.
            limit = limit.min(members.len() * 5 / 4 + 8);
            children().for_each(|child| fronts[child].parent = index);
            step += 1;
        }
        let start = borders.len();
        borders.extend(members.iter().filter(|&&other| other as usize >= step));
        let next = borders[start..].iter().min();
        next_waiting
            .push(next.map_or(NONE, |&next| std::mem::replace(&mut first_waiting[next as usize], index)));
        fronts.push(Front { pivots: first..step, border: start..borders.len(), parent: NONE });
    }
    (fronts, borders)
}
