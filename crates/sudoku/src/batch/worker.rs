//! One thread's part in a stream: from input bytes to output bytes, in memory that it keeps.

use std::sync::{Mutex, OnceLock};

use backtrail_engine::{Run, Stop, lock};

use super::chunk::{Answered, Written};
use super::{Batch, BatchSummary, CHUNK_MILLIS};
use crate::read::{Chunk, Feed, ReadBuffers};
use crate::solve::chunking::ChunkSize;
use crate::solve::solver::GridSolver;

/// What a thread makes of a chunk.
pub(super) enum Worked {
    Written(Written),
    /// Its text has to wait until all the chunks before it are known.
    Waiting(Answered),
}

/// What the workers of a stream share.
pub(super) struct Crew<'a, 'inputs> {
    batch: &'a Batch,
    feed: &'a Feed<'inputs>,
    chunk_size: ChunkSize,
    /// Texts that have been written out. Any thread may do that, so they cannot stay with one worker.
    spare_texts: Mutex<Vec<Vec<u8>>>,
    /// Why the reading ended early, if it did.
    pub stop: OnceLock<Stop>,
}

impl<'a, 'inputs> Crew<'a, 'inputs> {
    pub(super) fn new(batch: &'a Batch, feed: &'a Feed<'inputs>) -> Self {
        let chunk_size = ChunkSize::new(CHUNK_MILLIS);
        Self { batch, feed, chunk_size, spare_texts: Mutex::default(), stop: OnceLock::new() }
    }

    pub(super) fn worker(&self, run: Run) -> Worker<'_, 'inputs> {
        let solver = GridSolver::new(self.batch.question.propagation);
        Worker { crew: self, run, buffers: ReadBuffers::default(), solver }
    }

    /// Memory for the text of a chunk. Its content is stale.
    pub(super) fn spare_text(&self) -> Vec<u8> {
        lock(&self.spare_texts).pop().unwrap_or_default()
    }

    /// Keeps the memory of a text that is no longer needed.
    pub(super) fn recycle(&self, text: Vec<u8>) {
        lock(&self.spare_texts).push(text);
    }
}

/// One thread's solver and buffers. Once they have grown to the size of a chunk, solving a line that holds a classic
/// puzzle with one solution allocates nothing, unless the puzzle is one of the kernel's rare traps, or another thread has
/// taken this one's spare lists.
pub(super) struct Worker<'a, 'inputs> {
    crew: &'a Crew<'a, 'inputs>,
    run: Run,
    buffers: ReadBuffers,
    solver: GridSolver,
}

impl Worker<'_, '_> {
    /// Reads and answers the next chunk, and gives its number from 0. The stream's first is a single record, since a
    /// `ChunkSize` starts at 1.
    pub(super) fn next(&mut self) -> Option<(usize, Worked)> {
        let Crew { feed, chunk_size, stop, .. } = self.crew;
        // Taken now, it is most likely the text that this thread has just written out, and still in its cache.
        let text = self.crew.spare_text();
        let is_stopped = || match self.run.check() {
            Ok(()) => false,
            Err(cause) => {
                stop.get_or_init(|| cause);
                true
            }
        };
        let (number, item) = feed.next(chunk_size.get(), &mut self.buffers, is_stopped)?;
        let worked = match item {
            Ok(chunk) => chunk_size.time(chunk.records.len(), || self.answer(chunk, text)),
            Err(failure) => Worked::Written(Written {
                notices: vec![failure],
                summary: BatchSummary { failed_inputs: 1, ..BatchSummary::default() },
                ..Written::default()
            }),
        };
        Some((number, worked))
    }

    fn answer(&mut self, chunk: Chunk, text: Vec<u8>) -> Worked {
        let batch = self.crew.batch;
        let mut answered = batch.answer(chunk, &mut self.solver, &self.run);
        if batch.question.task.finds_duplicates() {
            self.crew.recycle(text);
            return Worked::Waiting(answered);
        }
        let written = batch.word(&mut answered, text, &self.run);
        self.solver.spent_answers = answered.answers;
        self.buffers.recycle(answered.chunk);
        Worked::Written(written)
    }
}
