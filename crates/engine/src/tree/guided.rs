//! The general path: any order, restarts, bounds and observers, on a problem behind `dyn`.

use std::ops::RangeInclusive;

use super::backtracker::{Backtracker, Branching};
use super::position::{Position, Readable};
use super::sorter::{Listed, Sorter};
use super::stack::Stepper;
use super::{Event, Finder, Move, Watcher};
use crate::contract::Step;

pub(super) struct Guided<'a, S> {
    pub problem: Box<dyn Readable<S> + 'a>,
    pub sorter: Sorter,
}

impl<S> Stepper for Guided<'_, S> {
    type Untried = Listed;

    #[inline(always)]
    fn open(&mut self, parent: &Listed, step: Move) -> Option<(usize, Listed)> {
        self.sorter.open(&mut *self.problem, parent, step)
    }

    fn next(&mut self, listed: &mut Listed) -> Option<usize> {
        self.sorter.next(listed)
    }

    fn assign(&mut self, step: Move) -> bool {
        self.problem.assign(step)
    }

    fn undo(&mut self, step: Move) {
        self.problem.undo(step);
    }

    fn note_empty(&mut self, aspect: usize) {
        self.sorter.blame(aspect, || aspect);
    }

    fn note_failed(&mut self, aspect: usize) {
        self.sorter.blame(aspect, || self.problem.culprit().unwrap_or(aspect));
    }

    fn show(&self, step: Step, watcher: &mut Watcher<'_>) {
        if let Some(observer) = watcher {
            observer.step(step, &*self.problem);
        }
    }
}

impl<S> Branching for Guided<'_, S> {
    fn position(&self) -> &dyn Position {
        &*self.problem
    }

    fn advance(backtracker: &mut Backtracker<Self>, fuel: u64, watcher: Watcher<'_>) -> Event {
        backtracker.stack.search(&mut backtracker.branching, fuel, watcher)
    }

    fn start(&mut self, path: &[Move]) -> Listed {
        self.sorter.start(path)
    }

    fn reopen(&mut self, parent: &Listed, step: Move, aspect: usize) -> Listed {
        self.sorter.reopen(&mut *self.problem, parent, step, aspect)
    }

    fn count(listed: &Listed) -> usize {
        listed.untried.len()
    }

    fn demand(&mut self, wanted: RangeInclusive<i64>) {
        self.problem.demand(wanted.clone());
        self.sorter.wanted = Some(wanted);
    }

    fn has_skipped(&self) -> bool {
        self.sorter.has_skipped
    }

    fn restart(&mut self) {
        self.sorter.restart();
    }
}

impl<S> Finder<S> for Backtracker<Guided<'_, S>> {
    fn solution(&self) -> S {
        self.branching.problem.solution()
    }
}
