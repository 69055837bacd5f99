//! From the user's rows to the distinct points that distances are measured between.

mod copies;
mod matrix;
mod scaling;

pub(crate) use copies::Copies;
pub(crate) use matrix::Matrix;
use ndarray::{Array2, ArrayView2, Axis};
use scaling::Scaling;
pub(crate) use scaling::power_of_two_near;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::params::Params;

/// The largest number of rows.
pub const MAX_ROWS: usize = 1 << 30;

/// Checked and scaled rows. Identical rows are one point, which remembers how often it occurs.
pub struct Points {
    pub(crate) matrix: Matrix,
    pub(crate) copies: Copies,
    pub(crate) scaling: Scaling,
}

impl Points {
    /// Copies `rows`, which may have any strides, and standardises them if `params` says so.
    pub fn prepare<A>(rows: ArrayView2<'_, A>, params: &Params, context: &Context) -> Result<Points>
    where
        A: Copy + Into<f64> + Sync,
    {
        match rows.dim() {
            (rows, _) if rows < 2 => return Err(Error::TooFewRows { rows, needed: 2 }),
            (rows, _) if rows > MAX_ROWS => return Err(Error::TooManyRows { rows, limit: MAX_ROWS }),
            (_, 0) => return Err(Error::NoColumns),
            _ => {}
        }
        let (mut matrix, survey) = Matrix::copy(rows, context)?;
        let copies = Copies::find(&survey.hashes, |a, b| matrix.row(a) == matrix.row(b));
        let scaling = if params.standardize {
            Scaling::standardizing(&matrix, &survey.ranges)
        } else {
            Scaling::into_range(&survey.ranges)
        };
        matrix.keep(&copies.first_rows())?;
        scaling.apply(&mut matrix, context)?;
        Ok(Points { matrix, copies, scaling })
    }

    /// The number of rows, copies included.
    pub fn rows(&self) -> usize {
        self.copies.rows()
    }

    /// The number of distinct rows.
    pub fn distinct(&self) -> usize {
        self.copies.counts.len()
    }

    /// The number of features.
    pub fn columns(&self) -> usize {
        self.matrix.columns
    }

    /// The rows as distances are measured between them: standardised, if that was asked for.
    pub fn to_array(&self) -> Array2<f64> {
        let vertices: Vec<usize> = self.copies.vertex_of.iter().map(|&vertex| vertex as usize).collect();
        self.matrix.view().select(Axis(0), &vertices) * self.scaling.unit
    }
}
