//! The command, run as a user runs it.

mod embed;
mod folder;
mod saved;
