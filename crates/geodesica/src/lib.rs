//! Exact Isomap, fast, and without the n × n matrix.

mod context;
mod error;
mod graph;
mod lists;
mod neighbors;
mod note;
mod params;
mod prepare;

pub use context::{Cancel, Context, Progress, SimdLevel, Stage};
pub use error::{Error, Result};
pub use graph::{Edge, Graph};
pub use note::{LARGEST_CONNECTING_K, Note, Remedy, Split};
pub use params::{Convergence, Disconnected, Neighborhood, Params, Paths};
pub use prepare::{MAX_ROWS, Points};
