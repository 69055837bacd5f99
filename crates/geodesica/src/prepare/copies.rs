//! Which rows repeat one another.

use std::borrow::Cow;

use hashbrown::HashTable;

/// The vertex of each row. Vertices are numbered in the order of their first rows.
#[derive(Clone, Debug)]
pub(crate) struct Copies {
    pub vertex_of: Vec<u32>,
    /// The number of rows at each vertex.
    pub counts: Vec<u32>,
    /// Whether the rows at a vertex are only near it, as k-means leaves them.
    pub are_clusters: bool,
}

impl Copies {
    pub fn find(hashes: &[u64], equal: impl Fn(usize, usize) -> bool) -> Copies {
        let mut seen = HashTable::<u32>::with_capacity(hashes.len());
        let original = |(row, &hash): (usize, &u64)| {
            let same = |&other: &u32| hashes[other as usize] == hash && equal(other as usize, row);
            *seen.entry(hash, same, |&other| hashes[other as usize]).or_insert(row as u32).get() as usize
        };
        Copies::of_originals(&hashes.iter().enumerate().map(original).collect::<Vec<_>>())
    }

    /// `originals` has, for each row, an earlier one that it repeats, or else itself.
    pub fn of_originals(originals: &[usize]) -> Copies {
        let (mut vertex_of, mut fresh) = (Vec::with_capacity(originals.len()), 0..);
        for &original in originals {
            vertex_of.extend(vertex_of.get(original).copied().or_else(|| fresh.next()));
        }
        Copies::of_vertices(vertex_of)
    }

    pub fn of_vertices(vertex_of: Vec<u32>) -> Copies {
        let mut counts = vec![0; vertex_of.iter().max().map_or(0, |&last| last as usize + 1)];
        vertex_of.iter().for_each(|&vertex| counts[vertex as usize] += 1);
        Copies { vertex_of, counts, are_clusters: false }
    }

    pub fn rows(&self) -> usize {
        self.vertex_of.len()
    }

    /// How often each vertex counts towards k.
    pub fn votes(&self) -> Cow<'_, [u32]> {
        if self.are_clusters { vec![1; self.counts.len()].into() } else { self.counts[..].into() }
    }

    pub fn any(&self) -> bool {
        self.counts.len() < self.rows() && !self.are_clusters
    }

    /// The first row of each vertex.
    pub fn first_rows(&self) -> Vec<usize> {
        let mut first = Vec::with_capacity(self.counts.len());
        for (row, &vertex) in self.vertex_of.iter().enumerate() {
            if vertex as usize == first.len() {
                first.push(row);
            }
        }
        first
    }
}
