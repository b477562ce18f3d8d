//! Counts that are made of several trees, or of a kernel's pieces.
//!
//! An instance only says what its count is made of, as a [`Division`]. Counting is evaluating that. A long
//! run cuts the same division into units, and an estimate samples it.

mod contest;
mod division;
mod evaluate;
mod forecast;
mod pieces;
mod probe;
mod trial;

pub use contest::Contest;
pub use division::{Division, Recipe, TREE_PLAN, Term};
pub use evaluate::evaluate;
pub use pieces::{CheckIn, Driver, PieceCounter, PieceSampler, Pieces};
pub use probe::{Children, Probe, children, count_if_small, probe, times};
pub use trial::CacheChoice;
