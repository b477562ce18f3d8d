//! What happens to solutions, for each goal.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use super::{Count, Problem, Stop};

/// The ranks of the choices from the root to a node.
pub(super) type Position<'a> = &'a mut dyn Iterator<Item = usize>;

/// What a worker does after a solution.
pub(super) enum Next {
    Continue,
    /// Nothing later in this task matters.
    LeaveTask,
    /// Every worker stops: with the answer, or early for this reason.
    Halt(Option<Stop>),
}

/// Receives the solutions of all workers.
pub(super) trait Collector<P>: Sync {
    /// Takes a solved state, and adds it to the worker's own `tally`.
    fn collect(&self, problem: &P, position: Position<'_>, tally: &mut Count) -> Next;

    /// Whether solutions from this position on can no longer change the answer.
    fn is_past_the_answer(&self, _position: Position<'_>) -> bool {
        false
    }
}

/// Counts solutions by their weight.
pub(super) struct Counter {
    limit: Option<u64>,
    /// Shared, so only kept when there is a limit.
    total: AtomicU64,
}

impl Counter {
    pub(super) fn new(limit: Option<u64>) -> Self {
        Self { limit, total: AtomicU64::new(0) }
    }
}

impl<P: Problem> Collector<P> for Counter {
    fn collect(&self, problem: &P, _position: Position<'_>, tally: &mut Count) -> Next {
        let weight = problem.weight();
        let Some(limit) = self.limit else {
            *tally += weight;
            return Next::Continue;
        };
        let added = weight.saturating_u64();
        *tally += weight;
        let (Ok(before) | Err(before)) =
            self.total.fetch_update(Relaxed, Relaxed, |total| Some(total.saturating_add(added)));
        if before.saturating_add(added) >= limit {
            Next::Halt(Some(Stop::SolutionLimit))
        } else {
            Next::Continue
        }
    }
}

/// Keeps one solution: the earliest in search order, or else whichever arrives.
pub(super) struct Keeper<S> {
    earliest: bool,
    /// Lets workers skip the lock until there is a solution.
    occupied: AtomicBool,
    best: Mutex<Option<(Vec<usize>, S)>>,
}

impl<S> Keeper<S> {
    pub(super) fn new(earliest: bool) -> Self {
        Self { earliest, occupied: AtomicBool::new(false), best: Mutex::new(None) }
    }

    pub(super) fn into_solution(self) -> Option<S> {
        self.best.into_inner().unwrap_or_else(PoisonError::into_inner).map(|(_, solution)| solution)
    }
}

impl<P: Problem> Collector<P> for Keeper<P::Solution> {
    fn collect(&self, problem: &P, position: Position<'_>, tally: &mut Count) -> Next {
        let candidate = (position.collect(), problem.solution());
        let mut best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
        if best.as_ref().is_none_or(|(position, _)| candidate.0 < *position) {
            *best = Some(candidate);
        }
        self.occupied.store(true, Relaxed);
        *tally += Count::ONE;
        if self.earliest { Next::LeaveTask } else { Next::Halt(None) }
    }

    fn is_past_the_answer(&self, position: Position<'_>) -> bool {
        self.occupied.load(Relaxed) && {
            let best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
            best.as_ref().is_some_and(|(best, _)| position.gt(best.iter().copied()))
        }
    }
}

/// Hands solutions to a callback, one at a time.
pub(super) struct Stream<F>(Mutex<Outlet<F>>);

struct Outlet<F> {
    callback: F,
    /// How many more solutions are wanted.
    room: u64,
    closed: Option<Stop>,
}

impl<F> Stream<F> {
    pub(super) fn new(callback: F, limit: Option<u64>) -> Self {
        Self(Mutex::new(Outlet { callback, room: limit.unwrap_or(u64::MAX), closed: None }))
    }
}

impl<P: Problem, F: FnMut(P::Solution) -> ControlFlow<()> + Send> Collector<P> for Stream<F> {
    fn collect(&self, problem: &P, _position: Position<'_>, tally: &mut Count) -> Next {
        let solution = problem.solution();
        // A poisoned lock means that the callback panicked, and that panic is on its way to the caller.
        let Ok(mut outlet) = self.0.lock() else { return Next::Halt(Some(Stop::Cancelled)) };
        if outlet.closed.is_none() {
            *tally += Count::ONE;
            outlet.room -= 1;
            if (outlet.callback)(solution).is_break() {
                outlet.closed = Some(Stop::Cancelled);
            } else if outlet.room == 0 {
                outlet.closed = Some(Stop::SolutionLimit);
            }
        }
        outlet.closed.map_or(Next::Continue, |stop| Next::Halt(Some(stop)))
    }
}
