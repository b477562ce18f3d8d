//! What a problem can do beyond being searched, so that a front end can refuse a setting that would not act.

use crate::contract::Goal;

/// A technique that only some problems have. Ask an instance with [`Instance::can`](super::Instance::can).
///
/// Each ready-made problem also lists them in a constant, `ABILITIES`, for those who have no instance yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    /// The backtracker searches it, so it follows heuristics, and its search can be drawn or watched.
    Backtrack,
    /// Its aspects have the [`degree`](crate::Problem::degree) that some orders need.
    Degrees,
    /// A search for one solution can learn from its dead ends.
    Learn,
    /// A count can use a cache.
    Cache,
    /// It is reduced, or has its symmetry broken, unless the user asks for the general engine.
    Reduce,
    /// A vector kernel can find its solutions.
    SolveByKernel,
    /// A vector kernel can count its solutions.
    CountByKernel,
    /// One of its kernels keeps lists, whose memory can be bounded.
    KeepLists,
    /// A list may have to remember its solutions, within a bound on the memory.
    RememberListed,
    /// A search for one solution makes random choices, unless the user names heuristics.
    RandomStart,
    /// It may make random choices whatever the goal and the heuristics.
    Random,
}

impl Ability {
    /// What is so of a problem that lacks it.
    pub fn if_lacking(self) -> &'static str {
        match self {
            Self::Backtrack => "this takes no search",
            Self::Degrees => "this problem has no degrees",
            Self::Learn => "this problem does not learn from its dead ends",
            Self::Cache => "this problem has no cache",
            Self::Reduce => "there is only one engine for this",
            Self::SolveByKernel | Self::CountByKernel => "no vector kernel runs",
            Self::KeepLists | Self::RememberListed => "nothing is learned, cached or listed",
            Self::RandomStart | Self::Random => "nothing is chosen at random",
        }
    }

    /// Why it is of no use in a search for this `goal`, if it is of none.
    pub fn misses(self, goal: Goal) -> Option<&'static str> {
        match self {
            Self::Learn | Self::SolveByKernel | Self::RandomStart if !goal.wants_one() => {
                Some("it is for a search for one solution")
            }
            Self::Cache if goal != Goal::Count => Some("only a count uses a cache"),
            Self::CountByKernel | Self::KeepLists if goal != Goal::Count => Some("it is for a count"),
            Self::RememberListed if goal != Goal::All => Some("it is for a list"),
            _ => None,
        }
    }
}
