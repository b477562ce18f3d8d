//! Why a model cannot be searched.

use crate::variables::LIMIT;

/// The first mistake that was made in stating a [`Model`](super::Model).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// A number, or an expression that needs a variable of its own, may be greater than [`LIMIT`].
    #[error(
        "a number or an expression may lie outside ±{LIMIT}; narrow the ranges of the variables, or scale the numbers down"
    )]
    Overflow,
    /// A variable of one model was used in another.
    #[error("a variable of another model was used; make each variable with the model that constrains it")]
    ForeignVariable,
    /// The arguments of a constraint do not fit together, for this reason.
    #[error("{0}")]
    Arguments(String),
}
