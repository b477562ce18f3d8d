//! What was found out about one puzzle.

use crate::{Difficulty, Grid, PuzzlePlace, Rating, ReasoningStep, Score, Status};

/// What a [`Task`](crate::Task) found out about one puzzle.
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
    finding: Option<Box<TaskFinding>>,
}

/// What only some tasks find. It is kept apart, so that the answers of the quick ones stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TaskFinding {
    Puzzle(Grid),
    SameAs(PuzzlePlace),
    Copies(Vec<(Grid, Option<Grid>)>),
    Steps(Vec<ReasoningStep>),
    Rating(Rating),
    SpareClues(Vec<usize>),
    Candidates(Vec<u32>),
    Score(Score),
}

impl Answer {
    /// The canonical or the minimised puzzle.
    pub fn puzzle(&self) -> Option<&Grid> {
        if let Some(TaskFinding::Puzzle(found)) = self.finding.as_deref() { Some(found) } else { None }
    }

    /// Where the first equivalent puzzle stands, if this one is a duplicate or is known.
    pub fn same_as(&self) -> Option<&PuzzlePlace> {
        if let Some(TaskFinding::SameAs(found)) = self.finding.as_deref() { Some(found) } else { None }
    }

    /// The shuffled puzzles, each with its solution if one stood beside the puzzle.
    pub fn copies(&self) -> &[(Grid, Option<Grid>)] {
        if let Some(TaskFinding::Copies(found)) = self.finding.as_deref() { found } else { &[] }
    }

    /// The steps of an explanation, or the one of a hint.
    pub fn steps(&self) -> &[ReasoningStep] {
        if let Some(TaskFinding::Steps(found)) = self.finding.as_deref() { found } else { &[] }
    }

    /// The rating by technique.
    pub fn rating(&self) -> Option<Rating> {
        if let Some(TaskFinding::Rating(found)) = self.finding.as_deref() { Some(*found) } else { None }
    }

    /// The cells, from 0, of the clues that could each be spared.
    pub fn spare_clues(&self) -> &[usize] {
        if let Some(TaskFinding::SpareClues(found)) = self.finding.as_deref() { found } else { &[] }
    }

    /// For each cell, the digits that some solution has there. The lowest bit stands for 1.
    pub fn candidates(&self) -> Option<&[u32]> {
        if let Some(TaskFinding::Candidates(found)) = self.finding.as_deref() { Some(found) } else { None }
    }

    /// How close the prediction is.
    pub fn score(&self) -> Option<&Score> {
        if let Some(TaskFinding::Score(found)) = self.finding.as_deref() { Some(found) } else { None }
    }

    pub(crate) fn set(&mut self, finding: TaskFinding) {
        self.finding = Some(Box::new(finding));
    }

    pub(crate) fn bare(status: Status) -> Self {
        Self {
            status,
            solution: None,
            count: 0,
            is_lower_bound: true,
            difficulty: None,
            effort: None,
            finding: None,
        }
    }

    /// The answer, without a solution, for a `count` of solutions up to `limit`.
    pub(super) fn of(count: u64, limit: u64) -> Self {
        let status = match count {
            0 => Status::None,
            1 if limit == 1 => Status::Solved,
            1 => Status::Unique,
            _ => Status::Multiple,
        };
        Self { count, is_lower_bound: count >= limit, ..Self::bare(status) }
    }
}
