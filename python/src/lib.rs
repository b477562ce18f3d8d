//! The native half of the Python package. It takes and returns plain data; `python/backtrail` gives that its manners.

mod campaign;
mod graph;
mod lab;
mod model;
mod operand;
mod problem;
mod ranking;
mod ready_made;
mod remedies;
mod settings;
mod solutions;
mod sudoku;
mod watch;

use pyo3::prelude::*;

/// Runs the command, and returns its exit code. The first of the `words` is the program.
#[pyfunction]
fn command(py: Python<'_>, words: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| backtrail_command::run(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        campaign::PyCampaign,
        command,
        graph::PyGraph,
        lab::{Analysis, analyse, compare},
        model::PyModel,
        problem::PyProblem,
        ready_made::{cover, items_in_matrix, queens, sat},
        solutions::Solutions,
        sudoku::hunt::{fill_pattern, hunt_sudokus},
        sudoku::{SudokuBatch, generate_sudokus, solve_line, sudoku_problem, sudoku_statuses},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_VERTICES: usize = backtrail::graph::MAX_VERTICES;
    #[pymodule_export]
    const MAX_EDGES: usize = backtrail::graph::MAX_EDGES;
    #[pymodule_export]
    const LIMIT: i64 = backtrail::model::LIMIT;
}
