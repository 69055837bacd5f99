//! Checking precomputed distances.

use ndarray::{ArrayView2, ArrayViewMut1, s};

use super::Store;
use super::copies::Copies;
use super::matrix::is_valid;
use crate::context::{Context, Stage};
use crate::data::{Data, Number, Sparse};
use crate::error::{Error, Result};
use crate::lists::{Link, Lists};

/// The number of rows that are checked together, so that their mirror image is read in whole cache lines.
const BAND: usize = 64;

/// What rounding in single precision can do, as a share of the largest distance in a row.
const ROUNDING: f64 = 1e-6;

/// A matrix that is read where it lies, since a copy would take n × n memory.
pub(crate) trait Distances: Send + Sync {
    fn read(&self, row: usize, into: &mut [f64]);
}

impl<A: Number> Distances for ArrayView2<'_, A> {
    fn read(&self, row: usize, into: &mut [f64]) {
        ArrayViewMut1::from(into).zip_mut_with(&self.row(row), |to, &from| *to = from.into().max(0.0));
    }
}

pub(super) fn training<'a, A: Number>(data: Data<'a, A>, context: &Context) -> Result<(Store<'a>, Copies)> {
    let (rows, columns) = data.dim();
    if rows != columns {
        return Err(Error::NotSquare { rows, columns });
    }
    let matrix = match data {
        Data::Dense(matrix) => matrix,
        Data::Sparse(graph) => {
            let copies = Copies::of_vertices((0..rows as u32).collect());
            return Ok((Store::Links(links(graph, &copies)?), copies));
        }
    };
    // A symmetric matrix can be read along whichever axis is contiguous.
    let by_column = matrix.strides()[0].abs() < matrix.strides()[1].abs();
    let turned = if by_column { matrix.reversed_axes() } else { matrix };
    let originals = check_square(turned, context).or_else(|_| check_square(matrix, context))?;
    Ok((Store::Distances(Box::new(turned)), Copies::of_originals(&originals)))
}

pub(super) fn new<'a, A: Number>(data: Data<'a, A>, copies: &Copies, context: &Context) -> Result<Store<'a>> {
    match data {
        Data::Sparse(graph) => links(graph, copies).map(Store::Links),
        Data::Dense(matrix) => {
            let threads = context.threads_for(matrix.len());
            context.share(threads, 0..matrix.nrows(), |row| check_row(matrix, row).map(drop))?;
            Ok(Store::Distances(Box::new(matrix)))
        }
    }
}

fn check_cell(row: usize, column: usize, value: f64, largest: f64) -> Result<()> {
    match value {
        _ if !is_valid(value) => Err(Error::BadValue { row, column, value }),
        _ if value < -ROUNDING * largest => Err(Error::NegativeDistance { row, column, value }),
        _ => Ok(()),
    }
}

/// Returns the row's largest distance.
fn check_row<A: Number>(matrix: ArrayView2<A>, row: usize) -> Result<f64> {
    // The bits of distances rise with them, and those of anything else lie above.
    let bits = matrix.row(row).fold(0, |most: u64, &x| most.max((x.into() + 0.0).to_bits()));
    if bits >> 63 == 0 && is_valid(f64::from_bits(bits)) {
        return Ok(f64::from_bits(bits));
    }
    let values = || matrix.row(row).into_iter().map(|&x| x.into());
    let largest = values().fold(0.0, f64::max);
    values().enumerate().try_for_each(|(column, value)| check_cell(row, column, value, largest))?;
    Ok(largest)
}

/// Returns, for each row, an earlier one that it repeats, or else itself.
fn check_square<A: Number>(matrix: ArrayView2<A>, context: &Context) -> Result<Vec<usize>> {
    let at = |row: usize, column: usize| -> f64 { matrix[[row, column]].into() };
    let mut originals: Vec<usize> = (0..matrix.nrows()).collect();
    let tally = context.tally(Stage::Prepare, 1, matrix.nrows() as u64);
    let bands = originals.chunks_mut(BAND).zip((0..).step_by(BAND));
    context.share(context.threads_for(2 * matrix.len()), bands, |(originals, first)| {
        let (end, mut slack) = (first + originals.len(), 0.0);
        for (row, original) in (first..).zip(originals) {
            let largest = check_row(matrix, row)?;
            // The root of a rounded square is far less exact near 0 than elsewhere.
            if at(row, row) > ROUNDING.sqrt() * largest {
                return Err(Error::DistanceToItself { row, value: at(row, row) });
            }
            let is_alike = |&other: &usize| {
                (0..matrix.ncols())
                    .all(|column| (at(row, column) - at(other, column)).abs() <= 1e-12 * largest)
            };
            let touching = matrix.slice(s![row, ..row]).into_iter().position(|&x| x.into() <= 0.0);
            *original = touching.filter(is_alike).unwrap_or(row);
            slack = f64::max(slack, ROUNDING * largest);
        }
        let differ = |a: f64, b: f64| (a - b).abs() > 10.0 * ROUNDING * a + slack;
        for left in (0..end).step_by(BAND) {
            let (rows, columns) = (first..end, left..end.min(left + BAND));
            let tile = matrix.slice(s![rows.clone(), columns.clone()]);
            let mirror = matrix.slice(s![columns, rows]).reversed_axes();
            let pairs = ndarray::Zip::from(tile).and(mirror);
            if pairs.fold(false, |any, &a, &b| any | differ(a.into(), b.into())) {
                let mut cells = tile.indexed_iter().map(|((i, j), _)| (first + i, left + j));
                if let Some((row, column)) = cells.find(|&(i, j)| differ(at(i, j), at(j, i))) {
                    check_row(matrix, column)?;
                    return Err(Error::Asymmetric {
                        row,
                        column,
                        value: at(row, column),
                        mirror: at(column, row),
                    });
                }
            }
        }
        tally.add((end - first) as u64)
    })?;
    Ok(originals)
}

/// A graph's rows, as links to the training points.
fn links(graph: &Sparse, copies: &Copies) -> Result<Lists> {
    let largest = graph.lists.links.iter().map(|link| link.length).fold(0.0, f64::max);
    let mut lists = Lists::with_capacity(graph.lists.len(), graph.lists.links.len());
    let mut links = Vec::new();
    for (row, entries) in graph.rows().enumerate() {
        for (column, value) in entries {
            check_cell(row, column, value, largest)?;
            links.push(Link { to: copies.vertex_of[column], length: value.max(0.0) });
        }
        links.sort_by_key(|link| link.to);
        links.dedup_by_key(|link| link.to);
        lists.push(links.drain(..));
    }
    Ok(lists)
}
