//! What happens to solutions, for each goal.

use std::cmp::Ordering;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use crate::number::Count;
use crate::run::Stop;
use crate::tree::{Explorer, Finder};

/// A callback that takes each solution, and may end the search.
pub type Listener<'a, S> = &'a mut (dyn FnMut(S) -> ControlFlow<()> + Send);

/// Says whether a worker's place comes before or after a solution, given the ranks of that one's path.
pub(super) type Place<'a> = &'a dyn Fn(&[usize]) -> Ordering;

/// What a worker does after a solution.
pub(super) enum Next {
    Continue,
    /// Nothing later in this branch matters.
    LeaveBranch,
    /// Every worker stops: with the answer, or early for this reason.
    Halt(Option<Stop>),
}

/// Receives the solutions of all workers, whose explorers are of type `E`.
pub(super) trait Collector<E: ?Sized>: Sync {
    /// Takes a solved state, and adds it to the worker's own `solutions`.
    fn collect(&self, explorer: &E, solutions: &mut Count) -> Next;

    /// Whether [`collect`](Self::collect) does nothing but add the weight, so that an explorer can do that itself.
    fn only_adds_up(&self) -> bool {
        false
    }

    /// Whether a place can no longer change the answer.
    fn is_past_the_answer(&self, _place: Place<'_>) -> bool {
        false
    }

    /// The objectives with which a solution from that place would change the answer, unless all would.
    fn demand(&self, _place: Place<'_>) -> Option<RangeInclusive<i64>> {
        None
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

impl<E: Explorer + ?Sized> Collector<E> for Counter {
    fn collect(&self, explorer: &E, solutions: &mut Count) -> Next {
        let weight = explorer.weight();
        let added = weight.saturating_u64();
        *solutions += weight;
        let Some(limit) = self.limit else { return Next::Continue };
        let (Ok(before) | Err(before)) =
            self.total.fetch_update(Relaxed, Relaxed, |total| Some(total.saturating_add(added)));
        if before.saturating_add(added) >= limit {
            Next::Halt(Some(Stop::SolutionLimit))
        } else {
            Next::Continue
        }
    }

    fn only_adds_up(&self) -> bool {
        self.limit.is_none()
    }
}

/// Ends the search at any solution, without reading it.
pub(super) struct Witness;

impl<E: ?Sized> Collector<E> for Witness {
    fn collect(&self, _explorer: &E, solutions: &mut Count) -> Next {
        *solutions += Count::ONE;
        Next::Halt(None)
    }
}

/// Keeps one solution: the earliest in search order, or else whichever arrives.
pub(super) struct Keeper<S> {
    earliest: bool,
    /// Lets workers skip the lock until there is a solution.
    occupied: AtomicBool,
    /// With the ranks of its path.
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

impl<S: Send, E: Finder<S> + ?Sized> Collector<E> for Keeper<S> {
    fn collect(&self, explorer: &E, solutions: &mut Count) -> Next {
        let ranks: Vec<usize> = explorer.path().into_iter().map(|step| step.rank).collect();
        let solution = explorer.solution();
        let mut best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
        if best.as_ref().is_none_or(|(best, _)| ranks < *best) {
            *best = Some((ranks, solution));
        }
        self.occupied.store(true, Relaxed);
        *solutions += Count::ONE;
        if self.earliest { Next::LeaveBranch } else { Next::Halt(None) }
    }

    fn is_past_the_answer(&self, place: Place<'_>) -> bool {
        self.occupied.load(Relaxed) && {
            let best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
            best.as_ref().is_some_and(|(ranks, _)| place(ranks).is_gt())
        }
    }
}

/// Hands solutions to a listener, one at a time.
pub(super) struct Stream<'a, S>(Mutex<Outlet<'a, S>>);

struct Outlet<'a, S> {
    listener: Listener<'a, S>,
    /// How many more solutions are wanted.
    room: u64,
    closed: Option<Stop>,
}

impl<'a, S> Stream<'a, S> {
    pub(super) fn new(listener: Listener<'a, S>, limit: Option<u64>) -> Self {
        Self(Mutex::new(Outlet { listener, room: limit.unwrap_or(u64::MAX), closed: None }))
    }
}

impl<S, E: Finder<S> + ?Sized> Collector<E> for Stream<'_, S> {
    fn collect(&self, explorer: &E, solutions: &mut Count) -> Next {
        let solution = explorer.solution();
        // A poisoned lock means that the listener panicked, and that panic is on its way to the caller.
        let Ok(mut outlet) = self.0.lock() else { return Next::Halt(Some(Stop::Cancelled)) };
        if outlet.closed.is_none() {
            *solutions += Count::ONE;
            outlet.room -= 1;
            if (outlet.listener)(solution).is_break() {
                outlet.closed = Some(Stop::Cancelled);
            } else if outlet.room == 0 {
                outlet.closed = Some(Stop::SolutionLimit);
            }
        }
        outlet.closed.map_or(Next::Continue, |stop| Next::Halt(Some(stop)))
    }
}
