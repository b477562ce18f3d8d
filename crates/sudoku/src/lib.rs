//! Sudoku: solve, check, count, rate, explain, deduplicate, score and generate, in sizes from 4x4 to 25x25.
//!
//! A [`Batch`] runs a [`Task`] over puzzles in memory or streamed from files. Classic 9x9 grids go to a
//! vector kernel; the rest go to the general engine, as [`Sudoku`] problems.
//!
//! Start at `batch`. Each thread takes puzzles from `read`, has `solve` answer them, and words the answers with `write`.
//! `reasoning` solves as a person does, `equivalence` finds duplicates, `variant` adds rules, `generate` makes puzzles,
//! and `hunt` searches for rare ones.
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

mod batch;
mod equivalence;
mod generate;
mod geometry;
mod grid;
mod hunt;
mod read;
mod reasoning;
mod score;
mod shape;
mod sheet;
mod solve;
mod symbols;
mod variant;
mod verify;
mod write;

pub use batch::{Batch, BatchSummary};
pub use equivalence::classes::{PuzzleClasses, PuzzlePlace};
pub use generate::{GenerateError, Generator, Symmetry};
pub use grid::Grid;
pub use hunt::{Aim, Find, Hunt, HuntError, HuntFormat};
pub use read::{InputFormat, ReadOptions, Reader};
pub use reasoning::step::ReasoningStep;
pub use reasoning::technique::{Rating, Technique, TrialNeed};
pub use score::{Accuracy, Score};
pub use shape::{Shape, ShapeError};
pub use sheet::Sheet;
pub use solve::answer::Answer;
pub use solve::difficulty::Difficulty;
pub use solve::model::{Propagation, Sudoku};
pub use solve::task::{Status, Task};
pub use symbols::{Symbols, SymbolsError};
pub use variant::GlobalRule;
pub use verify::DigitClash;
pub use write::Format;
