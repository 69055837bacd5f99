//! Running the engine without the GIL, under Ctrl-C and a progress callback.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use geodesica::{Cancel, Context, Progress};
use geodesica_report::{Ticker, long_wait};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::cluster::Scheduler;
use crate::errors::exception;

/// Taking the GIL can mean waiting for another thread, so it is done seldom.
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The resources of one call.
#[pyclass(frozen, module = "geodesica._engine")]
pub struct Run {
    threads: Option<usize>,
    memory: Option<usize>,
    show: Option<Arc<Py<PyAny>>>,
    scheduler: Option<Arc<Py<PyAny>>>,
}

#[pymethods]
impl Run {
    /// A negative `jobs` counts back from the number of cores, as in joblib.
    #[new]
    #[pyo3(signature = (jobs=-1, most=usize::MAX, memory=None, show=None, scheduler=None))]
    fn new(
        jobs: isize,
        most: usize,
        memory: Option<&str>,
        show: Option<Py<PyAny>>,
        scheduler: Option<Py<PyAny>>,
    ) -> PyResult<Run> {
        let threads = match (jobs, most) {
            (0, _) => {
                return Err(PyValueError::new_err("n_jobs == 0 has no meaning; use None for every core"));
            }
            (-1, usize::MAX) => None,
            (1.., _) => Some(jobs.unsigned_abs()),
            _ => Some(Context::new().thread_count().saturating_add_signed(jobs + 1).min(most)),
        };
        let memory = memory.map(geodesica_cli::parse_size).transpose();
        let memory = memory.map_err(|cause| PyValueError::new_err(format!("memory_limit: {cause}")))?;
        Ok(Run { threads, memory, show: show.map(Arc::new), scheduler: scheduler.map(Arc::new) })
    }

    #[getter]
    fn budget(&self) -> usize {
        self.context().budget()
    }
}

impl Run {
    fn context(&self) -> Context {
        let context = self.threads.into_iter().fold(Context::new(), Context::threads);
        self.memory.into_iter().fold(context, Context::memory)
    }

    pub fn work<T: Send, E: Into<geodesica_report::Error> + Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Context) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        let (cancel, raised) = (Cancel::new(), Arc::new(OnceLock::new()));
        let watcher = {
            let (cancel, raised, show) = (cancel.clone(), raised.clone(), self.show.clone());
            // Python runs signal handlers only on its main thread, which is the caller if any is.
            let (caller, state) =
                (std::thread::current().id(), Mutex::new((Instant::now(), Ticker::default())));
            move |progress: Progress| {
                if std::thread::current().id() != caller {
                    return;
                }
                let (looked, ticker) = &mut *state.lock().expect("only the caller locks it");
                let shown = show.as_ref().and_then(|show| Some((show, ticker.tick(progress)?)));
                if shown.is_none() && looked.elapsed() < LOOK_EVERY {
                    return;
                }
                *looked = Instant::now();
                let outcome = Python::attach(|py| {
                    py.check_signals()?;
                    shown.map(|(show, tick)| show.call1(py, (tick.to_string(),))).transpose()
                });
                if let Err(error) = outcome {
                    raised.get_or_init(|| error);
                    cancel.cancel();
                }
            }
        };
        let context = self.context().on_progress(watcher).cancelled_by(cancel).on_long_fit(|seconds| {
            let text = format!(
                "The exact fit will take {}. For a quick approximation, set landmarks=200.",
                long_wait(seconds)
            );
            // A message that cannot be shown is no reason to stop.
            let _ = Python::attach(|py| {
                py.import("logging")?
                    .call_method1("getLogger", ("geodesica",))?
                    .call_method1("warning", (text,))
                    .map(drop)
            });
        });
        let schedulers = self.scheduler.iter().map(|scheduler| Scheduler(scheduler.clone(), raised.clone()));
        let context = schedulers.fold(context, Context::on_cluster);
        // A panic would reach Python as a BaseException, which Dask never reports: its client waits for ever.
        let result = py.detach(|| catch_unwind(AssertUnwindSafe(|| work(&context)))).map_err(|_| {
            PyRuntimeError::new_err(
                "geodesica has a fault; please report it with the lines printed on stderr",
            )
        })?;
        match raised.get() {
            Some(error) => Err(error.clone_ref(py)),
            None => result.map_err(|error| match error.into() {
                geodesica_report::Error::Method(error) => exception(error),
                other => PyValueError::new_err(other.to_string()),
            }),
        }
    }
}
