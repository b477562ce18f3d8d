//! What a race needs of those who run in it.

use crate::contract::Goal;
use crate::run::{Run, Standing, Stop};

/// How far a contender thinks it is from an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// The estimate of a tree, which is infinite until it has one.
    StepsLeft(f64),
    /// It is of a kind that cannot tell.
    Unknowable,
}

/// A search for one solution that can pause. By [`Goal::First`], nothing that it returns may hang on the threads,
/// but for how soon it refutes.
pub trait Contender<S> {
    /// Searches on for about this many `steps`.
    fn take_turn(
        &mut self,
        run: &Run,
        goal: Goal,
        steps: u64,
        is_favourite: bool,
    ) -> Result<Standing<S>, Stop>;

    /// The work so far.
    fn steps(&self) -> u64;

    /// The fewest steps in which it can do anything, such as setting itself up. At least 1.
    fn shortest_turn(&self) -> u64;

    /// How far it is from an answer.
    fn outlook(&self) -> Outlook {
        Outlook::Unknowable
    }
}
