//! Counts that are made of several trees, or of a kernel's pieces.
//!
//! An instance only says what its count is made of, as a [`Division`]. Counting is evaluating that. A long
//! run cuts the same division into units, and an estimate samples it.

mod division;
mod evaluate;
mod pieces;

pub(crate) use division::{Division, Recipe, Term};
pub(super) use evaluate::evaluate;
pub(crate) use pieces::{CheckIn, Driver, PieceCounter, PieceSampler, Pieces};
