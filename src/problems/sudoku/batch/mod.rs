//! Running a task over many puzzles.

mod fingerprint;
mod share;
mod stream;
mod summary;

use std::ops::ControlFlow;
use std::time::Duration;

pub use self::summary::Summary;
use super::{Answer, Format, Grid, Propagation, ReadOptions, Task};
use crate::engine::{Outcome, Run, Search, map_in_order};
use crate::problems::sudoku::solve::answer::Question;
use crate::problems::sudoku::solve::chunking::ChunkSize;
use crate::problems::sudoku::solve::solver::Solver;

const CHUNK_MILLIS: u64 = 2;

/// A [`Task`] to run over any number of puzzles, on all of a [`Search`]'s threads, with answers in input order.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    question: Question,
    format: Format,
    options: ReadOptions,
    reword: fn(&str) -> String,
}

impl Batch {
    /// A batch that detects the layout of its input and writes one line for each puzzle.
    pub fn new(task: Task) -> Self {
        let question = Question { task, puzzle_timeout: None, propagation: None, measures_effort: false };
        Self { question, format: Format::Line, options: ReadOptions::new(), reword: str::to_owned }
    }

    /// Sets how inputs are read.
    pub fn read_as(self, options: ReadOptions) -> Self {
        Self { options, ..self }
    }

    /// Sets how answers are written.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Passes each error through `reword` before it goes into JSON output, so that a program can put its own names for
    /// the [`ReadOptions`] in the remedy.
    pub fn reword_errors(self, reword: fn(&str) -> String) -> Self {
        Self { reword, ..self }
    }

    /// Gives up on a puzzle after this long, with [`Status::Timeout`](super::Status::Timeout), and goes on.
    pub fn puzzle_timeout(mut self, timeout: Duration) -> Self {
        self.question.puzzle_timeout = Some(timeout);
        self
    }

    /// Uses the general engine with this much propagation.
    pub fn propagation(mut self, propagation: Propagation) -> Self {
        self.question.propagation = Some(propagation);
        self
    }

    /// Also measures each puzzle's [`Answer::effort`], which takes a search on the general engine.
    pub fn effort(mut self, measures_effort: bool) -> Self {
        self.question.measures_effort = measures_effort;
        self
    }

    /// The answer for each puzzle; for only the first few if the search stops early.
    pub fn run(&self, puzzles: &[Grid], search: &Search) -> Outcome<Vec<Answer>> {
        let run = Run::start(search);
        let each = if puzzles.len() == 1 { run.clone() } else { run.on_one_thread() };
        let (chunk_size, mut rest) = (ChunkSize::new(CHUNK_MILLIS), puzzles);
        let (mut answers, mut stop) = (Vec::with_capacity(puzzles.len()), None);
        let (chunk_size, each) = (&chunk_size, &each);
        map_in_order(
            &if puzzles.len() == 1 { run.on_one_thread() } else { run.clone() },
            || rest.split_off(..chunk_size.get().min(rest.len())).filter(|chunk| !chunk.is_empty()),
            || {
                let mut solver = Solver::new(self.question.propagation);
                move |chunk: &[Grid]| {
                    chunk_size
                        .time(chunk.len(), || self.question.answer(&mut solver, &Vec::from_iter(chunk), each))
                }
            },
            |(part, part_stop)| {
                answers.extend(part);
                stop = part_stop;
                if stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        run.finish(answers, stop)
    }
}
