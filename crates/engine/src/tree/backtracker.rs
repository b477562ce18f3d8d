//! One thread's walk through a tree: entering a branch, splitting it and suspending it.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::position::Position;
use super::stack::{Frame, MoveStack, Node, Stepper};
use super::{Branch, Event, Explorer, Move, Siblings, Watcher};
use crate::contract::{Observer, Remark, Step};
use crate::number::Count;
use crate::run::Stats;

/// A problem, and how its nodes branch.
pub(super) trait Branching: Stepper<Untried: Send> + Send + Sized {
    fn position(&self) -> &dyn Position;

    /// Runs [`MoveStack::search`].
    fn advance(backtracker: &mut Backtracker<Self>, fuel: u64, watcher: Watcher<'_>) -> Event;

    /// Stands in for the parent of the node at the end of `path`. It has no values.
    fn start(&mut self, path: &[Move]) -> Self::Untried;

    /// [`Stepper::open`] for a node whose aspect was picked before. Its values must ascend.
    fn reopen(&mut self, parent: &Self::Untried, step: Move, aspect: usize) -> Self::Untried;

    fn count(untried: &Self::Untried) -> usize;

    /// Keeps to the solutions with a `wanted` objective.
    fn demand(&mut self, wanted: RangeInclusive<i64>);

    /// Whether it has left out values since the latest restart.
    fn has_skipped(&self) -> bool {
        false
    }

    /// Changes the choices to come, because the search is starting over.
    fn restart(&mut self) {}
}

/// Searches one branch at a time on its own copy of the problem.
pub(super) struct Backtracker<B: Branching> {
    pub branching: B,
    pub stack: MoveStack<B::Untried>,
    /// Whether moves hang on a demand, so that they may turn out differently when they are made again.
    has_demand: bool,
}

impl<B: Branching> Backtracker<B> {
    pub(super) fn new(branching: B) -> Self {
        Self { branching, stack: MoveStack::new(), has_demand: false }
    }

    fn moves_in_force(&self) -> impl Iterator<Item = Move> {
        self.stack.fixed.iter().copied().chain(self.stack.frames.iter().skip(1).map(|frame| frame.step))
    }

    /// Takes the next of the untried moves of the frame at `level`.
    fn next_sibling(&mut self, level: usize) -> Option<Move> {
        let Frame { step, untried } = &mut self.stack.frames[level];
        Some(Move { value: self.branching.next(untried)?, rank: step.rank + 1, ..*step })
    }
}

impl<B: Branching> Explorer for Backtracker<B> {
    fn enter(&mut self, branch: &Branch) {
        const BROKEN_UNDO: &str =
            "an assignment that once succeeded failed on replay: does `undo` restore the state?";
        let (fixed, free) = branch.path.split_at(branch.fixed);
        self.stack.fixed.extend(self.stack.frames.iter().skip(1).map(|frame| frame.step));
        self.stack.frames.clear();
        // The last move is always made anew, since it may be a dead end.
        let reusable = &fixed[..fixed.len().min(branch.path.len().saturating_sub(1))];
        let shared = self
            .stack
            .fixed
            .iter()
            .zip(reusable)
            .take_while(|(ours, theirs)| ours.does_the_same_as(**theirs));
        let shared = if self.has_demand { 0 } else { shared.count() };
        while self.stack.fixed.len() > shared {
            self.pop();
        }
        self.stack.fixed.copy_from_slice(&fixed[..shared]);

        let mut alive = true;
        for &step in &fixed[shared..] {
            if !alive {
                assert!(self.has_demand, "{BROKEN_UNDO}");
                break;
            }
            alive = self.push(step);
        }
        let mut top =
            Frame { step: fixed.last().copied().unwrap_or_default(), untried: self.branching.start(fixed) };
        for &step in free {
            assert!(alive, "{BROKEN_UNDO}");
            let mut untried = self.branching.reopen(&top.untried, top.step, step.aspect);
            while let Some(earlier) = self.branching.next(&mut untried) {
                if earlier == step.value {
                    break;
                }
            }
            self.stack.frames.push(std::mem::replace(&mut top, Frame { step, untried }));
            alive = self.branching.assign(step);
        }
        self.stack.frames.push(top);
        self.stack.node = if alive { Node::Unopened } else { Node::Finished };
        self.stack.stats.nodes += u64::from(!branch.path.is_empty());
        self.stack.stats.backtracks += u64::from(!alive);
        self.stack.stats.depth = self.stack.stats.depth.max(branch.path.len());
    }

