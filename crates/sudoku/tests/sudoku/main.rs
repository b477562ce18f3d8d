//! Sudoku. Each answer is checked against code that shares nothing with the solver.

mod beside;
mod collections;
mod equivalence;
mod files;
mod formats;
mod generator;
mod hunts;
mod reasoning;
mod solving;
mod trials;
mod variants;
