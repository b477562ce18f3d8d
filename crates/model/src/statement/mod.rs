//! What a user writes, and compiling it.

mod bounding;
mod compiling;
mod error;
mod expr;
mod globals;
pub mod lists;
mod lowering;
mod model;
mod naming;
mod tallies;

pub use self::error::ModelError;
pub use self::expr::{Condition, Expr};
pub use self::model::Model;
