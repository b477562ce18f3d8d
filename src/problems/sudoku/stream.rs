//! Streaming a batch from files to a writer.

use std::io::{self, Write};
use std::ops::ControlFlow;

use super::answer::Question;
use super::batch::CHUNK_MILLIS;
use super::chunking::ChunkSize;
use super::shape::Unit;
use super::solver::Solver;
use super::source::{Chunk, Source};
use super::write::Writer;
use super::{Answer, Batch, Format, Grid, ReadOptions, Shape, Status, Task};
use crate::engine::{Outcome, Run, Search, Stop, map_in_order};
use crate::text::{Input, InputError};

/// The totals of [`Batch::stream`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    by_status: [u64; Status::ALL.len()],
    failed_inputs: u64,
}

impl Summary {
    /// The number of records that were answered, invalid ones included.
    pub fn puzzles(&self) -> u64 {
        self.by_status.iter().sum()
    }

    /// The number of records with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    /// The number of inputs that could not be read to their end.
    pub fn failed_inputs(&self) -> u64 {
        self.failed_inputs
    }

    fn absorb(&mut self, other: &Self) {
        self.by_status.iter_mut().zip(other.by_status).for_each(|(total, part)| *total += part);
        self.failed_inputs += other.failed_inputs;
    }
}

/// What has been written so far.
#[derive(Default)]
pub(super) struct Progress {
    pub summary: Summary,
    has_header: bool,
}

impl Progress {
    /// As a checkpoint holds it.
    pub(super) fn to_numbers(&self) -> Vec<u64> {
        [self.has_header.into(), self.summary.failed_inputs]
            .into_iter()
            .chain(self.summary.by_status)
            .collect()
    }

    pub(super) fn from_numbers(numbers: &[u64]) -> Self {
        let number = |index: usize| numbers.get(index).copied().unwrap_or(0);
        let summary =
            Summary { failed_inputs: number(1), by_status: std::array::from_fn(|status| number(2 + status)) };
        Self { summary, has_header: number(0) == 1 }
    }
}

/// The text and the totals for a chunk, or for the start of one if the run stopped.
#[derive(Default)]
struct Report {
    text: Vec<u8>,
    header: Option<String>,
    notices: Vec<InputError>,
    summary: Summary,
    stop: Option<Stop>,
}

