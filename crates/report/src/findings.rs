//! All that a report says about a fit, computed once.

use geodesica::{
    Context, Model, Pca, Points, Profile, Quality, ShortCircuits, Spectrum, Trust, direct_residual_variances,
};
use geodesica_tables::Table;
use ndarray::{Array2, Axis};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::complete::{Complete, spread, with_rows};
use crate::error::Result;
use crate::words::Lang;

/// The number of neighbours in trustworthiness and continuity.
pub(crate) const TRUST_NEIGHBORS: usize = 5;

/// A fit, its table, and what was measured for the report.
#[allow(missing_docs, reason = "each is the engine's type of that name")]
pub struct Findings<'a> {
    pub table: &'a Table,
    pub model: &'a Model,
    pub lang: Lang,
    /// The table's row for each of the model's.
    pub rows: Vec<usize>,
    /// The model's rows that have coordinates, in a fixed random order, so that the first few are a fair sample.
    pub embedded: Vec<usize>,
    pub quality: Quality,
    pub trust: Trust,
    pub short_circuits: ShortCircuits,
    pub profile: Profile,
    pub spectrum: Spectrum,
    /// The principal components of the embedded rows, for each of the model's rows; NaN for the others.
    pub pca: Option<Array2<f64>>,
    /// By dimension, against straight distances.
    pub pca_residual_variances: Vec<Option<f64>>,
}

impl<'a> Findings<'a> {
    /// Measures `model`, which was fitted on the complete rows of `table`.
    pub fn new(table: &'a Table, model: &'a Model, lang: Lang, context: &Context) -> Result<Self> {
        let (complete, coordinates, geodesics) =
            (Complete::of(table)?, model.coordinates(), model.geodesics());
        let mut embedded: Vec<usize> =
            (0..coordinates.nrows()).filter(|&row| !coordinates[[row, 0]].is_nan()).collect();
        let profile = model.profile(context)?;
        let trust = |points: &Points| Trust::of(points, coordinates, TRUST_NEIGHBORS, context);
        let (mut pca, mut pca_residual_variances) = (None, Vec::new());
        let trust = match model.points().to_array().filter(|_| table.values.ncols() > 0) {
            None if table.values.ncols() == 0 => {
                Trust { trustworthiness: None, continuity: None, sampled_rows: None }
            }
            None => {
                with_rows!(complete, data => Points::prepare(data, model.params(), context).and_then(|points| trust(&points)))?
            }
            Some(features) => {
                let kept = if embedded.len() < features.nrows() {
                    features.select(Axis(0), &embedded)
                } else {
                    features
                };
                let found =
                    Pca::fit(kept.view(), profile.eigenvalues.len().max(10), context)?.transform(kept.view());
                let points = Points::prepare(&kept, &Default::default(), context);
                if let (Ok(points), 1..) = (points, found.ncols()) {
                    pca_residual_variances = direct_residual_variances(&points, found.view(), context)?;
                    pca = Some(spread(found.view(), &embedded, coordinates.nrows()));
                }
                match model.params().centers {
                    Some(_) => trust(&Points::prepare(complete.data(), model.params(), context)?)?,
                    None => trust(model.points())?,
                }
            }
        };
        embedded.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
        Ok(Findings {
            quality: model.quality().map_or_else(|| Quality::of(geodesics, coordinates, context), Ok)?,
            spectrum: Spectrum::of(geodesics, model.embedding(), &profile, context)?,
            table,
            model,
            lang,
            rows: complete.rows,
            embedded,
            trust,
            short_circuits: model.short_circuits(context)?,
            profile,
            pca,
            pca_residual_variances,
        })
    }

    /// The number of columns of coordinates.
    pub fn dimensions(&self) -> usize {
        self.model.embedding().axes().max(1)
    }

    /// The ID of one of the model's rows, or else its number from 1.
    pub fn id(&self, row: usize) -> String {
        self.table.id(self.rows[row])
    }
}
