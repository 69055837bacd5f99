//! Geodesics on request.

use ndarray::{Array2, Axis};

use super::{Geodesics, LANES, STRIP, Seed};
use crate::context::{Context, Stage};
use crate::error::{Error, Result};
use crate::lists::{Link, Lists, NONE};

impl Geodesics {
    /// The distance from each of `rows` to each of `columns`; NaN where either is outside the piece.
    pub fn between(&self, rows: &[usize], columns: &[usize], context: &Context) -> Result<Array2<f64>> {
        // Each source costs a lane, while targets are nearly free.
        if columns.len().div_ceil(LANES) < rows.len().div_ceil(LANES) {
            return Ok(self.between(columns, rows, context)?.reversed_axes());
        }
        let (sources, targets) = (self.vertices_of(rows)?, self.vertices_of(columns)?);
        context.reserve(rows.len().saturating_mul(columns.len()).saturating_mul(size_of::<f64>()))?;
        let mut block = Array2::zeros((rows.len(), columns.len()));

        let kept = targets.iter().zip(0..).filter(|(vertex, _)| **vertex != NONE);
        let wanted = kept.map(|(&vertex, column)| (vertex, Link { to: column, length: 0.0 }));
        let columns_at = Lists::grouped(self.weights.len(), wanted);
        let seeds = |sources: &[u32]| {
            Seed::at(&sources.iter().map(|&v| if v == NONE { 0 } else { v }).collect::<Vec<_>>())
        };
        let jobs = sources.chunks(LANES).map(seeds).zip(block.axis_chunks_iter_mut(Axis(0), LANES));
        self.sweep(jobs, (Stage::Paths, 1), context, |mut block, source| {
            source(&mut |first, strip| {
                for (vertex, row) in (first..first + STRIP).zip(strip) {
                    for column in columns_at.of(vertex) {
                        let cells = block.column_mut(column.to as usize).into_iter();
                        cells.zip(&row.0).for_each(|(cell, distance)| *cell = distance * self.unit);
                    }
                }
            });
        })?;

        for (axis, vertices) in [(Axis(0), &sources), (Axis(1), &targets)] {
            let outside = block.axis_iter_mut(axis).zip(vertices).filter(|(_, vertex)| **vertex == NONE);
            outside.for_each(|(mut line, _)| line.fill(f64::NAN));
        }
        Ok(block)
    }

    fn vertices_of(&self, rows: &[usize]) -> Result<Vec<u32>> {
        let vertex = |&row: &usize| {
            self.of_row.get(row).copied().ok_or(Error::NoSuchRow { row, rows: self.of_row.len() })
        };
        rows.iter().map(vertex).collect()
    }
}
