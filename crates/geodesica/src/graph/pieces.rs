//! The connected pieces of a graph.

use crate::lists::{Lists, NONE, places};
use crate::prepare::Copies;

/// Pieces, numbered from the one with the most rows. Equal ones go by their first rows.
#[derive(Clone)]
pub(crate) struct Pieces {
    pub of_vertex: Vec<u32>,
    /// The number of rows in each.
    pub sizes: Vec<usize>,
}

impl Pieces {
    pub fn of(lists: &Lists, copies: &Copies) -> Pieces {
        let mut of_vertex = vec![NONE; lists.len()];
        let (mut sizes, mut open) = (Vec::new(), Vec::new());
        for start in 0..lists.len() {
            if of_vertex[start] != NONE {
                continue;
            }
            let (piece, mut size) = (sizes.len() as u32, 0);
            of_vertex[start] = piece;
            open.push(start);
            while let Some(vertex) = open.pop() {
                size += copies.counts[vertex] as usize;
                for link in lists.of(vertex) {
                    if std::mem::replace(&mut of_vertex[link.to as usize], piece) == NONE {
                        open.push(link.to as usize);
                    }
                }
            }
            sizes.push(size);
        }
        let mut order: Vec<u32> = (0..sizes.len() as u32).collect();
        order.sort_by_key(|&piece| std::cmp::Reverse(sizes[piece as usize]));
        let place = places(&order, order.len());
        of_vertex.iter_mut().for_each(|piece| *piece = place[*piece as usize]);
        Pieces { of_vertex, sizes: order.iter().map(|&piece| sizes[piece as usize]).collect() }
    }
}

/// Pieces as they are joined.
pub(super) struct Unions {
    parents: Vec<u32>,
    sizes: Vec<u32>,
    pub count: usize,
}

impl Unions {
    pub fn new(count: usize) -> Unions {
        Unions { parents: (0..count as u32).collect(), sizes: vec![1; count], count }
    }

    /// The lowest piece that `piece` is joined to.
    pub fn find(&mut self, mut piece: u32) -> u32 {
        while self.parents[piece as usize] != piece {
            self.parents[piece as usize] = self.parents[self.parents[piece as usize] as usize];
            piece = self.parents[piece as usize];
        }
        piece
    }

    /// The number of pieces that `piece` is joined to, itself included.
    pub fn size(&mut self, piece: u32) -> usize {
        let root = self.find(piece);
        self.sizes[root as usize] as usize
    }

    /// Returns whether the two were apart.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b) as usize] = a.min(b);
        if a != b {
            self.sizes[a.min(b) as usize] += self.sizes[a.max(b) as usize];
            self.count -= 1;
        }
        a != b
    }
}
