//! Exact nearest neighbours, with all ties.
//!
//! Searches compare *keys*, which grow with distance but are cheaper: here, its square.

mod candidates;
mod harvest;
mod products;
mod quantized;
mod rank;
mod tree;
mod walk;

use harvest::Harvest;
pub(crate) use rank::{replace_lengths_by_ranks, trim_for_copies};
use tree::Tree;

use crate::context::Context;
use crate::error::Result;
use crate::lists::{Link, Lists, NONE};
use crate::params::Neighborhood;
use crate::prepare::{Matrix, Points};

/// Distances this close, relatively, are equal.
pub(crate) const TIE: f64 = 1e-10;

/// Who is looking for neighbours among the points.
#[derive(Clone, Copy)]
pub(crate) enum Seekers<'a> {
    /// Every point, among the others.
    All,
    /// Some points, each among those of other groups than its own.
    Across { vertices: &'a [u32], groups: &'a [u32] },
}

/// One search. Its result has a list for each seeker, in no particular order within the list.
pub(crate) struct Search<'a> {
    pub points: &'a Points,
    pub seekers: Seekers<'a>,
    pub neighborhood: Neighborhood,
    /// Edits each seeker's list as soon as it is complete, so that what is not wanted is never stored.
    pub edit: &'a (dyn Fn(usize, &mut Vec<Link>) + Sync),
    pub context: &'a Context,
}

impl Search<'_> {
    pub fn run(&self) -> Result<Lists> {
        let harvest = Harvest::new(self)?;
        let Matrix { columns, .. } = self.points.matrix;
        let count = self.points.distinct();
        let mut open: Vec<u32> = (0..self.seeker_count() as u32).collect();

        // A tree wins where it can skip most points: always in few columns, and in more if the points
        // lie near a thin sheet. Finding that out costs a tree, which only large searches can spare.
        let mut tree = None;
        let mut prunes = columns <= 7;
        if !prunes && columns <= 64 && count.min(open.len()) >= 20_000 {
            prunes = walk::share_visited(self, tree.insert(Tree::new(self)?)) < 0.08;
        }
        if !prunes {
            open = products::search(self, &harvest)?;
        }
        if !open.is_empty() {
            let tree = tree.map_or_else(|| Tree::new(self), Ok)?;
            walk::search(self, &tree, open, !prunes, &harvest)?;
        }
        Ok(harvest.into_lists())
    }

    fn seeker_count(&self) -> usize {
        match self.seekers {
            Seekers::All => self.points.distinct(),
            Seekers::Across { vertices, .. } => vertices.len(),
        }
    }

    #[inline(always)]
    fn row_of(&self, seeker: usize) -> &[f64] {
        match self.seekers {
            Seekers::All => self.points.matrix.row(seeker),
            Seekers::Across { vertices, .. } => self.points.matrix.row(vertices[seeker] as usize),
        }
    }

    /// A seeker never finds a point of its own group.
    #[inline(always)]
    fn group_of_seeker(&self, seeker: usize) -> u32 {
        match self.seekers {
            Seekers::All => seeker as u32,
            Seekers::Across { vertices, groups } => groups[vertices[seeker] as usize],
        }
    }

    #[inline(always)]
    fn group_of_point(&self, point: usize) -> u32 {
        match self.seekers {
            Seekers::All => point as u32,
            Seekers::Across { groups, .. } => groups.get(point).copied().unwrap_or(NONE),
        }
    }

    fn length_of(&self, key: f64) -> f64 {
        key.sqrt() * self.points.scaling.unit
    }

    fn key_of(&self, length: f64) -> f64 {
        (length / self.points.scaling.unit).powi(2)
    }
}
