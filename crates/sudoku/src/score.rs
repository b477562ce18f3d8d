//! Judging a predicted solution.

use backtrail_message::Message;

use super::Grid;

/// How close a prediction is to a puzzle's solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Whether it is a full grid that breaks no rule, though it may not keep the givens.
    pub is_valid: bool,
    /// The first thing that keeps it from being a solution; `None` if it is one.
    pub fault: Option<Message>,
    /// The cells that have the solution's digit, out of all cells.
    pub cells: Accuracy,
    /// The same, for only the cells that are blank in the puzzle.
    pub blanks: Accuracy,
}

/// How many of some things are right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accuracy {
    /// Those that are right.
    pub right: u64,
    /// All of them.
    pub total: u64,
}

impl std::ops::AddAssign for Accuracy {
    fn add_assign(&mut self, other: Self) {
        (self.right, self.total) = (self.right + other.right, self.total + other.total);
    }
}

impl Score {
    /// A `prediction` that could not be read has no cell right. One that is another solution has them all right.
    pub(super) fn of(puzzle: &Grid, solution: &Grid, prediction: Result<&Grid, Message>) -> Self {
        let fault = match &prediction {
            Ok(grid) => grid.fault_as_solution_of(puzzle).map(Message::from),
            Err(fault) => Some(fault.clone()),
        };
        let prediction = prediction.ok().filter(|grid| grid.shape == puzzle.shape);
        let is_right = |cell: &usize| {
            fault.is_none() || prediction.is_some_and(|grid| grid.cells[*cell] == solution.cells[*cell])
        };
        let accuracy = |counts: fn(u8) -> bool| {
            let cells = || (0..puzzle.cells.len()).filter(|&cell| counts(puzzle.cells[cell]));
            Accuracy { right: cells().filter(is_right).count() as u64, total: cells().count() as u64 }
        };
        let blank = || Grid { variant: puzzle.variant.clone(), ..Grid::empty(puzzle.shape) };
        let is_valid = fault.is_none() || prediction.is_some_and(|grid| grid.solves(&blank()));
        Self { is_valid, cells: accuracy(|_| true), blanks: accuracy(|given| given == 0), fault }
    }
}
