//! How the distance between two rows is measured.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::params::require;

/// The distance between rows `x` and `y`. The definitions are SciPy's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// `√Σ(x − y)²`
    #[default]
    Euclidean,
    /// `Σ(x − y)²`
    SqEuclidean,
    /// `Σ|x − y|`
    Manhattan,
    /// `max|x − y|`
    Chebyshev,
    /// `(Σ w |x − y|ᵖ)^(1/p)`
    Minkowski {
        /// From 1 to ∞.
        p: f64,
        /// One for each column; all 1 if unsaid.
        weights: Option<Vec<f64>>,
    },
    /// One minus the cosine of the angle between the rows.
    Cosine,
    /// That angle, in radians. Unlike [`Cosine`](Self::Cosine), it adds up along a path.
    Angular,
    /// One minus the rows' correlation.
    Correlation,
    /// The share of the columns that differ.
    Hamming,
    /// Of the columns that are not 0 in either row, the share that are 0 in the other.
    Jaccard,
    /// `Σ|x − y| / Σ|x + y|`
    BrayCurtis,
    /// `Σ |x − y| / (|x| + |y|)`
    Canberra,
    /// The distance on the unit sphere between (latitude, longitude) pairs in radians.
    Haversine,
    /// `√((x − y)ᵀ C⁻¹ (x − y))`
    Mahalanobis {
        /// `C⁻¹`; if unsaid, from the training rows' sample covariance.
        inverse_covariance: Option<Array2<f64>>,
    },
    /// `√Σ (x − y)² / v`
    SEuclidean {
        /// One for each column; if unsaid, the training rows' sample variances.
        variances: Option<Vec<f64>>,
    },
    /// The rows are themselves distances to the training rows: all of them, or a sparse graph.
    Precomputed,
}

impl Metric {
    /// Every metric by its name, with the default for any parameters.
    pub const ALL: [(&'static str, Metric); 16] = [
        ("euclidean", Metric::Euclidean),
        ("sqeuclidean", Metric::SqEuclidean),
        ("manhattan", Metric::Manhattan),
        ("chebyshev", Metric::Chebyshev),
        ("minkowski", Metric::Minkowski { p: 2.0, weights: None }),
        ("cosine", Metric::Cosine),
        ("angular", Metric::Angular),
        ("correlation", Metric::Correlation),
        ("hamming", Metric::Hamming),
        ("jaccard", Metric::Jaccard),
        ("braycurtis", Metric::BrayCurtis),
        ("canberra", Metric::Canberra),
        ("haversine", Metric::Haversine),
        ("mahalanobis", Metric::Mahalanobis { inverse_covariance: None }),
        ("seuclidean", Metric::SEuclidean { variances: None }),
        ("precomputed", Metric::Precomputed),
    ];

    /// Its name in [`ALL`](Self::ALL).
    pub fn name(&self) -> &'static str {
        let is_own = |(_, other): &(_, Metric)| std::mem::discriminant(other) == std::mem::discriminant(self);
        Metric::ALL.into_iter().find(is_own).expect("all are listed").0
    }

    /// Whether it adds up differences in the columns' own units, so that standardising is natural.
    pub fn is_minkowski(&self) -> bool {
        use Metric::*;
        matches!(self, Euclidean | SqEuclidean | Manhattan | Chebyshev | Minkowski { .. })
    }

    /// Whether it depends only on `x − y`, and grows in step with that.
    pub(crate) fn is_norm(&self) -> bool {
        self.is_minkowski() || matches!(self, Metric::Mahalanobis { .. } | Metric::SEuclidean { .. })
    }

    /// Whether it still has a meaning once the columns are principal components.
    pub(crate) fn suits_pca(&self) -> bool {
        use Metric::*;
        let is_by_column =
            matches!(self, Minkowski { weights: Some(_), .. } | SEuclidean { variances: Some(_) })
                || matches!(self, Mahalanobis { inverse_covariance: Some(_) });
        matches!(self, Cosine | Angular | Correlation) || self.is_norm() && !is_by_column
    }

    pub(crate) fn check(&self, columns: usize, standardize: bool) -> Result<()> {
        let each = |name, values: &[f64], expected, holds: fn(f64) -> bool| {
            require(
                values.len() == columns,
                name,
                "one for each column",
                format!("{} for {columns}", values.len()),
            )?;
            values
                .iter()
                .try_for_each(|&value| require(value.is_finite() && holds(value), name, expected, value))
        };
        match self {
            Metric::Haversine | Metric::Precomputed if standardize => {
                Err(Error::CannotStandardize { metric: self.name() })
            }
            Metric::Haversine => require(
                columns == 2,
                "the number of columns under haversine",
                "2 (latitude, longitude)",
                columns,
            ),
            Metric::Minkowski { p, weights } => {
                require(*p >= 1.0, "p", "at least 1", p)?;
                weights.iter().try_for_each(|weights| each("the weights", weights, "0 or more", |w| w >= 0.0))
            }
            Metric::SEuclidean { variances: Some(variances) } => {
                each("the variances", variances, "above 0", |variance| variance > 0.0)
            }
            Metric::Mahalanobis { inverse_covariance: Some(matrix) } => {
                const NAME: &str = "the inverse covariance";
                let shape = format!("{} × {} for {columns}", matrix.nrows(), matrix.ncols());
                require(
                    matrix.dim() == (columns, columns),
                    NAME,
                    "square, with a row for each column",
                    shape,
                )?;
                matrix.iter().try_for_each(|value| require(value.is_finite(), NAME, "finite", value))
            }
            _ => Ok(()),
        }
    }
}
