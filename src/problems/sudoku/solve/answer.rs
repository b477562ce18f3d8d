//! The questions that can be asked of a puzzle, and their answers.

use std::time::Duration;

use super::query::{Query, SolutionTally};
use super::solver::Solver;
use crate::engine::{Run, Stop, count_tree, root_of};
use crate::problems::sudoku::{Difficulty, Grid, Propagation, Sudoku};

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
    /// The number of solutions, up to the [`Search::limit`](crate::Search::limit).
    Count,
    /// The [`Difficulty`] of a puzzle that has one solution.
    Rate,
    /// Whether the solution that a file gives beside the puzzle is right. Only a file can be verified.
    Verify,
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
        }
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
    /// It could not be read.
    Invalid,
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
        }
    }
}

/// What a [`Task`] found out about one puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// What became of the puzzle.
    pub status: Status,
    /// The solution, if the task is to solve and there is one.
    pub solution: Option<Grid>,
    /// The solutions seen: all of them, unless `is_lower_bound`.
    pub count: u64,
    /// Whether the search ended without looking for more solutions than `count`.
    pub is_lower_bound: bool,
    /// The rating, if the task is to rate and the puzzle is unique.
    pub difficulty: Option<Difficulty>,
    /// The guesses that the general engine needs to find two solutions or prove that it cannot, if asked for.
    pub effort: Option<u64>,
}

impl Answer {
    pub(crate) fn bare(status: Status) -> Self {
        Self { status, solution: None, count: 0, is_lower_bound: true, difficulty: None, effort: None }
    }

    fn of(tally: SolutionTally, limit: u64, keeps_solution: bool) -> Self {
        let status = match tally.count {
            0 => Status::None,
            1 if limit == 1 => Status::Solved,
            1 => Status::Unique,
            _ => Status::Multiple,
        };
        let solution = if keeps_solution { tally.solution } else { None };
        Self { solution, count: tally.count, is_lower_bound: tally.count >= limit, ..Self::bare(status) }
    }
}

/// A task, and how to go about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    pub task: Task,
    pub puzzle_timeout: Option<Duration>,
    pub propagation: Option<Propagation>,
    pub measures_effort: bool,
}

impl Question {
    /// The answers for `puzzles`; for only the first few of them if the run stops.
    pub(crate) fn answer(
        &self,
        solver: &mut Solver,
        puzzles: &[&Grid],
        run: &Run,
    ) -> (Vec<Answer>, Option<Stop>) {
        if let Ok(answers) = self.answer_together(solver, puzzles, &run.within(self.puzzle_timeout)) {
            return (answers, None);
        }
        let mut answers = Vec::new();
        for &puzzle in puzzles {
            // Puzzles share lanes, so only a second try, one at a time, can tell which of them was slow.
            let alone = if puzzles.len() == 1 {
                None
            } else {
                self.answer_together(solver, &[puzzle], &run.within(self.puzzle_timeout)).ok()
            };
            match (alone, run.check()) {
                (Some(answer), _) => answers.extend(answer),
                (None, Ok(())) => answers.push(Answer::bare(Status::Timeout)),
                (None, Err(stop)) => return (answers, Some(stop)),
            }
        }
        (answers, None)
    }

    fn answer_together(
        &self,
        solver: &mut Solver,
        puzzles: &[&Grid],
        run: &Run,
    ) -> Result<Vec<Answer>, Stop> {
        let limit = match self.task {
            // Puzzles in memory have no solutions beside them.
            Task::Verify => return run.check().map(|()| vec![Answer::bare(Status::Invalid); puzzles.len()]),
            Task::SolveAny => 1,
            Task::Count => run.solution_limit().unwrap_or(u64::MAX),
            Task::Solve | Task::Check | Task::Rate => 2,
        };
        let tallies = match self.task {
            Task::Solve => solver.solve(puzzles, run)?,
            _ => solver.tally(&Query::each(puzzles.iter().copied()), limit, run)?,
        };
        let keeps_solution = matches!(self.task, Task::Solve | Task::SolveAny);
        let mut answers: Vec<Answer> =
            tallies.into_iter().map(|tally| Answer::of(tally, limit, keeps_solution)).collect();
        for (answer, puzzle) in answers.iter_mut().zip(puzzles) {
            if self.task == Task::Rate && answer.status == Status::Unique {
                answer.difficulty = Some(Difficulty::of(puzzle));
            }
            if self.measures_effort {
                let problem = Sudoku::new(puzzle, self.propagation.unwrap_or_default());
                let outcome = count_tree(&run.on_one_thread().with_solution_limit(Some(2)), root_of(problem));
                answer.effort = Some(outcome.stats.nodes);
                outcome.up_to_limit()?;
            }
        }
        Ok(answers)
    }
}
