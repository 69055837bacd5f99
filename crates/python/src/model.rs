//! A fitted model.

use std::collections::BTreeMap;
use std::path::PathBuf;

use geodesica::{Edge, Isomap, Neighborhood, Params, Quality};
use geodesica_tables::Staged;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadwriteArray2, ToPyArray};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::errors::{exception, warning};
use crate::rows::{Aligned1, Aligned2, Rows, with_data};
use crate::run::Run;

type Vector<'py, A> = Bound<'py, PyArray1<A>>;
type Matrix<'py> = Bound<'py, PyArray2<f64>>;

/// Values, and their rows and columns.
type Entries<'py> = (Vector<'py, f64>, (Vector<'py, usize>, Vector<'py, usize>));

#[pyclass(frozen, module = "geodesica._engine")]
pub struct Model(pub geodesica::Model);

#[derive(FromPyObject)]
enum Block<'py> {
    Double(PyReadwriteArray2<'py, f64>),
    Single(PyReadwriteArray2<'py, f32>),
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn fit(
        rows: Rows,
        params: &Bound<PyAny>,
        labels: Option<Vec<Option<u32>>>,
        column_names: Option<Vec<String>>,
        attachments: BTreeMap<String, String>,
        run: &Run,
    ) -> PyResult<Model> {
        let isomap = Isomap::from(pythonize::depythonize::<Params>(params)?);
        let mut model = with_data!(&rows, data => run.work(params.py(), |context| isomap.fit_labelled(data, labels.as_deref(), context)))?;
        (model.column_names, model.attachments) = (column_names, attachments);
        Ok(Model(model))
    }

    #[new]
    fn from_bytes(py: Python, bytes: &[u8]) -> PyResult<Model> {
        py.detach(|| geodesica::Model::from_bytes(bytes, &geodesica::Context::new()))
            .map(Model)
            .map_err(exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Bound<'py, PyBytes>,)) {
        (py.get_type::<Model>(), (PyBytes::new(py, &self.0.to_bytes()),))
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        let failure = |error: geodesica_tables::Error| PyOSError::new_err(error.to_string());
        let mut file = Staged::beside(&path).map_err(failure)?;
        file.put(&self.0.to_bytes()).map_err(failure)?;
        file.commit().map_err(failure)
    }

    fn transform<'py>(
        &self,
        py: Python<'py>,
        rows: Rows,
        run: &Run,
    ) -> PyResult<(Matrix<'py>, Vec<usize>, Vec<usize>)> {
        let placed = with_data!(&rows, data => run.work(py, |context| self.0.transform_in(data, context)))?;
        Ok((placed.coordinates.into_pyarray(py), placed.linked_far, placed.left_out))
    }

    fn inverse_transform<'py>(&self, coordinates: Aligned2<'py, f64>, run: &Run) -> PyResult<Matrix<'py>> {
        let (py, coordinates) = (coordinates.py(), coordinates.as_array());
        Ok(run.work(py, |context| self.0.inverse_transform(coordinates, context))?.into_pyarray(py))
    }

    fn intrinsic_dimension(&self, py: Python, run: &Run) -> PyResult<usize> {
        Ok(run.work(py, |context| self.0.profile(context))?.intrinsic_dimension())
    }

    /// The ends of each link, and the stray points.
    fn short_circuits(&self, py: Python, run: &Run) -> PyResult<(Vec<[usize; 2]>, Vec<usize>)> {
        let found = run.work(py, |context| self.0.short_circuits(context))?;
        Ok((found.links.iter().map(|link| [link.from, link.to]).collect(), found.strays))
    }

    #[getter]
    fn neighbors(&self) -> Option<usize> {
        if let Neighborhood::Nearest(k) = self.0.graph().neighborhood() { Some(k) } else { None }
    }

    fn approximations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &self.0.approximations())?)
    }

    fn write_geodesics(
        &self,
        rows: Aligned1<usize>,
        columns: Aligned1<usize>,
        block: Block,
        run: &Run,
    ) -> PyResult<()> {
        let (py, geodesics, rows, columns) =
            (rows.py(), self.0.geodesics(), rows.as_slice()?, columns.as_slice()?);
        match block {
            Block::Double(mut block) => {
                let block = block.as_array_mut();
                run.work(py, |context| geodesics.write_between(rows, columns, block, |x| x, context))
            }
            Block::Single(mut block) => {
                let block = block.as_array_mut();
                run.work(py, |context| geodesics.write_between(rows, columns, block, |x| x as f32, context))
            }
        }
    }

    fn path(&self, py: Python, start: usize, end: usize) -> PyResult<Option<Vec<(usize, f64)>>> {
        py.detach(|| self.0.graph().path(start, end)).map_err(exception)
    }

    fn quality(&self, py: Python, run: &Run) -> PyResult<(f64, f64)> {
        let quality =
            run.work(py, |context| Quality::of(self.0.geodesics(), self.0.coordinates(), context))?;
        Ok((quality.residual_variance.unwrap_or(f64::NAN), quality.stress.unwrap_or(f64::NAN)))
    }

    fn reconstruction_error(&self, py: Python, run: &Run) -> PyResult<f64> {
        run.work(py, |context| {
            geodesica::reconstruction_error(self.0.geodesics(), self.0.embedding(), context)
        })
    }

    /// Each link from both ends. A repeated row is linked to its first copy, at length 0.
    fn links<'py>(&self, py: Python<'py>) -> Entries<'py> {
        let edges = self.0.graph().edges_and_copies();
        entries(py, edges.flat_map(|Edge { from, to, length }| [(length, from, to), (length, to, from)]))
    }

    fn sparse_rows<'py>(&self, py: Python<'py>) -> Option<Entries<'py>> {
        let sparse = self.0.points().to_sparse()?;
        let rows = sparse.rows().enumerate();
        Some(entries(
            py,
            rows.flat_map(|(row, cells)| cells.map(move |(column, value)| (value, row, column))),
        ))
    }

    fn dense_rows<'py>(&self, py: Python<'py>) -> Option<Matrix<'py>> {
        Some(self.0.points().to_array()?.into_pyarray(py))
    }

    fn coordinates<'py>(&self, py: Python<'py>) -> Matrix<'py> {
        self.0.coordinates().to_pyarray(py)
    }

    fn eigenvalues<'py>(&self, py: Python<'py>) -> Vector<'py, f64> {
        self.0.eigenvalues().into_pyarray(py)
    }

    fn params<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, self.0.params())?)
    }

    fn warnings(&self) -> Vec<String> {
        self.0.notes().iter().map(warning).collect()
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.points().rows(), self.0.points().columns())
    }

    #[getter]
    fn column_names(&self) -> Option<Vec<String>> {
        self.0.column_names.clone()
    }

    #[getter]
    fn attachments(&self) -> BTreeMap<String, String> {
        self.0.attachments.clone()
    }
}

fn entries<'py>(py: Python<'py>, cells: impl Iterator<Item = (f64, usize, usize)>) -> Entries<'py> {
    let (values, rows, columns): (Vec<_>, Vec<_>, Vec<_>) = cells.collect();
    (values.into_pyarray(py), (rows.into_pyarray(py), columns.into_pyarray(py)))
}
