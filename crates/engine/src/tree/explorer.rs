//! A backtracker, for code that does not know its problem's type.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::{Branch, Move, Siblings};
use crate::contract::{Observer, Step};
use crate::number::Count;
use crate::run::Stats;

/// Who is shown each step, if anyone is.
pub type Watcher<'a> = Option<&'a mut (dyn Observer + 'static)>;

/// Why [`Explorer::advance`] returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// The problem is in a solved state.
    Solution,
    OutOfFuel,
    /// The branch has no nodes left.
    Exhausted,
}

/// One thread's place in a tree, on its own copy of the problem.
pub trait Explorer: Send {
    /// Goes to the start of `branch`, replaying only the moves that are not in force already. The last move
    /// counts as a node, and may be a dead end.
    fn enter(&mut self, branch: &Branch);

    /// Searches on until the next solution, for at most `fuel` nodes, which must be 1 or more.
    fn advance(&mut self, fuel: u64, watcher: Watcher<'_>) -> Event;

    /// Searches on for at most `fuel` nodes, and adds up the solutions' weights. Returns whether nothing is left.
    fn count(&mut self, fuel: u64, solutions: &mut Count) -> bool;

    /// Gives up the untried values of the shallowest node that has any, which are likely to be the most work.
    fn split(&mut self) -> Option<Siblings>;

    /// What is left of the branch, if anything is. The search cannot go on without an [`enter`](Self::enter).
    fn suspend(&mut self) -> Option<Branch>;

    /// Unwinds the branch, so that it can be entered again and searched another way.
    fn restart(&mut self, watcher: Watcher<'_>);

    /// Whether it has left out part of the tree since the latest restart.
    fn has_skipped(&self) -> bool;

    /// Shows `observer` a step, with the state as it is.
    fn show(&self, step: Step, observer: &mut dyn Observer);

    /// The moves in force, from the root.
    fn path(&self) -> Vec<Move>;

    /// Whether one thread would get here sooner or later than to the node with these `ranks`.
    fn compare_with(&self, ranks: &[usize]) -> Ordering;

    /// Keeps to the solutions whose objective is `wanted`, until the next demand.
    fn demand(&mut self, wanted: RangeInclusive<i64>);

    /// The number of moves in force.
    fn depth(&self) -> usize;

    /// How much of the branch has been searched, from 0 to 1, as if all siblings were equally large.
    fn share_done(&self) -> f64;

    /// The work so far, over all the branches that it has entered.
    fn stats(&self) -> &Stats;

    /// How many solutions the solved state stands for.
    fn weight(&self) -> Count;

    /// The objective of the solved state.
    fn objective(&self) -> i64;

    /// For a walk by hand after an [`enter`](Self::enter): the moves from here, in ascending order of value.
    /// `None` at a solution.
    fn moves(&mut self) -> Option<Vec<Move>>;

    /// Whether `step` can be made here, whichever aspect the search would pick.
    fn allows(&self, step: Move) -> bool;

    /// Makes a move by hand. Returns `false` at a dead end.
    fn push(&mut self, step: Move) -> bool;

    /// Takes back the latest [`push`](Self::push).
    fn pop(&mut self);
}

/// An explorer that can also read off solutions of type `S`.
pub trait Finder<S>: Explorer {
    fn solution(&self) -> S;
}
