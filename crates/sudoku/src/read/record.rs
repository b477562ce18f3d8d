//! What reading gives: a record for each puzzle, readable or not.

use backtrail_message::Message;

use super::ReadOptions;
use super::spelling::cells::Notation;
use crate::{GlobalRule, Grid, Symbols};

/// A puzzle, and how its file spells digits.
#[derive(Clone, Debug)]
pub(crate) struct Puzzle {
    pub grid: Grid,
    pub symbols: Symbols,
}

impl Puzzle {
    /// Whether it is really a map of regions, whose names happen to be digits.
    pub(super) fn is_map(&self) -> bool {
        let tokens: Vec<u8> =
            self.grid.cells.iter().map(|&digit| if digit == 0 { b'.' } else { digit }).collect();
        Notation::new(self.grid.shape.size(), &ReadOptions::new()).is_map(&tokens)
    }
}

/// One puzzle's worth of input.
#[derive(Debug)]
pub(crate) struct PuzzleRecord {
    pub line: u64,
    /// The puzzle, or the cause of the fault and its remedy.
    pub puzzle: Result<Puzzle, Message>,
    /// What stands beside the puzzle, if [`Keep`] asks for any of it.
    pub beside: Option<Box<Beside>>,
}

/// What stands beside a puzzle.
#[derive(Debug, Default)]
pub(crate) struct Beside {
    /// A table's whole row, or else one note: the rest of the line, or the grid's title.
    pub fields: Vec<String>,
    /// The text of the file's own solution.
    pub solution: Option<Vec<u8>>,
    /// The whole of a line, or of a record in brackets.
    pub source: Option<Vec<u8>>,
}

/// The parts of [`Beside`] that are wanted. Copying them takes longer than solving an easy puzzle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Keep {
    pub fields: bool,
    pub solution: bool,
    pub source: bool,
    /// Whether the solution is to be judged, so that there must be no doubt about which grid it is.
    pub is_judged: bool,
}

impl PuzzleRecord {
    #[inline]
    pub(super) fn new(line: u64, puzzle: Result<Puzzle, Message>) -> Self {
        Self { line, puzzle, beside: None }
    }

    pub(super) fn with(self, fields: Vec<String>, solution: Option<&[u8]>) -> Self {
        Self {
            beside: Some(Box::new(Beside { fields, solution: solution.map(<[u8]>::to_vec), source: None })),
            ..self
        }
    }

    pub(super) fn keep_source(&mut self, source: &[u8]) {
        self.beside.get_or_insert_default().source = Some(source.to_vec());
    }

    pub(crate) fn source(&self) -> Option<&[u8]> {
        self.beside.as_ref()?.source.as_deref()
    }

    /// Gives its puzzle the rules that the options give to all.
    pub(super) fn add_rules(&mut self, rules: &[GlobalRule]) {
        let with_rules = |puzzle: Puzzle| Ok(Puzzle { grid: puzzle.grid.with_rules(rules)?, ..puzzle });
        self.puzzle = self.puzzle.clone().and_then(with_rules);
    }

    pub(crate) fn fields(&self) -> &[String] {
        self.beside.as_ref().map_or(&[], |beside| &beside.fields)
    }

    pub(crate) fn solution_text(&self) -> Option<&[u8]> {
        self.beside.as_ref()?.solution.as_deref()
    }

    /// The solution that the file gives for `puzzle`, if it gives one.
    pub(crate) fn claimed_solution(&self, puzzle: &Puzzle) -> Option<Result<Grid, Message>> {
        let shape = puzzle.grid.shape;
        let mut notation = Notation::new(shape.size(), &ReadOptions::new().symbols(puzzle.symbols));
        notation.subject = "it";
        Some(notation.parse(self.solution_text()?).map(|solution| Grid { shape, ..solution.grid }))
    }
}
