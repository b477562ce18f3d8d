//! Streaming a batch from files to a writer: each thread reads a chunk, answers it and words the answers.

use std::io::{self, Write};
use std::ops::ControlFlow;

use backtrail_engine::{Outcome, Run, Search, map_numbered};
use backtrail_io::text::{Input, InputError};

use super::summary::BatchProgress;
use super::worker::{Crew, Worked};
use super::{Batch, BatchSummary};
use crate::read::{Feed, Inputs, Keep};
use crate::write::Writer;
use crate::{Format, PuzzleClasses, Task};

/// Takes a piece of text, its notices, and the progress up to its end. Says whether to go on.
type TextSink<'a> = dyn FnMut(&[u8], &[InputError], &BatchProgress) -> bool + Send + 'a;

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
        let (crew, mut stop) = (Crew::new(self, feed), None);
        let mut sink = |worked: Worked| {
            let mut written = match worked {
                Worked::Written(written) => written,
                Worked::Waiting(mut answered) => {
                    self.classify_all(&mut answered, &mut progress.seen);
                    self.word(&mut answered, crew.spare_text(), run)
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
            crew.recycle(written.text);
            written.notices.iter().for_each(&mut *notice);
            stop = written.stop;
            if stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        // The first puzzle may be the only one, so its own search gets all the threads.
        let first = crew.worker(run.clone()).next();
        if first.is_some_and(|(_, first)| sink(first).is_continue()) {
            let worker = || {
                let mut worker = crew.worker(run.on_one_thread());
                move || worker.next().map(|(number, worked)| (number - 1, worked))
            };
            map_numbered(run, worker, sink);
        }
        run.finish(progress.summary.clone(), stop.or(crew.stop.get().copied()))
    }
}
