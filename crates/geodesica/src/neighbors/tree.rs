//! A kd-tree whose leaves are laid out for vector instructions.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};

use super::Search;
use crate::context::Buffer;
use crate::error::Result;
use crate::lists::{Link, NONE};

/// The number of points in a leaf, and of seekers that walk the tree together.
pub(super) const LEAF: usize = 16;

/// One number for each point of a leaf.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [f64; LEAF]);

/// A subtree. Nodes are numbered in preorder, and each halves its leaves.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub index: usize,
    pub first_leaf: usize,
    pub leaves: usize,
}

impl Node {
    #[inline(always)]
    pub fn children(self) -> [Node; 2] {
        let half = self.leaves / 2;
        [
            Node { index: self.index + 1, first_leaf: self.first_leaf, leaves: half },
            Node {
                index: self.index + 2 * half,
                first_leaf: self.first_leaf + half,
                leaves: self.leaves - half,
            },
        ]
    }
}

pub(super) struct Tree {
    /// The points, leaf after leaf.
    pub order: Vec<u32>,
    /// For each leaf, each column.
    pub coordinates: Buffer<Lanes>,
    /// For each node, each column's least and greatest value.
    pub boxes: Buffer<[f64; 2]>,
    /// For each node, the group that all its points belong to, or `NONE`.
    pub groups: Vec<u32>,
}

impl Tree {
    pub fn new(search: &Search) -> Result<Tree> {
        let matrix = search.matrix();
        // The leaves, and a quarter as much for the boxes.
        search.context.reserve(matrix.rows() * matrix.columns * size_of::<f64>() * 5 / 4)?;
        let order = arrange((0..matrix.rows() as u32).collect(), &|point| matrix.row(point), search)?;
        let leaves = order.len().div_ceil(LEAF);
        let mut tree = Tree {
            order,
            coordinates: Buffer::zeroed(leaves * matrix.columns)?,
            boxes: Buffer::zeroed((2 * leaves - 1) * matrix.columns)?,
            groups: vec![NONE; 2 * leaves - 1],
        };
        tree.fill(tree.root(), search);
        Ok(tree)
    }

    pub fn root(&self) -> Node {
        Node { index: 0, first_leaf: 0, leaves: self.order.len().div_ceil(LEAF) }
    }

    #[inline(always)]
    pub fn points_of(&self, leaf: usize) -> &[u32] {
        &self.order[leaf * LEAF..self.order.len().min((leaf + 1) * LEAF)]
    }

    fn fill(&mut self, node: Node, search: &Search) {
        let columns = search.matrix().columns;
        if node.leaves > 1 {
            let [left, right] = node.children().map(|child| {
                self.fill(child, search);
                child.index
            });
            let boxes = &mut *self.boxes;
            for column in 0..columns {
                let (a, b) = (boxes[left * columns + column], boxes[right * columns + column]);
                boxes[node.index * columns + column] = [a[0].min(b[0]), a[1].max(b[1])];
            }
            self.groups[node.index] =
                if self.groups[left] == self.groups[right] { self.groups[left] } else { NONE };
            return;
        }
        let points = self.order[node.first_leaf * LEAF..].chunks(LEAF).next().unwrap_or_default();
        let coordinates = &mut self.coordinates[node.first_leaf * columns..][..columns];
        transpose(points, |point| search.matrix().row(point), coordinates);
        for (range, lanes) in self.boxes[node.index * columns..].iter_mut().zip(coordinates) {
            *range = extent(lanes.0.into_iter());
        }
        let group = search.group_of_point(points[0] as usize);
        let alike = points.iter().all(|&point| search.group_of_point(point as usize) == group);
        self.groups[node.index] = if alike { group } else { NONE };
    }
}

fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], x| {
        [if x < low { x } else { low }, if x > high { x } else { high }]
    })
}

/// Lays the rows of `items` out column by column. Spare lanes repeat the last.
pub(super) fn transpose<'a>(items: &[u32], row: impl Fn(usize) -> Cow<'a, [f64]>, columns: &mut [Lanes]) {
    for lane in 0..LEAF {
        let row = row(items[lane.min(items.len() - 1)] as usize);
        columns.iter_mut().zip(&*row).for_each(|(column, &x)| column.0[lane] = x);
    }
}

type RowOf<'a> = dyn Fn(usize) -> Cow<'a, [f64]> + Sync + 'a;

/// Orders `items` as the leaves of a tree, so that each run of [`LEAF`] is close together.
pub(super) fn arrange(items: Vec<u32>, row: &RowOf, search: &Search) -> Result<Vec<u32>> {
    let mut items: Vec<Link> = items.into_iter().map(|to| Link { to, length: 0.0 }).collect();
    let threads = search.context.threads_for(items.len() * 60);
    let mut parts = vec![&mut items[..]];
    while parts.len() < threads && parts[0].len() > LEAF {
        parts = parts.into_iter().flat_map(|part| halve(part, row)).collect();
    }
    search.context.share(threads, parts.into_iter(), |part| {
        let mut open = vec![part];
        while let Some(part) = open.pop() {
            if part.len() > LEAF {
                open.extend(halve(part, row));
            }
        }
        Ok(())
    })?;
    Ok(items.into_iter().map(|item| item.to).collect())
}

/// Splits at the median of the column in which a sample of `items` is widest.
fn halve<'a>(items: &'a mut [Link], row: &RowOf) -> [&'a mut [Link]; 2] {
    const SAMPLE: usize = 16;
    let sample: [_; SAMPLE] = std::array::from_fn(|i| row(items[i * items.len() / SAMPLE].to as usize));
    let mut widest = (0, 0.0);
    for column in 0..sample[0].len() {
        let [low, high] = extent(sample.iter().map(|row| row[column]));
        if high - low > widest.1 {
            widest = (column, high - low);
        }
    }
    items.iter_mut().for_each(|item| item.length = row(item.to as usize)[widest.0]);
    let middle = items.len().div_ceil(LEAF) / 2 * LEAF;
    items.select_nth_unstable_by(middle, |a, b| a.length.total_cmp(&b.length));
    items.split_at_mut(middle).into()
}
