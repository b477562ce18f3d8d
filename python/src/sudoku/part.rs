//! The answers for a stretch of rows, as columns.

use std::ops::Range;

use backtrail::problems::sudoku::{Answer, Batch, Grid, ReasoningStep, Status, Symbols, Task};
use backtrail::{Search, Stop};
use serde_json::{Value, json};

use super::rows::{GivenRows, GridColumn, SharedRules};
use crate::remedies::in_sudoku_terms;

/// What is asked of each row.
pub struct RowQuestion {
    pub task: Task,
    pub batch: Batch,
    pub variant: SharedRules,
    /// The same, for the solutions or the predictions.
    pub variant_beside: SharedRules,
    pub copies: usize,
}

/// It has only the first few rows if the search stopped.
pub struct AnsweredRows {
    pub statuses: Vec<u8>,
    /// The solutions, or the puzzles that the task makes, and then the solutions of those.
    pub grids: [GridColumn; 2],
    /// For each row, whatever else the task finds.
    pub details: Vec<Value>,
    /// The invalid rows, each with its cause.
    pub errors: Vec<(usize, String)>,
    pub stop: Option<Stop>,
}

impl RowQuestion {
    pub fn answer(
        &self,
        rows: &GivenRows,
        beside: Option<&GivenRows>,
        range: Range<usize>,
        search: &Search,
    ) -> AnsweredRows {
        let (mut puzzles, mut spellings, mut claims) =
            (Vec::with_capacity(range.len()), Vec::with_capacity(range.len()), Vec::new());
        for row in range.clone() {
            let (puzzle, symbols) = match rows.read(row, &self.variant) {
                Ok(read) => read,
                Err(cause) => {
                    spellings.push(Err(cause));
                    continue;
                }
            };
            if let Some(refusal) = self.task.refusal(&puzzle) {
                spellings.push(Err(refusal.to_owned()));
                continue;
            }
            puzzles.push(puzzle);
            spellings.push(Ok(symbols));
            claims.extend(
                beside.map(|beside| beside.read(row, &self.variant_beside).ok().map(|(claim, _)| claim)),
            );
        }
        let outcome = self.batch.run_beside(&puzzles, &claims, search);
        let mut part = AnsweredRows {
            statuses: Vec::new(),
            grids: [rows.column(range.len()), rows.column(0)],
            details: Vec::new(),
            errors: Vec::new(),
            stop: outcome.stop(),
        };
        let mut answers = outcome.so_far().iter().zip(&puzzles);
        for (row, spelling) in range.zip(spellings) {
            match spelling {
                Ok(symbols) => match answers.next() {
                    Some(answered) => self.add(&mut part, Some(answered), &symbols),
                    None => break,
                },
                Err(cause) => {
                    self.add(&mut part, None, &Symbols::DIGITS);
                    part.errors.push((row, cause));
                }
            }
        }
        part
    }

    #[inline]
    fn add(&self, part: &mut AnsweredRows, answered: Option<(&Answer, &Grid)>, symbols: &Symbols) {
        let answer = answered.map(|(answer, _)| answer);
        part.statuses.push(match answer.map(|answer| answer.status) {
            // Here a row always has a solution beside it, so that could not be read.
            Some(Status::Invalid) if self.task == Task::Verify => Status::Wrong,
            status => status.unwrap_or(Status::Invalid),
        } as u8);
        match self.task {
            Task::Check | Task::Verify => {}
            Task::Solve | Task::SolveAny => {
                part.grids[0].push(answer.and_then(|answer| answer.solution.as_ref()), symbols)
            }
            Task::Canonical | Task::Minimise => part.grids[0].push(answer.and_then(Answer::puzzle), symbols),
            Task::Shuffle => {
                for copy in
                    (0..self.copies).map(|number| answer.and_then(|answer| answer.copies().get(number)))
                {
                    part.grids[0].push(copy.map(|(puzzle, _)| puzzle), symbols);
                    part.grids[1].push(copy.and_then(|(_, solution)| solution.as_ref()), symbols);
                }
            }
            _ => part
                .details
                .push(answered.and_then(|(answer, puzzle)| self.detail(answer, puzzle, symbols)).into()),
        }
    }

    fn detail(&self, answer: &Answer, puzzle: &Grid, symbols: &Symbols) -> Option<Value> {
        let step = |step: &ReasoningStep| {
            let (technique, text) = (step.name(), step.sentence(puzzle.shape(), symbols));
            json!([technique, step.cells, step.digits, step.placement, step.eliminations, text])
        };
        Some(match self.task {
            Task::Count if answer.status != Status::Timeout => answer.count.into(),
            Task::Rate => answer.difficulty?.name().into(),
            Task::RateByTechnique => answer.rating().map(|rating| json!([rating.name(), rating.number()]))?,
            Task::Explain | Task::Hint => {
                json!([puzzle.shape().size(), Vec::from_iter(answer.steps().iter().map(step))])
            }
            Task::CheckMinimal => answer.spare_clues().into(),
            Task::Candidates => answer.candidates()?.into(),
            _ => answer.score().map(|score| {
                json!([
                    score.is_valid,
                    score.fault.as_ref().map(in_sudoku_terms),
                    score.cells.right,
                    score.cells.total,
                    score.blanks.right,
                    score.blanks.total
                ])
            })?,
        })
    }
}
