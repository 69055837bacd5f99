//! Whether a file's parts fit together. A checksum shows accidents, but not what another program wrote wrongly.

use crate::graph::{Graph, Pieces};
use crate::mds::{Embedding, LandmarkMap};
use crate::metric::Metric;
use crate::note::Note;
use crate::prepare::{Points, Rows, Scaling, Step, Store};

/// Whether `count` vertices are numbered in the order of their first rows.
pub(super) fn is_numbering(vertex_of: &[u32], count: usize) -> bool {
    let next = |seen: usize, &vertex: &u32| (vertex as usize <= seen).then(|| seen.max(vertex as usize + 1));
    count > 0 && vertex_of.iter().try_fold(0, next) == Some(count)
}

pub(super) fn of_points(points: &Points) -> bool {
    let recipe = &points.recipe;
    let is_sound = recipe.unit.is_normal() && recipe.unit > 0.0;
    let is_sound = is_sound && recipe.metric.check(recipe.columns, recipe.standardizing.is_some()).is_ok();
    let Store::Features(rows) = &points.store else {
        return is_sound
            && recipe.metric == Metric::Precomputed
            && recipe.columns == points.rows()
            && points.unmapped.is_none();
    };
    let is_dense = matches!(rows, Rows::Dense(_));
    let fits = |scaling: &Scaling, width| [scaling.offsets.len(), scaling.divisors.len()] == [width; 2];
    let projected = match &recipe.pca {
        Some(pca) => (is_dense && [pca.mean.len(), pca.axes.ncols()] == [recipe.columns; 2])
            .then(|| pca.axes.nrows().max(1)),
        None => Some(recipe.columns),
    };
    let after = |width: usize, step: &Step| match step {
        Step::Scale(scaling) => fits(scaling, width).then_some(width),
        Step::Turn(turn) => (is_dense && width.checked_mul(width) == Some(turn.len())).then_some(width),
        Step::Sphere => (is_dense && width == 2).then_some(3),
        Step::Normalize | Step::Correlate | Step::Binarize => Some(width),
    };
    is_sound
        && recipe.metric != Metric::Precomputed
        && recipe.standardizing.iter().all(|scaling| fits(scaling, recipe.columns))
        && projected.and_then(|width| recipe.steps.iter().try_fold(width, after)) == Some(rows.dim().1)
        && points.unmapped.as_ref().unwrap_or(rows).dim().1 == recipe.columns
}

pub(super) fn of_graph(graph: &Graph) -> bool {
    let rows = graph.copies.rows();
    let is_tree = graph.bridges.len() + 1 == graph.pieces.sizes.len();
    let named = graph.short_circuits.iter().flat_map(|found| {
        found.links.iter().flat_map(|link| [link.from, link.to]).chain(found.strays.iter().copied())
    });
    let is_sound = |note: &Note| match note {
        Note::FewerNeighbors { used, .. } => *used < rows,
        Note::Bridged(split) | Note::LeftOut(split) => split.sizes == graph.pieces.sizes,
        Note::FewerAxes { .. } => true,
    };
    graph.neighborhood.check().is_ok()
        && graph.lists.links.iter().all(|link| link.length.is_sign_positive())
        && (graph.bridges.is_empty() || is_tree && Pieces::of(&graph.lists, &graph.copies).sizes.len() == 1)
        && [0, graph.lists.len()].contains(&graph.spacings.len())
        && graph.spacings.iter().all(|spacing| *spacing > 0.0)
        && named.max() < Some(rows)
        && graph.notes.iter().all(is_sound)
}

pub(super) fn of_embedding(embedding: &Embedding, graph: &Graph) -> bool {
    let (vertex_of, kept) = (&graph.copies.vertex_of, graph.kept());
    let is_kept = |row: &usize| vertex_of.get(*row).is_some_and(|vertex| kept.binary_search(vertex).is_ok());
    let is_placed = |row: usize| embedding.coordinates.row(row).iter().all(|x| x.is_finite());
    let fits = |map: &LandmarkMap| {
        map.factors.dim() == (map.rows.len(), map.origin.len()) && map.rows.iter().all(is_kept)
    };
    embedding.axes() <= embedding.coordinates.ncols()
        && embedding.unit > 0.0
        && (0..vertex_of.len()).all(|row| is_placed(row) == is_kept(&row))
        && embedding.landmarks.as_ref().map_or(embedding.mean_squares.len() == vertex_of.len(), fits)
}
