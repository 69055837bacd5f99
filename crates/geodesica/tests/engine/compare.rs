//! Checks of a model against the plain Isomap.

use geodesica::{Context, Disconnected, Model, Neighborhood};
use ndarray::{Array2, ArrayView2, Axis, s};

use crate::plain::{self, Links, Plain};

pub fn plain_of(rows: ArrayView2<f64>, model: &Model) -> Plain {
    let params = model.params();
    let prepared = if params.standardize { plain::standardized(rows) } else { rows.to_owned() };
    let links = match params.neighborhood.given().unwrap() {
        Neighborhood::Nearest(k) => Links::Nearest(k),
        Neighborhood::Within(radius) => Links::Within(radius),
    };
    let bridged = params.disconnected == Disconnected::Bridge;
    plain::isomap(&plain::euclidean(prepared.view()), &plain::originals(rows), links, bridged)
}

pub fn largest(values: &Array2<f64>) -> f64 {
    assert!(values.iter().all(|x| x.is_finite()));
    values.iter().fold(0.0, |largest, x| x.abs().max(largest))
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance:e} of {expected}");
}

/// The largest error of a coordinate relative to its axis's root mean square. Signs are free, and so
/// is turning among axes of equal eigenvalues.
pub fn axis_error(found: ArrayView2<f64>, right: &Plain) -> f64 {
    let values = &right.eigenvalues;
    let error = |axis: usize| {
        let found = found.column(axis);
        if axis >= right.axes.ncols() {
            return if found.iter().all(|&x| x == 0.0) { 0.0 } else { f64::INFINITY };
        }
        let mut rest = found.to_owned();
        for (other, right) in right.axes.columns().into_iter().enumerate() {
            if (values[other] - values[axis]).abs() < 1e-7 * values[axis] + 1e-13 * values[0] {
                rest.scaled_add(-found.dot(&right) / right.dot(&right), &right);
            }
        }
        let stretch = ((found.dot(&found) / values[axis]).sqrt() - 1.0).abs();
        stretch.max(largest(&rest.insert_axis(Axis(0))) / (values[axis] / found.len() as f64).sqrt())
    };
    (0..found.ncols()).map(error).fold(0.0, f64::max)
}

pub fn assert_matches(model: &Model, right: &Plain, context: &Context) {
    let kept: Vec<usize> =
        (0..model.coordinates().nrows()).filter(|&row| !model.coordinates()[[row, 0]].is_nan()).collect();
    assert_eq!(kept, right.kept);
    assert_eq!(model.graph().piece_sizes().len(), right.pieces);

    let geodesics = model.geodesics().between(&kept, &kept, context).unwrap();
    assert!(
        largest(&(geodesics - &right.geodesics)) <= 1e-12 * largest(&right.geodesics),
        "geodesics differ"
    );

    let found = model.coordinates().select(Axis(0), &kept);
    let error = axis_error(found.view(), right);
    assert!(error < 1e-6, "axes differ by {error:e}");
    for axis in found.slice(s![.., ..model.embedding().axes()]).columns() {
        assert!(
            axis.iter().any(|&x| axis.iter().all(|other| x >= other.abs())),
            "the largest entry is negative"
        );
    }
    for (found, right_value) in model.eigenvalues().iter().zip(&right.eigenvalues) {
        assert_close(*found, right_value.max(0.0), 1e-9 * right.eigenvalues[0]);
    }
    if let Some(quality) = model.quality() {
        let (residual_variance, stress) = plain::quality(&right.geodesics, found.view());
        assert_eq!(quality.stress.is_some(), stress.is_finite());
        quality.stress.inspect(|&found| assert_close(found, stress, 1e-9));
        quality.residual_variance.inspect(|&found| assert_close(found, residual_variance, 1e-7));
    }
}
