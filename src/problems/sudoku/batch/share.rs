//! Doing one share of a batch, and going on with one that was killed.
//!
//! A first pass counts the *items*: the records, and the faults that end an input. A shard is a stretch of them.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use super::summary::Progress;
use super::{Batch, Summary, fingerprint};
use crate::engine::{Digest, Monitor, Outcome, Run, Search, Stop, map_numbered};
use crate::files::{Role, check_paths};
use crate::jobs::{Error, Job, Shard, Transcript};
use crate::problems::sudoku::Propagation;
use crate::problems::sudoku::read::{Chunk, Feed, Keep};
use crate::text::{Input, InputError};

impl Batch {
    /// [`stream`](Self::stream) for one shard of the puzzles in `files`. The outputs of all the shards, joined
    /// in order, are the output of the whole.
    ///
    /// # Errors
    ///
    /// If one of the files cannot be opened or is not a plain file, or writing fails.
    pub fn stream_shard(
        &self,
        files: &[impl AsRef<Path> + Sync],
        shard: Shard,
        search: &Search,
        out: &mut (impl Write + Send),
        notice: impl FnMut(&InputError) + Send,
    ) -> Result<Outcome<Summary>, Error> {
        let run = Run::start(search);
        let items = match self.survey(files, &run, false)? {
            Ok((items, _)) => items,
            Err(stop) => return Ok(run.finish(Summary::default(), Some(stop))),
        };
        let feed = self.feed(inputs(files), &run).only(shard.stretch(items), 0);
        let write = |text: &[u8], _: &Progress| out.write_all(text).and_then(|()| out.flush());
        self.drain(&feed, Progress::default(), &run, write, notice).map_err(Error::Output)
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
        files: &[impl AsRef<Path> + Sync],
        job: &Job,
        search: &Search,
        output: &Path,
        notice: impl FnMut(&InputError) + Send,
    ) -> Result<Outcome<Summary>, Error> {
        let (run, (shard, checkpoint)) = (Run::start(search), job.batch_settings()?);
        let mut paths: Vec<_> = files.iter().map(|file| (Role::Input, "the input", file.as_ref())).collect();
        paths.push((Role::Checkpoint, "the checkpoint", checkpoint.0));
        paths.push((Role::PartialOutput, "the output", output));
        check_paths(&paths).map_err(|clash| Error::Invalid(clash.to_string()))?;
        let (items, checksum) = match self.survey(files, &run, true)? {
            Ok(found) => found,
            Err(stop) => return Ok(run.finish(Summary::default(), Some(stop))),
        };
        let digest = Digest::default()
            .with_all([items, checksum.into(), run.settings.limit.unwrap_or(0)])
            .with(self.question.measures_effort.into())
            .with_text(self.question.propagation.map_or("", Propagation::name));
        let name = format!("sudoku {} --format {}", self.question.task.name(), self.format.name());
        let mut transcript =
            Transcript::open(checkpoint, output, (name, digest), shard, search.monitor.clone())?;

        let progress = Progress::from_numbers(transcript.totals());
        let done = progress.summary.puzzles() + progress.summary.failed_inputs();
        let feed = self.feed(inputs(files), &run).only(shard.stretch(items), done);
        let write = |text: &[u8], progress: &Progress| transcript.append(text, progress.to_numbers());
        let outcome = self.drain(&feed, progress, &run, write, notice)?;
        let has_failed = outcome.found.puzzles() == 0 && outcome.found.failed_inputs() > 0;
        transcript.close(outcome.is_complete() && !has_failed)?;
        Ok(outcome)
    }

    /// Counts the items on all threads, and takes the checksum of the records if it is wanted.
    fn survey(
        &self,
        files: &[impl AsRef<Path> + Sync],
        run: &Run,
        wants_checksum: bool,
    ) -> Result<Result<(u64, u32), Stop>, Error> {
        // A file that one machine lacks would shift the edges of that machine's shard.
        for path in files.iter().map(AsRef::as_ref) {
            if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                let reason = "shards and checkpoints read their input twice, so it must be a plain file; save it to one";
                return Err(Error::Invalid(format!("{}: {reason}", path.display())));
            }
            Input::open(path).map_err(|error| Error::Invalid(error.to_string()))?;
        }
        let keep = Keep { solution: wants_checksum, ..self.keep() };
        let feed = Feed::new(inputs(files), &self.options, keep, Monitor::new()).for_threads(run.threads());
        let measure = |item: Result<Chunk, InputError>| match item {
            Ok(chunk) if wants_checksum => (chunk.records.len(), fingerprint::checksum(&chunk, self.keep())),
            _ => (item.map_or(1, |chunk| chunk.records.len()), crc32fast::Hasher::new()),
        };
        let (mut items, mut checksum) = (0, crc32fast::Hasher::new());
        map_numbered(
            run,
            || feed.next(usize::MAX, || run.check().is_err()),
            || measure,
            |(length, part)| {
                items += length as u64;
                checksum.combine(&part);
                ControlFlow::Continue(())
            },
        );
        Ok(run.check().map(|()| (items, checksum.finalize())))
    }
}

fn inputs(files: &[impl AsRef<Path> + Sync]) -> impl Iterator<Item = Result<Input, InputError>> + Send {
    files.iter().map(Input::open)
}
