//! How hard a puzzle is.

use backtrail_engine::{Goal, Problem};

use crate::{Grid, Propagation, Sudoku};

/// The simplest kind of reasoning that solves a puzzle from start to finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// Naked and hidden singles.
    Singles,
    /// Singles, and locked candidates (pointing and claiming).
    Locked,
    /// Anything more, which this solver does by guessing.
    Guessing,
}

impl Difficulty {
    /// Every difficulty, easiest first.
    pub const ALL: &[Self] = &[Self::Singles, Self::Locked, Self::Guessing];

    /// The word that `--difficulty` takes and `sudoku rate` prints.
    pub fn name(self) -> &'static str {
        match self {
            Self::Singles => "singles",
            Self::Locked => "locked",
            Self::Guessing => "guessing",
        }
    }

    /// `easy`, `medium` or `hard`.
    pub fn plain_name(self) -> &'static str {
        match self {
            Self::Singles => "easy",
            Self::Locked => "medium",
            Self::Guessing => "hard",
        }
    }

    /// The difficulty of a puzzle that has one solution.
    pub(crate) fn of(puzzle: &Grid) -> Self {
        let easier = [Self::Singles, Self::Locked];
        easier.into_iter().find(|difficulty| difficulty.is_enough_for(puzzle)).unwrap_or(Self::Guessing)
    }

    /// Whether this much reasoning fills the grid. If it does so without guessing, the solution is unique.
    pub(crate) fn is_enough_for(self, puzzle: &Grid) -> bool {
        let propagation = match self {
            Self::Singles => Propagation::HiddenSingles,
            Self::Locked => Propagation::LockedCandidates,
            Self::Guessing => return true,
        };
        let mut problem = Sudoku::new(puzzle, propagation);
        problem.prepare(Goal::First) && problem.open_aspects().next().is_none()
    }
}
