//! Landmark MDS as a cheap likeness of the whole problem. It starts and steers the exact solver.

use faer::linalg::solvers::Solve;
use faer::{ColRef, Mat, MatRef};

use super::algebra::{add_product, eigen, inner_products, project_off, scaled_columns, tall_product};
use super::product::squared_columns;
use crate::context::Context;
use crate::error::Result;
use crate::paths::Geodesics;

/// `B ≈ vectors · diag(values) · vectorsᵀ`, with orthonormal vectors and descending values of both signs.
pub(super) struct Sketch {
    pub values: Vec<f64>,
    pub vectors: Mat<f64>,
}

impl Sketch {
    /// `rank` is at most half of `landmarks`. `centre` is the unit vector along the square roots of the weights, which centring removes.
    pub fn new(
        geodesics: &Geodesics,
        (landmarks, rank): (usize, usize),
        centre: ColRef<f64>,
        context: &Context,
    ) -> Result<Sketch> {
        let sources: Vec<u32> =
            (0..landmarks).map(|i| ((2 * i + 1) * geodesics.count / (2 * landmarks)) as u32).collect();
        let squared = squared_columns(geodesics, &sources, context)?;
        let mut among = Mat::from_fn(landmarks, landmarks, |i, j| -0.5 * squared.at(sources[i] as usize, j));
        let even = Mat::full(landmarks, 1, (landmarks as f64).sqrt().recip());
        project_off(even.as_ref(), among.as_mut());
        project_off(even.as_ref(), among.as_mut().transpose_mut());
        let (values, vectors) = eigen(among.as_ref())?;

        // The smaller half of the landmarks' spectrum says more about their choice than about the data.
        let mut leading: Vec<usize> = (0..landmarks).collect();
        leading.sort_by(|&a, &b| values[b].abs().total_cmp(&values[a].abs()));
        let floor = 1e-12 * values[leading[0]].abs();
        leading.truncate(rank);
        leading.retain(|&index| values[index].abs() > floor);
        let picks: Vec<_> = leading.iter().map(|&index| (index, -0.5 / values[index].abs().sqrt())).collect();
        let mut placing = scaled_columns(vectors.as_ref(), &picks);
        project_off(even.as_ref(), placing.as_mut());
        let mut placed = squared.times(placing.as_ref(), context)?;
        drop(squared);
        let scale = (geodesics.rows_kept() as f64).sqrt();
        for column in placed.col_iter_mut() {
            faer::zip!(column, centre).for_each(|faer::unzip!(x, centre)| *x *= centre * scale);
        }
        project_off(centre.as_mat(), placed.as_mut());
        let signs: Vec<f64> = leading.iter().map(|&index| values[index].signum()).collect();
        Sketch::diagonalized(placed.as_ref(), &signs, context)
    }

    /// The eigenpairs of `placed · diag(signs) · placedᵀ`.
    fn diagonalized(placed: MatRef<f64>, signs: &[f64], context: &Context) -> Result<Sketch> {
        let (squares, turn) = eigen(inner_products(placed, placed, context)?.as_ref())?;
        let sound = squares.iter().take_while(|&&square| square > 1e-13 * squares[0]).enumerate();
        let powers = |power: f64| {
            scaled_columns(
                turn.as_ref(),
                &sound.clone().map(|(index, square)| (index, square.powf(power))).collect::<Vec<_>>(),
            )
        };
        let root = powers(0.5);
        let signed = Mat::from_fn(root.nrows(), root.ncols(), |i, j| signs[i] * root[(i, j)]);
        let (values, vectors) = eigen((root.transpose() * signed).as_ref())?;
        Ok(Sketch { values, vectors: tall_product(placed, (powers(-0.5) * vectors).as_ref(), context)? })
    }

    /// The size of what the sketch misses outside `basis`, judged by the true `images` of its last columns.
    pub fn error(&self, basis: MatRef<f64>, mut images: Mat<f64>) -> f64 {
        let mut along = self.vectors.transpose() * basis.get(.., basis.ncols() - images.ncols()..);
        along.row_iter_mut().zip(&self.values).for_each(|(mut row, &value)| row *= faer::Scale(value));
        add_product(images.as_mut(), self.vectors.as_ref(), along.as_ref(), -1.0);
        project_off(basis, images.as_mut());
        images.norm_l2()
    }

    /// Solves `(shift − P B P) t = r` for each residual with the sketch for `B`, by Woodbury's identity.
    /// `P` projects off `basis`, to which the residuals are orthogonal.
    pub fn corrections(&self, basis: MatRef<f64>, residuals: MatRef<f64>, shifts: &[f64]) -> Mat<f64> {
        let rank = self.values.len();
        let overlap = basis.transpose() * &self.vectors;
        let gram = Mat::<f64>::identity(rank, rank) - overlap.transpose() * &overlap;
        let mut along = self.vectors.transpose() * residuals;
        for (mut along, &shift) in along.col_iter_mut().zip(shifts) {
            let system =
                Mat::from_fn(rank, rank, |i, j| f64::from(i == j) * shift - self.values[i] * gram[(i, j)]);
            along.as_mut().iter_mut().zip(&self.values).for_each(|(x, value)| *x *= value);
            system.partial_piv_lu().solve_in_place(along.as_mut().as_mat_mut());
            if !along.as_ref().is_all_finite() {
                along.fill(0.0);
            }
        }
        let mut corrections = residuals.to_owned();
        add_product(corrections.as_mut(), self.vectors.as_ref(), along.as_ref(), 1.0);
        add_product(corrections.as_mut(), basis, (overlap * along).as_ref(), -1.0);
        corrections
            .col_iter_mut()
            .zip(shifts)
            .for_each(|(mut column, shift)| column *= faer::Scale(shift.recip()));
        corrections
    }
}
