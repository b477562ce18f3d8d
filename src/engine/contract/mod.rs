//! What a user implements or chooses.

mod heuristics;
mod observer;
mod problem;
mod successors;

pub(crate) use heuristics::Heuristics;
pub use heuristics::{Order, Policy, Restarts, Unsupported, ValueOrder};
pub use observer::{Observer, Step, View};
pub use problem::{Goal, Problem};
pub use successors::{State, StateSpace};
