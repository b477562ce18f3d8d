//! The trait through which a problem with a state of its own explains itself.

use crate::facts::{Claim, Moment, Report};

/// How far a theory has got with what follows from the claims that it has heard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// Nothing more follows.
    Settled,
    /// It has more to do.
    Unfinished,
    /// It is at a dead end.
    Failed,
}

/// Constraints on integers, which it narrows itself. Unlike [`Rules`](super::Rules), it has a state and can speak of bounds.
pub trait Theory {
    /// Opens a level, for a guess.
    fn descend(&mut self);

    /// Takes back all but this many levels.
    fn go_back_to(&mut self, level: u32);

    /// Makes a claim hold that is not false yet, because of a guess or a nogood, and reports the change.
    fn hear(&mut self, claim: Claim, report: &mut Report<'_>);

    /// Draws some conclusions, and reports them.
    fn propagate(&mut self, report: &mut Report<'_>) -> Progress;

    /// Whether a claim is true or false by now.
    fn verdict(&self, claim: Claim) -> Option<bool>;

    /// When a claim came to hold that did not before the first guess.
    fn moment(&self, claim: Claim) -> Moment;

    /// Appends claims that held before such a claim did, and from which it follows. For `None`, they cannot all hold, and
    /// have caused the failure. Those that held before the first guess are left out.
    fn explain(&mut self, claim: Option<Claim>, causes: &mut Vec<Claim>);
}
