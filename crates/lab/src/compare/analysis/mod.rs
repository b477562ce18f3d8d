//! What the runs of a comparison show.

pub mod pairs;
pub mod portfolio;
pub mod quality;
pub mod statistics;
pub mod summary;
pub mod sweep;
pub mod trials;
