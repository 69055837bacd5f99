//! Choosing the number of neighbours.

use ndarray::{Array1, Array2, Axis};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::context::Context;
use crate::error::Result;
use crate::graph::Graph;
use crate::lists::{Link, Lists};
use crate::mds::Triangulation;
use crate::neighbors::{Search, Seekers, ranks};
use crate::params::{Choice, Neighborhood, Paths};
use crate::paths::{Geodesics, LANES};
use crate::prepare::Points;
use crate::quality::{PROFILED_AXES, Sums, elbow};

const CANDIDATES: [usize; 15] = [3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50];

impl Graph {
    /// The graph of least residual variance in `components` dimensions, among those of 3 to 50 neighbours that
    /// embed the most rows. The variance is estimated from 64 landmarks.
    pub fn of_best_neighbors(points: &Points, components: Choice<usize>, context: &Context) -> Result<Graph> {
        // Near the number of rows the graph is complete, and Isomap is no more than PCA.
        let most = (points.distinct() / 3).max(CANDIDATES[0]);
        let candidates: Vec<usize> =
            CANDIDATES.iter().filter(|&&k| k <= most).map(|&k| k.min(points.rows() - 1)).collect();
        let neighborhood = Neighborhood::Nearest(candidates[candidates.len() - 1]);
        let edit = |_, links: &mut Vec<Link>| links.sort_unstable_by(Link::by_length);
        let all = Search { points, seekers: Seekers::All, neighborhood, edit: &edit, context }.run()?;
        let counts = &*points.copies.votes();
        let needed: Vec<usize> =
            (0..all.len()).flat_map(|at| ranks(all.of(at), counts[at] as usize - 1, counts)).collect();
        let graph_at = |k: usize| {
            let mut lists = Lists::with_capacity(all.len(), all.len() * k);
            for (vertex, range) in all.starts.windows(2).enumerate() {
                lists.push(
                    all.of(vertex)[..needed[range[0]..range[1]].partition_point(|&at| at <= k)]
                        .iter()
                        .copied(),
                );
            }
            Graph::of_links(lists, points.copies.clone(), Neighborhood::Nearest(k))
        };

        let mut order: Vec<usize> = (0..points.rows()).collect();
        order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
        let largest = graph_at(candidates[candidates.len() - 1]).piece_sizes()[0];
        let (axes, mut curves) = (components.given().unwrap_or(PROFILED_AXES), vec![None; candidates.len()]);
        let threads = context
            .threads_for(2000 * points.distinct())
            .min(context.budget_up_to(1 << 40) / (8000 * points.rows()));
        context.share(threads, candidates.iter().zip(&mut curves).rev(), |(&k, curve)| {
            let graph = graph_at(k);
            if graph.piece_sizes()[0] == largest {
                *curve = Some(residual_variances(&graph, &order, axes, components == Choice::Auto, context)?);
            }
            Ok(())
        })?;
        let tried = || candidates.iter().zip(&curves).filter_map(|(&k, curve)| Some((k, curve.as_ref()?)));
        // The sparsest graph is the least likely to have short circuits, which would add a dimension.
        let dimension = tried().next().map_or(1, |(_, curve)| elbow(curve));
        let variance = |curve: &Vec<Option<f64>>| {
            curve[..dimension.min(curve.len())].last().copied().flatten().unwrap_or(1.0)
        };
        let best = tried().min_by(|a, b| variance(a.1).total_cmp(&variance(b.1)));
        let measure = |_| crate::neighbors::recall(points, candidates[candidates.len() - 1], &all, context);
        let recall = points.approximate.map(measure).transpose()?;
        Ok(Graph { recall, ..graph_at(best.expect("the last has the largest piece").0) })
    }
}

/// That of all `axes`, or with `each` also those of fewer. The landmarks are the first kept rows of `order`.
fn residual_variances(
    graph: &Graph,
    order: &[usize],
    axes: usize,
    each: bool,
    context: &Context,
) -> Result<Vec<Option<f64>>> {
    const MOST_ROWS: usize = 5000;
    let geodesics = Geodesics::on_request(graph, Paths::Sweeps, context)?;
    let is_kept = |row: &usize| (geodesics.of_row[*row] as usize) < geodesics.count;
    let rows: Vec<usize> = order.iter().copied().filter(is_kept).take(MOST_ROWS).collect();
    let landmarks = rows.len().min(LANES);
    let distances = geodesics.between(&rows, &rows[..landmarks], context)? / geodesics.unit;
    let squared = distances.pow2();
    let map = Triangulation::new(squared.view().split_at(Axis(0), landmarks).0, axes)?;
    let placed = squared.dot(&map.factors) - &map.origin;

    let (mut squares, mut curve) = (Array2::<f64>::zeros(distances.dim()), Vec::new());
    for (index, axis) in placed.columns().into_iter().enumerate() {
        let at_landmarks = axis.slice(ndarray::s![..landmarks]).to_owned();
        for (mut squares, x) in squares.rows_mut().into_iter().zip(axis) {
            squares.zip_mut_with(&at_landmarks, |square, y| *square += (x - y) * (x - y));
        }
        if each || index + 1 == placed.ncols() {
            let sums = Sums::of_pairs(distances.flatten().view(), Array1::from_iter(squares.sqrt()));
            curve.push(sums.quality((landmarks * (rows.len() - 1)) as f64).residual_variance);
        }
    }
    Ok(curve)
}
