//! Grids that are the same but for the order of their lines and the names of their digits.

pub(super) mod canonical;
pub(super) mod classes;
pub(super) mod rearrangement;
pub(super) mod refinement;
