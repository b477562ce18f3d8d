//! Ready-made solvers. Each has its own model, reader, writer and verifier, and knows no other.

pub mod queens;
pub mod sudoku;
