//! Failures, worded for someone who has a table in front of them.

use geodesica::Error as Engine;

use crate::summary::{pieces, remedy};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no analysis.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The table could not be read or written.
    #[error(transparent)]
    Table(#[from] geodesica_tables::Error),
    /// The method failed.
    #[error("{}", advice(.0))]
    Method(#[from] Engine),
    /// A cell holds a number that no distance can be measured with.
    #[error(
        "{place}: {value:e} is too large; values must be within ±1e300\n  Correct the cell, or rescale the column"
    )]
    Cell {
        /// The cell, as the user sees it.
        place: String,
        /// Its value.
        value: f64,
    },
}

fn advice(error: &Engine) -> String {
    match error {
        Engine::Disconnected(split) => {
            format!(
                "{}\n  {}, or use --disconnected largest or --disconnected bridge",
                pieces(split),
                remedy(split)
            )
        }
        Engine::OverBudget { .. } | Engine::TooManyLinks { .. } | Engine::OutOfMemory { .. } => {
            format!("{error}\n  The budget is set with --memory")
        }
        _ => error.to_string(),
    }
}
