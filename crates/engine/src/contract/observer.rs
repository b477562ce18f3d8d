//! Seeing each step of a search.

use std::fmt;

use super::Diagram;

/// One step of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A search begins at its root. One job, such as a batch or a chromatic number, can be many searches.
    Started,
    /// The search went down a branch.
    Assigned {
        /// The aspect.
        aspect: usize,
        /// Its value.
        value: usize,
    },
    /// The latest assignment failed, or left an aspect with no value.
    DeadEnd,
    /// The latest assignment completed a solution.
    Solved,
    /// The search came back up a branch.
    Undone,
}

/// What else an [`Observer`] can hear of, between the steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// A problem is about to be prepared and searched. Only [`View::settled`] is sure to work yet, and if that gives
    /// anything, the open aspects and their values.
    Posed,
    /// Preparing has shown that it has no solution, so no search starts. The same holds of the state.
    Refuted,
    /// A search that learns has undone some guesses after a dead end, and has applied its lesson where it landed.
    Jumped {
        /// How many guesses it has undone.
        guesses: usize,
    },
    /// The search has undone its guesses, in order to make others.
    Restarted,
}

/// The state of any [`Problem`](super::Problem), for code that does not know its type.
pub trait View {
    /// The number of values that an open aspect has left.
    fn size(&self, aspect: usize) -> usize;
    /// As [`Problem::degree`](super::Problem::degree).
    fn degree(&self, aspect: usize) -> Option<usize>;
    /// As [`Problem::label`](super::Problem::label).
    fn label(&self, aspect: usize, value: usize) -> String;
    /// As [`Problem::picture`](super::Problem::picture).
    fn picture(&self) -> Option<String>;
    /// As [`Problem::open_aspects`](super::Problem::open_aspects).
    fn open_aspects(&self) -> Vec<usize>;
    /// As [`Problem::values_to_show`](super::Problem::values_to_show).
    fn values(&self, aspect: usize) -> Vec<usize>;
    /// As [`Problem::settled`](super::Problem::settled).
    fn settled(&self) -> Option<Vec<(usize, usize)>>;
    /// As [`Problem::diagram`](super::Problem::diagram).
    fn diagram(&self) -> Option<Diagram>;
}

/// Sees every step of the searches that it is attached to by [`Search::observer`](crate::Search::observer).
pub trait Observer: Send {
    /// Takes a step, with the state just after it.
    fn step(&mut self, step: Step, state: &dyn View);

    /// Takes a remark, with the state at that moment.
    fn remark(&mut self, _remark: Remark, _state: &dyn View) {}

    /// Hears that the searches to come are for the next instance of a batch, which is from this `source`.
    fn next_instance(&mut self, _source: &str) {}
}

impl fmt::Debug for dyn Observer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Observer")
    }
}
