//! The sums over pairs that the measures are made of.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch};
use ndarray::{Array1, ArrayView1, ArrayView2};

use super::Quality;
use crate::context::Context;
use crate::paths::{Geodesics, LANES, Row, STRIP, Source, Strip};

/// An embedding in the geodesics' order and unit: a column for each axis.
pub(super) struct Layout(pub Vec<Vec<f64>>);

impl Layout {
    pub fn new(geodesics: &Geodesics, coordinates: &ArrayView2<f64>) -> Layout {
        let axis = |axis: ArrayView1<f64>| {
            let mut column = vec![0.0; geodesics.weights.len()];
            geodesics.kept().for_each(|(row, vertex)| column[vertex] = axis[row] / geodesics.unit);
            column
        };
        Layout(coordinates.columns().into_iter().map(axis).collect())
    }
}

/// With `δ = e − g`, the sums of `g`, `g²`, `δ`, `δ²` and `g δ`. Sums of `e` would cancel in a good fit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums([f64; 5]);

impl Sums {
    pub fn of_pairs(g: ArrayView1<f64>, e: Array1<f64>) -> Sums {
        let d = e - g;
        Sums([g.sum(), g.dot(&g), d.sum(), d.dot(&d), g.dot(&d)])
    }

    pub fn total(parts: &[Sums]) -> Sums {
        Sums(std::array::from_fn(|index| parts.iter().map(|part| part.0[index]).sum()))
    }

    pub fn quality(self, pairs: f64) -> Quality {
        let [g, gg, d, dd, gd] = self.0;
        let (spread_g, spread_d, shared) = (gg - g * g / pairs, dd - d * d / pairs, gd - g * d / pairs);
        let spread_e = spread_g + 2.0 * shared + spread_d;
        let varies = spread_g.min(spread_e) > 1e-12 * (gg + dd);
        let unexplained = (spread_g * spread_d - shared * shared) / (spread_g * spread_e);
        // What is below rounding is reported as the 0 that it stands for.
        let denoised = |share: f64| if share < 1e-26 { 0.0 } else { share };
        Quality {
            residual_variance: varies.then(|| denoised(unexplained).min(1.0)),
            stress: (gg > 0.0).then(|| denoised(dd / gg).sqrt()),
            sampled: None,
        }
    }
}

/// Adds a panel's pairs to the totals of each layout. From the vertex `halved` on, pairs occur twice.
pub(super) fn add_panel(
    geodesics: &Geodesics,
    layouts: &[Layout],
    (sources, weights): ([usize; LANES], [f64; LANES]),
    halved: usize,
    source: &mut Source,
    totals: &mut [Sums],
    context: &Context,
) {
    let at_sources =
        |layout: &Layout| layout.0.iter().map(|axis| Row(sources.map(|vertex| axis[vertex]))).collect();
    let at_sources: Vec<Vec<Row>> = layouts.iter().map(at_sources).collect();
    let mut sums = vec![[Row::ZERO; 5]; layouts.len()];
    source(&mut |first, strip| {
        let share = if first < halved { 1.0 } else { 0.5 };
        let weights = std::array::from_fn(|row| share * geodesics.weights[first + row]);
        dispatch!(context.simd.level, simd => {
            for ((layout, at_sources), sums) in layouts.iter().zip(&at_sources).zip(&mut sums) {
                add_strip(simd, strip, &weights, (layout, first), at_sources, sums);
            }
        });
    });
    for (total, sums) in totals.iter_mut().zip(&sums) {
        for (total, by_lane) in total.0.iter_mut().zip(sums) {
            *total += by_lane.0.iter().zip(weights).map(|(sum, weight)| sum * weight).sum::<f64>();
        }
    }
}

#[inline(always)]
fn add_strip<S: Simd>(
    simd: S,
    strip: &Strip,
    weights: &[f64; STRIP],
    (layout, first): (&Layout, usize),
    at_sources: &[Row],
    totals: &mut [Row; 5],
) {
    const TOGETHER: usize = 8;
    for lane in (0..LANES).step_by(S::f64s::LEN) {
        let mut sums = [S::f64s::splat(simd, 0.0); 5];
        for start in (0..STRIP).step_by(TOGETHER) {
            let mut squares = [S::f64s::splat(simd, 0.0); TOGETHER];
            for (axis, sources) in layout.0.iter().zip(at_sources) {
                let sources = sources.vector(simd, lane);
                for (square, &x) in squares.iter_mut().zip(&axis[first + start..][..TOGETHER]) {
                    let gap = sources - x;
                    *square = gap.mul_add(gap, *square);
                }
            }
            for (row, square) in (start..).zip(squares) {
                let g = strip[row].vector(simd, lane);
                let d = square.sqrt() - g;
                let (weighted_g, weighted_d) = (g * weights[row], d * weights[row]);
                sums = [
                    sums[0] + weighted_g,
                    weighted_g.mul_add(g, sums[1]),
                    sums[2] + weighted_d,
                    weighted_d.mul_add(d, sums[3]),
                    weighted_d.mul_add(g, sums[4]),
                ];
            }
        }
        for (total, sum) in totals.iter_mut().zip(sums) {
            total.set::<S, f64>(lane, total.vector(simd, lane) + sum);
        }
    }
}
