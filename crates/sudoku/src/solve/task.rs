//! The questions that can be asked of a puzzle, and what can become of it.

use backtrail_engine::{Ability, Goal};

use crate::{Grid, reasoning};

/// What to find out about each puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// A solution, and whether it is the only one. Of several, up to 9x9, the lexicographically least.
    Solve,
    /// Any solution, with no proof of uniqueness.
    SolveAny,
    /// Whether there are no, one or several solutions.
    Check,
    /// The number of solutions, up to the [`Search::limit`](backtrail_engine::Search::limit).
    Count,
    /// The [`Difficulty`](crate::Difficulty) of a puzzle that has one solution.
    Rate,
    /// Whether the solution that a file gives beside the puzzle is right. In memory, see
    /// [`Batch::run_beside`](crate::Batch::run_beside).
    Verify,
    /// One grid that stands for all that are equivalent to it: of a 9x9 grid, the least. This and the next three are for
    /// grids without diagonals, other rules or pencil marks.
    Canonical,
    /// Whether it is the first of its class. A stream writes only those that are, as they came.
    Dedupe,
    /// The same, but a stream writes a status for every puzzle.
    MarkDuplicates,
    /// Random equivalent puzzles, each with the solution beside it changed alike.
    Shuffle,
    /// The steps to its only solution, simplest first. This and the next two are for grids up to 9x9, and no variants.
    Explain,
    /// The first of those steps.
    Hint,
    /// The hardest technique that it needs.
    RateByTechnique,
    /// The puzzle without the clues that it can spare, tried in an order that is drawn from the seed.
    Minimise,
    /// Whether it has one solution and can spare no clue.
    CheckMinimal,
    /// The digits that each cell has in some solution.
    Candidates,
    /// How close the prediction beside it is to a solution.
    Score,
}

impl Task {
    /// What a checkpoint calls it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solve => "solve",
            Self::SolveAny => "solve --any",
            Self::Check => "check",
            Self::Count => "count",
            Self::Rate => "rate",
            Self::Verify => "verify",
            Self::Canonical => "canonical",
            Self::Dedupe => "dedupe",
            Self::MarkDuplicates => "dedupe --report",
            Self::Shuffle => "shuffle",
            Self::Explain => "explain",
            Self::Hint => "explain --hint",
            Self::RateByTechnique => "rate --by technique",
            Self::Minimise => "minimise",
            Self::CheckMinimal => "check --minimal",
            Self::Candidates => "candidates",
            Self::Score => "score",
        }
    }

    /// The techniques that go into it.
    #[doc(hidden)]
    pub fn abilities(self) -> &'static [Ability] {
        use Ability::*;
        match self {
            Self::Verify | Self::Canonical | Self::Dedupe | Self::MarkDuplicates => &[],
            Self::Shuffle => &[Random],
            Self::Minimise => &[Backtrack, Degrees, Learn, SolveByKernel, Random],
            _ => &[Backtrack, Degrees, Learn, SolveByKernel, CountByKernel, RandomStart],
        }
    }

    /// What its searches look for, given a limit on the solutions. Up to two are sought one at a time.
    #[doc(hidden)]
    pub fn goal(self, limit: Option<u64>) -> Goal {
        if self == Self::Count && limit.is_none_or(|limit| limit > 2) { Goal::Count } else { Goal::First }
    }

    /// Whether its answers have a place for the [effort](crate::Batch::effort).
    #[doc(hidden)]
    pub fn reports_effort(self) -> bool {
        matches!(self, Self::Solve | Self::SolveAny | Self::Check | Self::Count | Self::Rate)
    }

    /// Whether each answer hangs on the puzzles before it.
    pub(crate) fn finds_duplicates(self) -> bool {
        matches!(self, Self::Dedupe | Self::MarkDuplicates)
    }

    /// Why it cannot be done for this puzzle, if it cannot.
    #[inline]
    pub fn refusal(self, puzzle: &Grid) -> Option<&'static str> {
        use Task::*;
        let (is_variant, has_marks) = (puzzle.is_variant(), puzzle.marks.is_some());
        Some(match self {
            Canonical | Dedupe | MarkDuplicates | Shuffle if !puzzle.is_plain() => {
                "equivalence is only for grids without diagonals, other rules or pencil marks; leave this one out"
            }
            Explain | Hint | RateByTechnique if puzzle.shape.size() > reasoning::MAX_SIZE => {
                "the techniques are only for grids up to 9x9; leave this one out"
            }
            Explain | Hint | RateByTechnique | Rate if is_variant => {
                "the techniques know nothing of a variant's rules; leave this one out"
            }
            Minimise if is_variant => {
                "a variant cannot be minimised, since the output would lose its rules; leave this one out"
            }
            Minimise | CheckMinimal if has_marks => {
                "pencil marks are no clues that could be spared; give the puzzle's givens alone"
            }
            _ => return None,
        })
    }
}

/// What became of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has exactly one solution.
    Unique,
    /// It has more than one.
    Multiple,
    /// It has at least one.
    Solved,
    /// It has none.
    None,
    /// The file's own solution is right.
    Correct,
    /// The file's own solution is wrong.
    Wrong,
    /// It took longer than a puzzle may.
    Timeout,
    /// It could not be read, or the task is not for its kind.
    Invalid,
    /// The task needed no solution, and is done.
    Done,
    /// It has one solution, and can spare no clue.
    Minimal,
    /// It has one solution, and can spare a clue.
    Redundant,
    /// It is the first of its class.
    Kept,
    /// An earlier puzzle is equivalent to it.
    Duplicate,
    /// A puzzle that it was checked [against](crate::Batch::against) is equivalent to it.
    Known,
}

impl Status {
    /// Every status.
    pub const ALL: &[Self] = &[
        Self::Unique,
        Self::Multiple,
        Self::Solved,
        Self::None,
        Self::Correct,
        Self::Wrong,
        Self::Timeout,
        Self::Invalid,
        Self::Done,
        Self::Minimal,
        Self::Redundant,
        Self::Kept,
        Self::Duplicate,
        Self::Known,
    ];

    /// The word that output uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::Multiple => "multiple",
            Self::Solved => "solved",
            Self::None => "none",
            Self::Correct => "correct",
            Self::Wrong => "wrong",
            Self::Timeout => "timeout",
            Self::Invalid => "invalid",
            Self::Done => "done",
            Self::Minimal => "minimal",
            Self::Redundant => "redundant",
            Self::Kept => "kept",
            Self::Duplicate => "duplicate",
            Self::Known => "known",
        }
    }
}
