//! Running a task over many puzzles.

mod chunk;
mod collection;
mod fingerprint;
mod share;
mod stream;
mod summary;
mod worker;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use backtrail_engine::{Outcome, Run, Search, Stop, map_in_order};
use backtrail_message::Remedy;

pub use self::summary::BatchSummary;
use super::{Answer, Format, Grid, Propagation, PuzzleClasses, ReadOptions, Status, Task};
use crate::solve::chunking::ChunkSize;
use crate::solve::question::TaskSettings;
use crate::solve::solver::GridSolver;

const CHUNK_MILLIS: u64 = 2;

/// A [`Task`] to run over any number of puzzles, on all of a [`Search`]'s threads, with answers in input order.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    question: TaskSettings,
    format: Format,
    keeps_json: bool,
    /// False only to go on with a file that was begun without them.
    shows_rules: bool,
    options: ReadOptions,
    word_remedy: fn(&Remedy) -> String,
    copies: u16,
    against: Option<Arc<PuzzleClasses>>,
}

impl Batch {
    /// A batch that detects the layout of its input and writes one line for each puzzle.
    pub fn new(task: Task) -> Self {
        let question = TaskSettings { task, puzzle_timeout: None, propagation: None, measures_effort: false };
        Self {
            question,
            format: Format::Line,
            keeps_json: false,
            shows_rules: true,
            options: ReadOptions::new().variants(true),
            word_remedy: Remedy::to_string,
            copies: 1,
            against: None,
        }
    }

    /// Sets how inputs are read.
    pub fn read_as(self, options: ReadOptions) -> Self {
        Self { options: options.variants(true), ..self }
    }

    /// Sets how answers are written.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Makes [`Task::Dedupe`] in [`Format::Json`] write the records that are JSON as they came, with all their keys.
    #[doc(hidden)]
    pub fn keep_json_records(self, keeps_json: bool) -> Self {
        Self { keeps_json, ..self }
    }

    /// Sets how the remedies are worded in the errors that go into the output, for a program that has its own names for
    /// the [`ReadOptions`].
    pub fn word_remedies(self, word_remedy: fn(&Remedy) -> String) -> Self {
        Self { word_remedy, ..self }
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

    /// Sets how many copies [`Task::Shuffle`] makes of each puzzle.
    pub fn copies(self, copies: u16) -> Self {
        Self { copies, ..self }
    }

    /// Makes a task that finds duplicates call a puzzle [`Status::Known`] if it is of one of these `classes`.
    pub fn against(self, classes: PuzzleClasses) -> Self {
        Self { against: Some(Arc::new(classes)), ..self }
    }

    /// The answer for each puzzle; for only the first few if the search stops early. A puzzle that has a
    /// [`refusal`](Task::refusal) is [`Status::Invalid`].
    pub fn run(&self, puzzles: &[Grid], search: &Search) -> Outcome<Vec<Answer>> {
        self.run_beside(puzzles, &[], search)
    }

    /// As [`run`](Self::run), with what stands `beside` each puzzle: a solution to verify or to shuffle, or a prediction.
    pub fn run_beside(
        &self,
        puzzles: &[Grid],
        beside: &[Option<Grid>],
        search: &Search,
    ) -> Outcome<Vec<Answer>> {
        let run = Run::start(search);
        let (mut outcome, mut seen) = (self.answer_all(puzzles, &run), PuzzleClasses::default());
        for (index, (answer, puzzle)) in outcome.found.iter_mut().zip(puzzles).enumerate() {
            if self.needs_claims() {
                let claim = beside.get(index).cloned().flatten().map(Ok);
                self.complete(answer, puzzle, claim, index as u64, run.heuristics().seed);
            } else if self.question.task.finds_duplicates() {
                self.classify(answer, &mut seen, "", index as u64);
            }
        }
        outcome
    }

    /// [`TaskSettings::answer`] for puzzles of which some may have a refusal.
    fn answer_or_refuse(
        &self,
        puzzles: &[Grid],
        solver: &mut GridSolver,
        run: &Run,
    ) -> (Vec<Answer>, Option<Stop>) {
        let is_suited = |puzzle: &&Grid| self.question.refusal(puzzle).is_none();
        let suited = Vec::from_iter(puzzles.iter().filter(is_suited));
        let (answers, stop) = self.question.answer(solver, &suited, run);
        if suited.len() == puzzles.len() {
            return (answers, stop);
        }
        let mut answers = answers.into_iter();
        let answer =
            |puzzle| if is_suited(&puzzle) { answers.next() } else { Some(Answer::bare(Status::Invalid)) };
        (puzzles.iter().map_while(answer).collect(), stop)
    }

    fn answer_all(&self, puzzles: &[Grid], run: &Run) -> Outcome<Vec<Answer>> {
        let is_quick =
            matches!(self.question.task, Task::Solve | Task::SolveAny | Task::Check) && run.uses_kernels();
        if is_quick
            && run.threads.count() == 1
            && puzzles.len() <= ChunkSize::MAX
            && puzzles.iter().all(Grid::is_classic)
        {
            // They are one chunk, so there is nothing to share out or to time.
            let (answers, stop) =
                self.answer_or_refuse(puzzles, &mut GridSolver::new(self.question.propagation), run);
            return run.finish(answers, stop);
        }
        let each = if puzzles.len() == 1 { run.clone() } else { run.on_one_thread() };
        let (chunk_size, mut rest) = (ChunkSize::new(CHUNK_MILLIS), puzzles);
        let (mut answers, mut stop) = (Vec::with_capacity(puzzles.len()), None);
        let (chunk_size, each) = (&chunk_size, &each);
        map_in_order(
            &if puzzles.len() == 1 { run.on_one_thread() } else { run.clone() },
            || rest.split_off(..chunk_size.get().min(rest.len())).filter(|chunk| !chunk.is_empty()),
            || {
                let mut solver = GridSolver::new(self.question.propagation);
                move |chunk: &[Grid]| {
                    chunk_size.time(chunk.len(), || self.answer_or_refuse(chunk, &mut solver, each))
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
