//! The records that have been parsed, and dealing them out in chunks.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use backtrail_io::text::{After, InputError};

use super::seam::{Ahead, Carry, Parsed};
use super::{InputOrigin, ReadBuffers};
use crate::read::PuzzleRecord;
use crate::read::sniff::no_puzzle;

/// A block should hold about this many records, so that they and their answers fit the L2 cache.
pub(super) const RECORDS_IN_A_BLOCK: usize = 512;
const BLOCK_SIZES: Range<usize> = 1 << 13..1 << 18;

/// Consecutive records of one input.
pub(crate) struct Chunk {
    pub origin: Arc<InputOrigin>,
    pub records: VecDeque<PuzzleRecord>,
    /// Whether no record of any input comes before them.
    pub is_first: bool,
    /// The parts of the monitor's plan that they stand for.
    pub progress: u64,
    /// What is still to be added to their line numbers.
    pub(super) line_offset: u64,
}

/// The input of the latest block.
struct Current {
    origin: Arc<InputOrigin>,
    carry: Carry,
    has_had_records: bool,
}

/// An *item* is a record, or the fault that ends an input.
pub(super) struct ChunkQueue {
    /// The number of blocks that have been joined, and of chunks that have been dealt.
    pub joined: usize,
    dealt: usize,
    current: Option<Current>,
    has_had_records: bool,
    pub ready: VecDeque<Result<Chunk, InputError>>,
    /// The items that are wanted, counted from the first that is ready, if not all are.
    pub wanted: Option<Range<u64>>,
    pub block_size: usize,
    pub is_closed: bool,
}

impl ChunkQueue {
    pub(super) fn new() -> Self {
        Self {
            joined: 0,
            dealt: 0,
            current: None,
            has_had_records: false,
            ready: VecDeque::new(),
            wanted: None,
            block_size: BLOCK_SIZES.start,
            is_closed: false,
        }
    }

    /// Joins a block to the one before, and adds its records. `records` has those that were parsed `ahead`.
    pub(super) fn join(
        &mut self,
        origin: &Arc<InputOrigin>,
        block: &[u8],
        after: After,
        ahead: Option<Ahead<'_>>,
        mut records: VecDeque<PuzzleRecord>,
    ) {
        self.current.take_if(|current| !Arc::ptr_eq(&current.origin, origin));
        let current = self.current.get_or_insert_with(|| Current {
            origin: Arc::clone(origin),
            carry: Carry::new(origin.first_line),
            has_had_records: false,
        });
        let Parsed { line_offset, failure } =
            current.carry.join(&origin.layout, block, after, ahead, &mut records);
        current.has_had_records |= !records.is_empty();
        let has_records = current.has_had_records;
        if after == After::More {
            let fitting = RECORDS_IN_A_BLOCK * block.len() / records.len().max(1);
            self.block_size = fitting.clamp(BLOCK_SIZES.start, BLOCK_SIZES.end);
        }
        if !records.is_empty() {
            let (is_first, progress) = (!self.has_had_records, block.len() as u64);
            self.ready.push_back(Ok(Chunk {
                origin: Arc::clone(origin),
                records,
                is_first,
                progress,
                line_offset,
            }));
            self.has_had_records = true;
        }
        if let Some(failure) = failure {
            self.fail(origin, failure.in_file(&origin.name));
        } else if after == After::End && !has_records {
            self.fail(origin, InputError::new(&origin.name, None, no_puzzle("it")));
        }
    }

    pub(super) fn fail(&mut self, origin: &InputOrigin, failure: InputError) {
        origin.has_failed.store(true, Relaxed);
        self.ready.push_back(Err(failure));
    }

    /// The next of the items that are ready and wanted.
    pub(super) fn deal(
        &mut self,
        most: usize,
        buffers: &mut ReadBuffers,
    ) -> Option<(usize, Result<Chunk, InputError>)> {
        while let Some(unwanted @ 1..) = self.wanted.as_ref().map(|wanted| wanted.start) {
            match self.take(unwanted, buffers)? {
                Ok(skipped) => buffers.recycle(skipped),
                // After a read that failed, the items that follow would have the wrong numbers.
                Err(fault) if fault.may_pass => {
                    self.is_closed = true;
                    self.dealt += 1;
                    return Some((self.dealt - 1, Err(fault)));
                }
                Err(_) => {}
            }
        }
        let left = self.wanted.as_ref().map_or(u64::MAX, |wanted| wanted.end);
        if left == 0 {
            self.is_closed = true;
            return None;
        }
        // A chunk that is a little too long is not worth cutting.
        let most = if length(self.ready.front()?) / 2 < most as u64 { left } else { left.min(most as u64) };
        let item = self.take(most, buffers)?;
        self.dealt += 1;
        Some((self.dealt - 1, item))
    }

    /// Up to `most` items.
    fn take(&mut self, most: u64, buffers: &mut ReadBuffers) -> Option<Result<Chunk, InputError>> {
        let mut item = match self.ready.front_mut()? {
            Ok(chunk) if most < chunk.records.len() as u64 => {
                let progress = chunk.progress * most / chunk.records.len() as u64;
                chunk.progress -= progress;
                let mut records = buffers.empty_list();
                records.extend(chunk.records.drain(..most as usize));
                let is_first = std::mem::take(&mut chunk.is_first);
                Ok(Chunk { origin: Arc::clone(&chunk.origin), records, is_first, progress, ..*chunk })
            }
            _ => self.ready.pop_front()?,
        };
        if let Some(wanted) = &mut self.wanted {
            let taken = length(&item);
            *wanted = wanted.start.saturating_sub(taken)..wanted.end - taken;
            if let Ok(chunk) = &mut item {
                chunk.progress = taken;
            }
        }
        Some(item)
    }
}

/// The number of items in a chunk or a fault.
fn length(item: &Result<Chunk, InputError>) -> u64 {
    item.as_ref().map_or(1, |chunk| chunk.records.len() as u64)
}
