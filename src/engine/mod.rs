//! The search engine. It knows no problem and does no I/O.
//!
//! From the outside in: a [`Search`] holds the settings and starts a `Run`, which owns the limits.
//! The `scheduler` spreads the tree over workers; each drives a `Backtracker` over its own copy of the
//! [`Problem`], asks a `Branching` what to try next, and hands solutions to a `Collector`.

mod backtracker;
mod branching;
mod collector;
mod count;
mod digest;
mod division;
mod heuristics;
mod instance;
mod meter;
mod monitor;
mod observer;
mod outcome;
mod pipeline;
mod problem;
mod random;
mod run;
mod scheduler;
mod search;
mod successors;
mod tree;
mod worker;

pub(crate) use backtracker::{Move, Position};
pub use count::Count;
pub(crate) use digest::Digest;
pub(crate) use division::{Division, Formula, PieceCounter, PieceSampler, Pieces, Report, Term};
pub use heuristics::{Order, Policy, Restarts, Unsupported, ValueOrder};
pub use instance::Instance;
pub(crate) use instance::Request;
pub(crate) use meter::{Pulse, Stride, Ticker};
pub use monitor::Monitor;
pub use observer::{Observer, Step, View};
pub use outcome::{Outcome, Stats, Stop};
pub(crate) use pipeline::{map_in_order, map_numbered};
pub use problem::{Goal, Problem};
pub(crate) use random::{Random, Shuffle};
pub(crate) use run::Run;
pub use search::Search;
pub use successors::{State, StateSpace};
pub(crate) use tree::{Explorer, Tree, tree_of};
