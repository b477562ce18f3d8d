//! Doing one share of a batch, and going on with one that was killed.
//!
//! A first pass counts the *items*: the records, and the faults that end an input. A shard is a stretch of them.
//! Every pass of every shard must see the same items, so a read that the system fails ends the run.

use std::io::Write;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use backtrail_engine::{Digest, Monitor, Outcome, Run, Search, Stop, map_numbered};
use backtrail_io::files::{Role, check_paths};
use backtrail_io::text::{Input, InputError};
use backtrail_jobs::{Error, Job, Shard, Transcript};
use crc32fast::Hasher;

use super::summary::BatchProgress;
use super::{Batch, BatchSummary, fingerprint};
use crate::read::{Chunk, Feed, Inputs, Keep, ReadBuffers};
use crate::{Format, Propagation, Task};

/// Takes a piece of text, and the progress up to its end.
type ShareSink<'a> = dyn FnMut(&[u8], &BatchProgress) -> Result<(), Error> + Send + 'a;

impl Batch {
    /// [`stream`](Self::stream) for one shard of the puzzles in `files`. The outputs of all the shards, joined
    /// in order, are the output of the whole.
    ///
    /// # Errors
    ///
    /// If one of the files cannot be opened or is not a plain file, or writing fails.
    pub fn stream_shard(
        &self,
        files: &[PathBuf],
        shard: Shard,
        search: &Search,
        out: &mut (impl Write + Send),
        mut notice: impl FnMut(&InputError) + Send,
    ) -> Result<Outcome<BatchSummary>, Error> {
        let run = Run::start(search);
        let items = match self.survey(files, &run, false)? {
            Ok((items, _)) => items,
            Err(stop) => return Ok(run.finish(BatchSummary::default(), Some(stop))),
        };
        let stretch = shard.stretch(items);
        let mut progress = BatchProgress::default();
        if let Some(stop) = self.recall(files, stretch.start, &mut progress, &run)? {
            return Ok(run.finish(progress.summary, Some(stop)));
        }
        let feed = self.feed(inputs(files), &run).only(stretch.clone(), 0);
        let mut write = |text: &[u8], _: &BatchProgress| {
            out.write_all(text).and_then(|()| out.flush()).map_err(Error::Output)
        };
        let outcome = self.drain_share(&feed, &mut progress, &run, &mut write, &mut notice)?;
        check_length(&outcome, &stretch)?;
        Ok(outcome)
    }

    /// Answers the job's shard of `files` into the file `output`, going on from where the job's checkpoint
    /// left off. Until they are all there, the answers are in a file with `.partial` added to its name.
    ///
    /// The summary includes earlier runs; `notice` hears only of this one.
    ///
    /// # Errors
    ///
    /// If the job has no checkpoint or that is refused, one of the files cannot be opened or is not a plain
    /// file, the output clashes with another of the paths or is another shard's, or saving fails.
    pub fn stream_resumably(
        &self,
        files: &[PathBuf],
        job: &Job,
        search: &Search,
        output: &Path,
        mut notice: impl FnMut(&InputError) + Send,
    ) -> Result<Outcome<BatchSummary>, Error> {
        let (run, (share, checkpoint)) = (Run::start(search), job.batch_settings()?);
        let shard = share.unwrap_or(Shard::WHOLE);
        let mut paths: Vec<_> = files.iter().map(|file| (Role::Input, "the input", file.as_path())).collect();
        paths.push((Role::Checkpoint, "the checkpoint", checkpoint.0));
        paths.push((Role::PartialOutput, "the output", output));
        check_paths(&paths).map_err(|clash| Error::Invalid(clash.to_string()))?;
        let (items, checksum) = match self.survey(files, &run, true)? {
            Ok(found) => found,
            Err(stop) => return Ok(run.finish(BatchSummary::default(), Some(stop))),
        };
        let digest = Digest::default()
            .with_all([items, checksum.into(), run.solution_limit().unwrap_or(0)])
            .with(self.question.measures_effort.into())
            .with_text(self.question.propagation.map_or("", Propagation::name));
        let digest = match self.question.task {
            Task::Shuffle | Task::Minimise => digest.with(run.heuristics().seed).with(self.copies.into()),
            Task::Dedupe | Task::MarkDuplicates => {
                digest.with_all(self.against.iter().map(|classes| classes.checksum().into()))
            }
            _ => digest,
        };
        let name = self.checkpoint_name(self.format);
        let mut transcript =
            Transcript::open(checkpoint, output, (name, digest), share, run.monitor().clone())?;

        let mut progress = BatchProgress::from_numbers(transcript.totals());
        let stretch = shard.stretch(items);
        if let Some(stop) =
            self.recall(files, stretch.start + items_in(&progress.summary), &mut progress, &run)?
        {
            return transcript.close(false).map(|()| run.finish(progress.summary, Some(stop)));
        }
        let feed = self.feed(inputs(files), &run).only(stretch.clone(), items_in(&progress.summary));
        let mut write =
            |text: &[u8], progress: &BatchProgress| transcript.append(text, progress.to_numbers());
        let batch = Self { shows_rules: !progress.lacks_rules, ..self.clone() };
        let outcome = batch.drain_share(&feed, &mut progress, &run, &mut write, &mut notice)?;
        check_length(&outcome, &stretch)?;
        // Other shards may have the answers that this one lacks, and its lines keep their places.
        let kept = if shard.count() > 1 { outcome.found.puzzles() } else { outcome.found.answered() };
        let has_failed = kept == 0 && items_in(&outcome.found) > 0;
        transcript.close(outcome.is_complete() && !has_failed)?;
        Ok(outcome)
    }

