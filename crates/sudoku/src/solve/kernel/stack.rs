//! A stack of states, stored word by word so that any lanes can be pushed or popped together.

use backtrail_engine::simd::prelude::*;

use super::layout::{States, locate};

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
        for (word, &vector) in words.iter_mut().zip(states.cells.as_flattened().as_flattened()) {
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
        for (word, vector) in words.iter().zip(states.cells.as_flattened_mut().as_flattened_mut()) {
            *vector = simd.unpack(*vector, chosen, word, at);
        }
    }

    /// Puts the top `count` states in the first lanes, and anything at all in the rest.
    #[inline(always)]
    pub(super) fn pop_all<S: Lanes>(&mut self, simd: S, states: &mut States<S>, count: usize) {
        self.len -= count;
        let [words @ .., puzzles] = &*self.words;
        states.puzzle = simd.load(puzzles, self.len);
        for (word, vector) in words.iter().zip(states.cells.as_flattened_mut().as_flattened_mut()) {
            *vector = simd.load(word, self.len);
        }
    }

    /// Strikes a digit, from 0, from one cell of the state at `index`.
    pub(super) fn strike(&mut self, index: usize, cell: usize, digit: usize) {
        let (word, shift) = locate(cell);
        self.words[word][index] &= !(1 << shift << digit);
    }
}
