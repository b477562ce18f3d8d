//! What a user implements or chooses.

mod diagram;
mod heuristics;
mod key;
mod objective;
mod observer;
mod problem;
mod rules;
mod successors;

pub(crate) use diagram::Arrangement;
pub use diagram::{Diagram, Spot};
pub(crate) use heuristics::Heuristics;
pub use heuristics::{Order, Policy, Restarts, Switch, Unsupported, ValueOrder};
pub use key::Key;
pub use objective::{Scored, Sense};
pub use observer::{Observer, Remark, Step, View};
pub use problem::{Goal, Problem};
pub use rules::Rules;
pub use successors::{State, StateSpace};
