//! The search of a model that learns from its dead ends.
//!
//! The engine's reasoner keeps the nogoods, and the `theory` is the network as that sees it. A `pupil` makes the guesses,
//! in episodes of several kinds, which its `schedule` deals out.

mod audit;
mod guessing;
mod neighbourhood;
mod pupil;
mod schedule;
mod theory;

pub use self::pupil::Pupil;
pub use self::schedule::Style;
