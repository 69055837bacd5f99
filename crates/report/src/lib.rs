//! From a table and [`Settings`] to an [`Analysis`], and from that to what a user takes away.

mod analysis;
mod complete;
mod error;
mod input;
mod progress;
mod saved;
mod settings;
mod summary;

pub use analysis::Analysis;
pub use error::{Error, Result};
pub use input::Input;
pub use progress::{Tick, Ticker};
pub use saved::{Placement, Saved};
pub use settings::Settings;
pub use summary::Summary;
