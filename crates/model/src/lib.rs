//! State a problem as variables and constraints, and search it like any other.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::model::Model;
//!
//! let mut model = Model::new();
//! let letters @ [s, e, n, d, m, o, r, y] = std::array::from_fn(|_| model.int(0..=9));
//! model.all_different(letters);
//! model.require(s.ne(0) & m.ne(0));
//! let (send, more) = (1000 * s + 100 * e + 10 * n + d, 1000 * m + 100 * o + 10 * r + e);
//! model.require((send + more).eq(10000 * m + 1000 * o + 100 * n + 10 * e + y));
//! let solution = Search::new().first(&model.compile()?).answer()?.expect("it has a solution");
//! assert_eq!(solution.values(&[m, o, n, e, y]), [1, 0, 6, 5, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Model`] lists the constraints, and [`Expr`] and [`Condition`] the operators.

// From the bottom up; each uses only those before it.
// - `store`: domains and the trail.
// - `variables`: variables as a model states them, and their ranges.
// - `network`: what a change sets off.
// - `constraints`: one a file.
// - `search`: the network as a problem of the engine's.
// - `statement`: what a user writes, and compiling it.
pub(crate) mod constraints;
pub mod flatzinc;
mod network;
mod search;
mod statement;
mod store;
mod variables;

pub use self::search::{Pick, Split};
pub use self::statement::{CompiledModel, Condition, Expr, Model, ModelError};
pub(crate) use self::variables::Flag;
pub use self::variables::{LIMIT, Solution, Var};
