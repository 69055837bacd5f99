//! Isomap.
