//! Watching and cancelling a search from another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::contract::Scored;

/// A handle for watching and cancelling searches from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Readings>);

#[derive(Debug, Default)]
struct Readings {
    cancelled: AtomicBool,
    cache_is_full: AtomicBool,
    nodes: AtomicU64,
    steps_done: AtomicU64,
    steps: AtomicU64,
    saves_under_way: AtomicU64,
    best: Mutex<Option<Scored<()>>>,
}

impl Monitor {
    /// A monitor to give to [`Search::monitor`](super::Search::monitor).
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every search that uses this monitor, now and later, with [`Stop::Cancelled`](super::Stop::Cancelled).
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// The nodes visited so far, about a millisecond behind.
    pub fn nodes(&self) -> u64 {
        self.0.nodes.load(Relaxed)
    }

    /// The share of the work that is done, from 0 to 1, if the search can tell.
    pub fn progress(&self) -> Option<f64> {
        let steps = self.0.steps.load(Relaxed);
        (steps > 0).then(|| (self.0.steps_done.load(Relaxed) as f64 / steps as f64).min(1.0))
    }

    /// The objective and the bound of an optimisation, once it has a solution.
    pub fn best(&self) -> Option<Scored<()>> {
        lock(&self.0.best).clone()
    }

    pub(super) fn note_best<S>(&self, best: &Scored<S>) {
        *lock(&self.0.best) = Some(Scored::new(best.objective, best.bound, ()));
    }

    /// Whether a count's cache has run out of [`memory`](super::Search::memory), which can make it far slower.
    pub fn cache_is_full(&self) -> bool {
        self.0.cache_is_full.load(Relaxed)
    }

    pub(crate) fn note_a_full_cache(&self) {
        self.0.cache_is_full.store(true, Relaxed);
    }

    /// Whether a job is writing its checkpoint. A program that is about to exit should let that finish.
    pub fn is_saving(&self) -> bool {
        self.0.saves_under_way.load(Relaxed) > 0
    }

    /// Announces a save, until the result is dropped.
    #[doc(hidden)]
    pub fn saving(&self) -> Saving {
        self.0.saves_under_way.fetch_add(1, Relaxed);
        Saving(self.clone())
    }

    pub(crate) fn add_nodes(&self, nodes: u64) {
        self.0.nodes.fetch_add(nodes, Relaxed);
    }

    /// Announces work that consists of this many similar steps.
    #[doc(hidden)]
    pub fn plan(&self, steps: u64) {
        self.0.steps_done.store(0, Relaxed);
        self.0.steps.store(steps, Relaxed);
    }

    /// Books some of the planned steps as done.
    #[doc(hidden)]
    pub fn advance(&self, steps: u64) {
        self.0.steps_done.fetch_add(steps, Relaxed);
    }
}

pub struct Saving(Monitor);

impl Drop for Saving {
    fn drop(&mut self) {
        self.0.0.saves_under_way.fetch_sub(1, Relaxed);
    }
}
