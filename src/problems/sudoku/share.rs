//! Doing one share of a batch, and going on with one that was killed.
//!
//! A first pass counts the *items*: the records, and the faults that end an input. A shard is a stretch of them.

use std::io::Write;
use std::path::Path;

use super::chunking::ChunkSize;
use super::read::{Record, Records};
use super::source::Source;
use super::stream::Progress;
use super::{Batch, Propagation, Summary};
use crate::engine::{Digest, Outcome, Run, Search, Stop};
use crate::jobs::{Error, Job, Shard, Transcript};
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
        let items = match self.survey(files, &run, |_| ())? {
            Ok(items) => items,
            Err(stop) => return Ok(run.finish(Summary::default(), Some(stop))),
        };
        let source = Source::new(inputs(files), self.read_options(), &run).only(shard.stretch(items), 0);
        let write = |text: &[u8], _: &Progress| out.write_all(text).and_then(|()| out.flush());
        self.drain(source, Progress::default(), &run, write, notice).map_err(Error::Output)
    }

    /// Answers the job's shard of `files` into the file `output`, going on from where the job's checkpoint
    /// left off. Until they are all there, the answers are in a file with `.partial` added to its name.
    ///
    /// The summary includes earlier runs; `notice` hears only of this one.
    ///
    /// # Errors
    ///
    /// If the job has no checkpoint or that is refused, one of the files cannot be opened or is not a plain
    /// file, or saving fails.
    pub fn stream_resumably(
        &self,
        files: &[impl AsRef<Path> + Sync],
        job: &Job,
        search: &Search,
        output: &Path,
        notice: impl FnMut(&InputError) + Send,
    ) -> Result<Outcome<Summary>, Error> {
        let (run, (shard, checkpoint)) = (Run::start(search), job.batch_settings()?);
        let mut content = crc32fast::Hasher::new();
        let add = |records: Records| records.decode().iter().for_each(|record| hash(record, &mut content));
        let items = match self.survey(files, &run, add)? {
            Ok(items) => items,
            Err(stop) => return Ok(run.finish(Summary::default(), Some(stop))),
        };
        let digest = Digest::default()
            .with_all([items, content.finalize().into(), run.settings.limit.unwrap_or(0)])
            .with(self.question.measures_effort.into())
            .with_text(self.question.propagation.map_or("", Propagation::name));
        let name = format!("sudoku {} --format {}", self.question.task.name(), self.format.name());
        let mut transcript = Transcript::open(checkpoint, output, (name, digest), shard)?;

        let progress = Progress::from_numbers(transcript.totals());
        let done = progress.summary.puzzles() + progress.summary.failed_inputs();
        let source = Source::new(inputs(files), self.read_options(), &run).only(shard.stretch(items), done);
        let write = |text: &[u8], progress: &Progress| transcript.append(text, progress.to_numbers());
        let outcome = self.drain(source, progress, &run, write, notice)?;
        let has_failed = outcome.found.puzzles() == 0 && outcome.found.failed_inputs() > 0;
        transcript.close(outcome.is_complete() && !has_failed)?;
        Ok(outcome)
    }

    /// Shows `look` every record, and counts the items.
    fn survey(
        &self,
        files: &[impl AsRef<Path> + Sync],
        run: &Run,
        mut look: impl FnMut(Records),
    ) -> Result<Result<u64, Stop>, Error> {
        // A file that one machine lacks would shift the edges of that machine's shard.
        for path in files.iter().map(AsRef::as_ref) {
            if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                let reason = "shards and checkpoints read their input twice, so it must be a plain file; save it to one";
                return Err(Error::Invalid(format!("{}: {reason}", path.display())));
            }
            Input::open(path).map_err(|error| Error::Invalid(error.to_string()))?;
        }
        let (mut source, mut items) = (Source::new(inputs(files), self.read_options(), run), 0);
        while let Some(chunk) = source.next(ChunkSize::MAX) {
            if let Err(stop) = run.check() {
                return Ok(Err(stop));
            }
            items += chunk.as_ref().map_or(1, |chunk| chunk.records.len() as u64);
            chunk.into_iter().for_each(|chunk| look(chunk.records));
        }
        Ok(Ok(items))
    }
}

fn inputs(files: &[impl AsRef<Path> + Sync]) -> impl Iterator<Item = Result<Input, InputError>> + Send {
    files.iter().map(Input::open)
}

/// Adds whatever of a record can show in its answer.
fn hash(record: &Record, content: &mut crc32fast::Hasher) {
    content.update(&record.line.to_le_bytes());
    if let Ok(puzzle) = &record.puzzle {
        let grid = &puzzle.grid;
        content.update(grid.cells());
        content.update(&[grid.shape.boxes().0 as u8, grid.shape.has_diagonals().into()]);
        content.update(puzzle.symbols.glyphs());
        grid.marks.iter().flatten().for_each(|marks| content.update(&marks.to_le_bytes()));
    }
    if let Some(extras) = &record.extras {
        extras.fields.iter().for_each(|field| content.update(field.as_bytes()));
        content.update(extras.solution.as_deref().unwrap_or_default());
    }
}