    #[inline(never)]
    fn advance(&mut self, fuel: u64, watcher: Watcher<'_>) -> Event {
        B::advance(self, fuel, watcher)
    }

    fn count(&mut self, fuel: u64, solutions: &mut Count) -> bool {
        let end = self.stack.stats.nodes + fuel;
        while self.stack.stats.nodes < end {
            match self.advance(end - self.stack.stats.nodes, None) {
                Event::Solution => *solutions += self.branching.position().weight(),
                Event::OutOfFuel => {}
                Event::Exhausted => return true,
            }
        }
        false
    }

    fn split(&mut self) -> Option<Siblings> {
        let (level, first) =
            (1..self.stack.frames.len()).find_map(|level| Some((level, self.next_sibling(level)?)))?;
        let mut moves = vec![first];
        while let Some(step) = self.next_sibling(level) {
            moves.push(Move { rank: first.rank + moves.len(), ..step });
        }
        // The moves down to that level have no siblings left to try, so they are as good as fixed.
        self.stack.fixed.extend(self.stack.frames[1..=level].iter().map(|frame| frame.step));
        self.stack.frames.drain(..level);
        Some(Siblings { trunk: self.stack.fixed[..self.stack.fixed.len() - 1].to_vec(), moves })
    }

    fn suspend(&mut self) -> Option<Branch> {
        let (mut path, fixed) = (self.path(), self.stack.fixed.len());
        if self.stack.node == Node::Finished {
            let (level, next) = (1..self.stack.frames.len())
                .rev()
                .find_map(|level| Some((level, self.next_sibling(level)?)))?;
            path.truncate(fixed + level - 1);
            path.push(next);
        }
        Some(Branch { path, fixed })
    }

    fn restart(&mut self, mut watcher: Watcher<'_>) {
        for Frame { step, .. } in self.stack.frames.drain(..).skip(1).rev() {
            self.branching.undo(step);
            if let Some(observer) = &mut watcher {
                observer.step(Step::Undone, self.branching.position());
            }
        }
        if let Some(observer) = watcher {
            observer.remark(Remark::Restarted, self.branching.position());
        }
        self.branching.restart();
    }

    fn has_skipped(&self) -> bool {
        self.branching.has_skipped()
    }

    fn show(&self, step: Step, observer: &mut dyn Observer) {
        observer.step(step, self.branching.position());
    }

    fn path(&self) -> Vec<Move> {
        self.moves_in_force().collect()
    }

    fn compare_with(&self, ranks: &[usize]) -> Ordering {
        self.moves_in_force().map(|step| step.rank).cmp(ranks.iter().copied())
    }

    fn demand(&mut self, wanted: RangeInclusive<i64>) {
        self.has_demand = true;
        self.branching.demand(wanted);
    }

    fn depth(&self) -> usize {
        self.stack.fixed.len() + self.stack.frames.len().saturating_sub(1)
    }

    fn share_done(&self) -> f64 {
        let at_the_node = f64::from(self.stack.node == Node::Finished);
        self.stack.frames.iter().skip(1).rev().fold(at_the_node, |below, Frame { step, untried }| {
            (step.rank as f64 + below) / (step.rank + 1 + B::count(untried)) as f64
        })
    }

    fn stats(&self) -> &Stats {
        &self.stack.stats
    }

    fn weight(&self) -> Count {
        self.branching.position().weight()
    }

    fn objective(&self) -> i64 {
        let (least, most) = self.branching.position().objective().into_inner();
        assert!(least == most, "the objective of a solution must be one number, not {least}..={most}");
        least
    }

    fn moves(&mut self) -> Option<Vec<Move>> {
        let parent = self.branching.start(&self.stack.fixed);
        let (aspect, _) = self.branching.open(&parent, Move::default())?;
        Some(moves_of(self.branching.position(), aspect))
    }

    fn allows(&self, step: Move) -> bool {
        allows(self.branching.position(), step)
    }

    fn push(&mut self, step: Move) -> bool {
        self.stack.fixed.push(step);
        self.branching.assign(step)
    }

    fn pop(&mut self) {
        if let Some(step) = self.stack.fixed.pop() {
            self.branching.undo(step);
        }
    }
}

fn moves_of(position: &dyn Position, aspect: usize) -> Vec<Move> {
    let mut values = Vec::new();
    position.list_values(aspect, &mut values);
    values.into_iter().map(|value| Move::new(aspect, value)).collect()
}

fn allows(position: &dyn Position, step: Move) -> bool {
    position.open_aspects().contains(&step.aspect)
        && moves_of(position, step.aspect).iter().any(|left| left.value == step.value)
}