    /// The format in which the job's checkpoint was begun, if it has one for this task.
    #[doc(hidden)]
    pub fn saved_format(&self, job: &Job) -> Option<Format> {
        let name = job.saved_name()?;
        Format::ALL.iter().copied().find(|&format| self.checkpoint_name(format) == name)
    }

    fn checkpoint_name(&self, format: Format) -> String {
        format!("sudoku {} --format {}", self.question.task.name(), format.name())
    }

    /// Finds the classes of the first so many `items` anew, if the answers for the later ones hang on them.
    fn recall(
        &self,
        files: &[PathBuf],
        items: u64,
        progress: &mut BatchProgress,
        run: &Run,
    ) -> Result<Option<Stop>, Error> {
        if !self.question.task.finds_duplicates() || items == 0 {
            return Ok(None);
        }
        let (feed, mut earlier) = (self.feed(inputs(files), run).only(0..items, 0), BatchProgress::default());
        let outcome = self.drain_share(&feed, &mut earlier, run, &mut |_, _| Ok(()), &mut |_| ())?;
        progress.seen = earlier.seen;
        Ok(outcome.stop())
    }

    /// [`drain`](Self::drain), which fails if `write` does, or if an input cannot be read.
    fn drain_share(
        &self,
        feed: &Feed<'_>,
        progress: &mut BatchProgress,
        run: &Run,
        write: &mut ShareSink<'_>,
        notice: &mut (dyn FnMut(&InputError) + Send),
    ) -> Result<Outcome<BatchSummary>, Error> {
        let mut result = Ok(());
        let mut sink = |text: &[u8], notices: &[InputError], progress: &BatchProgress| {
            result = notices.iter().try_for_each(check_reading).and_then(|()| write(text, progress));
            result.is_ok()
        };
        let outcome = self.drain(feed, progress, run, &mut sink, notice);
        result.map(|()| outcome)
    }

    /// Counts the items on all threads, and takes the checksum of the records if it is wanted.
    fn survey(
        &self,
        files: &[PathBuf],
        run: &Run,
        wants_checksum: bool,
    ) -> Result<Result<(u64, u32), Stop>, Error> {
        // A file that one machine lacks would shift the edges of that machine's shard.
        for path in files {
            if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                let reason = "shards and checkpoints read their input twice, so it must be a plain file; save it to one";
                return Err(Error::Invalid(format!("{}: {reason}", path.display())));
            }
            Input::open(path).map_err(Error::Input)?;
        }
        let keep = Keep { solution: wants_checksum, ..self.keep() };
        let feed =
            Feed::new(inputs(files), &self.options, keep, Monitor::new()).for_threads(run.threads.count());
        let measure = |chunk: &Chunk| {
            let checksum =
                if wants_checksum { fingerprint::checksum(chunk, self.keep()) } else { Hasher::new() };
            (chunk.records.len(), checksum)
        };
        let worker = || {
            let (feed, mut buffers) = (&feed, ReadBuffers::default());
            move || match feed.next(usize::MAX, &mut buffers, || run.check().is_err())? {
                (number, Ok(chunk)) => {
                    let measured = measure(&chunk);
                    buffers.recycle(chunk);
                    Some((number, Ok(measured)))
                }
                (number, Err(fault)) => Some((number, check_reading(&fault).map(|()| (1, Hasher::new())))),
            }
        };
        let (mut items, mut checksum, mut read) = (0, Hasher::new(), Ok(()));
        map_numbered(run, worker, |measured| match measured {
            Ok((length, part)) => {
                items += length as u64;
                checksum.combine(&part);
                ControlFlow::Continue(())
            }
            Err(error) => {
                read = Err(error);
                ControlFlow::Break(())
            }
        });
        read?;
        Ok(run.check().map(|()| (items, checksum.finalize())))
    }
}

fn items_in(summary: &BatchSummary) -> u64 {
    summary.puzzles() + summary.failed_inputs()
}

fn check_reading(fault: &InputError) -> Result<(), Error> {
    if fault.may_pass { Err(Error::Input(fault.clone())) } else { Ok(()) }
}

/// Refuses to call a share complete if the second pass found fewer items than the first.
fn check_length(outcome: &Outcome<BatchSummary>, stretch: &Range<u64>) -> Result<(), Error> {
    if outcome.is_complete() && items_in(outcome.so_far()) != stretch.end - stretch.start {
        return Err(Error::Invalid("the input changed while it was being read; run this again".to_owned()));
    }
    Ok(())
}

fn inputs(files: &[PathBuf]) -> Inputs<'_> {
    Box::new(files.iter().map(Input::open))
}
