//! Counting the values of some variables for which the others have any values at all.
//!
//! The engine branches only on the variables that count. Once those are fixed, a search of our own looks for one way to
//! complete them, so no thread or shard can find a second. That search runs in short rounds, each of which is a node with
//! one branch for the engine, so that it can look at its limits.

use backtrail_engine::bits::Values;
use backtrail_engine::{Goal, Problem};

use super::Solver;
use super::cuts::Cuts;
use crate::store::Cell;
use crate::variables::Solution;

/// It shapes the tree, so another number needs another plan.
const NODES_A_ROUND: usize = 1024;

/// The solutions of a solver, told apart only by the variables that come before the auxiliaries in its order.
#[derive(Clone)]
pub struct Projection<'a> {
    solver: Solver<'a>,
    /// The round that the engine is at, or 0 until those variables are fixed.
    round: usize,
    completion: Completion,
}

/// A depth-first search that can pause. It never goes back with the engine, but remembers how it ended.
#[derive(Clone, Default)]
struct Completion {
    choices: Vec<Choice>,
    is_at_dead_end: bool,
    rounds: usize,
    /// Whether there is a completion, if the latest round has found out.
    verdict: Option<bool>,
}

#[derive(Clone)]
struct Choice {
    aspect: usize,
    made: Option<usize>,
    untried: Cuts,
}

impl Completion {
    fn run_round(&mut self, solver: &mut Solver<'_>) {
        self.rounds += 1;
        self.verdict = (0..NODES_A_ROUND).find_map(|_| self.step(solver));
    }

    fn step(&mut self, solver: &mut Solver<'_>) -> Option<bool> {
        if !self.is_at_dead_end {
            let Some(aspect) = solver.most_constrained() else { return Some(true) };
            self.choices.push(Choice { aspect, made: None, untried: solver.values(aspect) });
        }
        let Some(choice) = self.choices.last_mut() else { return Some(false) };
        if let Some(value) = choice.made {
            solver.undo(choice.aspect, value);
        }
        choice.made = choice.untried.pop_first();
        self.is_at_dead_end = choice.made.is_none_or(|value| !solver.assign(choice.aspect, value));
        self.choices.pop_if(|choice| choice.made.is_none());
        None
    }

    fn clear(&mut self, solver: &mut Solver<'_>) {
        while let Some(Choice { aspect, made, .. }) = self.choices.pop() {
            solver.undo(aspect, made.expect("a choice is dropped once it has no cut left"));
        }
        (self.is_at_dead_end, self.rounds, self.verdict) = (false, 0, None);
    }
}

impl<'a> Projection<'a> {
    pub fn new(solver: Solver<'a>) -> Self {
        Self { solver, round: 0, completion: Completion::default() }
    }

    /// What is known of a completion at the engine's round.
    fn verdict(&self) -> Option<bool> {
        self.completion.verdict.filter(|_| self.round == self.completion.rounds)
    }

    /// Goes on to the next round, if there are only auxiliaries left. Returns `false` if they have no values.
    fn advance(&mut self) -> bool {
        if self.round == 0 && !self.solver.has_only_auxiliaries_open() {
            return true;
        }
        self.round += 1;
        if self.round > self.completion.rounds {
            self.completion.run_round(&mut self.solver);
        }
        self.verdict() != Some(false)
    }

    /// The aspect that stands for another round, if one is needed.
    fn next_round(&self) -> Option<usize> {
        (self.round > 0 && self.verdict().is_none()).then_some(Cell::ZERO.index())
    }
}

impl Problem for Projection<'_> {
    type Values = Cuts;
    type Solution = Solution;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        let counted = (self.round == 0).then(|| self.solver.open_aspects());
        counted.into_iter().flatten().chain(self.next_round())
    }

    fn most_constrained(&self) -> Option<usize> {
        if self.round == 0 { self.solver.most_constrained() } else { self.next_round() }
    }

    fn values(&self, aspect: usize) -> Cuts {
        self.solver.values(aspect)
    }

    fn assign(&mut self, aspect: usize, value: usize) -> bool {
        (self.round > 0 || self.solver.assign(aspect, value)) && self.advance()
    }

    fn undo(&mut self, aspect: usize, value: usize) {
        self.round = self.round.saturating_sub(1);
        if self.round == 0 {
            self.completion.clear(&mut self.solver);
            self.solver.undo(aspect, value);
        }
    }

    fn solution(&self) -> Solution {
        self.solver.solution()
    }

    fn prepare(&mut self, goal: Goal) -> bool {
        self.solver.prepare(goal) && self.advance()
    }

    fn breadth(&self, aspect: usize) -> usize {
        self.solver.breadth(aspect)
    }

    fn degree(&self, aspect: usize) -> Option<usize> {
        self.solver.degree(aspect)
    }

    fn culprit(&self) -> Option<usize> {
        self.solver.culprit()
    }

    fn label(&self, aspect: usize, value: usize) -> String {
        self.solver.label(aspect, value)
    }
}
