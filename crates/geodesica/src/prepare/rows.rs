//! The engine's own copy of the features, dense or sparse.

use std::hash::{BuildHasher, Hasher};

use super::copies::Copies;
use super::matrix::{Matrix, Ranges, Survey, is_valid};
use crate::context::Context;
use crate::data::{Data, Number, Sparse};
use crate::error::{Error, Result};
use crate::lists::{Link, Lists};
use crate::metric::Metric;
use crate::params::Params;
use crate::pca::Pca;

pub(crate) enum Rows {
    Dense(Matrix),
    /// No stored value is 0.
    Sparse(Sparse),
}

impl Rows {
    /// Sparse rows that are well filled or short are searched faster, and in about as much memory, as dense ones.
    pub(super) fn stay_sparse<A>(data: &Data<A>, params: &Params) -> Result<bool> {
        let Data::Sparse(Sparse { lists, columns }) = data else { return Ok(false) };
        if params.standardize && !params.metric.is_norm() {
            return Err(Error::CannotCentre { metric: params.metric.name() });
        }
        let mixes_columns = params.pca.is_some() || matches!(params.metric, Metric::Mahalanobis { .. });
        Ok(!mixes_columns && columns.saturating_sub(16).saturating_mul(lists.len()) > 8 * lists.links.len())
    }

    /// Copies, checks and surveys `data`.
    pub(super) fn copy<A: Number>(data: Data<A>, sparse: bool, context: &Context) -> Result<(Rows, Survey)> {
        let (rows, columns) = data.dim();
        let dense = |(matrix, survey)| (Rows::Dense(matrix), survey);
        let mut lists = Lists::with_capacity(if sparse { rows } else { 0 }, 0);
        let is_stored = |entry: &Link| entry.length != 0.0;
        match data {
            Data::Dense(rows) if !sparse => return Matrix::copy(rows, context).map(dense),
            Data::Sparse(given) if !sparse => {
                context.reserve(rows.saturating_mul(columns).saturating_mul(2 * size_of::<f64>()))?;
                return Matrix::copy(given.to_array().view(), context).map(dense);
            }
            Data::Dense(rows) => rows.rows().into_iter().for_each(|row| {
                lists.push((0..).zip(row).map(|(to, &x)| Link { to, length: x.into() }).filter(is_stored));
            }),
            Data::Sparse(given) => {
                (0..rows).for_each(|row| lists.push(given.lists.of(row).iter().copied().filter(is_stored)));
            }
        }
        context.reserve(columns * 8 * size_of::<f64>())?;
        let sparse = Sparse { lists, columns };
        let survey = survey(&sparse)?;
        Ok((Rows::Sparse(sparse), survey))
    }

    /// The principal components of `matrix`; a column of zeros if it has none.
    pub(super) fn project(pca: &Pca, matrix: &Matrix, context: &Context) -> Result<(Rows, Survey)> {
        let zeros = || ndarray::Array2::zeros((matrix.rows(), 1));
        let projected = if pca.axes.is_empty() { zeros() } else { pca.transform(matrix.array().view()) };
        Rows::copy(Data::Dense(projected.view()), false, context)
    }

    /// A checked copy, with its survey.
    pub(super) fn again(&self, context: &Context) -> Result<(Rows, Survey)> {
        match self {
            Rows::Dense(matrix) => Rows::copy(Data::Dense(matrix.array().view()), false, context),
            Rows::Sparse(sparse) => Rows::copy(sparse.into(), true, context),
        }
    }

    pub fn dim(&self) -> (usize, usize) {
        match self {
            Rows::Dense(matrix) => (matrix.rows(), matrix.columns),
            Rows::Sparse(sparse) => (sparse.lists.len(), sparse.columns),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Rows::Dense(matrix) => matrix.bytes(),
            Rows::Sparse(sparse) => sparse.lists.bytes(),
        }
    }

    pub(super) fn select(&self, rows: &[usize]) -> Result<Rows> {
        Ok(match self {
            Rows::Dense(matrix) => Rows::Dense(matrix.select(rows)?),
            Rows::Sparse(sparse) => {
                Rows::Sparse(Sparse { lists: sparse.lists.select(rows), columns: sparse.columns })
            }
        })
    }

    pub(super) fn duplicate(&self) -> Result<Rows> {
        self.select(&Vec::from_iter(0..self.dim().0))
    }

    pub(super) fn copies(&self, hashes: &[u64]) -> Copies {
        match self {
            Rows::Dense(matrix) => Copies::find(hashes, |a, b| matrix.row(a) == matrix.row(b)),
            Rows::Sparse(sparse) => Copies::find(hashes, |a, b| sparse.lists.of(a) == sparse.lists.of(b)),
        }
    }

    /// Keeps only `rows`, which ascend.
    pub(super) fn keep(&mut self, rows: &[usize]) -> Result<()> {
        if rows.len() < self.dim().0 {
            *self = self.select(rows)?;
        }
        Ok(())
    }
}

fn survey(sparse: &Sparse) -> Result<Survey> {
    let rows = sparse.lists.len();
    let (mut ranges, mut stored) = (Ranges::empty(sparse.columns), vec![0; sparse.columns]);
    let mut hashes = Vec::with_capacity(rows);
    for (row, entries) in sparse.rows().enumerate() {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        for (column, value) in entries {
            if !is_valid(value) {
                return Err(Error::BadValue { row, column, value });
            }
            hasher.write_usize(column);
            hasher.write_u64(value.to_bits());
            ranges.include(column, value);
            stored[column] += 1;
        }
        hashes.push(hasher.finish());
    }
    (0..sparse.columns)
        .filter(|&column| stored[column] < rows)
        .for_each(|column| ranges.include(column, 0.0));
    Ok(Survey { hashes, ranges })
}
