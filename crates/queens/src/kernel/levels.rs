//! Depth-first search in batches, which both methods use.
//!
//! A scalar search spends its time on mispredicted branches. Here each depth keeps a buffer of states,
//! and one branch-free pass gives every state its next queen: live children are packed into the buffer
//! below, and parents with candidates left are packed back. The search descends when a buffer fills.

use backtrail_engine::simd::prelude::*;

/// The most states in one pass. The buffers that are busy at one time should fit in the L1 cache.
pub(super) const BATCH: usize = 256;
/// A buffer is passed over once it holds a batch, and gains at most a batch at a time.
const CAPACITY: usize = 2 * BATCH + MAX_LANES;

/// The states at one depth, word by word. A state's first word holds its untried columns.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Level<const WORDS: usize> {
    words: [[u32; CAPACITY]; WORDS],
    pub len: usize,
}

impl<const WORDS: usize> Level<WORDS> {
    pub(super) fn push(&mut self, state: [u32; WORDS]) {
        for (words, word) in self.words.iter_mut().zip(state) {
            words[self.len] = word;
        }
        self.len += 1;
    }

    /// Takes up to a batch of the newest states off the level, and returns where they still lie.
    #[inline(always)]
    pub(super) fn take<S: Lanes>(&mut self) -> std::ops::Range<usize> {
        let end = self.len;
        // Lanes past the end get no candidates, which makes them inert.
        self.words[0][end..end + S::LANES].fill(0);
        self.len = end.saturating_sub(BATCH);
        self.len..end
    }

    #[inline(always)]
    pub(super) fn load<S: Lanes>(&self, simd: S, at: usize) -> [Vector<S>; WORDS] {
        let mut states = [simd.splat(0); WORDS];
        for (vector, words) in states.iter_mut().zip(&self.words) {
            *vector = simd.load(words, at);
        }
        states
    }

    /// Writes the chosen lanes at `*len`, which stands in for the level's own length so as to stay in a register.
    #[inline(always)]
    pub(super) fn pack<S: Lanes>(
        &mut self,
        simd: S,
        states: [Vector<S>; WORDS],
        chosen: Mask<S>,
        len: &mut usize,
    ) {
        for (vector, words) in states.into_iter().zip(&mut self.words) {
            simd.pack(vector, chosen, words, *len);
        }
        *len += simd.count(chosen);
    }
}

/// One thread's buffers, and how far the search in them has got.
#[derive(Default)]
pub(super) struct Levels<const WORDS: usize> {
    levels: Vec<Level<WORDS>>,
    deepest: usize,
    /// Levels above this one are empty for good. Those below it wait until a pass is worth making.
    shallowest: usize,
    depth: usize,
}

impl<const WORDS: usize> Levels<WORDS> {
    /// Starts a search of two or more rows, and returns the level for its roots. The last row needs no level.
    pub(super) fn start(&mut self, rows: usize) -> &mut Level<WORDS> {
        if self.levels.len() < rows {
            self.levels.resize(rows, Level { words: [[0; CAPACITY]; WORDS], len: 0 });
        }
        self.levels.iter_mut().for_each(|level| level.len = 0);
        (self.deepest, self.shallowest, self.depth) = (rows - 2, 0, 0);
        &mut self.levels[0]
    }

    /// The depth to pass over next, its level and the one below; `None` when the search is over.
    #[inline(always)]
    pub(super) fn next_pass(&mut self) -> Option<(usize, &mut Level<WORDS>, &mut Level<WORDS>)> {
        if self.levels[self.depth + 1].len >= BATCH {
            self.depth += 1;
        }
        while self.shallowest <= self.deepest {
            let len = self.levels[self.depth].len;
            if self.depth == self.shallowest && len == 0 {
                self.shallowest += 1;
                self.depth += 1;
            } else if self.depth > self.shallowest && len <= BATCH / 2 {
                self.depth -= 1;
            } else {
                let [level, below, ..] = &mut self.levels[self.depth..] else { break };
                return Some((self.depth, level, below));
            }
        }
        None
    }
}
