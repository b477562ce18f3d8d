//! Tests of the library through its public API. Each answer is checked against code that shares nothing with it.

mod engine;
mod queens;
mod sudoku;
mod sudoku_formats;
mod sudoku_generator;
mod support;
