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

pub mod bits;
mod cache;
mod contract;
mod count;
mod facts;
mod instance;
mod learn;
mod machine;
mod number;
mod race;
mod run;
mod schedule;
pub mod simd;
mod tree;

pub use cache::{
    Burden, Frontier, Heirs, Links, Room, Shortcut, Slots, Started, by_keys, by_nogoods, suits_a_sweep, sweep,
};
pub use contract::{
    Arrangement, Diagram, Goal, Heuristics, Key, Observer, Order, Policy, Problem, Remark, Restarts, Rules,
    Scored, Sense, Spot, State, StateSpace, Step, Switch, Unsupported, ValueOrder, View,
};
pub use count::{
    CacheChoice, CheckIn, Children, Contest, Division, Driver, PieceCounter, PieceSampler, Pieces, Probe,
    Recipe, Term, children, count_if_small, evaluate, probe, times,
};
pub use facts::{Causes, Fact, Facts};
pub use instance::{Ability, AnyInstance, Instance};
pub use learn::{Fate, Journal};
pub use num_bigint::BigUint;
pub use number::{Count, Digest, Random, Shuffle, student_95};
pub use race::{Contender, Lanes, Learning, Race, TreeCost};
pub use run::{
    Meter, Monitor, Outcome, Pulse, Run, Search, Standing, Stats, Stop, Ticker, deal, map_in_order,
    map_numbered,
};
pub use schedule::{Listener, Ties, count_tree, find, list, optimise, try_to_find};
pub use simd::{Isa, IsaError};
pub use tree::{Branch, Explorer, Move, Root, Solvable, Tactics, root_of};
