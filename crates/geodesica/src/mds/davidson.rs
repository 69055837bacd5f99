//! The leading eigenpairs by block Davidson, one pass over the geodesics for each block.
//!
//! The matrix is indefinite and may have repeated eigenvalues, so a solver that follows one vector, or
//! that goes by magnitude, would return wrong axes.

use faer::{ColRef, Mat, MatRef};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::algebra::{add_product, append_orthonormal, eigen, project_off, push, scaled_columns};
use super::product::{GROUP, Precision};
use super::sketch::Sketch;
use super::{Eigenpairs, POSITIVE, Problem};
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Davidson<'a> {
    pub problem: &'a Problem<'a>,
    pub sketch: &'a Sketch,
    /// The precision of passes whose vectors are only small corrections.
    pub cheapest: Precision,
}

/// The most vectors that a pass takes. Those beyond the wanted ones guard against a larger eigenvalue
/// that has not shown yet, and part the last wanted one from close followers.
pub(super) fn widest_block(wanted: usize) -> usize {
    (wanted + 4 + wanted / 4).next_multiple_of(GROUP)
}

/// The basis is cut back when it has this many blocks.
pub(super) const BLOCKS_KEPT: usize = 8;

/// The error of a product in single precision, relative to the matrix's norm, as it shows in coordinates.
const SINGLE_ERROR: f64 = 1e-7;

/// The best estimates within a basis.
struct Ritz {
    values: Vec<f64>,
    /// The eigenvectors in terms of the basis, without `centre`.
    mixes: Mat<f64>,
    /// For the leading ones.
    residuals: Mat<f64>,
    corrections: Mat<f64>,
}

