//! The memory that a thread reads into.

use std::collections::VecDeque;

use super::Chunk;
use crate::read::PuzzleRecord;

/// One for a block, and one for the chunk that is cut from it.
const MAX_SPARE_LISTS: usize = 2;

/// What a thread keeps from one block to the next. Freed memory may go back to the system, and new pages are slow.
#[derive(Default)]
pub(crate) struct ReadBuffers {
    /// The latest block, which is no longer needed once it is parsed.
    pub(super) bytes: Vec<u8>,
    spare_lists: Vec<VecDeque<PuzzleRecord>>,
}

impl ReadBuffers {
    pub(super) fn empty_list(&mut self) -> VecDeque<PuzzleRecord> {
        self.spare_lists.pop().unwrap_or_default()
    }

    /// Keeps the memory of a chunk that has been dealt with.
    pub(crate) fn recycle(&mut self, Chunk { mut records, .. }: Chunk) {
        if self.spare_lists.len() < MAX_SPARE_LISTS {
            records.clear();
            self.spare_lists.push(records);
        }
    }
}
