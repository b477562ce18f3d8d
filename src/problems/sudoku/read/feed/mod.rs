//! The records of a series of inputs, for any number of threads to take in order.
//!
//! A thread that finds no record ready takes the next block from the [`Source`], loads and parses it on its own,
//! and waits for its turn to [join](seam) it to the block before. Only taking, joining and dealing hold a lock.

mod seam;
mod source;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use self::seam::{Carry, Parsed};
pub(crate) use self::source::Origin;
use self::source::Source;
use super::sniff::NO_PUZZLE;
use super::{Keep, ReadOptions, Record};
use crate::engine::Monitor;
use crate::text::{After, Block, Input, InputError};

/// A block should hold about this many records, so that they and their answers fit the L2 cache.
const RECORDS_IN_A_BLOCK: usize = 512;
const BLOCK_SIZES: Range<usize> = 1 << 13..1 << 18;

/// Consecutive records of one input.
pub(crate) struct Chunk {
    pub origin: Arc<Origin>,
    pub records: VecDeque<Record>,
    /// Whether no record of any input comes before them.
    pub is_first: bool,
    /// The parts of the monitor's plan that they stand for.
    pub progress: u64,
    line_offset: u64,
}

pub(crate) struct Feed<I> {
    /// The source, and the number of blocks that it has given.
    source: Mutex<(Source<I>, usize)>,
    queue: Mutex<Queue>,
    joined: Condvar,
    monitor: Monitor,
}

/// An *item* is a record, or the fault that ends an input.
struct Queue {
    /// The number of blocks that have been joined, and of chunks that have been dealt.
    joined: usize,
    dealt: usize,
    /// The input of the latest block, its parser's place, and whether it has had records.
    current: Option<(Arc<Origin>, Carry, bool)>,
    has_had_records: bool,
    ready: VecDeque<Result<Chunk, InputError>>,
    /// The items that are wanted, counted from the first that is ready, if not all are.
    wanted: Option<Range<u64>>,
    block_size: usize,
    is_closed: bool,
}

impl<I: Iterator<Item = Result<Input, InputError>>> Feed<I> {
    /// The `monitor` gets a plan of the bytes to read.
    pub(crate) fn new(inputs: I, options: &ReadOptions, keep: Keep, monitor: Monitor) -> Self {
        let queue = Queue {
            joined: 0,
            dealt: 0,
            current: None,
            has_had_records: false,
            ready: VecDeque::new(),
            wanted: None,
            block_size: BLOCK_SIZES.start,
            is_closed: false,
        };
        let source = Mutex::new((Source::new(inputs, options, keep, monitor.clone()), 0));
        Self { source, queue: Mutex::new(queue), joined: Condvar::new(), monitor }
    }

    /// Says how many threads will take from it. With several, gzipped files inflate ahead of them.
    pub(crate) fn for_threads(self, threads: usize) -> Self {
        self.source().0.threads = threads;
        self
    }

    /// Keeps to a stretch of `items`, of which the first few are `done`. The monitor's plan is then in items.
    pub(crate) fn only(self, items: Range<u64>, done: u64) -> Self {
        self.monitor.plan(items.end - items.start);
        self.monitor.advance(done);
        self.source().0.monitor = Monitor::new();
        self.queue().wanted = Some(items.end.min(items.start + done)..items.end);
        self
    }

    /// Tells the layout of the first input now.
    pub(super) fn open_first(&self) -> Result<(), InputError> {
        self.source().0.open_next().unwrap_or(Ok(()))
    }

    /// About `most` records, or the fault that ends an input, numbered from 0 in input order.
    /// It gives up rather than read on while it `is_stopped`.
    pub(crate) fn next(
        &self,
        most: usize,
        is_stopped: impl Fn() -> bool,
    ) -> Option<(usize, Result<Chunk, InputError>)> {
        let _guard = CloseOnPanic(&self.queue, &self.joined);
        let (mut queue, mut is_drained) = (self.queue(), false);
        loop {
            if let Some((number, mut item)) = queue.deal(most) {
                drop(queue);
                if let Ok(Chunk { records, line_offset, .. }) = &mut item {
                    records
                        .iter_mut()
                        .for_each(|record| record.line = record.line.wrapping_add(*line_offset));
                }
                return Some((number, item));
            } else if is_drained || queue.is_closed || is_stopped() {
                return None;
            }
            let block_size = queue.block_size;
            drop(queue);
            let mut source = self.source();
            let turn = source.1;
            // Slow puzzles that another thread is about to join are better than a read, which may have to wait.
            if most < RECORDS_IN_A_BLOCK / 8 {
                queue = self.wait_for_turn(turn);
                if !queue.ready.is_empty() {
                    continue;
                }
                drop(queue);
            }
            let block = source.0.next(block_size);
            source.1 += usize::from(block.is_some());
            drop(source);
            is_drained = block.is_none();
            queue = match block {
                Some(block) => self.join(turn, block),
                None => self.wait_for_turn(turn),
            };
        }
    }

