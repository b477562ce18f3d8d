//! One thread's part in a search: it drives a backtracker, and looks up from it now and then.

use std::ops::ControlFlow::{self, Break, Continue};

use super::backtracker::{Backtracker, Event, Task};
use super::branching::Branching;
use super::collector::{Collector, Next};
use super::meter::Meter;
use super::observer::Hook;
use super::{Count, Outcome, Problem, Run, Stop};

/// The end of the whole search: with its answer, or early for this reason.
pub(super) type Halt = Option<Stop>;

/// How the search of a task ended, short of a [`Halt`].
#[derive(PartialEq, Eq)]
pub(super) enum Attempt {
    Finished,
    CutOff,
}

pub(super) struct Worker<'a, P: Problem, B: Branching<P>> {
    backtracker: Backtracker<P, B>,
    collector: &'a dyn Collector<P>,
    meter: Meter<'a>,
    tally: Count,
    /// The number of backtracks at which the current attempt ends.
    cutoff: u64,
}

impl<'a, P: Problem, B: Branching<P>> Worker<'a, P, B> {
    pub(super) fn new(root: P, branching: B, collector: &'a dyn Collector<P>, run: &'a Run) -> Self {
        Self {
            backtracker: Backtracker::new(root, branching, run.settings.isa),
            collector,
            meter: Meter::new(run),
            tally: Count::ZERO,
            cutoff: u64::MAX,
        }
    }

    /// Searches `task`, calling `at_pause` every few dozen microseconds, and breaks if the search is over.
    pub(super) fn search(
        &mut self,
        task: &Task,
        hook: &mut impl Hook<P>,
        at_pause: &mut dyn FnMut(&mut Backtracker<P, B>) -> ControlFlow<Halt>,
    ) -> ControlFlow<Halt, Attempt> {
        let Self { backtracker, collector, meter, tally, cutoff } = self;
        if collector.is_past_the_answer(&mut task.path().map(|choice| choice.rank)) {
            return Continue(Attempt::Finished);
        }
        backtracker.enter(task);
        loop {
            let nodes = backtracker.stats().nodes;
            if meter.fuel(nodes) == 0 {
                if collector.is_past_the_answer(&mut backtracker.path().map(|choice| choice.rank)) {
                    return Continue(Attempt::Finished);
                }
                if let Err(stop) = meter.refuel(nodes) {
                    return Break(Some(stop));
                }
                at_pause(backtracker)?;
            }
            let dead_ends_left = cutoff.saturating_sub(backtracker.stats().backtracks);
            if dead_ends_left == 0 {
                return Continue(Attempt::CutOff);
            }
            // Halving the steps lands on the cutoff at the same node, wherever the pauses fall.
            match backtracker.advance(meter.fuel(nodes).min((dead_ends_left / 2).max(1)), hook) {
                Event::OutOfFuel => {}
                Event::Exhausted => return Continue(Attempt::Finished),
                Event::Solution => {
                    let position = &mut backtracker.path().map(|choice| choice.rank);
                    match collector.collect(backtracker.problem(), position, tally) {
                        Next::Continue => {}
                        Next::LeaveTask => return Continue(Attempt::Finished),
                        Next::Halt(halt) => return Break(halt),
                    }
                }
            }
        }
    }

    /// Searches the whole tree, starting over after each of the `cutoffs` in turn.
    pub(super) fn search_alone(
        &mut self,
        cutoffs: impl Iterator<Item = u64>,
        hook: &mut impl Hook<P>,
    ) -> Halt {
        for dead_ends in cutoffs.chain([u64::MAX]) {
            self.cutoff = self.backtracker.stats().backtracks.saturating_add(dead_ends);
            match self.search(&Task::default(), hook, &mut |_| Continue(())) {
                Continue(Attempt::CutOff) => self.backtracker.restart(hook),
                Continue(Attempt::Finished) => break,
                Break(halt) => return halt,
            }
        }
        None
    }

    /// What this worker found, and the work that it did.
    pub(super) fn finish(mut self, stop: Halt) -> Outcome<Count> {
        let stats = *self.backtracker.stats();
        self.meter.report(stats.nodes);
        Outcome { found: self.tally, stop, stats }
    }
}
