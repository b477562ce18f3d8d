//! The search engine. It knows no problem and does no I/O.
//!
//! Each folder uses only those before it in this list.
//!
//! - `facts`: what a learning search knows, such as that an aspect does not take a value.
//! - `contract`: what a user implements or chooses, such as a [`Problem`] or an [`Order`].
//! - `run`: a [`Search`] under way, with its limits and its threads.
//! - `tree`: one thread's walk through a problem's tree. Only this is compiled anew for each problem.
//! - `schedule`: spreading one tree over the threads, to find, list or count its solutions.
//! - `learn`: the search that learns from its dead ends.
//! - `race`: plain search and learning in turns, when one solution is wanted.
//! - `count`: a count that is made of several trees, or of a kernel's pieces.
//! - `instance`: what a search can be asked about, and asking it.

mod contract;
mod count;
mod facts;
mod instance;
mod learn;
mod race;
mod run;
mod schedule;
mod tree;

pub(crate) use contract::Heuristics;
pub use contract::{
    Goal, Observer, Order, Policy, Problem, Restarts, Rules, State, StateSpace, Step, Switch, Unsupported,
    ValueOrder, View,
};
pub(crate) use count::{CheckIn, Division, Driver, PieceCounter, PieceSampler, Pieces, Recipe, Term};
pub use facts::{Causes, Fact, Facts};
pub use instance::{AnyInstance, Instance};
pub(crate) use learn::{Fate, Journal};
pub(crate) use race::{Contender, Lanes, Learning, Race, TreeCost};
pub(crate) use run::{Meter, Pulse, Run, Standing, Stride, Ticker, deal, map_in_order, map_numbered};
pub use run::{Monitor, Outcome, Search, Stats, Stop};
pub(crate) use schedule::{Listener, count_tree, find, list, try_to_find};
pub(crate) use tree::{Branch, Explorer, Move, Root, Solvable, Tactics, root_of};
