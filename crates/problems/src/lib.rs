//! Ready-made solvers. Each has its own model, reader, writer and verifier, and knows no other.

pub mod colouring;
pub mod cover;
pub mod flatzinc;
pub mod game;
pub mod magic;
pub mod queens;
pub mod route;
pub mod sat;
pub mod sudoku;

#[cfg(test)]
mod cache_tests;
#[cfg(test)]
mod undo_tests;
