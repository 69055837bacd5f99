//! `geodesica._engine`, which the Python package wraps. Its types are in `_engine.pyi`.

mod cluster;
mod diagnosis;
mod errors;
mod model;
mod rows;
mod run;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `geodesica` command on `sys.argv`, and returns its exit status.
#[pyfunction]
fn main(py: Python) -> PyResult<u8> {
    let arguments: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    Ok(py.detach(|| geodesica_cli::run(arguments)))
}

#[pymodule]
fn _engine(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("METRICS", geodesica::Metric::ALL.map(|(name, _)| name))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(diagnosis::plot, module)?)?;
    module.add_function(wrap_pyfunction!(diagnosis::quality, module)?)?;
    module.add_function(wrap_pyfunction!(diagnosis::sample, module)?)?;
    module.add_function(wrap_pyfunction!(diagnosis::sweep, module)?)?;
    module.add_class::<cluster::Cargo>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<run::Run>()
}
