//! How one grid is spelled, whatever layout it stands in.

pub(super) mod cells;
pub(super) mod list;
pub(super) mod words;
