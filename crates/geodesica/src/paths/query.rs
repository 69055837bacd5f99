//! Geodesics on request.

use ndarray::{Array2, ArrayViewMut2, Axis};

use super::{Geodesics, LANES, STRIP, Seed};
use crate::context::{Context, Stage};
use crate::error::{Error, Result};
use crate::lists::{Link, Lists, NONE};
use crate::params::require;

impl Geodesics {
    /// The distance from each of `rows` to each of `columns`; NaN where either is outside the piece.
    pub fn between(&self, rows: &[usize], columns: &[usize], context: &Context) -> Result<Array2<f64>> {
        context.reserve(rows.len().saturating_mul(columns.len()).saturating_mul(size_of::<f64>()))?;
        let mut block = Array2::zeros((rows.len(), columns.len()));
        self.write_between(rows, columns, block.view_mut(), |distance| distance, context)?;
        Ok(block)
    }

    /// [`between`](Self::between), into an array of any type and strides.
    pub fn write_between<A: Clone + Send + Sync>(
        &self,
        rows: &[usize],
        columns: &[usize],
        mut block: ArrayViewMut2<A>,
        convert: impl Fn(f64) -> A + Sync,
        context: &Context,
    ) -> Result<()> {
        let (shape, (mut targets, mut sources)) =
            (block.dim(), (self.vertices_of(rows)?, self.vertices_of(columns)?));
        require(
            shape == (rows.len(), columns.len()),
            "the block's shape",
            "rows × columns",
            format!("{shape:?}"),
        )?;
        // Each source costs a lane, while targets are nearly free.
        if rows.len().div_ceil(LANES) < columns.len().div_ceil(LANES) {
            (block, targets, sources) = (block.reversed_axes(), sources, targets);
        }
        let kept = targets.iter().zip(0..).filter(|(vertex, _)| **vertex != NONE);
        let wanted = kept.map(|(&vertex, line)| (vertex, Link { to: line, length: 0.0 }));
        let lines_at = Lists::grouped(self.weights.len(), wanted);
        let seeds = |sources: &[u32]| {
            Seed::at(&sources.iter().map(|&v| if v == NONE { 0 } else { v }).collect::<Vec<_>>())
        };
        let jobs = sources.chunks(LANES).map(seeds).zip(block.axis_chunks_iter_mut(Axis(1), LANES));
        self.sweep(jobs, (Stage::Paths, 1), context, |mut block, source| {
            source(&mut |first, strip| {
                for (vertex, row) in (first..first + STRIP).zip(strip) {
                    for line in lines_at.of(vertex) {
                        let distances = ndarray::aview1(&row.0[..block.ncols()]);
                        let mut cells = block.row_mut(line.to as usize);
                        cells
                            .zip_mut_with(&distances, |cell, distance| *cell = convert(distance * self.unit));
                    }
                }
            });
        })?;

        for (axis, vertices) in [(Axis(0), &targets), (Axis(1), &sources)] {
            let outside = block.axis_iter_mut(axis).zip(vertices).filter(|(_, vertex)| **vertex == NONE);
            outside.for_each(|(mut line, _)| line.fill(convert(f64::NAN)));
        }
        Ok(())
    }

    fn vertices_of(&self, rows: &[usize]) -> Result<Vec<u32>> {
        let vertex = |&row: &usize| {
            self.of_row.get(row).copied().ok_or(Error::NoSuchRow { row, rows: self.of_row.len() })
        };
        rows.iter().map(vertex).collect()
    }
}
