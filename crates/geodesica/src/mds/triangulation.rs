//! Placing points by their distances to a few landmarks (de Silva and Tenenbaum, 2003).

use faer::Mat;
use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::POSITIVE;
use super::algebra::{eigen, project_off};
use crate::error::Result;

/// A point with the squared distances `s` to the landmarks goes to `s · factors − origin`.
pub(crate) struct Triangulation {
    /// A row for each landmark, and a column for each positive eigenvalue that was wanted.
    pub factors: Array2<f64>,
    pub origin: Array1<f64>,
}

impl Triangulation {
    /// `among` holds the squared distances between the landmarks.
    pub fn new(among: ArrayView2<f64>, components: usize) -> Result<Triangulation> {
        let count = among.nrows();
        let mut centred = Mat::from_fn(count, count, |i, j| -0.5 * among[[i, j]]);
        let even = Mat::full(count, 1, (count as f64).sqrt().recip());
        project_off(even.as_ref(), centred.as_mut());
        project_off(even.as_ref(), centred.as_mut().transpose_mut());
        let (values, vectors) = eigen(centred.as_ref())?;
        let axes = values
            .iter()
            .take(components)
            .take_while(|&&value| value > POSITIVE * values[0].max(0.0))
            .count();
        let mut factors =
            Array2::from_shape_fn((count, axes), |(i, j)| -0.5 * vectors[(i, j)] / values[j].sqrt());
        factors -= &factors.mean_axis(Axis(0)).expect("there are landmarks");
        let origin = among.mean_axis(Axis(0)).expect("there are landmarks").dot(&factors);
        Ok(Triangulation { factors, origin })
    }
}
