//! Sudoku: solve, check, count, rate and generate, in sizes from 4x4 to 25x25.
//!
//! A [`Batch`] runs a [`Task`] over puzzles in memory or streamed from files. Classic 9x9 grids go to a
//! vector kernel; the rest go to the general engine, as [`Sudoku`] problems.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::problems::sudoku::{Batch, Grid, Status, Task};
//!
//! let puzzle: Grid = "1... ..2. .3.. ...4".parse()?;
//! let answers = Batch::new(Task::Solve).run(&[puzzle.clone()], &Search::new()).answer()?;
//! assert_eq!(answers[0].status, Status::Unique);
//! assert!(answers[0].solution.as_ref().is_some_and(|solution| solution.solves(&puzzle)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod batch;
mod chunking;
mod difficulty;
mod fill;
mod generate;
mod geometry;
mod grid;
mod kernel;
mod model;
mod query;
mod read;
mod shape;
mod solver;
mod symbols;
mod symmetry;
mod verify;
mod write;

pub use answer::{Answer, Status, Task};
pub use batch::{Batch, Summary};
pub use difficulty::Difficulty;
pub use generate::{GenerateError, Generator};
pub use grid::Grid;
pub use model::{Propagation, Sudoku};
pub use read::{InputFormat, ReadOptions, Reader};
pub use shape::{Shape, ShapeError};
pub use symbols::{Symbols, SymbolsError};
pub use symmetry::Symmetry;
pub use verify::Clash;
pub use write::Format;
