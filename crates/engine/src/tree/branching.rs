//! How a node's branches are chosen and remembered.

use std::ops::RangeInclusive;

use super::Move;
use crate::bits::Values;
use crate::contract::Problem;

/// The backtracker's policy: it picks each node's aspect, and deals out that aspect's values.
pub(super) trait Branching<P: Problem>: Send {
    /// The values that a node has yet to try.
    type Untried: Send;

    /// Whether an observer may be watching. If not, the search loop has no code for one.
    const SHOWS_STEPS: bool;

    /// Stands in for the parent of the node at the end of `path`. It has no values.
    fn start(&mut self, path: &[Move]) -> Self::Untried;

    /// Picks the aspect of the node that `step` led to; `None` if the node is a solution.
    fn open(&mut self, problem: &mut P, parent: &Self::Untried, step: Move)
    -> Option<(usize, Self::Untried)>;

    /// [`open`](Self::open) for a node whose aspect was picked before. Its values must ascend.
    fn reopen(&mut self, problem: &mut P, parent: &Self::Untried, step: Move, aspect: usize)
    -> Self::Untried;

    fn next(&mut self, untried: &mut Self::Untried) -> Option<usize>;

    fn count(untried: &Self::Untried) -> usize;

    /// Hears of a dead end at the aspect of this `guess`, and may ask which aspect is to blame.
    #[inline(always)]
    fn blame(&mut self, _guess: usize, _culprit: impl FnOnce() -> usize) {}

    /// Makes a dead end of each node that cannot reach a `wanted` objective.
    fn demand(&mut self, _wanted: RangeInclusive<i64>) {}

    /// Whether it has left out values since the latest restart.
    fn has_skipped(&self) -> bool {
        false
    }

    /// Changes the choices to come, because the search is starting over.
    fn restart(&mut self) {}
}

/// Ascending values, taken straight from the problem's bit set: the fast path.
///
/// The aspect is the most constrained one, or else the first. Deciding that at run time would cost up to 8%.
pub(super) struct Direct<const MOST_CONSTRAINED: bool>;

impl<P: Problem, const MOST_CONSTRAINED: bool> Branching<P> for Direct<MOST_CONSTRAINED> {
    type Untried = P::Values;

    const SHOWS_STEPS: bool = false;

    fn start(&mut self, _path: &[Move]) -> P::Values {
        P::Values::default()
    }

    #[inline(always)]
    fn open(&mut self, problem: &mut P, _parent: &P::Values, _step: Move) -> Option<(usize, P::Values)> {
        let aspect =
            if MOST_CONSTRAINED { problem.most_constrained() } else { problem.open_aspects().next() }?;
        Some((aspect, problem.values(aspect)))
    }

    fn reopen(&mut self, problem: &mut P, _parent: &P::Values, _step: Move, aspect: usize) -> P::Values {
        problem.values(aspect)
    }

    #[inline(always)]
    fn next(&mut self, untried: &mut P::Values) -> Option<usize> {
        untried.pop_first()
    }

    fn count(untried: &P::Values) -> usize {
        untried.size()
    }
}
