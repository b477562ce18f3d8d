//! The search engine of `backtrail`. It knows no problem and no file format.
//!
//! Start at [`Problem`], which is what a user implements, and then at `tree/backtracker.rs`, which searches one.
//! `bits`, `number` and `simd` are tools for all the rest. Of the other folders, each uses only those before it:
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

// For users. The package `backtrail` re-exports these, and `BitSet`, `Trail`, `Values` and `Wide` of `bits`.
pub use self::{
    contract::{
        Diagram, Goal, Key, Observer, Order, Policy, Problem, Ranking, Remark, Restarts, Rules, Scored,
        Sense, Spot, State, StateSpace, Step, Switch, Unsupported, ValueOrder, View,
    },
    facts::{Causes, Fact, Facts},
    instance::{AnyInstance, Instance},
    number::{BigUint, Count},
    run::{Monitor, Outcome, Search, Stats, Stop},
    simd::{Isa, IsaError},
};

// For the other crates of the workspace: the ready-made problems, the jobs and the lab. So is `simd`, and so are
// the members that are `#[doc(hidden)]` on the types above. They may change in any release.
pub use self::{
    cache::{
        Burden, Frontier, Heirs, Links, Room, Shortcut, Slots, Started, by_keys, by_nogoods, suits_a_sweep,
        sweep,
    },
    contract::{Arrangement, BranchingRule, Feature, Heuristics, Progress, Ranked, Theory},
    count::{
        CacheChoice, CheckIn, Children, Contest, Division, Driver, PieceCounter, PieceSampler, Pieces, Probe,
        Recipe, TREE_PLAN, Term, children, count_if_small, evaluate, probe, times,
    },
    facts::{Claim, Comparison, Moment, Report},
    instance::Ability,
    learn::{Deduced, Fate, Journal, Reasoner},
    number::{Digest, Random, Shuffle, sort_by_number, student_95},
    race::{Contender, Learning, Outlook, Race, TreeCost, TreeSearch},
    run::{Meter, OnPanic, Pulse, Run, Standing, Ticker, deal, lock, map_in_order, map_numbered, unlocked},
    schedule::{Listener, Ties, count_tree, find, list, optimise, try_to_find},
    tree::{Branch, Explorer, Move, Root, Solvable, Tactics, root_of},
};
