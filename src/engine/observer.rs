//! Hooks into each step of a search.

/// Sees each step of [`Search::observe`](super::Search::observe), with the state just after it.
///
/// Other searches use `()`, whose empty hooks compile to nothing.
pub trait Observer<P> {
    /// The search went down a branch.
    fn assigned(&mut self, _problem: &P, _aspect: usize, _value: usize) {}

    /// The latest assignment failed, or left an aspect with no value.
    fn dead_end(&mut self, _problem: &P) {}

    /// The latest assignment completed a solution.
    fn solved(&mut self, _problem: &P) {}

    /// The search came back up a branch.
    fn undone(&mut self, _problem: &P, _aspect: usize, _value: usize) {}
}

impl<P> Observer<P> for () {}
