//! The library, tested through its public interface.

#[allow(dead_code)]
mod plain;

#[test]
fn the_plain_reference_counts_ties_on_a_grid() {
    let grid = ndarray::Array2::from_shape_fn((84, 2), |(i, j)| [i / 7, i % 7][j] as f64);
    let result = plain::isomap(&plain::euclidean(grid.view()), &[true; 84], plain::Links::Nearest(5), true);
    assert!((result.eigenvalues[0] - 1117.780183).abs() < 1e-6);
    assert!((result.eigenvalues[1] - 391.988756).abs() < 1e-6);
}
