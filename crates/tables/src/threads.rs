//! Shares work out among threads that end with the call, so that a process may fork afterwards.

use std::{num::NonZeroUsize, sync::Mutex, thread};

use crate::pages;

/// How many threads to use.
#[derive(Clone, Copy)]
pub struct Threads(usize);

impl Threads {
    pub const ONE: Self = Self(1);

    pub fn new(most: Option<NonZeroUsize>) -> Self {
        // Past a few threads, reading waits on memory.
        Self(most.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from).min(16))
    }

    /// The results of `work` on each job, in order. A single job starts no thread.
    pub fn map<J: Send, R: Send>(
        self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) -> R + Sync,
    ) -> Vec<R> {
        let jobs: Vec<J> = jobs.collect();
        let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
        let helpers = self.0.min(jobs.len()).saturating_sub(1);
        let queue = Mutex::new(jobs.into_iter().zip(&mut results));
        let next = || queue.lock().expect("taking a job cannot panic").next();
        let drain = || std::iter::from_fn(next).for_each(|(job, result)| *result = Some(work(job)));
        thread::scope(|scope| {
            // If the system refuses a thread, the others take its jobs.
            (0..helpers).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, drain)));
            drain();
        });
        results.into_iter().flatten().collect()
    }

    /// The result of `work` on each position up to `count`, in order.
    pub fn each<R: Send + Default>(self, count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        const BATCH: usize = 1 << 14;
        let mut results = pages::huge(Vec::with_capacity(count));
        results.resize_with(count, R::default);
        self.map(results.chunks_mut(BATCH).enumerate(), |(batch, results)| {
            (batch * BATCH..).zip(results).for_each(|(at, result)| *result = work(at));
        });
        results
    }
}
