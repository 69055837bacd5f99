//! The two ends of a fit across machines.

use std::sync::{Arc, OnceLock};

use geodesica::{Cluster, Error};
use numpy::{IntoPyArray, PyArray1, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::exception;
use crate::rows::Aligned1;
use crate::run::Run;

/// A Python object with the methods of [`Cluster`], and where to leave what it raises.
pub struct Scheduler(pub Arc<Py<PyAny>>, pub Arc<OnceLock<PyErr>>);

impl Scheduler {
    fn call<T>(&self, work: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> geodesica::Result<T> {
        Python::attach(|py| work(self.0.bind(py))).map_err(|error| {
            self.1.get_or_init(|| error);
            Error::Cancelled
        })
    }

    fn job(&self, method: &str, name: &str, input: &[f64]) -> geodesica::Result<Vec<f64>> {
        self.call(|scheduler| {
            let result = scheduler.call_method1(method, (name, input.to_pyarray(scheduler.py())))?;
            Ok(result.extract::<Aligned1<f64>>()?.as_array().to_vec())
        })
    }
}

impl Cluster for Scheduler {
    fn load(&self, cargo: Vec<u8>, seconds: f64) -> geodesica::Result<()> {
        self.call(|scheduler| {
            scheduler.call_method1("load", (PyBytes::new(scheduler.py(), &cargo), seconds)).map(drop)
        })
    }

    fn gather(&self, name: &str, input: &[f64]) -> geodesica::Result<Vec<f64>> {
        self.job("gather", name, input)
    }

    fn sum(&self, name: &str, input: &[f64]) -> geodesica::Result<Vec<f64>> {
        self.job("sum", name, input)
    }
}

#[pyclass(frozen, module = "geodesica._engine")]
pub struct Cargo(geodesica::Cargo);

#[pymethods]
impl Cargo {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Cargo> {
        py.detach(|| geodesica::Cargo::from_bytes(bytes)).map(Cargo).map_err(exception)
    }

    fn plan(&self, py: Python, part: usize, parts: usize, run: &Run) -> PyResult<Vec<u8>> {
        run.work(py, |context| self.0.plan(part, parts, context))
    }

    fn work<'py>(
        &self,
        plan: &[u8],
        input: Aligned1<'py, f64>,
        run: &Run,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (py, input) = (input.py(), input.as_array().to_vec());
        Ok(run.work(py, |context| self.0.work(plan, &input, context))?.into_pyarray(py))
    }
}
