//! Sudoku. Each answer is checked against code that shares nothing with the solver.

mod beside;
mod collections;
mod files;
mod formats;
mod generator;
mod reasoning;
mod solving;
mod variants;
