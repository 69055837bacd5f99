//! Laying one embedding over another.

use faer::Mat;
use ndarray::{Array2, ArrayView2, Axis};

/// One embedding turned to match another.
#[derive(Clone, Debug)]
pub struct Aligned {
    /// The first embedding, rotated or mirrored about the origin. Its distances are unchanged.
    pub coordinates: Array2<f64>,
    /// What differs once the two are also centred and scaled to fit: 0 for the same shape, and at most 1.
    pub disparity: f64,
}

/// Turns `rows` to lie best over `target`, by the rows that neither has as NaN. `None` if either has no extent.
///
/// ```
/// use ndarray::array;
///
/// let (corner, turned) = (array![[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]], array![[5.0, 5.0], [5.0, 8.0], [-1.0, 5.0]]);
/// assert!(geodesica::align(corner.view(), turned.view()).unwrap().disparity < 1e-12);
/// ```
pub fn align(rows: ArrayView2<f64>, target: ArrayView2<f64>) -> Option<Aligned> {
    let is_known = |row: &usize| rows.row(*row).iter().chain(target.row(*row)).all(|x| x.is_finite());
    let shared: Vec<usize> = (0..rows.nrows().min(target.nrows())).filter(is_known).collect();
    let standard = |all: ArrayView2<f64>| {
        let mut rows = all.select(Axis(0), &shared);
        rows -= &rows.mean_axis(Axis(0))?;
        rows /= rows.iter().map(|x| x.abs()).reduce(f64::max).filter(|&largest| largest > 0.0)?;
        Some(&rows / rows.pow2().sum().sqrt())
    };
    let products = standard(rows.view())?.t().dot(&standard(target.view())?);
    let (width, side) = (rows.ncols(), rows.ncols().max(target.ncols()));
    let square = |side: usize| Mat::from_fn(side, side, |i, j| products.get((i, j)).copied().unwrap_or(0.0));
    let likeness: f64 = square(side).singular_values().ok()?.iter().sum();
    let parts = square(width).svd().ok()?;
    let turn = parts.U() * parts.V().transpose();
    Some(Aligned {
        coordinates: rows.dot(&Array2::from_shape_fn((width, width), |(i, j)| turn[(i, j)])),
        disparity: (1.0 - likeness * likeness).max(0.0),
    })
}
