//! A problem as observers and policies see it.

use crate::bits::Values;
use crate::contract::{Diagram, Problem, View};

/// Keeps [`View`]'s methods off the problem itself, where they would clash with its own.
pub(super) struct Viewed<'a, P>(pub &'a P);

impl<P: Problem> View for Viewed<'_, P> {
    fn size(&self, aspect: usize) -> usize {
        self.0.breadth(aspect)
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

    fn open_aspects(&self) -> Vec<usize> {
        self.0.open_aspects().collect()
    }

    fn values(&self, aspect: usize) -> Vec<usize> {
        self.0.values_to_show(aspect).members().collect()
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        self.0.settled()
    }

    fn diagram(&self) -> Option<Diagram> {
        self.0.diagram()
    }
}
