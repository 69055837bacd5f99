//! Why a fit can fail.

use crate::note::Split;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a fit failed. Rows and columns are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{name} must be {expected}, not {value}")]
    Parameter { name: &'static str, expected: &'static str, value: String },

    #[error("there are {rows} rows, and at least {needed} are needed")]
    TooFewRows { rows: usize, needed: usize },

    #[error("there are {rows} rows, and the limit is {limit}; embed a sample of them")]
    TooManyRows { rows: usize, limit: usize },

    #[error("the rows have no columns; at least one feature is needed")]
    NoColumns,

    #[error(
        "row {row}, column {column} holds {value:e}, but every value must be a finite number within ±1e300; \
         fill it in or drop the row"
    )]
    BadValue { row: usize, column: usize, value: f64 },

    #[error("there is no row {row} among {rows}")]
    NoSuchRow { row: usize, rows: usize },

    #[error(
        "so many distances are tied with a row's last neighbour that the graph would have over {limit} links; \
         add features that tell the rows apart, or a little noise"
    )]
    TooManyTies { limit: usize },

    #[error(
        "the graph would have over {limit} links, which is more than the memory budget holds; \
         use fewer neighbours or a smaller radius, or raise the budget"
    )]
    TooManyLinks { limit: usize },

    #[error("{0}, or bridge the pieces, or embed only the largest")]
    Disconnected(Split),

    #[error(
        "this needs {} MB of memory, and {} MB are allowed; raise the budget or use fewer rows",
        .needed.div_ceil(1_000_000), .budget / 1_000_000
    )]
    OverBudget { needed: usize, budget: usize },

    #[error("the system refused {} MB of memory; set a smaller memory budget", .bytes.div_ceil(1_000_000))]
    OutOfMemory { bytes: usize },

    #[error("the system refused to start {threads} threads; use fewer")]
    Threads { threads: usize },

    #[error(
        "the eigensolver had not converged after {passes} passes (estimated error {error:.1e}); \
         allow more passes or ask for fewer components"
    )]
    NotConverged { passes: usize, error: f64 },

    #[error("cancelled")]
    Cancelled,
}
