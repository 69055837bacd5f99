//! Principal component analysis: the linear method that Isomap is compared with.

use faer::{Mat, MatRef};
use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::context::{Context, Stage};
use crate::error::Result;
use crate::mds::algebra::{add_gram, add_product, eigen};
use crate::mds::orient;
use crate::params::require;
use crate::prepare::power_of_two_near;

/// The number of rows that are centred at a time.
const BLOCK: usize = 512;

/// The directions in which rows vary most, by an exact eigendecomposition.
///
/// ```
/// use geodesica::{Context, Pca};
///
/// let line = ndarray::array![[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]];
/// let pca = Pca::fit(line.view(), 2, &Context::new())?;
/// assert_eq!(pca.axes.nrows(), 1);
/// assert!((pca.transform(line.view())[[2, 0]] - 5.0).abs() < 1e-12);
/// # Ok::<(), geodesica::Error>(())
/// ```
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Pca {
    /// The mean of each column.
    pub mean: Array1<f64>,
    /// A row of length 1 for each axis with any variance. Its largest entry by magnitude is positive.
    pub axes: Array2<f64>,
}

impl Pca {
    /// Finds at most `components` axes of `rows`, which must be finite.
    pub fn fit(rows: ArrayView2<f64>, components: usize, context: &Context) -> Result<Pca> {
        require(!rows.is_empty(), "the number of values", "at least 1", 0)?;
        let mean = rows.mean_axis(Axis(0)).expect("there are rows");
        let largest = rows.rows().into_iter().map(|row| {
            ndarray::Zip::from(row)
                .and(&mean)
                .fold(0, |most: u64, x, mean| most.max((x - mean).abs().to_bits()))
        });
        let scale = power_of_two_near(f64::from_bits(largest.max().unwrap_or(0))).recip();
        let centred = |first: usize, count: usize| {
            let mut block = rows
                .slice(ndarray::s![first..rows.nrows().min(first + count), ..])
                .as_standard_layout()
                .into_owned();
            block.zip_mut_with(&mean, |x, mean| *x = (*x - mean) * scale);
            block
        };
        let (count, columns) = rows.dim();
        let side = count.min(columns);
        context.reserve((4 + context.thread_count()) * side * side * size_of::<f64>())?;

        // With more columns than rows, the rows' products are the smaller matrix with the same eigenvalues.
        let wide = (columns > count).then(|| centred(0, count));
        let blocks = if wide.is_some() { columns } else { count }.div_ceil(BLOCK);
        let threads = context.threads_for(rows.len() * side / 50).min(blocks);
        let tally = context.tally(Stage::Prepare, 2, blocks as u64);
        let parts = context.workers(threads, |thread| {
            let mut products = Mat::zeros(side, side);
            for first in (thread..blocks).step_by(threads).map(|block| block * BLOCK) {
                match &wide {
                    Some(all) => {
                        add_gram(&mut products, matrix(all).subcols(first, BLOCK.min(columns - first)))
                    }
                    None => add_gram(&mut products, matrix(&centred(first, BLOCK)).transpose()),
                }
                tally.add(1)?;
            }
            Ok(products)
        })?;
        let (values, vectors) = eigen(parts.into_iter().reduce(|a, b| a + b).expect("a thread").as_ref())?;
        let found = values.iter().take(components).take_while(|&&value| value > 1e-13 * values[0]).count();
        let vectors = vectors.subcols(0, found);
        let vectors = wide.map_or_else(|| vectors.to_owned(), |all| matrix(&all).transpose() * vectors);
        let mut axes = Array2::from_shape_fn((found, columns), |(axis, column)| vectors[(column, axis)]);
        for mut axis in axes.rows_mut() {
            axis /= axis.dot(&axis).sqrt();
            orient(axis);
        }
        Ok(Pca { mean, axes })
    }

    /// The coordinates of `rows` along the axes.
    pub fn transform(&self, rows: ArrayView2<f64>) -> Array2<f64> {
        let width = self.axes.nrows();
        let mut coordinates = Array2::zeros((rows.nrows(), width));
        for (rows, mut target) in
            rows.axis_chunks_iter(Axis(0), BLOCK).zip(coordinates.axis_chunks_iter_mut(Axis(0), BLOCK))
        {
            let centred = (&rows - &self.mean).as_standard_layout().into_owned();
            let target = target.as_slice_mut().expect("whole rows");
            let target = faer::MatMut::from_row_major_slice_mut(target, rows.nrows(), width);
            add_product(target, matrix(&centred), matrix(&self.axes).transpose(), 1.0);
        }
        coordinates
    }
}

fn matrix(array: &Array2<f64>) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(array.as_slice().expect("row after row"), array.nrows(), array.ncols())
}
