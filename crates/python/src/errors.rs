//! The engine's errors and notes, in the words and types that scikit-learn's users catch.

use geodesica::{Error, Note, Remedy, Split};
use pyo3::PyErr;
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyRuntimeError, PyValueError};

pub fn exception(error: Error) -> PyErr {
    let message = match &error {
        Error::BadValue { value, .. } if value.is_nan() => format!("Input X contains NaN. At {error}"),
        Error::BadValue { .. } => {
            format!("Input X contains infinity or a value too large for dtype('float64'). At {error}")
        }
        Error::NotSquare { rows, columns } => {
            format!("Precomputed matrix must be square. Input is a {rows}x{columns} matrix.")
        }
        Error::NegativeDistance { .. } => {
            format!("Negative values in data passed to precomputed distance matrix. At {error}")
        }
        Error::Disconnected(split) => {
            format!("{} Or set disconnected='bridge' or 'largest'.", pieces(split, ""))
        }
        Error::Unbridgeable(split) => {
            let cause = " The graph cannot be completed, because no distance between them is known.";
            format!(
                "{} Or pass the full distance matrix, or set disconnected='largest'.",
                pieces(split, cause)
            )
        }
        Error::OverBudget { .. } | Error::TooManyLinks { .. } | Error::OutOfMemory { .. } => {
            format!("{error}, which is memory_limit")
        }
        Error::NotConverged { .. } => {
            format!("{error}. The passes are bounded by max_iter, and the error by tol")
        }
        _ => error.to_string(),
    };
    match error {
        Error::OverBudget { .. } | Error::TooManyLinks { .. } | Error::OutOfMemory { .. } => {
            PyMemoryError::new_err(message)
        }
        Error::Unbridgeable(_) | Error::NotConverged { .. } | Error::Threads { .. } => {
            PyRuntimeError::new_err(message)
        }
        Error::NoSuchRow { .. } => PyIndexError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

pub fn warning(note: &Note) -> String {
    match note {
        Note::Bridged(split) => {
            pieces(split, " Completing the graph by joining them at their closest pairs.")
        }
        Note::LeftOut(split) => {
            pieces(split, &format!(" The {} samples outside the largest are NaN.", split.outside_largest()))
        }
        note => note.to_string(),
    }
}

fn pieces(split: &Split, outcome: &str) -> String {
    let remedy = match split.remedy {
        Remedy::Neighbors(k) => format!("Use n_neighbors={k} to connect it."),
        Remedy::Radius(radius) => format!("Use radius={radius:?} to connect it."),
        Remedy::MoreLinks => "Increase the number of neighbors to avoid this issue.".into(),
        Remedy::OutOfReach => {
            format!(
                "Even n_neighbors={} does not connect it; embed them apart.",
                geodesica::LARGEST_CONNECTING_K
            )
        }
    };
    format!(
        "The number of connected components of the neighbors graph is {} > 1.{outcome} They have {} samples. {remedy}",
        split.sizes.len(),
        split.leading_sizes()
    )
}
