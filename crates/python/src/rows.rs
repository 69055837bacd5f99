//! Arrays on their way in and out.

use geodesica::Sparse;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::exception;

#[derive(FromPyObject)]
pub enum Rows<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
    Bytes(PyReadonlyArray2<'py, u8>),
    Sparse(Csr<'py>),
}

/// The number of columns, and SciPy's `indptr`, `indices` and `data`.
#[derive(FromPyObject)]
pub struct Csr<'py>(
    usize,
    PyReadonlyArray1<'py, usize>,
    PyReadonlyArray1<'py, usize>,
    PyReadonlyArray1<'py, f64>,
);

impl Csr<'_> {
    pub fn to_sparse(&self) -> PyResult<Sparse> {
        let (starts, indices, values) = (self.1.as_slice()?, self.2.as_slice()?, self.3.as_slice()?);
        if !starts.is_sorted() || starts.last() > Some(&indices.len().min(values.len())) {
            return Err(PyValueError::new_err("the sparse matrix is malformed; see its check_format()"));
        }
        let rows = starts.windows(2).map(|range| (range[0]..range[1]).map(|at| (indices[at], values[at])));
        Sparse::from_rows(self.0, rows).map_err(exception)
    }
}

/// Evaluates `$body` with the rows as the engine takes them, whichever their type.
macro_rules! with_data {
    ($rows:expr, $data:ident => $body:expr) => {
        match $rows {
            Rows::Double(array) => {
                let $data = array.as_array();
                $body
            }
            Rows::Single(array) => {
                let $data = array.as_array();
                $body
            }
            Rows::Bytes(array) => {
                let $data = array.as_array();
                $body
            }
            Rows::Sparse(csr) => {
                let $data = &csr.to_sparse()?;
                $body
            }
        }
    };
}
pub(crate) use with_data;