impl Batch {
    /// Answers the puzzles of each input in turn, in bounded memory, and flushes `out` whenever it has caught up.
    ///
    /// `notice` hears, in input order, of each input or record that cannot be read, each clash and each wrong solution.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn stream(
        &self,
        inputs: impl IntoIterator<Item = Result<Input, InputError>, IntoIter: Send>,
        search: &Search,
        out: &mut (impl Write + Send),
        notice: impl FnMut(&InputError) + Send,
    ) -> io::Result<Outcome<Summary>> {
        let run = Run::start(search);
        let source = Source::new(inputs.into_iter(), self.read_options(), &run);
        let write = |text: &[u8], _: &Progress| out.write_all(text).and_then(|()| out.flush());
        self.drain(source, Progress::default(), &run, write, notice)
    }

    pub(super) fn read_options(&self) -> ReadOptions {
        let mut options = self.options.clone();
        options.wants_fields = self.format == Format::Csv;
        options.wants_solutions = self.question.task == Task::Verify;
        options
    }

    /// Answers all of `source`, and gives `write` each piece of text with the progress that it makes.
    pub(super) fn drain<E: Send>(
        &self,
        mut source: Source<'_, impl Iterator<Item = Result<Input, InputError>> + Send>,
        mut progress: Progress,
        run: &Run,
        mut write: impl FnMut(&[u8], &Progress) -> Result<(), E> + Send,
        mut notice: impl FnMut(&InputError) + Send,
    ) -> Result<Outcome<Summary>, E> {
        match source.skip() {
            // The header goes with the first record of all.
            Ok(has_skipped_records) => progress.has_header |= has_skipped_records,
            Err(stop) => return Ok(run.finish(progress.summary, Some(stop))),
        }
        let (chunk_size, mut stop, mut written) = (ChunkSize::new(CHUNK_MILLIS), None, Ok(()));
        let mut sink = |mut report: Report| {
            if let Some(header) = report.header.filter(|_| !std::mem::replace(&mut progress.has_header, true))
            {
                report.text.splice(..0, header.into_bytes());
            }
            progress.summary.absorb(&report.summary);
            written = write(&report.text, &progress);
            report.notices.iter().for_each(&mut notice);
            stop = report.stop;
            if stop.is_some() || written.is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let converter = |run: Run| {
            let (mut solver, chunk_size) = (Solver::new(self.question.propagation), &chunk_size);
            move |chunk: Result<Chunk, InputError>| match chunk {
                Ok(chunk) => chunk_size.time(chunk.records.len(), || self.report(chunk, &mut solver, &run)),
                Err(error) => Report {
                    notices: vec![error],
                    summary: Summary { failed_inputs: 1, ..Summary::default() },
                    ..Report::default()
                },
            }
        };
        // The first puzzle may be the only one, so its own search gets all the threads.
        if source.next(1).is_some_and(|first| sink(converter(run.clone())(first)).is_continue()) {
            map_in_order(
                run,
                || source.next(chunk_size.get()),
                || converter(run.with(|search| search.threads(1))),
                sink,
            );
        }
        written.map(|()| run.finish(progress.summary, stop))
    }

    fn report(&self, chunk: Chunk, solver: &mut Solver, run: &Run) -> Report {
        let Question { task, measures_effort, .. } = self.question;
        let writer = Writer { format: self.format, task, shows_effort: measures_effort };
        let ((file, columns), records) = (&*chunk.origin, chunk.records.decode());
        let puzzles: Vec<&Grid> =
            records.iter().flat_map(|record| &record.puzzle).map(|puzzle| &puzzle.grid).collect();
        let (answers, stop) = self.question.answer(solver, &puzzles, run);
        let header = (self.format == Format::Csv).then(|| writer.header(columns));
        let mut report =
            Report { text: Vec::with_capacity(82 * records.len()), header, stop, ..Report::default() };

        let mut answers = answers.iter();
        for record in &records {
            let own;
            let (answer, remark) = match &record.puzzle {
                Err(message) => {
                    own = Answer::bare(Status::Invalid);
                    (&own, Some(message.clone()))
                }
                Ok(puzzle) => match answers.next() {
                    None => break,
                    Some(_) if task == Task::Verify => {
                        let (status, remark) = verify(&puzzle.grid, record.claimed_solution(puzzle));
                        own = Answer::bare(status);
                        (&own, remark)
                    }
                    Some(answer) if answer.status == Status::None => (answer, explain_clash(&puzzle.grid)),
                    Some(answer) => (answer, None),
                },
            };
            writer.write((file, columns), record, answer, &mut report.text);
            report.notices.extend(remark.map(|remark| InputError::new(file, record.line, remark)));
            report.summary.by_status[answer.status as usize] += 1;
        }
        run.settings.monitor.advance(chunk.progress);
        report
    }
}

fn verify(puzzle: &Grid, claimed: Option<Result<Grid, String>>) -> (Status, Option<String>) {
    let fault = match claimed {
        None => {
            return (
                Status::Invalid,
                Some("there is no solution beside the puzzle; add one, or use `sudoku solve`".to_owned()),
            );
        }
        Some(Err(message)) => Some(message.replacen("the puzzle", "it", 1)),
        Some(Ok(solution)) => solution.fault_as_solution_of(puzzle),
    };
    (
        if fault.is_some() { Status::Wrong } else { Status::Correct },
        fault.map(|fault| format!("the solution is wrong: {fault}")),
    )
}

/// Names the clash among the givens, if there is one, and points at another box shape that would avoid it.
fn explain_clash(puzzle: &Grid) -> Option<String> {
    let clash = puzzle.clash()?;
    let (rows, columns) = puzzle.shape.boxes();
    let turned = Shape::with_boxes(columns, rows).ok().map(|shape| Grid { shape, ..puzzle.clone() });
    let hint = match matches!(clash.unit, Unit::Box(_))
        && turned.is_some_and(|turned| turned.clash().is_none())
    {
        true => format!("; if the boxes have {columns} rows and {rows} columns, say --box {columns}x{rows}"),
        false => String::new(),
    };
    Some(format!("{clash}{hint}"))
}
