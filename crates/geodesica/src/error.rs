//! What can go wrong.

use crate::note::Split;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed. Rows and columns are counted from 0.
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

    #[error("the new rows have {found} columns, and the training rows had {expected}; give the same columns")]
    WrongColumns { found: usize, expected: usize },

    #[error("row {row} is all zeros, so it has no direction; drop the row or use another metric")]
    ZeroRow { row: usize },

    #[error("row {row} is constant, so it has no correlation; drop the row or use another metric")]
    ConstantRow { row: usize },

    #[error(
        "row {row}, column {column} holds {value}, but haversine needs latitude (±π/2) and then longitude \
         (±2π) in radians; multiply degrees by π/180"
    )]
    NotRadians { row: usize, column: usize, value: f64 },

    #[error("standardising would change the meaning of the numbers under the {metric} metric; turn it off")]
    CannotStandardize { metric: &'static str },

    #[error(
        "standardising under the {metric} metric would make sparse rows dense; turn it off, or give dense rows"
    )]
    CannotCentre { metric: &'static str },

    #[error(
        "precomputed distances must be square, not {rows} × {columns}; give a row and a column for each sample"
    )]
    NotSquare { rows: usize, columns: usize },

    #[error("row {row}, column {column} holds the negative distance {value}; distances must be 0 or more")]
    NegativeDistance { row: usize, column: usize, value: f64 },

    #[error(
        "row {row} is at distance {value} from itself, not 0; if these are similarities, turn them into distances"
    )]
    DistanceToItself { row: usize, value: f64 },

    #[error(
        "the distances are not symmetric: ({row}, {column}) is {value} and ({column}, {row}) is {mirror}; \
         correct them, or average the matrix with its transpose"
    )]
    Asymmetric { row: usize, column: usize, value: f64, mirror: f64 },

    #[error("row {row} is too far from the training rows for its distances to be measured; check its units")]
    TooFar { row: usize },

    #[error("a model of precomputed distances has no features to return to; fit it on the features")]
    NoFeatures,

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
        "no distance is known between the pieces, so they cannot be bridged: {0}, or embed only the largest"
    )]
    Unbridgeable(Split),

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

    #[error("this is not a geodesica model; give a file that a fit has saved")]
    NotAModel,

    #[error("the model is damaged or cut short; copy or save it again")]
    DamagedModel,

    #[error(
        "the model has format {version}, and this release reads up to {}; upgrade geodesica",
        crate::MODEL_FORMAT
    )]
    NewerModel { version: u32 },

    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// The row of the input that is at fault, if one is.
    pub fn row(&self) -> Option<usize> {
        use Error::*;
        match *self {
            BadValue { row, .. }
            | ZeroRow { row }
            | ConstantRow { row }
            | NotRadians { row, .. }
            | TooFar { row } => Some(row),
            NegativeDistance { row, .. } | DistanceToItself { row, .. } | Asymmetric { row, .. } => Some(row),
            _ => None,
        }
    }

    /// Renumbers the row that an error about features names.
    pub(crate) fn with_row(mut self, renumbered: impl Fn(usize) -> usize) -> Error {
        use Error::*;
        if let BadValue { row, .. } | ZeroRow { row } | ConstantRow { row } | NotRadians { row, .. } =
            &mut self
        {
            *row = renumbered(*row);
        }
        self
    }
}
