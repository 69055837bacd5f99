//! How much each further dimension adds.

use ndarray::s;
use serde::{Deserialize, Serialize};

use super::{Quality, reconstruction};
use crate::context::Context;
use crate::error::Result;
use crate::mds::{Embedding, all_eigenvalues};
use crate::paths::Geodesics;

/// Up to this many embedded rows, a [`Spectrum`] has every eigenvalue.
pub const WHOLE_SPECTRUM_UP_TO: usize = 2000;

/// The number of axes that a [`Profile`] looks at, unless more were asked for.
pub(crate) const PROFILED_AXES: usize = 10;

/// The leading axes, beyond those that were asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The positive ones, descending.
    pub eigenvalues: Vec<f64>,
    /// That of the first axis, of the first two, and so on.
    pub residual_variances: Vec<Option<f64>>,
    /// The eigenvalues in the geodesics' unit, where they cannot overflow.
    scaled_eigenvalues: Vec<f64>,
}

/// Eigenvalues, each with its share of the whole.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Spectrum {
    /// Descending.
    pub eigenvalues: Vec<f64>,
    /// Whether these are all of them, one for each embedded row.
    pub is_whole: bool,
    /// For each positive one: if whole, its share of their sum; otherwise λ² / ‖B‖². With landmarks, the
    /// leading eigenvalues stand for all in that norm.
    pub shares: Vec<f64>,
}

/// The fewest dimensions that gain nine tenths of all that more dimensions gain, or all but 0.001.
pub(crate) fn elbow(residual_variances: &[Option<f64>]) -> usize {
    let curve = || residual_variances.iter().map(|variance| variance.unwrap_or(0.0));
    let least = curve().fold(1.0, f64::min);
    let allowed = (0.1 * (curve().next().unwrap_or(0.0) - least)).max(0.001);
    1 + curve().position(|variance| variance - least <= allowed).unwrap_or(0)
}

impl Profile {
    /// Where the residual variance stops falling: the fewest dimensions that gain nine tenths of what all gain.
    pub fn intrinsic_dimension(&self) -> usize {
        elbow(&self.residual_variances)
    }

    pub(crate) fn is_whole(&self) -> bool {
        [self.residual_variances.len(), self.scaled_eigenvalues.len()] == [self.eigenvalues.len(); 2]
    }

    /// Measures each number of `embedding`'s axes in one pass over the geodesics.
    pub fn of(geodesics: &Geodesics, embedding: &Embedding, context: &Context) -> Result<Profile> {
        let (axes, coordinates) = (embedding.axes(), embedding.coordinates());
        let leading: Vec<_> = (1..=axes).map(|axes| coordinates.slice(s![.., ..axes])).collect();
        Ok(Profile {
            eigenvalues: embedding.eigenvalues()[..axes].to_vec(),
            residual_variances: Quality::of_each(geodesics, &leading, context)?
                .iter()
                .map(|q| q.residual_variance)
                .collect(),
            scaled_eigenvalues: embedding.scaled_eigenvalues.clone(),
        })
    }
}

impl Spectrum {
    /// Every eigenvalue of a small input, or else those of its profile.
    pub fn of(
        geodesics: &Geodesics,
        embedding: &Embedding,
        profile: &Profile,
        context: &Context,
    ) -> Result<Spectrum> {
        let rows = geodesics.rows_kept();
        if rows <= WHOLE_SPECTRUM_UP_TO && embedding.landmarks.is_none() {
            let values = all_eigenvalues(geodesics, context)?;
            let positive = || values.iter().filter(|&&value| value > 0.0);
            let sum: f64 = positive().sum();
            return Ok(Spectrum {
                eigenvalues: values.iter().map(|value| value * geodesics.unit * geodesics.unit).collect(),
                is_whole: true,
                shares: positive().map(|value| value / sum).collect(),
            });
        }
        let squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
        let whole = match embedding.landmarks {
            Some(_) => squares(&profile.scaled_eigenvalues),
            None => {
                (rows as f64 * reconstruction::scaled(geodesics, embedding, context)?).powi(2)
                    + squares(&embedding.scaled_eigenvalues)
            }
        };
        let shares = profile.scaled_eigenvalues.iter().map(|value| value * value / whole).collect();
        Ok(Spectrum { eigenvalues: profile.eigenvalues.clone(), is_whole: false, shares })
    }
}
