//! The records that have been parsed, and dealing them out in chunks.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Origin;
use super::seam::{Carry, Parsed};
use crate::problems::sudoku::read::Record;
use crate::problems::sudoku::read::sniff::NO_PUZZLE;
use crate::text::{After, InputError};

/// A block should hold about this many records, so that they and their answers fit the L2 cache.
pub(super) const RECORDS_IN_A_BLOCK: usize = 512;
const BLOCK_SIZES: Range<usize> = 1 << 13..1 << 18;

/// Consecutive records of one input.
pub(crate) struct Chunk {
    pub origin: Arc<Origin>,
    pub records: VecDeque<Record>,
    /// Whether no record of any input comes before them.
    pub is_first: bool,
    /// The parts of the monitor's plan that they stand for.
    pub progress: u64,
    /// What is still to be added to their line numbers.
    pub(super) line_offset: u64,
}

/// An *item* is a record, or the fault that ends an input.
pub(super) struct Queue {
    /// The number of blocks that have been joined, and of chunks that have been dealt.
    pub joined: usize,
    dealt: usize,
    /// The input of the latest block, its parser's place, and whether it has had records.
    current: Option<(Arc<Origin>, Carry, bool)>,
    has_had_records: bool,
    pub ready: VecDeque<Result<Chunk, InputError>>,
    /// The items that are wanted, counted from the first that is ready, if not all are.
    pub wanted: Option<Range<u64>>,
    pub block_size: usize,
    pub is_closed: bool,
}

impl Queue {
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

    pub(super) fn carry(&mut self, origin: &Arc<Origin>) -> &mut Carry {
        self.current.take_if(|(current, ..)| !Arc::ptr_eq(current, origin));
        &mut self.current.get_or_insert_with(|| (Arc::clone(origin), Carry::new(origin.first_line), false)).1
    }

    pub(super) fn add(&mut self, origin: &Arc<Origin>, parsed: Parsed, bytes: usize, after: After) {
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

    pub(super) fn fail(&mut self, origin: &Origin, failure: InputError) {
        origin.has_failed.store(true, Relaxed);
        self.ready.push_back(Err(failure));
    }

    /// The next of the items that are ready and wanted.
    pub(super) fn deal(&mut self, most: usize) -> Option<(usize, Result<Chunk, InputError>)> {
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
