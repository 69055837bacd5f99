//! All that a report says about a fit, computed once.

use geodesica::{
    Context, Metric, Model, Pca, Points, Profile, Quality, ShortCircuits, Spectrum, Trust,
    direct_residual_variances,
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
        let has_features = table.values.ncols() > 0;
        let trust = if has_features {
            trust(&complete, model, context)?
        } else {
            Trust { trustworthiness: None, continuity: None, sampled_rows: None }
        };
        let features = has_features.then(|| model.points().to_array()).flatten();
        let axes = profile.eigenvalues.len().max(10);
        let linear = features.map(|features| principal(features, &embedded, axes, context)).transpose()?;
        let (pca, pca_residual_variances) = linear.flatten().unzip();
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
            pca_residual_variances: pca_residual_variances.unwrap_or_default(),
        })
    }

    /// The number of columns of coordinates.
    pub fn dimensions(&self) -> usize {
        self.model.axes().ncols()
    }

    /// The principal components, for each of the table's rows.
    pub fn pca_by_table_row(&self) -> Option<Array2<f64>> {
        Some(spread(self.pca.as_ref()?.view(), &self.rows, self.table.values.nrows()))
    }

    /// The ID of one of the model's rows, or else its number from 1.
    pub fn id(&self, row: usize) -> String {
        self.table.id(self.rows[row])
    }
}

fn trust(complete: &Complete, model: &Model, context: &Context) -> Result<Trust> {
    let of = |points: &Points| Trust::of(points, model.coordinates(), TRUST_NEIGHBORS, context);
    // A model keeps neither a matrix of distances nor the rows that its centres stand for.
    if model.params().metric == Metric::Precomputed || model.params().centers.is_some() {
        return with_rows!(complete, data => Points::prepare(data, model.params(), context).and_then(|all| of(&all)));
    }
    Ok(of(model.points())?)
}

/// Principal components, with their residual variances by dimension.
type Principal = (Array2<f64>, Vec<Option<f64>>);

/// Those of the `embedded` rows, if they vary.
fn principal(
    features: Array2<f64>,
    embedded: &[usize],
    axes: usize,
    context: &Context,
) -> Result<Option<Principal>> {
    let count = features.nrows();
    let kept = if embedded.len() < count { features.select(Axis(0), embedded) } else { features };
    let found = Pca::fit(kept.view(), axes, context)?.transform(kept.view());
    let (Ok(points), 1..) = (Points::prepare(&kept, &Default::default(), context), found.ncols()) else {
        return Ok(None);
    };
    let variances = direct_residual_variances(&points, found.view(), context)?;
    Ok(Some((spread(found.view(), embedded, count), variances)))
}
