//! Seeing each step of a search.

use super::Problem;
use crate::bits::Values;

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

/// The state of any [`Problem`], for code that does not know its type.
pub trait View {
    /// The number of values that an open aspect has left.
    fn size(&self, aspect: usize) -> usize;
    /// As [`Problem::degree`].
    fn degree(&self, aspect: usize) -> Option<usize>;
    /// As [`Problem::label`].
    fn label(&self, aspect: usize, value: usize) -> String;
    /// As [`Problem::picture`].
    fn picture(&self) -> Option<String>;
}

/// Keeps [`View`]'s methods off the problem itself, where they would clash with its own.
pub(super) struct Viewed<'a, P>(pub &'a P);

impl<P: Problem> View for Viewed<'_, P> {
    fn size(&self, aspect: usize) -> usize {
        self.0.values(aspect).size()
    }

    fn degree(&self, aspect: usize) -> Option<usize> {
        self.0.degree(aspect)
    }

    fn label(&self, aspect: usize, value: usize) -> String {
        self.0.label(aspect, value)
    }

    fn picture(&self) -> Option<String> {
        self.0.picture()
    }
}

/// Sees every step of the searches that it is attached to by [`Search::observer`](super::Search::observer).
pub trait Observer: Send {
    /// Takes a step, with the state just after it.
    fn step(&mut self, step: Step, state: &dyn View);
}

/// What the backtracker calls. For `()` it compiles to nothing.
pub(super) trait Hook<P> {
    fn call(&mut self, _step: Step, _problem: &P) {}
}

impl<P> Hook<P> for () {}

impl<P: Problem> Hook<P> for Option<&mut (dyn Observer + 'static)> {
    fn call(&mut self, step: Step, problem: &P) {
        if let Some(observer) = self {
            observer.step(step, &Viewed(problem));
        }
    }
}
