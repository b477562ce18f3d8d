//! Tests of the real binary: its output, its exit codes and its files.

mod contract;
mod jobs;
mod lab;
mod problems;
mod queens;
mod sudoku;
mod support;
