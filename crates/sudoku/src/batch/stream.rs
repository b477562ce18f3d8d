//! Streaming a batch from files to a writer: each thread reads a chunk, answers it and words the answers.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use backtrail_engine::{Outcome, Run, Search, map_numbered};
use backtrail_io::text::{Input, InputError};

use super::chunk::{Answered, Written};
use super::summary::BatchProgress;
use super::{Batch, BatchSummary, CHUNK_MILLIS};
use crate::read::{Chunk, Feed, Inputs, Keep};
use crate::solve::chunking::ChunkSize;
use crate::solve::solver::GridSolver;
use crate::write::Writer;
use crate::{Format, PuzzleClasses, Task};

/// Takes a piece of text, its notices, and the progress up to its end. Says whether to go on.
type TextSink<'a> = dyn FnMut(&[u8], &[InputError], &BatchProgress) -> bool + Send + 'a;

/// What a thread makes of a chunk.
enum Worked {
    Written(Written),
    /// Its text has to wait until all the chunks before it are known.
    Waiting(Answered),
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
    ) -> io::Result<Outcome<BatchSummary>> {
        self.stream_pieces(inputs, search, |text, _| out.write_all(text).and_then(|()| out.flush()), notice)
    }

    /// [`stream`](Self::stream), which gives `write` each piece of text with the totals up to its end.
    #[doc(hidden)]
    pub fn stream_pieces(
        &self,
        inputs: impl IntoIterator<Item = Result<Input, InputError>, IntoIter: Send>,
        search: &Search,
        mut write: impl FnMut(&[u8], &BatchSummary) -> io::Result<()> + Send,
        mut notice: impl FnMut(&InputError) + Send,
    ) -> io::Result<Outcome<BatchSummary>> {
        let run = Run::start(search);
        let feed = self.feed(Box::new(inputs.into_iter()), &run);
        let mut result = Ok(());
        let sink: &mut TextSink<'_> = &mut |text, _, progress| {
            result = write(text, &progress.summary);
            result.is_ok()
        };
        let outcome = self.drain(&feed, &mut BatchProgress::default(), &run, sink, &mut notice);
        result.map(|()| outcome)
    }

    /// The classes of the puzzles in `inputs`, for [`against`](Self::against). `notice` hears of each that cannot be read,
    /// and the summary counts those.
    pub fn classes(
        &self,
        inputs: impl IntoIterator<Item = Result<Input, InputError>, IntoIter: Send>,
        search: &Search,
        mut notice: impl FnMut(&InputError) + Send,
    ) -> Outcome<(PuzzleClasses, BatchSummary)> {
        let (run, mut progress) = (Run::start(search), BatchProgress::default());
        let batch = Self::new(Task::MarkDuplicates).read_as(self.options.clone());
        let feed = batch.feed(Box::new(inputs.into_iter()), &run);
        let outcome = batch.drain(&feed, &mut progress, &run, &mut |_, _, _| true, &mut notice);
        outcome.map(|summary| (progress.seen, summary))
    }

    pub(super) fn keep(&self) -> Keep {
        let (task, is_filter) = (self.question.task, self.writer().only_filters());
        Keep {
            fields: self.format == Format::Csv || is_filter,
            solution: self.needs_claims(),
            source: is_filter && self.format == Format::Line || self.writer().keeps_json,
            is_judged: matches!(task, Task::Verify | Task::Score),
        }
    }

    pub(super) fn feed<'a>(&self, inputs: Inputs<'a>, run: &Run) -> Feed<'a> {
        Feed::new(inputs, &self.options, self.keep(), run.monitor().clone()).for_threads(run.threads.count())
    }

    pub(super) fn writer(&self) -> Writer {
        Writer {
            format: self.format,
            task: self.question.task,
            shows_effort: self.question.measures_effort,
            shows_rules: self.shows_rules,
            keeps_json: self.keeps_json && self.question.task == Task::Dedupe && self.format == Format::Json,
            word_remedy: self.word_remedy,
        }
    }

    /// Answers all of `feed`. It is not generic, so that it is built once, and with this crate's optimisation.
    pub(super) fn drain(
        &self,
        feed: &Feed<'_>,
        progress: &mut BatchProgress,
        run: &Run,
        write: &mut TextSink<'_>,
        notice: &mut (dyn FnMut(&InputError) + Send),
    ) -> Outcome<BatchSummary> {
        let mut stop = None;
        let mut sink = |worked: Worked| {
            let mut written = match worked {
                Worked::Written(written) => written,
                Worked::Waiting(mut answered) => {
                    self.classify_all(&mut answered, &mut progress.seen);
                    self.word(&mut answered, run)
                }
            };
            if let Some(origin) = written.origin {
                if written.is_first && !progress.has_header {
                    written.text.splice(..0, self.writer().header(&origin).into_bytes());
                }
                progress.has_header = true;
                if !progress.summary.layouts.contains(&origin.layout.description) {
                    progress.summary.layouts.push(origin.layout.description.clone());
                }
            }
            progress.summary.absorb(&written.summary);
            if !write(&written.text, &written.notices, progress) {
                return ControlFlow::Break(());
            }
            written.notices.iter().for_each(&mut *notice);
            stop = written.stop;
            if stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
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
            let (mut solver, chunk_size) = (GridSolver::new(self.question.propagation), &chunk_size);
            move |chunk: Result<Chunk, InputError>| match chunk {
                Ok(chunk) => chunk_size.time(chunk.records.len(), || {
                    let mut answered = self.answer(chunk, &mut solver, &run);
                    if self.question.task.finds_duplicates() {
                        return Worked::Waiting(answered);
                    }
                    let written = self.word(&mut answered, &run);
                    solver.spent_answers = answered.answers;
                    Worked::Written(written)
                }),
                Err(failure) => Worked::Written(Written {
                    notices: vec![failure],
                    summary: BatchSummary { failed_inputs: 1, ..BatchSummary::default() },
                    ..Written::default()
                }),
            }
        };
        // The first puzzle may be the only one, so its own search gets all the threads.
        if next(1).is_some_and(|(_, first)| sink(converter(run.clone())(first)).is_continue()) {
            let rest = || next(chunk_size.get()).map(|(number, chunk)| (number - 1, chunk));
            map_numbered(run, rest, || converter(run.on_one_thread()), sink);
        }
        run.finish(progress.summary.clone(), stop.or(stop_in_reading.get().copied()))
    }
}
