//! The few dense operations that the solvers share.

use faer::linalg::matmul::matmul;
use faer::{Accum, ColRef, Mat, MatMut, MatRef, Par, Side};

use crate::error::{Error, Result};

/// `target += factor · a b`
pub(crate) fn add_product(target: MatMut<f64>, a: MatRef<f64>, b: MatRef<f64>, factor: f64) {
    matmul(target, Accum::Add, a, b, factor, Par::Seq);
}

/// Removes from `x` what lies along the orthonormal columns of `basis`.
pub(super) fn project_off(basis: MatRef<f64>, x: MatMut<f64>) {
    let along = basis.transpose() * x.as_ref();
    add_product(x, basis, along.as_ref(), -1.0);
}

/// The eigenvalues of a symmetric matrix, descending, and their eigenvectors. Reads the lower triangle.
pub(crate) fn eigen(matrix: MatRef<f64>) -> Result<(Vec<f64>, Mat<f64>)> {
    if matrix.nrows() == 0 {
        return Ok((Vec::new(), Mat::new()));
    }
    let found = matrix
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| Error::NotConverged { passes: 1, error: f64::NAN })?;
    Ok((found.S().column_vector().iter().rev().copied().collect(), found.U().reverse_cols().to_owned()))
}

/// The columns of `matrix` that `picks` names, each times its factor.
pub(super) fn scaled_columns(matrix: MatRef<f64>, picks: &[(usize, f64)]) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), picks.len(), |row, column| matrix[(row, picks[column].0)] * picks[column].1)
}

/// Appends the part of `x` that is new to the orthonormal `basis`, and returns whether there was any.
pub(super) fn append_orthonormal(basis: &mut Mat<f64>, x: ColRef<f64>) -> bool {
    let mut x = x.to_owned();
    let mut length = x.norm_l2();
    // A projection that removes most of a vector leaves a rest that is not orthogonal, and must be repeated.
    for _ in 0..3 {
        if !length.is_normal() {
            break;
        }
        x *= faer::Scale(length.recip());
        project_off(basis.as_ref(), x.as_mat_mut());
        length = x.norm_l2();
        if length > 0.5 {
            x *= faer::Scale(length.recip());
            basis.push_col(x.as_ref());
            return true;
        }
    }
    false
}
