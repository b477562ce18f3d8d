//! A problem's search tree behind a plain interface, for counts that are cut up, suspended or sampled.

use super::backtracker::{Backtracker, Event, Move, Position};
use super::branching::{Branching, Direct, Sorted};
use super::meter::Meter;
use super::{Count, Goal, Order, Problem, Run, Search, Stop, ValueOrder};
use crate::bits::Values;

/// A problem that is prepared for counting.
pub(crate) trait Tree: Sync {
    /// Starts at the root, and picks aspects as `settings` say. Values always ascend.
    fn explorer(&self, settings: &Search) -> Box<dyn Explorer + '_>;
}

/// The tree of `problem`, or `None` if it plainly has no solution.
pub(crate) fn tree_of<'a, P: Problem + 'a>(mut problem: P) -> Option<Box<dyn Tree + 'a>> {
    problem.prepare(Goal::Count).then(|| Box::new(problem) as Box<dyn Tree>)
}

impl<P: Problem> Tree for P {
    fn explorer(&self, settings: &Search) -> Box<dyn Explorer + '_> {
        let (root, isa) = (self.clone(), settings.isa);
        match (settings.order, &settings.policy) {
            (Order::Mrv, None) => Box::new(Backtracker::new(root, Direct::<true>, isa)),
            (Order::Static, None) => Box::new(Backtracker::new(root, Direct::<false>, isa)),
            _ => Box::new(Backtracker::new(root, Sorted::new(settings, ValueOrder::Ascending), isa)),
        }
    }
}

/// One thread's place in a [`Tree`].
pub(crate) trait Explorer {
    /// Goes to the end of `path`. Returns `false` if its last move is a dead end; no other may be.
    fn seek(&mut self, path: &[Move]) -> bool;

    /// Makes a move after a [`seek`](Self::seek). Returns `false` at a dead end.
    fn push(&mut self, step: Move) -> bool;

    fn pop(&mut self);

    /// Whether `step` is one of the moves that can be made here.
    fn allows(&self, step: Move) -> bool;

    /// The moves to try from here, or the weight if this is a solution.
    fn moves(&mut self) -> Result<Vec<Move>, Count>;

    /// Gets ready to count what `position` stands for.
    fn resume(&mut self, position: &Position);

    /// Counts on for at most `fuel` nodes, which must be 1 or more. Returns whether nothing is left.
    fn count(&mut self, fuel: u64, solutions: &mut Count) -> bool;

    /// What is left to count: in two parts if `in_two` and there are two.
    fn suspend(&mut self, in_two: bool) -> Vec<Position>;

    /// The nodes that [`count`](Self::count) has visited in all.
    fn nodes(&self) -> u64;
}

impl<P: Problem, B: Branching<P>> Explorer for Backtracker<P, B> {
    fn seek(&mut self, path: &[Move]) -> bool {
        self.seek(path)
    }

    fn push(&mut self, step: Move) -> bool {
        self.push(step)
    }

    fn pop(&mut self) {
        self.pop();
    }

    fn allows(&self, Move { aspect, value }: Move) -> bool {
        let problem = self.problem();
        problem.open_aspects().any(|open| open == aspect)
            && problem.values(aspect).members().any(|left| left == value)
    }

    fn moves(&mut self) -> Result<Vec<Move>, Count> {
        let aspect = self.next_aspect().ok_or_else(|| self.problem().weight())?;
        Ok(self.problem().values(aspect).members().map(|value| Move { aspect, value }).collect())
    }

    fn resume(&mut self, position: &Position) {
        self.resume(position);
    }

    fn count(&mut self, fuel: u64, solutions: &mut Count) -> bool {
        let end = self.stats().nodes + fuel;
        while self.stats().nodes < end {
            match self.advance(end - self.stats().nodes, &mut ()) {
                Event::Solution => *solutions += self.problem().weight(),
                Event::OutOfFuel => {}
                Event::Exhausted => return true,
            }
        }
        false
    }

    fn suspend(&mut self, in_two: bool) -> Vec<Position> {
        self.suspend(in_two)
    }

    fn nodes(&self) -> u64 {
        self.stats().nodes
    }
}

impl Run {
    /// Counts from where `explorer` was resumed, within the run's limits, until nothing is left or
    /// `wants_pause`, given the nodes so far. Returns whether nothing is left.
    pub(crate) fn count_on(
        &self,
        explorer: &mut dyn Explorer,
        solutions: &mut Count,
        mut wants_pause: impl FnMut(u64) -> bool,
    ) -> Result<bool, Stop> {
        let (mut meter, before) = (Meter::new(self), explorer.nodes());
        let mut nodes = 0;
        let result = loop {
            if let Err(stop) = meter.refuel(nodes) {
                break Err(stop);
            }
            let is_finished = explorer.count(meter.fuel(nodes), solutions);
            nodes = explorer.nodes() - before;
            if is_finished || wants_pause(nodes) {
                break Ok(is_finished);
            }
        };
        meter.report(nodes);
        result
    }
}
