//! Between a byte for each cell and the kernel's words.
//!
//! The three cells of a triad cross between a puzzle and its lane together; the rest is vector work.

use backtrail_engine::simd::prelude::*;

use super::layout::{FIELD, FULL, ONES, States};

/// The cells of a puzzle for each lane: digits from 1, or 0 for a blank. A word has a row's triad in its low bytes.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Digits([[u32; MAX_LANES]; 27]);

impl Digits {
    #[inline(always)]
    pub(super) fn write_lane(&mut self, lane: usize, cells: &[u8; 81]) {
        // Four bytes are one load, and three are not. The last triad has no fourth byte after it.
        let four_from = |cell: usize| u32::from_le_bytes(std::array::from_fn(|byte| cells[cell + byte]));
        for triad in 0..26 {
            self.0[triad][lane] = four_from(3 * triad);
        }
        self.0[26][lane] = four_from(77) >> 8;
    }

    #[inline(always)]
    pub(super) fn read_lane(&self, lane: usize) -> [u8; 81] {
        let mut cells = [0; 82];
        for (triad, lanes) in self.0.iter().enumerate() {
            cells[3 * triad..][..4].copy_from_slice(&lanes[lane].to_le_bytes());
        }
        let [cells @ .., _] = cells;
        cells
    }

    /// The starting states of the puzzles in the lanes: a given is a cell's one candidate, and a blank has all.
    #[inline(always)]
    pub(super) fn to_states<S: Lanes>(&self, simd: S, states: &mut States<S>) {
        for (triad, cells) in states.cells.as_flattened_mut().iter_mut().enumerate() {
            for (column, candidates) in (0..).zip(cells) {
                let mut bits = simd.splat(0);
                for band in 0..3 {
                    let digit = simd.load(&self.0[9 * band + triad], 0) >> (8 * column) & 0xff;
                    bits |= simd.splat(1 << (10 * band)) << digit;
                }
                let blanks = bits & ONES;
                *candidates = bits >> 1 & FULL | ((blanks << 9) - blanks);
            }
        }
    }

    /// Takes the digits of the lanes that are solved.
    #[inline(always)]
    pub(super) fn set_from_states<S: Lanes>(&mut self, simd: S, states: &States<S>) {
        for (triad, cells) in states.cells.as_flattened().iter().enumerate() {
            for band in 0..3 {
                // As a float, a single bit shows its place in the exponent, which is 127 for the digit 1.
                let mut exponents = simd.splat(0);
                for (column, &candidates) in (0..).zip(cells) {
                    let bit = (candidates >> (10 * band as u32) & FIELD).cast_signed().to_float::<S::f32s>();
                    exponents |= bit.bitcast::<Vector<S>>() >> (23 - 8 * column);
                }
                (exponents - 126 * 0x01_01_01).store_slice(&mut self.0[9 * band + triad][..S::LANES]);
            }
        }
    }
}
