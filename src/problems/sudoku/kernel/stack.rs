//! A stack of states, stored word by word so that any lanes can be pushed or popped together.

use super::bands::States;
use crate::simd::prelude::*;

/// The 27 words of a state, and its puzzle.
const WORDS: usize = 28;

pub(super) struct Stack<const CAPACITY: usize> {
    words: Box<[[u32; CAPACITY]; WORDS]>,
    pub len: usize,
}

impl<const CAPACITY: usize> Stack<CAPACITY> {
    pub(super) fn new() -> Self {
        let words =
            vec![[0; CAPACITY]; WORDS].try_into().unwrap_or_else(|_| unreachable!("the length is right"));
        Self { words, len: 0 }
    }

    /// Whether this many more whole vectors fit.
    pub(super) fn has_room(&self, vectors: usize) -> bool {
        self.len + vectors * MAX_LANES <= CAPACITY
    }

    #[inline(always)]
    pub(super) fn push<S: Lanes>(&mut self, simd: S, states: &States<S>, chosen: Mask<S>) {
        let at = self.len;
        let [words @ .., puzzles] = &mut *self.words;
        simd.pack(states.puzzle, chosen, puzzles, at);
        for (word, &vector) in words.iter_mut().zip(states.digits.as_flattened()) {
            simd.pack(vector, chosen, word, at);
        }
        self.len += simd.count(chosen);
    }

    /// Replaces the chosen lanes, of which there must be no more than the stack holds.
    #[inline(always)]
    pub(super) fn pop<S: Lanes>(&mut self, simd: S, states: &mut States<S>, chosen: Mask<S>) {
        self.len -= simd.count(chosen);
        let at = self.len;
        let [words @ .., puzzles] = &*self.words;
        states.puzzle = simd.unpack(states.puzzle, chosen, puzzles, at);
        for (word, vector) in words.iter().zip(states.digits.as_flattened_mut()) {
            *vector = simd.unpack(*vector, chosen, word, at);
        }
    }

    /// Strikes cells from one word of the state at `index`.
    pub(super) fn strike(&mut self, index: usize, digit: usize, band: usize, cells: u32) {
        self.words[3 * digit + band][index] &= !cells;
    }
}
