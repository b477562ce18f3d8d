//! The records of a series of inputs, for any number of threads to take in order.
//!
//! A thread that finds no record ready takes the next block from the [`BlockSource`], loads and parses it on its own,
//! and waits for its turn to [join](seam) it to the block before. Only taking, joining and dealing hold a lock.

mod buffers;
mod queue;
mod seam;
mod source;

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use backtrail_engine::{Monitor, OnPanic, lock};
use backtrail_io::text::{Block, InputError};

pub(crate) use self::buffers::ReadBuffers;
pub(crate) use self::queue::Chunk;
use self::queue::{ChunkQueue, RECORDS_IN_A_BLOCK};
use self::source::BlockSource;
pub(crate) use self::source::{InputOrigin, Inputs};
use super::{Keep, ReadOptions};
use crate::GlobalRule;

/// A thread that asks for fewer has slow puzzles, so one block has work for many threads.
const FEW_RECORDS: usize = RECORDS_IN_A_BLOCK / 8;

pub(crate) struct Feed<'a> {
    source: Mutex<BlockSource<'a>>,
    queue: Mutex<ChunkQueue>,
    joined: Condvar,
    monitor: Monitor,
    /// Those that every puzzle gets.
    rules: Vec<GlobalRule>,
}

impl<'a> Feed<'a> {
    /// The `monitor` gets a plan of the bytes to read.
    pub(crate) fn new(inputs: Inputs<'a>, options: &ReadOptions, keep: Keep, monitor: Monitor) -> Self {
        let source = Mutex::new(BlockSource::new(inputs, options, keep, monitor.clone()));
        Self {
            source,
            queue: Mutex::new(ChunkQueue::new()),
            joined: Condvar::new(),
            monitor,
            rules: options.rules.clone(),
        }
    }

    /// Says how many threads will take from it. With several, gzipped files inflate ahead of them.
    pub(crate) fn for_threads(self, threads: usize) -> Self {
        lock(&self.source).threads = threads;
        self
    }

    /// Keeps to a stretch of `items`, of which the first few are `done`. The monitor's plan is then in items.
    pub(crate) fn only(self, items: Range<u64>, done: u64) -> Self {
        self.monitor.plan(items.end - items.start);
        self.monitor.advance(done);
        lock(&self.source).monitor = Monitor::new();
        lock(&self.queue).wanted = Some(items.end.min(items.start + done)..items.end);
        self
    }

    /// Tells the layout of the first input now.
    pub(super) fn open_first(&self) -> Result<(), InputError> {
        lock(&self.source).open_next().unwrap_or(Ok(()))
    }

    /// About `most` records, or the fault that ends an input, numbered from 0 in input order.
    /// It gives up rather than read on while it `is_stopped`.
    pub(crate) fn next(
        &self,
        most: usize,
        buffers: &mut ReadBuffers,
        is_stopped: impl Fn() -> bool,
    ) -> Option<(usize, Result<Chunk, InputError>)> {
        // Other threads would otherwise wait for the turn of one that panicked.
        let _guard = OnPanic(&|| {
            lock(&self.queue).is_closed = true;
            self.joined.notify_all();
        });
        let (mut queue, mut is_drained) = (lock(&self.queue), false);
        loop {
            if let Some((number, mut item)) = queue.deal(most, buffers) {
                drop(queue);
                if let Ok(Chunk { records, line_offset, .. }) = &mut item {
                    for record in records {
                        record.line = record.line.wrapping_add(*line_offset);
                        if !self.rules.is_empty() {
                            record.add_rules(&self.rules);
                        }
                    }
                }
                return Some((number, item));
            } else if is_drained || queue.is_closed || is_stopped() {
                return None;
            }
            let block_size = queue.block_size;
            drop(queue);
            let mut source = lock(&self.source);
            let turn = source.blocks_given;
            // Slow puzzles that another thread is about to join are better than a read, which may have to wait.
            if most < FEW_RECORDS {
                queue = self.wait_for_turn(turn);
                if !queue.ready.is_empty() {
                    continue;
                }
                drop(queue);
            }
            let block = source.next(block_size, &mut buffers.bytes);
            source.blocks_given += usize::from(block.is_some());
            drop(source);
            is_drained = block.is_none();
            queue = match block {
                Some(block) => self.join(turn, block, buffers),
                None => self.wait_for_turn(turn),
            };
        }
    }

    /// Loads and parses a block, and then adds its records to the queue in its `turn`.
    fn join(
        &self,
        turn: usize,
        block: Result<(Arc<InputOrigin>, Block), InputError>,
        buffers: &mut ReadBuffers,
    ) -> MutexGuard<'_, ChunkQueue> {
        let loaded = block.map(|(origin, block)| (block.after, block.load(&origin.name), origin));
        let mut records = buffers.empty_list();
        let ahead = loaded.as_ref().ok().and_then(|(after, bytes, origin)| {
            seam::parse_ahead(&origin.layout, bytes.as_ref().ok()?, *after, &mut records)
        });
        let mut queue = self.wait_for_turn(turn);
        match &loaded {
            Ok((.., origin)) if origin.has_failed.load(Relaxed) => {}
            Ok((after, Ok(bytes), origin)) => queue.join(origin, bytes, *after, ahead, records),
            Ok((_, Err(failure), origin)) => queue.fail(origin, failure.clone()),
            Err(failure) => queue.ready.push_back(Err(failure.clone())),
        }
        if let Ok((_, Ok(bytes), _)) = loaded {
            buffers.bytes = bytes;
        }
        queue.joined += 1;
        self.joined.notify_all();
        queue
    }

    fn wait_for_turn(&self, turn: usize) -> MutexGuard<'_, ChunkQueue> {
        let queue =
            self.joined.wait_while(lock(&self.queue), |queue| queue.joined < turn && !queue.is_closed);
        queue.unwrap_or_else(PoisonError::into_inner)
    }
}
