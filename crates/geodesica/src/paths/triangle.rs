//! The lower triangle of the geodesics, for when keeping it is faster than making it again.

use super::panel::{LANES, Row};
use crate::context::Buffer;
use crate::error::Result;

/// Panel after panel, each with the rows up to its own last source.
pub(super) struct Triangle {
    rows: Buffer<Row>,
    panels: usize,
}

/// The number of rows in the panels before this one.
pub(super) fn rows_before(panel: usize) -> usize {
    LANES * panel * (panel + 1) / 2
}

impl Triangle {
    pub fn bytes(panels: usize) -> usize {
        rows_before(panels).saturating_mul(size_of::<Row>())
    }

    pub fn zeroed(panels: usize) -> Result<Triangle> {
        Ok(Triangle { rows: Buffer::zeroed(rows_before(panels))?, panels })
    }

    pub fn panel(&self, panel: usize) -> &[Row] {
        &self.rows[rows_before(panel)..rows_before(panel + 1)]
    }

    /// Each panel with its number, from the last to the first.
    pub fn panels_mut(&mut self) -> impl Iterator<Item = (usize, &mut [Row])> {
        let mut rest = &mut *self.rows;
        (0..self.panels).rev().map(move |panel| {
            let (before, rows) = std::mem::take(&mut rest).split_at_mut(rows_before(panel));
            rest = before;
            (panel, rows)
        })
    }
}
