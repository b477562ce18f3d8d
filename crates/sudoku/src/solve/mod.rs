//! Answering questions about grids in memory: on the vector kernel if they are classic, else on the general engine.

pub(super) mod answer;
mod candidates;
pub(super) mod chunking;
mod clues;
pub(super) mod difficulty;
mod kernel;
pub(super) mod model;
pub(super) mod query;
pub(super) mod question;
mod rules;
pub(super) mod solver;
pub(super) mod task;