    /// Loads and parses a block, and then adds its records to the queue in its `turn`.
    fn join(&self, turn: usize, block: Result<(Arc<Origin>, Block), InputError>) -> MutexGuard<'_, Queue> {
        let loaded = block.map(|(origin, block)| (block.after, block.load(&origin.name), origin));
        let head = loaded.as_ref().ok().and_then(|(after, bytes, origin)| {
            seam::parse_ahead(&*origin.layout, bytes.as_ref().ok()?, *after, RECORDS_IN_A_BLOCK * 9 / 8)
        });
        let mut queue = self.wait_for_turn(turn);
        match &loaded {
            Ok((.., origin)) if origin.has_failed.load(Relaxed) => {}
            Ok((after, Ok(bytes), origin)) => {
                let parsed = queue.carry(origin).join(&*origin.layout, bytes, *after, head);
                queue.add(origin, parsed, bytes.len(), *after);
            }
            Ok((_, Err(failure), origin)) => queue.fail(origin, failure.clone()),
            Err(failure) => queue.ready.push_back(Err(failure.clone())),
        }
        queue.joined += 1;
        self.joined.notify_all();
        queue
    }

    fn wait_for_turn(&self, turn: usize) -> MutexGuard<'_, Queue> {
        let queue = self.joined.wait_while(self.queue(), |queue| queue.joined < turn && !queue.is_closed);
        queue.unwrap_or_else(PoisonError::into_inner)
    }

    fn source(&self) -> MutexGuard<'_, (Source<I>, usize)> {
        self.source.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue {
    fn carry(&mut self, origin: &Arc<Origin>) -> &mut Carry {
        self.current.take_if(|(current, ..)| !Arc::ptr_eq(current, origin));
        &mut self.current.get_or_insert_with(|| (Arc::clone(origin), Carry::new(origin.first_line), false)).1
    }

    fn add(&mut self, origin: &Arc<Origin>, parsed: Parsed, bytes: usize, after: After) {
        let Parsed { records, line_offset, failure } = parsed;
        if after == After::More {
            let fitting = RECORDS_IN_A_BLOCK * bytes / records.len().max(1);
            self.block_size = fitting.clamp(BLOCK_SIZES.start, BLOCK_SIZES.end);
        }
        let has_records = self.current.as_mut().is_some_and(|(.., has_records)| {
            *has_records |= !records.is_empty();
            *has_records
        });
        if !records.is_empty() {
            let is_first = !std::mem::replace(&mut self.has_had_records, true);
            let chunk =
                Chunk { origin: Arc::clone(origin), records, is_first, progress: bytes as u64, line_offset };
            self.ready.push_back(Ok(chunk));
        }
        if let Some((line, message)) = failure {
            self.fail(origin, InputError::new(&origin.name, line, message));
        } else if after == After::End && !has_records {
            self.fail(origin, InputError::new(&origin.name, None, NO_PUZZLE));
        }
    }

    fn fail(&mut self, origin: &Origin, failure: InputError) {
        origin.has_failed.store(true, Relaxed);
        self.ready.push_back(Err(failure));
    }

    /// The next of the items that are ready and wanted.
    fn deal(&mut self, most: usize) -> Option<(usize, Result<Chunk, InputError>)> {
        let length = |item: &Result<Chunk, _>| item.as_ref().map_or(1, |chunk| chunk.records.len() as u64);
        // A chunk that is a little too long is not worth cutting.
        let most = if length(self.ready.front()?) / 2 < most as u64 { u64::MAX } else { most as u64 };
        let item = loop {
            let Some(Range { start, end }) = self.wanted else { break self.take(most)? };
            self.is_closed |= start == end;
            let mut item =
                (start < end).then(|| self.take(if start > 0 { start } else { end.min(most) }))??;
            self.wanted = Some(start.saturating_sub(length(&item))..end - length(&item));
            if start == 0 {
                item.iter_mut().for_each(|chunk| chunk.progress = chunk.records.len() as u64);
                break item;
            }
        };
        self.dealt += 1;
        Some((self.dealt - 1, item))
    }

    /// Up to `most` items.
    fn take(&mut self, most: u64) -> Option<Result<Chunk, InputError>> {
        match self.ready.front_mut()? {
            Ok(chunk) if most < chunk.records.len() as u64 => {
                let progress = chunk.progress * most / chunk.records.len() as u64;
                chunk.progress -= progress;
                let (records, is_first) =
                    (chunk.records.drain(..most as usize).collect(), std::mem::take(&mut chunk.is_first));
                Some(Ok(Chunk { origin: Arc::clone(&chunk.origin), records, is_first, progress, ..*chunk }))
            }
            _ => self.ready.pop_front(),
        }
    }
}

/// Releases the threads that would otherwise wait for the turn of one that panicked.
struct CloseOnPanic<'a>(&'a Mutex<Queue>, &'a Condvar);

impl Drop for CloseOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).is_closed = true;
            self.1.notify_all();
        }
    }
}
