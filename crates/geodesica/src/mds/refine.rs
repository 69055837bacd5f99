//! Refining an embedding by the distances between nearby points alone.
//!
//! A path around a hole is longer than the straight line, so classical MDS swells holes and bends bays open.
//! Short paths do not have this fault.

use std::collections::VecDeque;

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut1, Axis, s};

use super::{Embedding, orient};
use crate::context::{Context, Stage, Tally};
use crate::error::Result;
use crate::graph::Graph;
use crate::lists::{Link, Lists};
use crate::pca::Pca;

const MOST_STEPS: usize = 600;

/// The number of past steps from which L-BFGS estimates the curvature.
const MEMORY: usize = 8;

/// The coordinates, from `embedding`, of least stress over the pairs that are at most two links apart.
pub fn refine(graph: &Graph, embedding: &Embedding, context: &Context) -> Result<Array2<f64>> {
    let (kept, first, axes) = (graph.kept(), graph.copies.first_rows(), embedding.axes());
    let mut coordinates = embedding.coordinates.clone();
    if axes == 0 {
        return Ok(coordinates);
    }
    let pairs = within_two_links(&graph.lists.renumbered(&kept, embedding.unit.recip()), context)?;
    let start =
        Array2::from_shape_fn((kept.len(), axes), |(at, axis)| coordinates[[first[kept[at] as usize], axis]]);
    let found =
        minimize(&pairs, start / embedding.unit, &context.tally(Stage::Refine, 1, MOST_STEPS as u64))?;

    let places = crate::lists::places(&kept, graph.lists.len());
    let embedded =
        (0..coordinates.nrows()).map(|row| (row, places[graph.copies.vertex_of[row] as usize] as usize));
    let (rows, places): (Vec<usize>, Vec<usize>) = embedded.filter(|&(_, place)| place < kept.len()).unzip();
    let found = found.select(Axis(0), &places);
    let turned = Pca::fit(found.view(), axes, context)?.transform(found.view()) * embedding.unit;
    for (&row, turned) in rows.iter().zip(turned.rows()) {
        coordinates.row_mut(row).fill(0.0);
        coordinates.slice_mut(s![row, ..turned.len()]).assign(&turned);
    }
    for axis in coordinates.columns_mut() {
        orient(axis);
    }
    Ok(coordinates)
}

/// From each vertex, the shortest way of one or two links to each other.
fn within_two_links(lists: &Lists, context: &Context) -> Result<Lists> {
    let (mut pairs, mut shortest) = (Lists::with_capacity(lists.len(), 0), vec![f64::INFINITY; lists.len()]);
    let mut reached = Vec::new();
    for vertex in 0..lists.len() {
        for first in lists.of(vertex) {
            for onward in lists.of(first.to as usize).iter().chain([&Link { length: 0.0, ..*first }]) {
                let known = &mut shortest[onward.to as usize];
                reached.extend(known.is_infinite().then_some(onward.to));
                *known = known.min(first.length + onward.length);
            }
        }
        let links = reached
            .drain(..)
            .map(|to| Link { to, length: std::mem::replace(&mut shortest[to as usize], f64::INFINITY) });
        pairs.push(links.filter(|link| link.to as usize != vertex));
        context.reserve(2 * pairs.links.len() * size_of::<Link>()).and_then(|()| context.check())?;
    }
    Ok(pairs)
}

/// Adds to `slope` half of the gradient of one point's stress, and returns that stress.
#[inline(always)]
fn strain(point: &[f64], links: &[Link], others: &[f64], slope: &mut [f64]) -> f64 {
    let mut stress = 0.0;
    for link in links {
        let other = &others[link.to as usize * point.len()..][..point.len()];
        let distance = point.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt();
        let pull = if distance > 0.0 { 1.0 - link.length / distance } else { 0.0 };
        slope.iter_mut().zip(point.iter().zip(other)).for_each(|(slope, (a, b))| *slope += pull * (a - b));
        stress += (distance - link.length).powi(2);
    }
    stress
}

/// The stress and its gradient.
fn measure(pairs: &Lists, x: &Array1<f64>, tally: &Tally) -> Result<(f64, Array1<f64>)> {
    const BLOCK: usize = 512;
    let (axes, x) = (x.len() / pairs.len(), x.as_slice().expect("an owned vector"));
    let (mut gradient, mut parts) = (vec![0.0; x.len()], vec![0.0; pairs.len().div_ceil(BLOCK)]);
    let blocks = gradient.chunks_mut(BLOCK * axes).zip(&mut parts).zip((0..).step_by(BLOCK));
    tally.context.share(
        tally.context.threads_for(4 * pairs.links.len()),
        blocks,
        |((slopes, part), first)| {
            for (vertex, slope) in (first..).zip(slopes.chunks_exact_mut(axes)) {
                // The usual width is worth code of its own.
                *part += match &x[vertex * axes..][..axes] {
                    point @ [_, _] => strain(&point[..2], pairs.of(vertex), x, &mut slope[..2]),
                    point => strain(point, pairs.of(vertex), x, slope),
                };
            }
            Ok(())
        },
    )?;
    Ok((parts.iter().sum::<f64>() / 4.0, gradient.into()))
}

/// L-BFGS, with steps halved until they gain.
fn minimize(pairs: &Lists, start: Array2<f64>, tally: &Tally) -> Result<Array2<f64>> {
    let (shape, mut x) = (start.dim(), Array1::from_iter(start));
    let (mut stress, mut gradient) = measure(pairs, &x, tally)?;
    let mut past = VecDeque::<(Array1<f64>, Array1<f64>, f64)>::new();
    for _ in 0..MOST_STEPS {
        let (mut step, mut shares) = (-&gradient, Vec::new());
        for (moved, bent, product) in past.iter().rev() {
            let share = *shares.push_mut(moved.dot(&step) / product);
            step.scaled_add(-share, bent);
        }
        step *= past.back().map_or(pairs.len() as f64 / pairs.links.len() as f64, |(_, bent, product)| {
            product / bent.dot(bent)
        });
        for ((moved, bent, product), share) in past.iter().zip(shares.iter().rev()) {
            let excess = share - bent.dot(&step) / product;
            step.scaled_add(excess, moved);
        }
        let mut next = measure(pairs, &(&x + &step), tally)?;
        for _ in 0..20 {
            if next.0 <= stress + 1e-4 * gradient.dot(&step) {
                break;
            }
            step *= 0.5;
            next = measure(pairs, &(&x + &step), tally)?;
        }
        if next.0.is_nan() || next.0 >= stress * (1.0 - 1e-10) {
            break;
        }
        x += &step;
        let bent = &next.1 - &gradient;
        let product = bent.dot(&step);
        past.extend((product > 0.0).then_some((step, bent, product)));
        past.drain(..past.len().saturating_sub(MEMORY));
        (stress, gradient) = next;
        tally.add(1)?;
    }
    Ok(x.into_shape_with_order(shape).expect("the same size"))
}

/// Moves a new point to where its `links` to `rows` are best kept, by majorisation.
pub(crate) fn settle(mut point: ArrayViewMut1<f64>, links: &[Link], rows: ArrayView2<f64>) {
    let (Some(point), Some(rows)) = (point.as_slice_mut(), rows.as_slice()) else {
        unreachable!("row after row")
    };
    let mut slope = vec![0.0; point.len()];
    for _ in 0..40 {
        strain(point, links, rows, &mut slope);
        point
            .iter_mut()
            .zip(&mut slope)
            .for_each(|(x, slope)| *x -= std::mem::take(slope) / links.len() as f64);
    }
}
