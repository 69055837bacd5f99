//! Sharing work among threads. The pool is the context's own, because a global one hangs after `fork`.

use std::sync::{Mutex, PoisonError};

use super::Context;
use crate::error::{Error, Result};

impl Context {
    /// How many threads are worth waking for about this much work.
    pub(crate) fn threads_for(&self, nanoseconds: usize) -> usize {
        let worthwhile = nanoseconds / 100_000;
        if worthwhile < 2 { 1 } else { worthwhile.min(self.thread_count()) }
    }

    /// Runs `work(0)`, …, `work(threads − 1)` at once. The first runs on the calling thread.
    pub(crate) fn workers<T: Send>(
        &self,
        threads: usize,
        work: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results: Vec<_> = (0..threads.max(1)).map(|_| Mutex::new(Err(Error::Cancelled))).collect();
        self.broadcast(results.len(), &|worker| {
            let result = work(worker);
            *results[worker].lock().unwrap_or_else(PoisonError::into_inner) = result;
        })?;
        results
            .into_iter()
            .map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect()
    }

    fn broadcast(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) -> Result<()> {
        if threads == 1 {
            work(0);
            return Ok(());
        }
        let helpers = self.thread_count() - 1;
        let pool =
            self.pool.get_or_init(|| rayon::ThreadPoolBuilder::new().num_threads(helpers).build().ok());
        pool.as_ref().ok_or(Error::Threads { threads: helpers + 1 })?.in_place_scope(|scope| {
            for worker in 1..threads {
                scope.spawn(move |_| work(worker));
            }
            work(0);
        });
        Ok(())
    }

    /// Hands out `items` in order, each to the next free thread, and returns the threads' states.
    ///
    /// Which state saw which item differs between runs, so nothing that rounds may be summed in them.
    pub(crate) fn share_with<I: Iterator + Send, S: Send>(
        &self,
        threads: usize,
        items: I,
        state: impl Fn() -> Result<S> + Sync,
        work: impl Fn(&mut S, I::Item) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let threads = threads.min(items.size_hint().1.unwrap_or(usize::MAX));
        let queue = Mutex::new(Some(items));
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || queue().as_mut()?.next();
        self.workers(threads, |_| {
            let mut state = state()?;
            while let Some(item) = next() {
                work(&mut state, item).inspect_err(|_| *queue() = None)?;
            }
            Ok(state)
        })
    }

    /// Calls `work` with each of `items` on this context's threads, for a program's own heavy jobs.
    pub fn for_each<I: Iterator + Send>(&self, items: I, work: impl Fn(I::Item) + Sync) -> Result<()> {
        self.share(self.thread_count(), items, |item| {
            work(item);
            self.check()
        })
    }

    /// [`share_with`](Self::share_with), for work that needs no state.
    pub(crate) fn share<I: Iterator + Send>(
        &self,
        threads: usize,
        items: I,
        work: impl Fn(I::Item) -> Result<()> + Sync,
    ) -> Result<()> {
        self.share_with(threads, items, || Ok(()), |(), item| work(item)).map(drop)
    }
}
