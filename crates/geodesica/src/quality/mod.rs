//! How well an embedding keeps the geodesic distances.

mod direct;
mod profile;
mod reconstruction;
mod sums;

pub use direct::{Trust, direct_residual_variances};
use ndarray::ArrayView2;
pub(crate) use profile::{PROFILED_AXES, elbow};
pub use profile::{Profile, Spectrum, WHOLE_SPECTRUM_UP_TO};
use rand::RngExt;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
pub use reconstruction::reconstruction_error;
use serde::{Deserialize, Serialize};
use sums::Layout;
pub(crate) use sums::Sums;

use crate::context::{Context, Stage};
use crate::error::Result;
use crate::params::require;
use crate::paths::{Geodesics, LANES, Seed};

/// Up to this many distinct rows, the measures are taken over all pairs.
pub const ALL_PAIRS_UP_TO: usize = 20_000;

const SAMPLED_PANELS: usize = 16;
const SAMPLED_ROWS: usize = SAMPLED_PANELS * LANES;

/// Measures over the pairs of embedded rows, with `g` the geodesic and `e` the embedded distance.
/// One that is undefined, as when all distances are equal, is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// `1 − corr(g, e)²`
    pub residual_variance: Option<f64>,
    /// `√(Σ(g − e)² / Σg²)`
    pub stress: Option<f64>,
    /// Present if the measures are estimates.
    pub sampled: Option<Sampled>,
}

/// How measures were estimated past [`ALL_PAIRS_UP_TO`] rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampled {
    /// The number of random rows, each of which was paired with all others.
    pub rows: usize,
    /// The standard error of the residual variance.
    pub residual_variance_error: Option<f64>,
    /// The standard error of the stress.
    pub stress_error: Option<f64>,
}

impl Quality {
    /// Measures `coordinates`, which has a row for each row of the input.
    pub fn of(geodesics: &Geodesics, coordinates: ArrayView2<f64>, context: &Context) -> Result<Quality> {
        Ok(Quality::of_each(geodesics, &[coordinates], context)?[0])
    }

    /// Measures several embeddings in one pass over the geodesics.
    pub fn of_each(
        geodesics: &Geodesics,
        embeddings: &[ArrayView2<f64>],
        context: &Context,
    ) -> Result<Vec<Quality>> {
        for rows in embeddings.iter().map(|embedding| embedding.nrows()) {
            require(
                rows == geodesics.of_row.len(),
                "the number of embedded rows",
                "that of the input",
                rows,
            )?;
        }
        let layouts: Vec<Layout> =
            embeddings.iter().map(|embedding| Layout::new(geodesics, embedding)).collect();
        let exact = geodesics.count <= ALL_PAIRS_UP_TO;
        let parts = if exact {
            all_pairs(geodesics, &layouts, context)?
        } else {
            sample(geodesics, &layouts, context)?
        };
        let rows = geodesics.rows_kept() as f64;
        let measure = |index: usize| {
            let parts: Vec<Sums> = parts.iter().map(|part| part[index]).collect();
            if exact {
                Sums::total(&parts).quality(rows * (rows - 1.0) / 2.0)
            } else {
                estimate(&parts, LANES as f64 * (rows - 1.0))
            }
        };
        Ok((0..layouts.len()).map(measure).collect())
    }
}

fn all_pairs(geodesics: &Geodesics, layouts: &[Layout], context: &Context) -> Result<Vec<Vec<Sums>>> {
    let state = || Ok(vec![Sums::default(); layouts.len()]);
    geodesics.fold((Stage::Quality, 1), context, state, |totals, first, source| {
        let sources = std::array::from_fn(|lane| first + lane);
        let weights = sources.map(|vertex| geodesics.weights[vertex]);
        sums::add_panel(geodesics, layouts, (sources, weights), first, source, totals, context);
    })
}

fn sample(geodesics: &Geodesics, layouts: &[Layout], context: &Context) -> Result<Vec<Vec<Sums>>> {
    let vertices: Vec<usize> = geodesics.kept().map(|(_, vertex)| vertex).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut parts = vec![vec![Sums::default(); layouts.len()]; SAMPLED_PANELS];
    let jobs = parts.iter_mut().map(|totals| {
        let sources: [usize; LANES] =
            std::array::from_fn(|_| vertices[random.random_range(0..vertices.len())]);
        (Seed::at(&sources.map(|vertex| vertex as u32)), (sources, totals))
    });
    geodesics.sweep(jobs, (Stage::Quality, 1), context, |(sources, totals), source| {
        sums::add_panel(geodesics, layouts, (sources, [1.0; LANES]), usize::MAX, source, totals, context);
    })?;
    Ok(parts)
}

/// The measures of all parts together, with the jackknife's standard errors.
fn estimate(parts: &[Sums], pairs_in_each: f64) -> Quality {
    let count = parts.len() as f64;
    let without = |part: usize| {
        Sums::total(&[&parts[..part], &parts[part + 1..]].concat()).quality((count - 1.0) * pairs_in_each)
    };
    let error = |measure: fn(Quality) -> Option<f64>| {
        let values = (0..parts.len()).map(without).map(measure).collect::<Option<ndarray::Array1<f64>>>()?;
        Some(values.std(0.0) * (count - 1.0).sqrt())
    };
    let sampled = Sampled {
        rows: parts.len() * LANES,
        residual_variance_error: error(|quality| quality.residual_variance),
        stress_error: error(|quality| quality.stress),
    };
    Quality { sampled: Some(sampled), ..Sums::total(parts).quality(count * pairs_in_each) }
}
