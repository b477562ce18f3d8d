//! A parallel backtracking search engine, with vector kernels for N-Queens and Sudoku.
//!
//! - To solve a problem of your own, state it as a [`model`], or implement [`Problem`] (or the simpler [`State`]).
//!   Then give it to a [`Search`].
//! - [`problems`] holds the ready-made solvers. A [`Search`] takes them just the same.
//! - [`jobs`] estimates, checkpoints and shards counts that take long.
//! - [`files`] writes results so that none is lost or left short.
//! - [`lab`] compares heuristics and draws searches.
//! - Every search returns an [`Outcome`], which says whether it was complete.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::problems::queens::Queens;
//!
//! assert_eq!(Search::new().count(&Queens::new(12)?).answer()?, 14_200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default `cli` feature only builds the command. Turn it off to drop clap and the terminal crates.

pub mod bits;
mod engine;
pub mod files;
pub mod graph;
pub mod jobs;
pub mod lab;
mod machine;
pub mod model;
mod number;
pub mod problems;
mod simd;
mod text;

pub use engine::{
    AnyInstance, Causes, Diagram, Fact, Facts, Goal, Instance, Key, Monitor, Observer, Order, Outcome,
    Policy, Problem, Remark, Restarts, Rules, Scored, Search, Sense, Spot, State, StateSpace, Stats, Step,
    Stop, Switch, Unsupported, ValueOrder, View,
};
pub use num_bigint::BigUint;
pub use number::Count;
pub use simd::{Isa, IsaError};
pub use text::{Encoding, EncodingError, Input, InputError};

/// The manual's programs are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/writing-a-problem.md")]
struct WritingAProblem;

#[cfg(doctest)]
#[doc = include_str!("../docs/learning.md")]
struct LearningFromDeadEnds;

#[cfg(doctest)]
#[doc = include_str!("../docs/counting.md")]
struct CountingWithACache;

#[cfg(doctest)]
#[doc = include_str!("../docs/models.md")]
struct ConstraintModels;
