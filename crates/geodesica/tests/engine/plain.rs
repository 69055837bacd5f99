//! Isomap the slow way, sharing no code with the library: every distance, Floyd–Warshall, and a
//! dense eigensolver. The other tests take their right answers from here.

use faer::{Mat, Side};
use ndarray::{Array2, ArrayView2, Axis};

#[derive(Clone, Copy, Debug)]
pub enum Links {
    Nearest(usize),
    Within(f64),
}

pub struct Plain {
    /// The rows that were embedded.
    pub kept: Vec<usize>,
    pub pieces: usize,
    /// Between the kept rows.
    pub geodesics: Array2<f64>,
    /// All of them, descending.
    pub eigenvalues: Vec<f64>,
    /// One column for each positive eigenvalue, one row for each kept row.
    pub axes: Array2<f64>,
}

pub fn euclidean(rows: ArrayView2<f64>) -> Array2<f64> {
    Array2::from_shape_fn((rows.nrows(), rows.nrows()), |(i, j)| {
        rows.row(i).iter().zip(rows.row(j)).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
    })
}

pub fn standardized(rows: ArrayView2<f64>) -> Array2<f64> {
    let mut rows = rows.to_owned();
    for mut column in rows.columns_mut() {
        let (mean, spread) = (column.mean().unwrap(), column.std(0.0));
        let constant = column.iter().all(|&x| x == column[0]);
        column.mapv_inplace(|x| if constant { 0.0 } else { (x - mean) / spread });
    }
    rows
}

/// Whether each row is the first of its kind.
pub fn originals(rows: ArrayView2<f64>) -> Vec<bool> {
    (0..rows.nrows()).map(|i| (0..i).all(|j| rows.row(i) != rows.row(j))).collect()
}

/// The `k`-th smallest value, counted from 0, or the largest if there are too few.
pub fn ranked(values: impl Iterator<Item = f64>, k: usize) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[k.min(values.len() - 1)]
}

/// The lengths of the links, and ∞ elsewhere.
pub fn link(lengths: &Array2<f64>, original: &[bool], links: Links) -> Array2<f64> {
    let reach: Vec<f64> = (lengths.rows().into_iter())
        .map(|row| match links {
            Links::Within(radius) => radius,
            Links::Nearest(k) => {
                let k = k.min(row.len() - 1);
                let distinct = row.iter().zip(original).filter(|(_, first)| **first).map(|(&d, _)| d);
                ranked(row.iter().copied(), k).max(ranked(distinct, k.div_ceil(2)))
            }
        })
        .collect();
    Array2::from_shape_fn(lengths.dim(), |(i, j)| {
        if lengths[[i, j]] <= reach[i].max(reach[j]) * (1.0 + 1e-10) {
            lengths[[i, j]]
        } else {
            f64::INFINITY
        }
    })
}

/// For each row, the first row of its piece.
pub fn label(graph: &Array2<f64>) -> Vec<usize> {
    let mut label = vec![usize::MAX; graph.nrows()];
    for start in 0..label.len() {
        let mut open = vec![start];
        while let Some(i) = open.pop() {
            if label[i] == usize::MAX {
                label[i] = start;
                open.extend((0..label.len()).filter(|&j| graph[[i, j]].is_finite()));
            }
        }
    }
    label
}

fn bridge(graph: &mut Array2<f64>, lengths: &Array2<f64>, label: &[usize]) {
    let mut joined: Vec<bool> = label.iter().map(|&piece| piece == 0).collect();
    while let Some(((i, j), &length)) = lengths
        .indexed_iter()
        .filter(|((i, j), _)| joined[*i] && !joined[*j])
        .min_by(|a, b| a.1.total_cmp(b.1))
    {
        (graph[[i, j]], graph[[j, i]]) = (length, length);
        joined.iter_mut().zip(label).for_each(|(joined, &piece)| *joined |= piece == label[j]);
    }
}

pub fn floyd_warshall(mut graph: Array2<f64>) -> Array2<f64> {
    for via in 0..graph.nrows() {
        let onward = graph.row(via).to_owned();
        for mut row in graph.rows_mut() {
            let to_via = row[via];
            row.zip_mut_with(&onward, |d, &rest| *d = if to_via + rest < *d { to_via + rest } else { *d });
        }
    }
    graph
}

fn classical_mds(distances: &Array2<f64>) -> (Vec<f64>, Array2<f64>) {
    let n = distances.nrows();
    let squared = distances * distances;
    let means = squared.mean_axis(Axis(0)).unwrap();
    let mean = means.mean().unwrap();
    let centred = Mat::from_fn(n, n, |i, j| -0.5 * (squared[[i, j]] - means[i] - means[j] + mean));
    let eigen = centred.self_adjoint_eigen(Side::Lower).unwrap();
    let values: Vec<f64> = (0..n).rev().map(|i| eigen.S()[i]).collect();
    let positive = values.iter().filter(|&&value| value > 1e-10 * values[0]).count();
    let mut axes =
        Array2::from_shape_fn((n, positive), |(i, j)| eigen.U()[(i, n - 1 - j)] * values[j].sqrt());
    for mut axis in axes.columns_mut() {
        axis *= axis.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap().signum();
    }
    (values, axes)
}

/// Embeds all rows if `bridged`, and otherwise the largest piece.
pub fn isomap(lengths: &Array2<f64>, original: &[bool], links: Links, bridged: bool) -> Plain {
    let mut graph = link(lengths, original, links);
    let label = label(&graph);
    let size = |piece: usize| label.iter().filter(|&&other| other == piece).count();
    let largest = (0..label.len()).rev().max_by_key(|&piece| size(piece)).unwrap();
    if bridged {
        bridge(&mut graph, lengths, &label);
    }
    let kept: Vec<usize> = (0..label.len()).filter(|&i| bridged || label[i] == largest).collect();
    let geodesics = floyd_warshall(graph.select(Axis(0), &kept).select(Axis(1), &kept));
    let (eigenvalues, axes) = classical_mds(&geodesics);
    let pieces = (0..label.len()).filter(|&i| label[i] == i).count();
    Plain { kept, pieces, geodesics, eigenvalues, axes }
}

/// Residual variance and stress over all pairs.
pub fn quality(geodesics: &Array2<f64>, embedding: ArrayView2<f64>) -> (f64, f64) {
    let below = |matrix: &Array2<f64>| -> ndarray::Array1<f64> {
        matrix.indexed_iter().filter(|((i, j), _)| j < i).map(|(_, &d)| d).collect()
    };
    let (g, e) = (below(geodesics), below(&euclidean(embedding)));
    let stress = ((&g - &e).pow2().sum() / g.pow2().sum()).sqrt();
    let (g, e) = (&g - g.mean().unwrap_or(0.0), &e - e.mean().unwrap_or(0.0));
    (1.0 - g.dot(&e).powi(2) / (g.dot(&g) * e.dot(&e)), stress)
}
