//! Seeing each step of a search.

/// One step of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
}

/// Sees every step of the searches that it is attached to by [`Search::observer`](crate::Search::observer).
pub trait Observer: Send {
    /// Takes a step, with the state just after it.
    fn step(&mut self, step: Step, state: &dyn View);
}
