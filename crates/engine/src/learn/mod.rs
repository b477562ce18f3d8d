//! The search that learns from its dead ends. It sees a problem only as [`Rules`](super::Rules) or a [`Theory`](super::Theory).
//!
//! A `learner` guesses, and its `deducer` draws the conclusions. At a dead end, `analysis` finds the few facts
//! that are to blame. They are kept among the `nogoods`, so that the same failure is never met twice, until
//! `forgetting` finds them idle. The `guesser` turns to whatever failed lately, and `pace` says when to restart.
//! A `team` runs a learner on each thread, and an `oracle` asks one many questions. A `reasoner` lets a theory guess for itself.

mod activity;
mod analysis;
mod audit;
mod deducer;
mod forgetting;
mod guesser;
mod learner;
mod log;
mod nogoods;
mod oracle;
mod pace;
mod reasoner;
mod shortening;
mod shown;
mod team;

pub use log::Fate;
pub(super) use oracle::Oracle;
pub use reasoner::{Deduced, Reasoner};
pub use team::{Journal, Team};
