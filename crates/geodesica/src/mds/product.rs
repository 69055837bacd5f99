//! Products with the squared geodesics, without their matrix.

use faer::{Mat, MatRef};
use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch};

use crate::context::{Buffer, Context, Stage};
use crate::error::Result;
use crate::paths::{Geodesics, LANES, Row, STRIP, Strip};

/// The number of columns that the kernels take together. Fewer cost as much.
pub(super) const GROUP: usize = 4;

/// One vertex's entries in a group of columns.
pub(super) type Entries = [f64; GROUP];

/// `S x`, where `S` holds the squared geodesics. Each strip adds its own product and its mirror image's.
pub(super) fn squared_times(
    geodesics: &Geodesics,
    x: MatRef<f64>,
    pass: usize,
    context: &Context,
) -> Result<Mat<f64>> {
    match &context.cluster {
        Some(cluster) => crate::cluster::squared_times(&**cluster, geodesics, x, pass),
        None => squared_times_in(geodesics, x, 0..geodesics.panels(), pass, context),
    }
}

/// What some of the panels add to that.
pub(crate) fn squared_times_in(
    geodesics: &Geodesics,
    x: MatRef<f64>,
    panels: std::ops::Range<usize>,
    pass: usize,
    context: &Context,
) -> Result<Mat<f64>> {
    let (padded, groups) = (geodesics.weights.len(), x.ncols().div_ceil(GROUP));
    let mut input = Buffer::<Entries>::zeroed(groups * padded)?;
    for (index, column) in x.col_iter().enumerate() {
        let entries = input[index / GROUP * padded..].iter_mut();
        entries.zip(column.iter()).for_each(|(entries, &value)| entries[index % GROUP] = value);
    }
    let input = &*input;
    let state = || Buffer::<Entries>::zeroed(groups * padded);
    let parts =
        geodesics.fold_in(panels, (Stage::Embedding, pass), context, state, |output, sources, source| {
            let output = &mut **output;
            let by_lane = |entries: &[Entries]| {
                std::array::from_fn(|column| Row(std::array::from_fn(|lane| entries[sources + lane][column])))
            };
            let lane_input: Vec<[Row; GROUP]> = input.chunks_exact(padded).map(by_lane).collect();
            let mut lane_output = vec![[Row([0.0; LANES]); GROUP]; groups];
            source(&mut |first, strip| {
                dispatch!(context.simd.level, simd => {
                    for group in 0..groups {
                        let own = group * padded + first..group * padded + first + STRIP;
                        // This one first, because it reads a stored strip in the order that memory likes.
                        if first < sources {
                            add_to_rows(simd, strip, &lane_input[group], &mut output[own.clone()]);
                        }
                        add_to_lanes(simd, strip, &input[own], &mut lane_output[group]);
                    }
                });
            });
            for (output, sums) in output.chunks_exact_mut(padded).zip(&lane_output) {
                for (lane, entries) in output[sources..][..LANES].iter_mut().enumerate() {
                    entries.iter_mut().zip(sums).for_each(|(entry, sums)| *entry += sums.0[lane]);
                }
            }
        })?;
    let mut product = Mat::zeros(x.nrows(), x.ncols());
    for part in &parts {
        for (index, column) in product.col_iter_mut().enumerate() {
            let entries = &part[index / GROUP * padded..];
            column.iter_mut().zip(entries).for_each(|(sum, entries)| *sum += entries[index % GROUP]);
        }
    }
    Ok(product)
}

#[inline(always)]
pub(super) fn add_to_lanes<S: Simd>(simd: S, strip: &Strip, input: &[Entries], output: &mut [Row; GROUP]) {
    let width = S::f64s::LEN;
    for lane in (0..LANES).step_by(2 * width) {
        let mut sums = [[S::f64s::splat(simd, 0.0); GROUP]; 2];
        for (half, sums) in sums.iter_mut().enumerate() {
            for column in 0..GROUP {
                sums[column] = output[column].vector(simd, lane + half * width);
            }
        }
        for (row, entries) in strip.iter().zip(input) {
            for (half, sums) in sums.iter_mut().enumerate() {
                let distance = row.vector(simd, lane + half * width);
                let squared = distance * distance;
                for column in 0..GROUP {
                    sums[column] = squared.mul_add(entries[column], sums[column]);
                }
            }
        }
        for (half, sums) in sums.iter_mut().enumerate() {
            for column in 0..GROUP {
                output[column].set_vector::<S>(lane + half * width, sums[column]);
            }
        }
    }
}

#[inline(always)]
pub(super) fn add_to_rows<S: Simd>(simd: S, strip: &Strip, input: &[Row; GROUP], output: &mut [Entries]) {
    let width = S::f64s::LEN;
    for (rows, output) in strip.as_chunks::<2>().0.iter().zip(output.as_chunks_mut::<2>().0) {
        let mut sums = [S::f64s::splat(simd, 0.0); 2 * GROUP];
        for lane in (0..LANES).step_by(width) {
            for (half, row) in rows.iter().enumerate() {
                let distance = row.vector(simd, lane);
                let squared = distance * distance;
                for column in 0..GROUP {
                    let sum = &mut sums[half * GROUP + column];
                    *sum = squared.mul_add(input[column].vector(simd, lane), *sum);
                }
            }
        }
        // Adding neighbouring lanes, two vectors at a time, leaves each vector's total in a lane of its own.
        for round in 1..=width.ilog2() {
            for index in 0..(2 * GROUP) >> round {
                let (even, odd) = sums[2 * index].deinterleave(sums[2 * index + 1]);
                sums[index] = even + odd;
            }
        }
        for (output, sum) in output.as_flattened_mut().chunks_exact_mut(width).zip(sums) {
            (S::f64s::from_slice(simd, output) + sum).store_slice(output);
        }
    }
}

/// The columns of `S` at the vertices `sources`.
pub(super) fn squared_columns(geodesics: &Geodesics, sources: &[u32], context: &Context) -> Result<Squared> {
    let padded = geodesics.weights.len();
    let mut rows = Buffer::<Row>::zeroed(sources.len().div_ceil(LANES) * padded)?;
    let jobs = sources.chunks(LANES).map(crate::paths::Seed::at).zip(rows.chunks_exact_mut(padded));
    geodesics.sweep(jobs, (Stage::Embedding, 0), context, |rows, source| {
        source(&mut |first, strip| {
            for (target, row) in rows[first..].iter_mut().zip(strip) {
                target
                    .0
                    .iter_mut()
                    .zip(&row.0)
                    .for_each(|(squared, distance)| *squared = distance * distance);
            }
        });
    })?;
    Ok(Squared { rows, padded, count: geodesics.count, columns: sources.len() })
}

/// Some columns of `S`, stored as panels.
pub(super) struct Squared {
    rows: Buffer<Row>,
    padded: usize,
    count: usize,
    columns: usize,
}

impl Squared {
    pub fn at(&self, vertex: usize, column: usize) -> f64 {
        self.rows[column / LANES * self.padded + vertex].0[column % LANES]
    }

    pub fn times(&self, x: MatRef<f64>) -> Mat<f64> {
        let mut product = Mat::zeros(self.count, x.ncols());
        for (rows, first) in self.rows.chunks_exact(self.padded).zip((0..).step_by(LANES)) {
            let width = LANES.min(self.columns - first);
            let panel = MatRef::from_row_major_slice(bytemuck::cast_slice(rows), self.padded, LANES);
            super::algebra::add_product(
                product.as_mut(),
                panel.submatrix(0, 0, self.count, width),
                x.subrows(first, width),
                1.0,
            );
        }
        product
    }
}
