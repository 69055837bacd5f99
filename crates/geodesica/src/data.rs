//! The forms in which rows are handed over.

use ndarray::{Array2, ArrayView2};

use crate::error::Result;
use crate::lists::{Link, Lists};
use crate::params::require;

/// A type that rows may be made of: `f64`, `f32` and the integers of up to 32 bits.
pub trait Number: Copy + Into<f64> + Send + Sync + 'static {}

impl<A: Copy + Into<f64> + Send + Sync + 'static> Number for A {}

/// A row for each sample. It is made by `into()` from an array, a view or a [`Sparse`].
///
/// The columns are features; under [`Metric::Precomputed`](crate::Metric) they are the training rows.
#[derive(Clone, Copy)]
pub enum Data<'a, A> {
    /// Every value, with any strides.
    Dense(ArrayView2<'a, A>),
    /// Features that are mostly zeros, or the links of a precomputed graph.
    Sparse(&'a Sparse),
}

impl<A> Data<'_, A> {
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Data::Dense(rows) => rows.len() * size_of::<A>(),
            Data::Sparse(rows) => rows.lists.bytes(),
        }
    }

    /// The numbers of rows and of columns.
    pub fn dim(&self) -> (usize, usize) {
        match self {
            Data::Dense(rows) => rows.dim(),
            Data::Sparse(rows) => (rows.lists.len(), rows.columns),
        }
    }
}

impl<'a, A> From<ArrayView2<'a, A>> for Data<'a, A> {
    fn from(rows: ArrayView2<'a, A>) -> Self {
        Data::Dense(rows)
    }
}

impl<'a, A> From<&'a Array2<A>> for Data<'a, A> {
    fn from(rows: &'a Array2<A>) -> Self {
        Data::Dense(rows.view())
    }
}

impl<'a> From<&'a Sparse> for Data<'a, f64> {
    fn from(rows: &'a Sparse) -> Self {
        Data::Sparse(rows)
    }
}

/// A matrix of which only some entries are stored. In a precomputed graph, a stored 0 is a link.
///
/// ```
/// use geodesica::{Isomap, Metric, Sparse};
///
/// let chain = Sparse::from_rows(3, [vec![(1, 3.0)], vec![(2, 4.0)], vec![]])?;
/// let model = Isomap::new().metric(Metric::Precomputed).components(1).fit(&chain)?;
/// assert!((model.coordinates()[[2, 0]] - model.coordinates()[[0, 0]] - 7.0).abs() < 1e-12);
/// # Ok::<(), geodesica::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sparse {
    /// Each row's columns, ascending, with their values for lengths.
    pub(crate) lists: Lists,
    pub(crate) columns: usize,
}

impl Sparse {
    /// Collects each row's `(column, value)` pairs, in any order. Values for the same cell add up.
    pub fn from_rows<R>(columns: usize, rows: impl IntoIterator<Item = R>) -> Result<Sparse>
    where
        R: IntoIterator<Item = (usize, f64)>,
    {
        require(columns <= crate::MAX_ROWS, "the number of columns", "at most 2³⁰", columns)?;
        let (mut lists, mut entries) = (Lists::with_capacity(0, 0), Vec::new());
        for row in rows {
            entries.clear();
            entries.extend(row);
            entries.sort_by_key(|entry| entry.0);
            if let Some(&(last, _)) = entries.last() {
                require(last < columns, "an entry's column", "below the number of columns", last)?;
            }
            let cells = entries.chunk_by(|a, b| a.0 == b.0);
            lists.push(
                cells.map(|cell| Link { to: cell[0].0 as u32, length: cell.iter().map(|e| e.1).sum() }),
            );
        }
        Ok(Sparse { lists, columns })
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Each row's `(column, value)` pairs, by ascending column.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = (usize, f64)>> {
        (0..self.lists.len()).map(|row| self.lists.of(row).iter().map(|link| (link.to as usize, link.length)))
    }

    /// Every value, with zeros where none is stored.
    pub fn to_array(&self) -> Array2<f64> {
        let mut array = Array2::zeros((self.lists.len(), self.columns));
        self.lists.pairs().for_each(|(row, entry)| array[[row as usize, entry.to as usize]] = entry.length);
        array
    }
}
