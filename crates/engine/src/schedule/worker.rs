//! One thread's part in a search: it drives an explorer, and looks up from it now and then.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

use super::collector::{Collector, Next};
use super::scout::Scout;
use crate::contract::{Restarts, Step};
use crate::number::Count;
use crate::run::{Meter, Outcome, Run, Stop};
use crate::tree::{Branch, Event, Explorer, Watcher};

/// The end of the whole search: with its answer, or early for this reason.
pub(super) type Halt = Option<Stop>;

/// How the search of a branch ended, short of a [`Halt`].
#[derive(PartialEq, Eq)]
pub(super) enum Attempt {
    Finished,
    CutOff,
}

pub(super) struct Worker<'a> {
    scout: Box<dyn Scout + 'a>,
    collector: &'a dyn Collector,
    watcher: Watcher<'a>,
    meter: Meter<'a>,
    solutions: Count,
    /// The number of backtracks at which the current attempt ends.
    cutoff: u64,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        scout: Box<dyn Scout + 'a>,
        collector: &'a dyn Collector,
        run: &'a Run,
        watcher: Watcher<'a>,
    ) -> Self {
        Self { scout, collector, watcher, meter: Meter::new(run), solutions: Count::ZERO, cutoff: u64::MAX }
    }

    /// Searches `branch`, calling `at_pause` every few dozen microseconds, and breaks if the search is over.
    pub(super) fn search(
        &mut self,
        branch: &Branch,
        at_pause: &mut dyn FnMut(&mut dyn Explorer) -> ControlFlow<Halt>,
    ) -> ControlFlow<Halt, Attempt> {
        let Self { scout, collector, watcher, meter, solutions, cutoff } = self;
        let start = |ranks: &[usize]| branch.path.iter().map(|step| step.rank).cmp(ranks.iter().copied());
        if collector.is_past_the_answer(&start) {
            return Continue(Attempt::Finished);
        }
        if let Some(wanted) = collector.demand(&start) {
            scout.explorer().demand(wanted);
        }
        let renew_demand = |explorer: &mut dyn Explorer| {
            if let Some(wanted) = collector.demand(&|ranks| explorer.compare_with(ranks)) {
                explorer.demand(wanted);
            }
        };
        let mut explorer = scout.explorer();
        explorer.enter(branch);
        let only_adds_up = collector.only_adds_up() && watcher.is_none();
        loop {
            let stats = *explorer.stats();
            if meter.fuel(stats.nodes) == 0 {
                if collector.is_past_the_answer(&|ranks| explorer.compare_with(ranks)) {
                    return Continue(Attempt::Finished);
                }
                if let Err(stop) = meter.refuel(stats.nodes) {
                    return Break(Some(stop));
                }
                at_pause(explorer)?;
                renew_demand(explorer);
            }
            let dead_ends_left = cutoff.saturating_sub(stats.backtracks);
            if dead_ends_left == 0 {
                return Continue(Attempt::CutOff);
            }
            // Halving the steps lands on the cutoff at the same node, wherever the pauses fall.
            let fuel = meter.fuel(stats.nodes).min((dead_ends_left / 2).max(1));
            let next = if only_adds_up {
                if explorer.count(fuel, solutions) { Next::LeaveBranch } else { Next::Continue }
            } else {
                match explorer.advance(fuel, watcher.as_deref_mut()) {
                    Event::OutOfFuel => Next::Continue,
                    Event::Exhausted => Next::LeaveBranch,
                    Event::Solution => {
                        if collector.notes_the_nodes() {
                            meter.report(explorer.stats().nodes);
                        }
                        let next = scout.collect(solutions);
                        explorer = scout.explorer();
                        renew_demand(explorer);
                        next
                    }
                }
            };
            match next {
                Next::Continue => {}
                Next::LeaveBranch => return Continue(Attempt::Finished),
                Next::Halt(halt) => return Break(halt),
            }
        }
    }

    /// Searches the whole tree, starting over on the schedule of `restarts`.
    pub(super) fn search_alone(mut self, restarts: Option<Restarts>) -> Outcome<Count> {
        if let Some(observer) = self.watcher.as_deref_mut() {
            self.scout.explorer().show(Step::Started, observer);
        }
        let mut cutoffs = restarts.map(Restarts::cutoffs);
        loop {
            let dead_ends = cutoffs.as_mut().and_then(Iterator::next).unwrap_or(u64::MAX);
            self.cutoff = self.scout.explorer().stats().backtracks.saturating_add(dead_ends);
            match self.search(&Branch::default(), &mut |_| Continue(())) {
                Continue(Attempt::Finished)
                    if self.has_its_answer() || !self.scout.explorer().has_skipped() =>
                {
                    return self.finish(None);
                }
                Continue(_) => self.scout.explorer().restart(self.watcher.as_deref_mut()),
                Break(halt) => return self.finish(halt),
            }
        }
    }

    /// Whether it has a solution, and wants no better one.
    fn has_its_answer(&self) -> bool {
        self.solutions != 0 && self.collector.demand(&|_| Ordering::Equal).is_none()
    }

    /// What this worker found, and the work that it did.
    pub(super) fn finish(mut self, stop: Halt) -> Outcome<Count> {
        let stats = *self.scout.explorer().stats();
        self.meter.report(stats.nodes);
        Outcome { found: self.solutions, stop, stats }
    }
}
