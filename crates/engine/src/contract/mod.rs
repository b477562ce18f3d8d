//! What a user implements or chooses.

mod branching_rule;
mod diagram;
mod heuristics;
mod key;
mod objective;
mod observer;
mod problem;
mod ranking;
mod rules;
mod successors;
mod theory;

pub use branching_rule::BranchingRule;
pub use diagram::{Arrangement, Diagram, Spot};
pub use heuristics::{Heuristics, Order, Policy, Restarts, Switch, Unsupported, ValueOrder};
pub use key::Key;
pub use objective::{Scored, Sense};
pub use observer::{Observer, Remark, Step, View};
pub use problem::{Goal, Problem};
pub(crate) use ranking::Candidate;
pub use ranking::{Feature, Ranked, Ranking};
pub use rules::Rules;
pub use successors::{State, StateSpace};
pub use theory::{Progress, Theory};
