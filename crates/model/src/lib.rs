//! Constraint models: state a problem as variables and constraints, or read it from FlatZinc, and search it like any other.
//!
//! Start at [`Model`], which has an example and lists the constraints. [`Expr`] and [`Condition`] have the operators.
//!
//! The modules, from the bottom up. Each uses only those before it.
//! - `store`: domains and the trail.
//! - `variables`: variables as a model states them, and their ranges.
//! - `network`: what a change sets off.
//! - `constraints`: one a file.
//! - `relaxation`: the inequalities over real numbers, which bound an objective.
//! - `search`: the network as a problem of the engine's.
//! - `learning`: the network as a theory of the engine's learner, and the guesses for that.
//! - `statement`: what a user writes, and compiling it.
//! - `solve`: the searches that answer each question about a compiled model.
//! - [`flatzinc`]: reading a file into a model, and writing its solutions.

mod constraints;
pub mod flatzinc;
mod learning;
mod network;
mod relaxation;
mod search;
mod solve;
mod statement;
mod store;
mod variables;

pub use self::search::{Pick, Split};
pub use self::solve::CompiledModel;
pub use self::statement::{Condition, Expr, Model, ModelError, lists};
pub(crate) use self::variables::Flag;
pub use self::variables::{LIMIT, Solution, Var};
