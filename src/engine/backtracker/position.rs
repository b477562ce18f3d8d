//! Putting a search down as a few numbers, and taking it up again.

use super::{Backtracker, Frame, Node};
use crate::engine::Problem;
use crate::engine::branching::{Branching, Choice};

/// An assignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Move {
    pub aspect: usize,
    pub value: usize,
}

/// A stretch of a search whose values ascend: the subtree at the end of `path`, and then the greater values
/// of each move on the path but the first `fixed`. Its size is the depth, however much it stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub path: Vec<Move>,
    pub fixed: usize,
}

impl Position {
    /// Just the subtree at the end of `path`.
    pub(crate) fn under(path: Vec<Move>) -> Self {
        Self { fixed: path.len(), path }
    }
}

impl From<Move> for Choice {
    fn from(Move { aspect, value }: Move) -> Self {
        Self { aspect, value, rank: 0 }
    }
}

impl From<Choice> for Move {
    fn from(Choice { aspect, value, .. }: Choice) -> Self {
        Self { aspect, value }
    }
}

impl<P: Problem, B: Branching<P>> Backtracker<P, B> {
    pub(in crate::engine) fn seek(&mut self, path: &[Move]) -> bool {
        self.base.extend(self.frames.drain(..).skip(1).map(|frame| frame.choice));
        // The last move is always made anew, since it may be a dead end.
        let trunk = &path[..path.len().saturating_sub(1)];
        let shared =
            self.base.iter().zip(trunk).take_while(|&(&ours, &theirs)| Move::from(ours) == theirs).count();
        while self.base.len() > shared {
            self.pop();
        }
        path[shared..].iter().all(|&step| self.push(step))
    }

    pub(in crate::engine) fn push(&mut self, step: Move) -> bool {
        self.base.push(step.into());
        self.problem.assign(step.aspect, step.value)
    }

    pub(in crate::engine) fn pop(&mut self) {
        if let Some(choice) = self.base.pop() {
            self.problem.undo(choice.aspect, choice.value);
        }
    }

    /// The aspect that the search would branch on after a [`seek`](Self::seek); `None` at a solution.
    pub(in crate::engine) fn next_aspect(&mut self) -> Option<usize> {
        let parent = self.branching.start(&self.base);
        Some(self.branching.open(&mut self.problem, &parent, Choice::default())?.0)
    }

    pub(in crate::engine) fn resume(&mut self, position: &Position) {
        let (fixed, free) = position.path.split_at(position.fixed);
        let mut alive = self.seek(fixed);
        let mut top = Frame { choice: Choice::default(), untried: self.branching.start(&self.base) };
        for &step in free {
            assert!(
                alive,
                "an assignment that once succeeded failed on replay: does `undo` restore the state?"
            );
            let mut untried = self.branching.reopen(&mut self.problem, &top.untried, step.aspect);
            while self.branching.next(&mut untried).is_some_and(|value| value != step.value) {}
            self.frames.push(std::mem::replace(&mut top, Frame { choice: step.into(), untried }));
            alive = self.problem.assign(step.aspect, step.value);
        }
        self.frames.push(top);
        self.node = if alive { Node::Unopened } else { Node::Finished };
    }

    /// What is left of the search, which cannot go on without a [`resume`](Self::resume).
    pub(in crate::engine) fn suspend(&mut self, in_two: bool) -> Vec<Position> {
        let mut path: Vec<Move> = self.path().map(Move::from).collect();
        let fixed = self.base.len();
        let Self { branching, frames, .. } = self;
        let mut next_sibling = |path: &[Move], depth: usize| {
            let value = branching.next(&mut frames[depth - fixed + 1].untried)?;
            Some([&path[..depth], &[Move { value, ..path[depth] }]].concat())
        };
        if self.node == Node::Finished {
            let Some(next) = (fixed..path.len()).rev().find_map(|depth| next_sibling(&path, depth)) else {
                return Vec::new();
            };
            path = next;
        }
        // The shallowest branches are likely to be the largest.
        match (fixed..path.len()).filter(|_| in_two).find_map(|depth| next_sibling(&path, depth)) {
            Some(later) => {
                vec![Position { path, fixed: later.len() }, Position { fixed: later.len() - 1, path: later }]
            }
            None => vec![Position { path, fixed }],
        }
    }
}
