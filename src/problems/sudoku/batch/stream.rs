//! Streaming a batch from files to a writer: each thread reads a chunk, answers it and words the answers.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::summary::Progress;
use super::{Batch, CHUNK_MILLIS, Summary};
use crate::engine::{Outcome, Run, Search, Stop, map_numbered};
use crate::problems::sudoku::read::{Chunk, Feed, Keep, Origin, Puzzle, Record};
use crate::problems::sudoku::shape::Unit;
use crate::problems::sudoku::solve::chunking::ChunkSize;
use crate::problems::sudoku::solve::solver::Solver;
use crate::problems::sudoku::write::Writer;
use crate::problems::sudoku::{Answer, Format, Grid, Shape, Status, Task};
use crate::text::{Input, InputError};

/// The text and the totals for a chunk, or for the start of one if the run stopped.
#[derive(Default)]
struct Written {
    text: Vec<u8>,
    origin: Option<Arc<Origin>>,
    /// Whether its first record is the first of all, which a header goes with.
    is_first: bool,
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
        let feed = self.feed(inputs.into_iter(), &run);
        let write =
            |text: &[u8], _: &[InputError], _: &Progress| out.write_all(text).and_then(|()| out.flush());
        self.drain(&feed, Progress::default(), &run, write, notice)
    }

    pub(super) fn keep(&self) -> Keep {
        let is_judged = self.question.task == Task::Verify;
        Keep { fields: self.format == Format::Csv, solution: is_judged, is_judged }
    }

    pub(super) fn feed<I: Iterator<Item = Result<Input, InputError>>>(
        &self,
        inputs: I,
        run: &Run,
    ) -> Feed<I> {
        Feed::new(inputs, &self.options, self.keep(), run.monitor().clone()).for_threads(run.threads.count())
    }

    fn writer(&self) -> Writer {
        Writer {
            format: self.format,
            task: self.question.task,
            shows_effort: self.question.measures_effort,
            reword: self.reword,
        }
    }

    /// Answers all of `feed`, and gives `write` each piece of text with its notices and the progress that it makes.
    pub(super) fn drain<E: Send>(
        &self,
        feed: &Feed<impl Iterator<Item = Result<Input, InputError>> + Send>,
        mut progress: Progress,
        run: &Run,
        mut write: impl FnMut(&[u8], &[InputError], &Progress) -> Result<(), E> + Send,
        mut notice: impl FnMut(&InputError) + Send,
    ) -> Result<Outcome<Summary>, E> {
        let (mut stop, mut result) = (None, Ok(()));
        let mut sink = |mut written: Written| {
            if let Some(origin) = written.origin {
                if written.is_first && !progress.has_header {
                    written.text.splice(..0, self.writer().header(origin.columns()).into_bytes());
                }
                progress.has_header = true;
                if !progress.summary.layouts.contains(&origin.description) {
                    progress.summary.layouts.push(origin.description.clone());
                }
            }
            progress.summary.absorb(&written.summary);
            result = write(&written.text, &written.notices, &progress);
            if result.is_ok() {
                written.notices.iter().for_each(&mut notice);
            }
            stop = written.stop;
            if stop.is_some() || result.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (chunk_size, stop_in_reading) = (ChunkSize::new(CHUNK_MILLIS), OnceLock::new());
        let is_stopped = || match run.check() {
            Ok(()) => false,
            Err(stop) => {
                stop_in_reading.get_or_init(|| stop);
                true
            }
        };
        let next = |most| feed.next(most, is_stopped);
        let converter = |run: Run| {
            let (mut solver, chunk_size) = (Solver::new(self.question.propagation), &chunk_size);
            move |chunk: Result<Chunk, InputError>| match chunk {
                Ok(chunk) => chunk_size.time(chunk.records.len(), || self.answer(chunk, &mut solver, &run)),
                Err(failure) => Written {
                    notices: vec![failure],
                    summary: Summary { failed_inputs: 1, ..Summary::default() },
                    ..Written::default()
                },
            }
        };
        // The first puzzle may be the only one, so its own search gets all the threads.
        if next(1).is_some_and(|(_, first)| sink(converter(run.clone())(first)).is_continue()) {
            let rest = || next(chunk_size.get()).map(|(number, chunk)| (number - 1, chunk));
            map_numbered(run, rest, || converter(run.on_one_thread()), sink);
        }
        result.map(|()| run.finish(progress.summary, stop.or(stop_in_reading.get().copied())))
    }

    /// Tells the observer which puzzle each search is for.
    fn answer_one_by_one(
        &self,
        file: &str,
        records: &VecDeque<Record>,
        solver: &mut Solver,
        run: &Run,
    ) -> (Vec<Answer>, Option<Stop>) {
        let mut answers = Vec::new();
        for record in records {
            run.tell(|observer| observer.next_instance(&format!("{file}:{}", record.line)));
            let Ok(puzzle) = &record.puzzle else { continue };
            let (answer, stop) = self.question.answer(solver, &[&puzzle.grid], run);
            answers.extend(answer);
            if stop.is_some() {
                return (answers, stop);
            }
        }
        (answers, None)
    }

    fn answer(&self, chunk: Chunk, solver: &mut Solver, run: &Run) -> Written {
        let Chunk { origin, records, is_first, progress, .. } = chunk;
        let (writer, is_verifying) = (self.writer(), self.question.task == Task::Verify);
        let (answers, stop) = if is_verifying {
            (Vec::new(), None)
        } else if run.is_observed() {
            self.answer_one_by_one(&origin.name, &records, solver, run)
        } else {
            let puzzles = records.iter().flat_map(|record| &record.puzzle).map(|puzzle| &puzzle.grid);
            self.question.answer(solver, &puzzles.collect::<Vec<_>>(), run)
        };
        let text = Vec::with_capacity(82 * records.len());
        let (mut written, mut answers) =
            (Written { text, is_first, stop, ..Written::default() }, answers.iter());
        let mut put = |record: &Record, answer: &Answer, remark: Option<String>| {
            writer.write(&origin, record, answer, &mut written.text);
            written.summary.by_status[answer.status as usize] += 1;
            if let Some(remark) = remark {
                written.notices.push(InputError::new(&origin.name, record.line, remark));
            }
        };
        for record in &records {
            match &record.puzzle {
                Err(message) => put(record, &Answer::bare(Status::Invalid), Some(message.clone())),
                Ok(puzzle) if is_verifying => {
                    let (status, remark) = verify(record, puzzle);
                    put(record, &Answer::bare(status), remark);
                }
                Ok(puzzle) => match answers.next() {
                    Some(answer) if answer.status == Status::None => {
                        put(record, answer, explain_clash(&puzzle.grid))
                    }
                    Some(answer) => put(record, answer, None),
                    None => break,
                },
            }
        }
        run.monitor().advance(progress);
        Written { origin: Some(origin), ..written }
    }
}

fn verify(record: &Record, puzzle: &Puzzle) -> (Status, Option<String>) {
    let fault = match record.claimed_solution(puzzle) {
        None => {
            return (
                Status::Invalid,
                Some("there is no solution beside the puzzle; add one, or use `Task::Solve`".to_owned()),
            );
        }
        Some(Err(message)) => Some(message.replacen("the puzzle", "it", 1)),
        Some(Ok(solution)) => solution.fault_as_solution_of(&puzzle.grid),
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
    let hint = if matches!(clash.unit, Unit::Box(_)) && turned.is_some_and(|turned| turned.clash().is_none())
    {
        format!("; if the boxes have {columns} rows and {rows} columns, say `.boxes({columns}x{rows})`")
    } else {
        String::new()
    };
    Some(format!("{clash}{hint}"))
}
