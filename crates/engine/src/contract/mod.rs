//! What a user implements or chooses.

mod diagram;
mod heuristics;
mod key;
mod objective;
mod observer;
mod problem;
mod rules;
mod successors;
mod theory;

pub use diagram::{Arrangement, Diagram, Spot};
pub use heuristics::{Heuristics, Order, Policy, Restarts, Switch, Unsupported, ValueOrder};
pub use key::Key;
pub use objective::{Scored, Sense};
pub use observer::{Observer, Remark, Step, View};
pub use problem::{Goal, Problem};
pub use rules::Rules;
pub use successors::{State, StateSpace};
pub use theory::{Progress, Theory};
