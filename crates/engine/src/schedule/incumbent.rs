//! The best solution so far, which the workers of a branch and bound share.
//!
//! One thread ends on the earliest of the best solutions, since it only accepts better ones. To end on the same, a
//! worker whose place is before the best so far also accepts an equal.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use super::collector::{Collector, Listener, Next, Place, SolutionReader, ranks_of};
use crate::contract::{Scored, Sense};
use crate::number::Count;
use crate::run::{Run, Stop, lock, unlocked};
use crate::tree::Finder;

/// Which of several equally good solutions to keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ties {
    /// The one that a single thread would find first.
    Earliest,
    /// Whichever is found first.
    Any,
}

pub(super) struct Incumbent<'a, S> {
    run: &'a Run,
    sense: Sense,
    ties: Ties,
    /// That of the root.
    bound: i64,
    record: Mutex<Record<'a, S>>,
}

struct Record<'a, S> {
    /// With the ranks of its path.
    best: Option<(Vec<usize>, Scored<S>)>,
    /// Hears of each improvement, until it breaks.
    listener: Option<Listener<'a, Scored<S>>>,
}

impl<'a, S> Incumbent<'a, S> {
    pub(super) fn new(
        run: &'a Run,
        sense: Sense,
        ties: Ties,
        bound: i64,
        listener: Listener<'a, Scored<S>>,
    ) -> Self {
        Self { run, sense, ties, bound, record: Mutex::new(Record { best: None, listener: Some(listener) }) }
    }

    pub(super) fn into_best(self) -> Option<Scored<S>> {
        unlocked(self.record).best.map(|(_, best)| best)
    }
}

impl<S: Send> SolutionReader<S> for Incumbent<'_, S> {
    fn collect(&self, finder: &dyn Finder<S>, solutions: &mut Count) -> Next {
        let objective = finder.objective();
        let scored = || Scored::new(objective, self.bound, finder.solution());
        // A poisoned lock means that the listener panicked, and that panic is on its way to the caller.
        let Ok(mut record) = self.record.lock() else { return Next::Halt(Some(Stop::Cancelled)) };
        let Record { best, listener } = &mut *record;
        let Some(hear) = listener else { return Next::Halt(Some(Stop::Cancelled)) };
        let is_better = best.as_ref().is_none_or(|(_, best)| self.sense.prefers(objective, best.objective));
        let is_earlier_equal = best
            .as_ref()
            .is_some_and(|(ranks, best)| objective == best.objective && finder.compare_with(ranks).is_lt());
        if is_better || is_earlier_equal {
            *best = Some((ranks_of(finder), scored()));
        }
        *solutions += Count::ONE;
        if !is_better {
            return Next::Continue;
        }
        let better = scored();
        let goes_on = self.run.note_best(&better);
        if hear(better).is_break() {
            *listener = None;
            return Next::Halt(Some(Stop::Cancelled));
        }
        goes_on.map_or_else(|stop| Next::Halt(Some(stop)), |()| Next::Continue)
    }
}

impl<S: Send> Collector for Incumbent<'_, S> {
    fn notes_the_nodes(&self) -> bool {
        true
    }

    fn demand(&self, place: Place<'_>) -> Option<RangeInclusive<i64>> {
        let record = lock(&self.record);
        let (ranks, best) = record.best.as_ref()?;
        let accepts_an_equal = self.ties == Ties::Earliest && place(ranks).is_lt();
        Some(self.sense.better_by(if accepts_an_equal { 0 } else { 1 }, best.objective))
    }
}
