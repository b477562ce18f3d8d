//! The search engine. It knows no problem and does no I/O.
//!
//! Each folder uses only those before it in this list.
//!
//! - `facts`: what a learning search knows, such as that an aspect does not take a value.
//! - `contract`: what a user implements or chooses, such as a [`Problem`] or an [`Order`].
//! - `run`: a [`Search`] under way, with its limits and its threads.
//! - `tree`: one thread's walk through a problem's tree. Only this is compiled anew for each problem.
//! - `schedule`: spreading one tree over the threads, to find, list, count or optimise its solutions.
//! - `learn`: the search that learns from its dead ends.
//! - `race`: plain search and learning in turns, when one solution is wanted.
//! - `cache`: counting each subproblem once.
//! - `count`: a count that is made of several trees or of a kernel's pieces, and choosing whether to cache it.
//! - `instance`: what a search can be asked about, and asking it.

mod cache;
mod contract;
mod count;
mod facts;
mod instance;
mod learn;
mod race;
mod run;
mod schedule;
mod tree;

pub(crate) use cache::{
    Frontier, Heirs, Room, Shortcut, Slots, Started, by_keys, by_nogoods, suits_a_sweep, sweep,
};
pub(crate) use contract::{Arrangement, Heuristics};
pub use contract::{
    Diagram, Goal, Key, Observer, Order, Policy, Problem, Remark, Restarts, Rules, Scored, Sense, Spot,
    State, StateSpace, Step, Switch, Unsupported, ValueOrder, View,
};
pub(crate) use count::{
    CacheChoice, CheckIn, Children, Contest, Division, Driver, PieceCounter, PieceSampler, Pieces, Probe,
    Recipe, Term, children, count_if_small, evaluate, probe, times,
};
pub use facts::{Causes, Fact, Facts};
pub use instance::{AnyInstance, Instance};
pub(crate) use learn::{Fate, Journal};
pub(crate) use race::{Contender, Lanes, Learning, Race, TreeCost};
pub(crate) use run::{Meter, Pulse, Run, Standing, Ticker, deal, map_in_order, map_numbered};
pub use run::{Monitor, Outcome, Search, Stats, Stop};
pub(crate) use schedule::{Listener, Ties, count_tree, find, list, optimise, try_to_find};
pub(crate) use tree::{Branch, Explorer, Move, Root, Solvable, Tactics, root_of};
