//! The order of elimination, and the tree of dense fronts that it implies.

use std::ops::Range;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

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
    /// The lists must ascend.
    pub fn of(lists: &Lists) -> Result<Elimination> {
        let count = lists.len();
        let ends: Vec<usize> = lists.links.iter().map(|link| link.to as usize).collect();
        let pattern = SymbolicSparseColMatRef::new_checked(count, count, &lists.starts, None, &ends);
        let needed = amd::order_scratch::<usize>(count, ends.len());
        let refused = Error::OutOfMemory { bytes: needed.size_bytes() };
        let mut scratch = MemBuffer::try_new(needed).map_err(|_| refused.clone())?;
        let (mut order, mut inverse) = (vec![0; count], vec![0; count]);
        let counts = amd::order(
            &mut order,
            &mut inverse,
            pattern,
            amd::Control::default(),
            MemStack::new(&mut scratch),
        )
        .map_err(|_| refused)?;
        let order = order.into_iter().map(|vertex| vertex as u32).collect();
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
}

/// Fronts and vertices, numbered so that each comes before all that are eliminated into it. The largest
/// child comes last, so that a parent's matrix and rows need not be kept during it.
pub(in crate::paths) struct Fronts {
    /// The old number of each vertex.
    pub order: Vec<u32>,
    pub(super) fronts: Vec<Front>,
    borders: Vec<u32>,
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
        Fronts { order, fronts, borders }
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

    /// The number of lengths in the pivots' rows.
    pub(super) fn fill(&self) -> usize {
        self.fronts.iter().map(|front| front.pivots.len() * (front.border_len() + front.len() - 1) / 2).sum()
    }

    /// About the most memory that factoring takes.
    pub fn bytes(&self) -> usize {
        let widest = self.fronts.iter().map(Front::len).max().unwrap_or(0);
        (self.fill() + 2 * widest * widest) * size_of::<f64>()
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
