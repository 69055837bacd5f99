//! Choosing and comparing settings.

mod neighbors;
mod sweep;

pub use sweep::Trial;
