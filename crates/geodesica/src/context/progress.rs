//! Watching and stopping long work.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use serde::{Deserialize, Serialize};

use super::Context;
use crate::error::{Error, Result};

/// A step of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Checking and scaling the rows, and finding copies.
    Prepare,
    /// Finding neighbours and connecting their graph.
    Neighbors,
    /// Looking for short circuits.
    Repair,
    /// Factoring or sweeping the graph.
    Paths,
    /// The eigensolver's passes over the geodesics.
    Embedding,
    /// Minimising local stress.
    Refine,
    /// Comparing embedded with geodesic distances.
    Quality,
    /// Giving new rows their coordinates.
    Placing,
}

impl Stage {
    /// A lower-case word for it.
    pub fn name(self) -> &'static str {
        match self {
            Stage::Prepare => "prepare",
            Stage::Neighbors => "neighbors",
            Stage::Repair => "repair",
            Stage::Refine => "refine",
            Stage::Paths => "paths",
            Stage::Embedding => "embedding",
            Stage::Quality => "quality",
            Stage::Placing => "placing",
        }
    }
}

/// How far the work has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The current step.
    pub stage: Stage,
    /// Which pass of that step this is, from 1. The eigensolver usually needs 2 to 5.
    pub pass: usize,
    /// The share of this pass that is done, from 0 to 1, about in proportion to time.
    pub done: f64,
}

/// A switch that stops a computation from any thread. Clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the computation to stop.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

/// The count of one pass's work, shared by its threads.
pub(crate) struct Tally<'a> {
    pub context: &'a Context,
    stage: Stage,
    pass: usize,
    done: AtomicU64,
    total: u64,
}

impl Context {
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancel.0.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn tally(&self, stage: Stage, pass: usize, total: u64) -> Tally<'_> {
        Tally { context: self, stage, pass, done: AtomicU64::new(0), total }
    }
}

impl Tally<'_> {
    /// Counts finished work, and fails if the user has cancelled.
    pub fn add(&self, work: u64) -> Result<()> {
        if let Some(watcher) = &self.context.watcher {
            let done = (self.done.fetch_add(work, Relaxed) + work) as f64 / self.total.max(1) as f64;
            watcher(Progress { stage: self.stage, pass: self.pass, done: done.min(1.0) });
        }
        self.context.check()
    }
}
