//! How much of the centred matrix B an embedding leaves unexplained.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch};

use super::sums::Layout;
use crate::context::{Context, Stage};
use crate::error::Result;
use crate::mds::Embedding;
use crate::paths::{Geodesics, LANES, Row, Strip};

/// `‖B − Y Yᵀ‖ / n`, summed entry by entry, since `‖B‖² − Σλ²` cancels in a good fit.
pub fn reconstruction_error(geodesics: &Geodesics, embedding: &Embedding, context: &Context) -> Result<f64> {
    Ok(scaled(geodesics, embedding, context)? * geodesics.unit * geodesics.unit)
}

/// The same in the geodesics' unit.
pub(super) fn scaled(geodesics: &Geodesics, embedding: &Embedding, context: &Context) -> Result<f64> {
    let is_exact = embedding.landmarks.is_none();
    crate::params::require(
        is_exact,
        "the fit for a reconstruction error",
        "exact",
        "by landmarks; see its stress instead",
    )?;
    let (rows, weights) = (geodesics.rows_kept() as f64, &geodesics.weights);
    let Layout(axes) = Layout::new(geodesics, &embedding.coordinates());
    // −2B = g² − a − aᵀ, where a is each row's mean squared geodesic less half of the mean of those.
    let mean = geodesics.kept().map(|(row, _)| embedding.mean_squares[row]).sum::<f64>() / rows;
    let mut centring = vec![0.0; weights.len()];
    geodesics.kept().for_each(|(row, vertex)| centring[vertex] = embedding.mean_squares[row] - mean / 2.0);

    let parts = geodesics.fold(
        (Stage::Quality, 1),
        context,
        || Ok(0.0),
        |total, sources, source| {
            let by_lane = |values: &Vec<f64>| Row(std::array::from_fn(|lane| values[sources + lane]));
            let mut panel = Panel {
                centring: (&centring, by_lane(&centring)),
                axes: axes.iter().map(|axis| (&axis[..], by_lane(axis))).collect(),
                sums: Row::ZERO,
            };
            source(&mut |first, strip| {
                let times = if first < sources { 2.0 } else { 1.0 };
                dispatch!(context.simd.level, simd => panel.add(simd, first, strip, times, weights));
            });
            *total +=
                panel.sums.0.iter().zip(&weights[sources..]).map(|(sum, weight)| sum * weight).sum::<f64>();
        },
    )?;
    let error = parts.iter().sum::<f64>().sqrt() / (2.0 * rows);
    // What is below rounding is reported as the 0 that it stands for.
    Ok(if error < 1e-13 * mean { 0.0 } else { error })
}

/// Values at all vertices, each beside those at the panel's sources.
struct Panel<'a> {
    centring: (&'a [f64], Row),
    axes: Vec<(&'a [f64], Row)>,
    sums: Row,
}

impl Panel<'_> {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, first: usize, strip: &Strip, times: f64, weights: &[f64]) {
        for (vertex, row) in (first..).zip(strip) {
            for lane in (0..LANES).step_by(S::f64s::LEN) {
                let distance = row.vector(simd, lane);
                let mut rest =
                    distance.mul_sub(distance, self.centring.1.vector(simd, lane) + self.centring.0[vertex]);
                for (axis, at_sources) in &self.axes {
                    rest = at_sources.vector(simd, lane).mul_add(2.0 * axis[vertex], rest);
                }
                let weighted = rest * S::f64s::splat(simd, times * weights[vertex]);
                self.sums.set::<S, f64>(lane, weighted.mul_add(rest, self.sums.vector(simd, lane)));
            }
        }
    }
}
