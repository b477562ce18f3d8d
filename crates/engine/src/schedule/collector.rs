//! What happens to solutions, for each goal.

use std::cmp::Ordering;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::number::Count;
use crate::run::{Stop, lock, unlocked};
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

/// What a goal tells its workers between solutions.
pub(super) trait Collector: Sync {
    /// Whether it does nothing with a solution but add its weight, so that an explorer can do that itself.
    fn only_adds_up(&self) -> bool {
        false
    }

    /// Whether the run's nodes must be up to date at each solution.
    fn notes_the_nodes(&self) -> bool {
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

/// A collector that reads the solutions, which are of type `S`.
pub(super) trait SolutionReader<S>: Collector {
    /// Takes a solved state, and adds it to the worker's own `solutions`.
    fn collect(&self, finder: &dyn Finder<S>, solutions: &mut Count) -> Next;
}

/// A collector that never reads a solution.
pub(super) enum Counter {
    /// Adds up the weights.
    All,
    /// The same, until the `total` of all the workers reaches the `limit`.
    UpTo { limit: u64, total: AtomicU64 },
    /// Ends the search at any solution, without asking for its weight.
    Witness,
}

impl Counter {
    pub(super) fn new(limit: Option<u64>) -> Self {
        limit.map_or(Self::All, |limit| Self::UpTo { limit, total: AtomicU64::new(0) })
    }

    /// As [`SolutionReader::collect`].
    pub(super) fn collect(&self, explorer: &dyn Explorer, solutions: &mut Count) -> Next {
        if let Self::Witness = self {
            *solutions += Count::ONE;
            return Next::Halt(None);
        }
        let weight = explorer.weight();
        let added = weight.saturating_u64();
        *solutions += weight;
        let Self::UpTo { limit, total } = self else { return Next::Continue };
        let (Ok(before) | Err(before)) =
            total.fetch_update(Relaxed, Relaxed, |total| Some(total.saturating_add(added)));
        if before.saturating_add(added) >= *limit {
            Next::Halt(Some(Stop::SolutionLimit))
        } else {
            Next::Continue
        }
    }
}

impl Collector for Counter {
    fn only_adds_up(&self) -> bool {
        matches!(self, Self::All)
    }
}

/// The ranks of the path that `explorer` is on, by which solutions compare.
pub(super) fn ranks_of(explorer: &dyn Explorer) -> Vec<usize> {
    explorer.path().into_iter().map(|step| step.rank).collect()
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
        unlocked(self.best).map(|(_, solution)| solution)
    }
}

impl<S: Send> SolutionReader<S> for Keeper<S> {
    fn collect(&self, finder: &dyn Finder<S>, solutions: &mut Count) -> Next {
        let (ranks, solution) = (ranks_of(finder), finder.solution());
        let mut best = lock(&self.best);
        if best.as_ref().is_none_or(|(best, _)| ranks < *best) {
            *best = Some((ranks, solution));
        }
        self.occupied.store(true, Relaxed);
        *solutions += Count::ONE;
        if self.earliest { Next::LeaveBranch } else { Next::Halt(None) }
    }
}

impl<S: Send> Collector for Keeper<S> {
    fn is_past_the_answer(&self, place: Place<'_>) -> bool {
        self.occupied.load(Relaxed)
            && lock(&self.best).as_ref().is_some_and(|(ranks, _)| place(ranks).is_gt())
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

impl<S> Collector for Stream<'_, S> {}

impl<S> SolutionReader<S> for Stream<'_, S> {
    fn collect(&self, finder: &dyn Finder<S>, solutions: &mut Count) -> Next {
        let solution = finder.solution();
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
