//! Between a byte for each cell and the kernel's words.
//!
//! Four cells at a time cross between a puzzle and its lane; the rest is vector work.

use super::layout::{FIELD, FULL, ONES, States, locate};
use crate::simd::prelude::*;

/// The words that hold 81 bytes. The last starts at byte 77.
const WORDS: usize = 21;

/// The cells of a puzzle for each lane: digits from 1, or 0 for a blank.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Digits([[u32; MAX_LANES]; WORDS]);

const fn first_cell(word: usize) -> usize {
    if word < WORDS - 1 { 4 * word } else { 77 }
}

/// The word that holds a cell, and the lowest bit of its byte.
const fn locate_byte(cell: usize) -> (usize, u32) {
    (cell / 4, 8 * (cell - first_cell(cell / 4)) as u32)
}

impl Digits {
    #[inline(always)]
    pub(super) fn write_lane(&mut self, lane: usize, cells: &[u8; 81]) {
        for (word, lanes) in self.0.iter_mut().enumerate() {
            let start = first_cell(word);
            lanes[lane] =
                u32::from_le_bytes([cells[start], cells[start + 1], cells[start + 2], cells[start + 3]]);
        }
    }

    #[inline(always)]
    pub(super) fn read_lane(&self, lane: usize, cells: &mut [u8; 81]) {
        for (word, lanes) in self.0.iter().enumerate() {
            cells[first_cell(word)..][..4].copy_from_slice(&lanes[lane].to_le_bytes());
        }
    }

    /// The starting states of the puzzles in the lanes: a given is a cell's one candidate, and a blank has all.
    #[inline(always)]
    pub(super) fn to_states<S: Lanes>(&self, simd: S, states: &mut States<S>) {
        for (index, candidates) in states.cells.as_flattened_mut().as_flattened_mut().iter_mut().enumerate() {
            let mut bits = simd.splat(0);
            for cell in [index, index + 27, index + 54] {
                let (word, shift) = locate_byte(cell);
                bits |= simd.splat(1 << locate(cell).1) << (simd.load(&self.0[word], 0) >> shift & 15);
            }
            let blanks = bits & ONES;
            *candidates = bits >> 1 & FULL | ((blanks << 9) - blanks);
        }
    }

    /// Takes the digits of the lanes that are solved.
    #[inline(always)]
    pub(super) fn set_from_states<S: Lanes>(&mut self, simd: S, states: &States<S>) {
        let candidates = states.cells.as_flattened().as_flattened();
        for (word, lanes) in self.0.iter_mut().enumerate() {
            let mut digits = simd.splat(0);
            for byte in 0..4 {
                let cell = first_cell(word) + byte;
                let (index, shift) = locate(cell);
                // As a float, a single bit shows its place in the exponent.
                let bit = (candidates[index] >> shift & FIELD).cast_signed().to_float::<S::f32s>();
                let exponent: Vector<S> = bit.bitcast();
                digits |= (((exponent >> 23) - 126) & 15) << (8 * byte as u32);
            }
            digits.store_slice(&mut lanes[..S::LANES]);
        }
    }
}
