//! Hiding the type of solutions, so that the workers and the scheduler are compiled only once.

use super::collector::{Counter, Next, SolutionReader};
use crate::number::Count;
use crate::tree::{Explorer, Finder};

/// An explorer that knows where its solutions go.
pub(super) trait Scout {
    fn explorer(&mut self) -> &mut dyn Explorer;

    /// Passes the solved state to the collector, which adds it to the worker's own `solutions`.
    fn collect(&self, solutions: &mut Count) -> Next;
}

/// Makes the scout of one thread.
pub(super) type Scouts<'a> = &'a (dyn Fn() -> Box<dyn Scout + 'a> + Sync);

pub(super) struct CountingScout<'a>(pub Box<dyn Explorer + 'a>, pub &'a Counter);

impl Scout for CountingScout<'_> {
    fn explorer(&mut self) -> &mut dyn Explorer {
        &mut *self.0
    }

    fn collect(&self, solutions: &mut Count) -> Next {
        self.1.collect(&*self.0, solutions)
    }
}

pub(super) struct ReadingScout<'a, S>(pub Box<dyn Finder<S> + 'a>, pub &'a dyn SolutionReader<S>);

impl<S> Scout for ReadingScout<'_, S> {
    fn explorer(&mut self) -> &mut dyn Explorer {
        &mut *self.0
    }

    fn collect(&self, solutions: &mut Count) -> Next {
        self.1.collect(&*self.0, solutions)
    }
}
