//! From eigenvectors to coordinates.

use ndarray::{Array2, ArrayView2};

use super::{Eigenpairs, LandmarkMap, POSITIVE};
use crate::note::Note;
use crate::paths::Geodesics;

/// The coordinates of the rows.
#[derive(Clone, Debug)]
pub struct Embedding {
    pub(crate) coordinates: Array2<f64>,
    /// The positive ones, in the geodesics' unit, where they cannot overflow.
    pub(crate) scaled_eigenvalues: Vec<f64>,
    /// For each row, the mean of its squared geodesics, in the same unit.
    pub(crate) mean_squares: Vec<f64>,
    pub(crate) unit: f64,
    /// With landmarks there are no mean squares, and this places new points.
    pub(crate) landmarks: Option<LandmarkMap>,
}

impl Embedding {
    pub(super) fn new(geodesics: &Geodesics, spectrum: &Eigenpairs, components: usize) -> Embedding {
        let positive = |value: &f64| *value > (POSITIVE * spectrum.values[0]).max(0.0);
        let scaled_eigenvalues: Vec<f64> =
            spectrum.values.iter().copied().take(components).take_while(positive).collect();
        let (rows, total) = (geodesics.of_row.len(), geodesics.rows_kept() as f64);
        let mut coordinates = Array2::from_elem((rows, components), f64::NAN);
        let mut mean_squares = vec![f64::NAN; rows];
        let factors: Vec<f64> =
            scaled_eigenvalues.iter().map(|value| value.sqrt() * geodesics.unit).collect();
        for (row, vertex) in geodesics.kept() {
            let share = geodesics.weights[vertex].sqrt().recip();
            mean_squares[row] = -2.0 * spectrum.image_of_centre[vertex] * share / total.sqrt();
            for (axis, x) in coordinates.row_mut(row).into_iter().enumerate() {
                *x =
                    factors.get(axis).map_or(0.0, |factor| spectrum.vectors[(vertex, axis)] * share * factor);
            }
        }
        for mut axis in coordinates.columns_mut() {
            orient(axis.view_mut());
        }
        Embedding { coordinates, scaled_eigenvalues, mean_squares, unit: geodesics.unit, landmarks: None }
    }

    /// A row for each row of the input, NaN if it was left out, and a column for each component.
    pub fn coordinates(&self) -> ArrayView2<'_, f64> {
        self.coordinates.view()
    }

    /// The number of axes with a positive eigenvalue. The columns after them are zeros.
    pub fn axes(&self) -> usize {
        self.scaled_eigenvalues.len()
    }

    /// For each component, its eigenvalue, which is the sum of its squared coordinates.
    pub fn eigenvalues(&self) -> Vec<f64> {
        let values = self.scaled_eigenvalues.iter().map(|value| value * self.unit * self.unit);
        values.chain(std::iter::repeat(0.0)).take(self.coordinates.ncols()).collect()
    }

    /// The first `components` axes.
    pub(crate) fn leading(mut self, components: usize) -> Embedding {
        self.coordinates = self.coordinates.slice(ndarray::s![.., ..components]).to_owned();
        self.scaled_eigenvalues.truncate(components);
        self
    }

    pub(crate) fn note(&self) -> Option<Note> {
        let (asked, found) = (self.coordinates.ncols(), self.axes());
        (found < asked).then_some(Note::FewerAxes { asked, found })
    }
}

/// Makes the largest entry by magnitude positive, and returns the sign that did it.
///
/// On symmetric data two entries tie, and rounding would choose between them. The first row decides
/// instead, and is raised to the other's magnitude so that the rule holds exactly.
pub(crate) fn orient(mut axis: ndarray::ArrayViewMut1<f64>) -> f64 {
    let largest = axis.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
    let Some(first) = axis.iter().position(|x| x.abs() >= largest * (1.0 - 1e-9)) else { return 1.0 };
    let (sign, size) = (axis[first].signum(), axis[first].abs());
    // Adding zero turns −0 into 0.
    axis.mapv_inplace(|x| if x * sign == size { largest } else { x * sign + 0.0 });
    sign
}