impl Davidson<'_> {
    pub fn solve(&self) -> Result<Eigenpairs> {
        let (wanted, sketch) = (self.problem.wanted, self.sketch);
        let guess = |index: usize| sketch.values.get(index).map_or(0.0, |value| value.max(0.0));
        let narrow = (wanted + 2).next_multiple_of(GROUP);
        let blur = sketch.values.iter().fold(f64::INFINITY, |least, value| value.abs().min(least));
        let has_gap = guess(narrow - 2) < (0.4 * guess(wanted - 1)).max(guess(wanted - 1) - 20.0 * blur);
        let mut block = if has_gap { narrow } else { widest_block(wanted) };

        let mut basis = self.problem.centre.as_mat().to_owned();
        basis.reserve(basis.nrows(), 4 * block);
        let mut images = Mat::<f64>::with_capacity(basis.nrows(), 4 * block);
        images.resize_with(basis.nrows(), 0, |_, _| 0.0);
        let mut guesses =
            sketch.vectors.col_iter().zip(&sketch.values).filter(|pair| *pair.1 > 0.0).map(|pair| pair.0);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut previous_steps = vec![0.0; wanted];
        let mut error = f64::INFINITY;
        // For each vector after `centre`, the share of its image that was made in single precision.
        let (mut roughness, mut precision) = (Vec::new(), Precision::Double);

        for pass in 1..=self.problem.convergence.max_passes {
            // Free places go to the sketch's vectors, and at first one to what the sketch knows nothing of.
            let end = (images.ncols() + (basis.ncols() - images.ncols()).next_multiple_of(GROUP))
                .max(pass.min(2) * block)
                .max(images.ncols() + GROUP);
            while basis.ncols() < end {
                let (free, mut fresh) = (end - basis.ncols(), Mat::zeros(basis.nrows(), 0));
                guesses
                    .by_ref()
                    .take(free - usize::from(pass == 1))
                    .for_each(|guess| push(&mut fresh, guess.as_mat()));
                let mut noise =
                    Mat::from_fn(basis.nrows(), free - fresh.ncols(), |_, _| random.random::<f64>() - 0.5);
                project_off(sketch.vectors.as_ref(), noise.as_mut());
                push(&mut fresh, noise.as_ref());
                append_orthonormal(&mut basis, fresh);
            }
            let new = (self.problem.times)(basis.get(.., images.ncols()..), (pass, precision))?;
            push(&mut images, new.as_ref());

            roughness.resize(images.ncols() - 1, f64::from(precision == Precision::Single));

            let ritz = self.ritz(basis.as_ref(), images.as_ref(), block)?;
            let turns = self.turns(basis.as_ref(), images.as_ref(), &ritz);
            let sketch_error = if pass == 1 { f64::INFINITY } else { sketch.error(basis.as_ref(), new) };
            let rough_share = |pair: usize| {
                ritz.mixes.col(pair).iter().zip(&roughness).map(|(a, b)| (a * b).powi(2)).sum::<f64>().sqrt()
            };
            let rounding = self.rounding(&ritz, images.col(0), rough_share);
            if rounding > 0.5 * self.problem.convergence.tolerance {
                return Davidson { cheapest: Precision::Double, ..*self }.solve();
            }
            error = rounding + self.error(&ritz, turns.as_ref(), sketch_error, &mut previous_steps);
            if pass > 1 && error <= self.problem.convergence.tolerance {
                return Ok(self.finish(basis.as_ref(), images.as_ref(), &ritz, turns.as_ref()));
            }
            let next = self.rounding(&ritz, images.col(0), |pair| ritz.corrections.col(pair).norm_l2());
            let is_slight = rounding + next < 0.25 * self.problem.convergence.tolerance;
            precision = if is_slight { self.cheapest } else { Precision::Double };
            if basis.ncols() + block > BLOCKS_KEPT * widest_block(wanted) {
                roughness = (0..3 * block).map(rough_share).collect();
                for matrix in [&mut basis, &mut images] {
                    let kept = matrix.get(.., 1..) * ritz.mixes.get(.., ..3 * block);
                    matrix.truncate(kept.nrows(), 1);
                    push(matrix, kept.as_ref());
                }
            }
            // Pairs that have long converged leave their places to the others.
            let settled = 1e-3 * self.problem.convergence.tolerance * self.problem.entry_size;
            let open = ritz
                .corrections
                .col_iter()
                .enumerate()
                .filter(|(_, step)| pass == 1 || step.norm_max() > settled);
            let open: Vec<_> = open.map(|(index, _)| (index, 1.0)).collect();
            append_orthonormal(&mut basis, scaled_columns(ritz.corrections.as_ref(), &open));
            // Slow progress means that the sketch promised a gap that is not there.
            if pass == 6 {
                block = widest_block(wanted);
            }
        }
        Err(Error::NotConverged { passes: self.problem.convergence.max_passes, error })
    }

    fn ritz(&self, basis: MatRef<f64>, images: MatRef<f64>, block: usize) -> Result<Ritz> {
        let within = basis.transpose() * images.get(.., 1..);
        let (values, mixes) = eigen(within.get(1.., ..))?;
        let leading = mixes.get(.., ..block.min(values.len()));
        let mut residuals = images.get(.., 1..) * leading;
        add_product(residuals.as_mut(), basis, (within * leading).as_ref(), -1.0);
        project_off(basis, residuals.as_mut());
        // Guards look for what could rival the last wanted eigenvalue, not for their own.
        let least = self.least_wanted(&values);
        let shifts: Vec<f64> = values.iter().map(|value| value.max(least)).collect();
        let corrections = self.sketch.corrections(basis, residuals.as_ref(), &shifts);
        Ok(Ritz { values, mixes, residuals, corrections })
    }

    fn least_wanted(&self, values: &[f64]) -> f64 {
        values[self.problem.wanted - 1].max(POSITIVE * values[0]).max(f64::MIN_POSITIVE)
    }

    /// The error in the axes if `share` of each comes from products in single precision.
    fn rounding(&self, ritz: &Ritz, image_of_centre: ColRef<f64>, share: impl Fn(usize) -> f64) -> f64 {
        // An outlier's row is far larger than the rest, and so is its rounding.
        let largest = image_of_centre.norm_max() / self.problem.entry_size;
        let (values, norm) = (&ritz.values, ritz.values[0].max(largest));
        let error = |pair: usize| {
            let above = if pair == 0 { f64::INFINITY } else { values[pair - 1] - values[pair] };
            let gap = above.min(values[pair] - values[pair + 1].max(0.0)).max(f64::MIN_POSITIVE);
            SINGLE_ERROR * share(pair) * norm / gap
        };
        (0..self.problem.wanted).map(error).fold(0.0, f64::max)
    }

    /// What each wanted pair's correction would in its turn mix into it from the other pairs in the basis.
    fn turns(&self, basis: MatRef<f64>, images: MatRef<f64>, ritz: &Ritz) -> Mat<f64> {
        let coupling = (images.get(.., 1..).transpose() * ritz.corrections.get(.., ..self.problem.wanted))
            .transpose()
            * &ritz.mixes;
        let shares = Mat::from_fn(ritz.values.len(), self.problem.wanted, |other, index| {
            let (value, gap) = (ritz.values[index], ritz.values[index] - ritz.values[other]);
            // Eigenvectors whose values are as good as equal may be mixed freely.
            if gap.abs() <= 1e-9 * value.abs() + 1e-15 * ritz.values[0] {
                0.0
            } else {
                coupling[(index, other)] / gap
            }
        });
        basis.get(.., 1..) * (&ritz.mixes * shares)
    }

    /// A cautious estimate of the largest error in a coordinate once the pairs are corrected.
    fn error(&self, ritz: &Ritz, turns: MatRef<f64>, sketch_error: f64, previous_steps: &mut [f64]) -> f64 {
        let Ritz { values, residuals, corrections, .. } = ritz;
        let least = self.least_wanted(values);
        let error = |index: usize| {
            let (value, residual) = (values[index], residuals.col(index).norm_l2());
            let step = corrections.col(index).norm_max() / self.problem.entry_size;
            let previous = previous_steps.get_mut(index).map(|previous| std::mem::replace(previous, step));
            if residual <= f64::EPSILON * values[0] {
                return 0.0;
            }
            let Some(previous) = previous.filter(|_| value >= least) else {
                // Not an axis, so it need only be sure to stay below those that are.
                return if value + residual < least { 0.0 } else { 1e-2 * step };
            };
            // Steps shrink about geometrically, and the error is the sum of those still to come. A fast
            // start can hide a slow rest, so the rate is never taken as better than the sketch warrants.
            let rate = (step / previous).max(sketch_error / value).min(0.9);
            // The estimate is weakest for an axis that is lost in the sketch's error, and in few rows.
            let caution = 3.0 + 30.0 * (sketch_error / value).min(1.0) + 3000.0 / residuals.nrows() as f64;
            // The sketch can seem to know a faint axis and yet miss its close followers, so the residual must show it.
            let gap = (value - values[self.problem.wanted]).max(0.02 * value);
            let unaided = if value < 1e-3 * values[0] { 5.0 * residual / gap } else { 0.0 };
            unaided
                + caution
                    * (step * rate / (1.0 - rate) + turns.col(index).norm_max() / self.problem.entry_size)
        };
        (0..residuals.ncols()).map(error).fold(0.0, f64::max)
    }

    fn finish(&self, basis: MatRef<f64>, images: MatRef<f64>, ritz: &Ritz, turns: MatRef<f64>) -> Eigenpairs {
        let mut vectors = basis.get(.., 1..) * ritz.mixes.get(.., ..self.problem.wanted);
        let mut values = ritz.values[..self.problem.wanted].to_vec();
        for (index, mut vector) in vectors.col_iter_mut().enumerate() {
            let correction = ritz.corrections.col(index);
            // A large correction of a converged pair is magnified rounding.
            if correction.norm_l2() < 1e-2 {
                vector += correction;
                // Placing new points magnifies a trace of a far larger axis by the ratio of their eigenvalues.
                vector += turns.col(index);
                vector *= faer::Scale(vector.norm_l2().recip());
                values[index] += correction.transpose() * ritz.residuals.col(index);
            }
        }
        Eigenpairs { values, vectors, image_of_centre: images.col(0).to_owned() }
    }
}
