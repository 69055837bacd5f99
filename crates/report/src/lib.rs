//! From a table and [`Settings`] to an [`Analysis`], and from that to what a user takes away.

mod analysis;
mod error;
mod input;
mod settings;
mod summary;

pub use analysis::Analysis;
pub use error::{Error, Result};
pub use input::Input;
pub use settings::Settings;
pub use summary::Summary;
