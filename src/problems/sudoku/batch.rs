//! Running a task over many puzzles: in memory, or streamed from files to a writer.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use super::answer::Question;
use super::chunking::ChunkSize;
use super::shape::Unit;
use super::solver::Solver;
use super::source::{Chunk, Source};
use super::write::Writer;
use super::{Answer, Format, Grid, Propagation, ReadOptions, Shape, Status, Task};
use crate::engine::{Outcome, Run, Search, Stop, map_in_order};
use crate::text::{Input, InputError};

const CHUNK_MILLIS: u64 = 2;

/// A [`Task`] to run over any number of puzzles, on all of a [`Search`]'s threads, with answers in input order.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    question: Question,
    format: Format,
    options: ReadOptions,
}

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
    /// A batch that detects the layout of its input and writes one line for each puzzle.
    pub fn new(task: Task) -> Self {
        let question = Question { task, puzzle_timeout: None, propagation: None, measures_effort: false };
        Self { question, format: Format::Line, options: ReadOptions::new() }
    }

    /// Sets how inputs are read.
    pub fn read_as(self, options: ReadOptions) -> Self {
        Self { options, ..self }
    }

    /// Sets how answers are written.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Gives up on a puzzle after this long, with [`Status::Timeout`], and goes on.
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
        let each = if puzzles.len() == 1 { run.clone() } else { run.with(|search| search.threads(1)) };
        let (chunk_size, mut rest) = (ChunkSize::new(CHUNK_MILLIS), puzzles);
        let (mut answers, mut stop) = (Vec::with_capacity(puzzles.len()), None);
        let (chunk_size, each) = (&chunk_size, &each);
        map_in_order(
            &if puzzles.len() == 1 { run.with(|search| search.threads(1)) } else { run.clone() },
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
        mut notice: impl FnMut(&InputError) + Send,
    ) -> io::Result<Outcome<Summary>> {
        let run = Run::start(search);
        let mut options = self.options.clone();
        options.wants_fields = self.format == Format::Csv;
        options.wants_solutions = self.question.task == Task::Verify;
        let chunk_size = ChunkSize::new(CHUNK_MILLIS);
        let mut source = Source::new(inputs.into_iter(), options, &run);

        let (mut summary, mut stop, mut written, mut has_header) = (Summary::default(), None, Ok(()), false);
        let mut sink = |report: Report| {
            let header =
                report.header.filter(|_| !std::mem::replace(&mut has_header, true)).unwrap_or_default();
            written = out
                .write_all(header.as_bytes())
                .and_then(|()| out.write_all(&report.text))
                .and_then(|()| out.flush());
            report.notices.iter().for_each(&mut notice);
            summary
                .by_status
                .iter_mut()
                .zip(report.summary.by_status)
                .for_each(|(total, part)| *total += part);
            summary.failed_inputs += report.summary.failed_inputs;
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
                Ok(chunk) => chunk_size.time(chunk.records.len(), || self.report(&chunk, &mut solver, &run)),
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
                &run,
                || source.next(chunk_size.get()),
                || converter(run.with(|search| search.threads(1))),
                sink,
            );
        }
        written.map(|()| run.finish(summary, stop))
    }

    fn report(&self, chunk: &Chunk, solver: &mut Solver, run: &Run) -> Report {
        let Question { task, measures_effort, .. } = self.question;
        let writer = Writer { format: self.format, task, shows_effort: measures_effort };
        let (file, columns) = &*chunk.origin;
        let puzzles: Vec<&Grid> =
            chunk.records.iter().flat_map(|record| &record.puzzle).map(|puzzle| &puzzle.grid).collect();
        let (answers, stop) = self.question.answer(solver, &puzzles, run);
        let header = (self.format == Format::Csv).then(|| writer.header(columns));
        let mut report =
            Report { text: Vec::with_capacity(82 * chunk.records.len()), header, stop, ..Report::default() };

        let mut answers = answers.iter();
        for record in &chunk.records {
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
        run.settings.monitor.advance(chunk.bytes);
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
