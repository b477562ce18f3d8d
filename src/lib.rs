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

pub use backtrail_engine::{
    AnyInstance, BigUint, Causes, Count, Diagram, Fact, Facts, Goal, Instance, Isa, IsaError, Key, Monitor,
    Observer, Order, Outcome, Policy, Problem, Ranking, Remark, Restarts, Rules, Scored, Search, Sense, Spot,
    State, StateSpace, Stats, Step, Stop, Switch, Unsupported, ValueOrder, View,
};
pub use backtrail_io::text::{Encoding, EncodingError, Input, InputError};
#[doc(inline)]
pub use backtrail_jobs as jobs;
#[doc(inline)]
pub use backtrail_lab as lab;
pub use backtrail_message::{Advice, Message, Remedy};
pub use backtrail_problems::graph;

/// Bit sets and the trail: what a problem's state is made of.
pub mod bits {
    pub use backtrail_engine::bits::{BitSet, Trail, Values, Wide};
}

/// Writing files so that none is lost or left short, on a cluster's file system too.
///
/// A [`Draft`](files::Draft) takes the place of the old file only once it is whole.
///
/// ```
/// use std::io::Write;
///
/// use backtrail::files::Draft;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("count.txt");
/// let mut draft = Draft::new(&path)?;
/// writeln!(draft, "92")?;
/// assert!(!path.exists());
/// draft.commit()?;
/// assert_eq!(std::fs::read_to_string(&path)?, "92\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub mod files {
    pub use backtrail_io::files::Draft;
}

/// State a problem as variables and constraints, and search it like any other.
///
/// [`Model`](model::Model) has an example and lists the constraints. [`Expr`](model::Expr) and
/// [`Condition`](model::Condition) have the operators.
pub mod model {
    pub use backtrail_model::{
        CompiledModel, Condition, Expr, LIMIT, Model, ModelError, Pick, Solution, Split, Var, lists,
    };
}

/// Ready-made solvers. Each has its own model, reader, writer and verifier, and knows no other.
pub mod problems {
    pub use backtrail_model::flatzinc;
    pub use backtrail_problems::{colouring, cover, game, magic, route, sat};
    #[doc(inline)]
    pub use {backtrail_queens as queens, backtrail_sudoku as sudoku};
}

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
