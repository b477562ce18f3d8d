//! A search under way: its settings, its budget and its threads.

mod budget;
mod meter;
mod monitor;
mod outcome;
mod pipeline;
mod search;
mod sync;
mod threads;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use self::budget::Budget;
pub use self::meter::{Meter, Pulse, Stride, Ticker};
pub use self::monitor::Monitor;
pub use self::outcome::{Outcome, Standing, Stats, Stop};
pub use self::pipeline::{deal, map_in_order, map_numbered};
pub use self::search::Search;
pub(super) use self::sync::SetOnDrop;
pub use self::sync::{OnPanic, lock, unlocked};
use self::threads::Threads;
use super::contract::{Heuristics, Observer, Scored, Switch};
use crate::number::Count;
use crate::simd::Isa;

/// One started [`Search`]. A question that takes several searches and kernels shares its limits through one run.
///
/// The methods that return a run give a view of the same one: the budget and the totals stay shared.
#[derive(Clone)]
pub struct Run {
    /// Its limits, and the work so far.
    pub budget: Budget,
    /// Its threads, and the memory that each may take.
    pub threads: Threads,
    heuristics: Heuristics,
    observer: Option<Arc<Mutex<dyn Observer>>>,
    solution_limit: Option<u64>,
    /// `None` if its bounds cannot be relied on.
    gap: Option<f64>,
    uses_kernels: bool,
    checks_explanations: bool,
    stresses_caches: bool,
    isa: Isa,
}

impl Run {
    /// Starts the clock, and any threads that the `search` needs.
    pub fn start(search: &Search) -> Self {
        Self {
            budget: Budget::start(search.timeout, search.node_limit, search.monitor.clone()),
            threads: Threads::start(search.thread_count(), search.memory),
            heuristics: search.heuristics.clone(),
            observer: search.observer.clone(),
            solution_limit: search.limit,
            gap: Some(search.gap),
            uses_kernels: search.allows_kernels(),
            checks_explanations: search.checks_explanations,
            stresses_caches: search.stresses_caches,
            isa: search.isa,
        }
    }

    /// A view that keeps to the calling thread.
    pub fn on_one_thread(&self) -> Self {
        let mut run = self.clone();
        run.threads.narrow();
        run
    }

    /// A view whose searches are plain and run on one thread, and each stop at exactly `quota` nodes with [`Stop::NodeLimit`].
    pub fn with_quota(&self, quota: u64) -> Self {
        let mut run = self.on_one_thread();
        run.budget.quota = quota;
        run.heuristics.learning = Switch::Off;
        run
    }

    /// A view that times out after `timeout` from now, unless the run does so first.
    pub fn within(&self, timeout: Option<Duration>) -> Self {
        let mut run = self.clone();
        if let Some(timeout) = timeout {
            run.budget.shorten(timeout);
        }
        run
    }

    /// A run with the same settings and deadline, whose nodes this one does not hear of.
    pub(super) fn without_node_limit(&self) -> Self {
        Self { budget: self.budget.without_node_limit(), ..self.clone() }
    }

    /// A view with another limit on the solutions.
    pub fn with_solution_limit(&self, solution_limit: Option<u64>) -> Self {
        Self { solution_limit, ..self.clone() }
    }

    /// A view whose heuristics have this `change`.
    pub fn with_heuristics(&self, change: impl FnOnce(&mut Heuristics)) -> Self {
        let mut run = self.clone();
        change(&mut run.heuristics);
        run
    }

    /// A view in which a ready-made problem picks its kernel, even if the user has asked for the general engine.
    pub fn with_kernels(&self) -> Self {
        Self { uses_kernels: true, ..self.clone() }
    }

    /// How it is to branch.
    pub fn heuristics(&self) -> &Heuristics {
        &self.heuristics
    }

    pub(super) fn observer(&self) -> Option<&Mutex<dyn Observer + 'static>> {
        self.observer.as_deref()
    }

    /// Whether an observer is to see each step.
    pub fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// Lets the observer, if there is one, `hear` something.
    pub fn tell<T>(&self, hear: impl FnOnce(&mut dyn Observer) -> T) -> Option<T> {
        Some(hear(&mut *lock(self.observer()?)))
    }

    /// The solutions at which listing and counting stop.
    pub fn solution_limit(&self) -> Option<u64> {
        self.solution_limit
    }

    /// Whether a ready-made problem may use its kernel.
    pub fn uses_kernels(&self) -> bool {
        self.uses_kernels
    }

    /// Whether a ready-made problem may be reduced, or have its symmetry broken, instead of being searched as it is.
    pub fn simplifies(&self) -> bool {
        self.uses_kernels && self.heuristics.are_default()
    }

    /// Whether a search for one solution is to learn.
    pub fn learning(&self) -> Switch {
        self.resolve(self.heuristics.learning)
    }

    /// Whether a count is to use a cache.
    pub fn caching(&self) -> Switch {
        if self.is_observed() { Switch::Off } else { self.resolve(self.heuristics.caching) }
    }

    /// `Auto` gives way to a user who says how to search, or who wants to see one search.
    fn resolve(&self, switch: Switch) -> Switch {
        match switch {
            Switch::Auto if self.simplifies() => Switch::Auto,
            Switch::On => Switch::On,
            _ => Switch::Off,
        }
    }

    pub(super) fn stresses_caches(&self) -> bool {
        self.stresses_caches
    }

    /// Whether it learns at all. A user who `has_chosen` how the problem propagates has said how to search.
    pub fn may_learn(&self, has_chosen: bool) -> bool {
        self.learning() == Switch::On || self.learning() == Switch::Auto && !has_chosen
    }

    /// Whether each explanation is to be checked.
    pub fn checks_explanations(&self) -> bool {
        self.checks_explanations
    }

    /// The instruction set for kernels.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// Where its progress goes.
    pub fn monitor(&self) -> &Monitor {
        self.budget.monitor()
    }

    /// Whether the run may go on. Once it fails, it always does.
    pub fn check(&self) -> Result<(), Stop> {
        self.budget.check()
    }

    /// A view whose bounds cannot be relied on. It reports none, and stops at no gap.
    pub fn without_bounds(&self) -> Self {
        Self { gap: None, ..self.clone() }
    }

    /// Reports the best solution so far. Fails if that is within the gap, but not proved.
    pub fn note_best<S>(&self, best: &Scored<S>) -> Result<(), Stop> {
        let Some(gap) = self.gap else { return Ok(()) };
        self.monitor().note_best(best);
        if best.objective != best.bound && best.gap() <= gap { Err(Stop::Gap) } else { Ok(()) }
    }

    /// The outcome of the whole run, with the work of all its parts.
    pub fn finish<T>(&self, found: T, stop: Option<Stop>) -> Outcome<T> {
        Outcome { found, stop, stats: self.budget.stats() }
    }

    /// [`finish`](Self::finish) for a search that has nothing to show if it stops early.
    pub fn finish_or_stop<T>(&self, result: Result<Option<T>, Stop>) -> Outcome<Option<T>> {
        match result {
            Ok(found) => self.finish(found, None),
            Err(stop) => self.finish(None, Some(stop)),
        }
    }

    /// Makes a count that reached the solution limit say just that, however far it overshot.
    pub(super) fn capped(&self, outcome: Outcome<Count>) -> Outcome<Count> {
        match self.solution_limit.map(Count::from) {
            Some(limit) if outcome.found >= limit => {
                Outcome { found: limit, stop: Some(Stop::SolutionLimit), ..outcome }
            }
            _ => outcome,
        }
    }
}
