//! Which rows repeat one another.

use hashbrown::HashTable;

/// The vertex of each row. Vertices are numbered in the order of their first rows.
#[derive(Clone, Debug)]
pub(crate) struct Copies {
    pub vertex_of: Vec<u32>,
    /// The number of rows at each vertex.
    pub counts: Vec<u32>,
}

impl Copies {
    pub fn find(hashes: &[u64], equal: impl Fn(usize, usize) -> bool) -> Copies {
        let mut seen = HashTable::<u32>::with_capacity(hashes.len());
        let mut copies = Copies { vertex_of: Vec::with_capacity(hashes.len()), counts: Vec::new() };
        for (row, &hash) in hashes.iter().enumerate() {
            let same = |&other: &u32| hashes[other as usize] == hash && equal(other as usize, row);
            let first = *seen.entry(hash, same, |&other| hashes[other as usize]).or_insert(row as u32).get();
            let vertex = copies.vertex_of.get(first as usize).copied().unwrap_or_else(|| {
                copies.counts.push(0);
                copies.counts.len() as u32 - 1
            });
            copies.vertex_of.push(vertex);
            copies.counts[vertex as usize] += 1;
        }
        copies
    }

    pub fn rows(&self) -> usize {
        self.vertex_of.len()
    }

    pub fn any(&self) -> bool {
        self.counts.len() < self.rows()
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
