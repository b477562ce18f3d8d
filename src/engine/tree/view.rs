//! A problem as observers and policies see it.

use crate::bits::Values;
use crate::engine::contract::{Problem, View};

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
