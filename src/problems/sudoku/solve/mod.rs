//! Answering questions about grids in memory: on the vector kernel if they are classic, else on the general engine.

pub(super) mod answer;
pub(super) mod chunking;
pub(super) mod difficulty;
pub(super) mod geometry;
mod kernel;
pub(super) mod model;
pub(super) mod query;
mod rules;
pub(super) mod solver;
