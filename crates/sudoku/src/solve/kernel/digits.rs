//! Between a byte for each cell and the kernel's words.
//!
//! The three cells of a triad cross between a puzzle and its lane together; the rest is vector work.

use backtrail_engine::simd::prelude::*;

use super::layout::*;

/// The cells of a puzzle for each lane: digits from 1, or 0 for a blank. A word has a row's triad in its low bytes.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Digits([[u32; MAX_LANES]; 27]);

impl Digits {
    /// Puts a puzzle in a lane.
    #[inline(always)]
    pub(super) fn write_lane(&mut self, lane: usize, cells: &[u8; 81]) {
        // Four bytes are one load, and three are not. The last triad has no fourth byte after it.
        let four_from = |cell: usize| u32::from_le_bytes(std::array::from_fn(|byte| cells[cell + byte]));
        for triad in 0..26 {
            self.0[triad][lane] = four_from(3 * triad);
        }
        self.0[26][lane] = four_from(77) >> 8;
    }

    /// Copies a lane's digits to `cells`.
    #[inline(always)]
    pub(super) fn read_lane(&self, lane: usize, cells: &mut [u8; 81]) {
        for triad in 0..26 {
            cells[3 * triad..][..4].copy_from_slice(&self.0[triad][lane].to_le_bytes());
        }
        cells[78..].copy_from_slice(&self.0[26][lane].to_le_bytes()[..3]);
    }

    /// The starting states of the puzzles in the lanes: a given is a cell's one candidate, and a blank has the digits
    /// that no given in its row, column or box has.
    #[inline(always)]
    pub(super) fn to_states<S: Lanes>(&self, simd: S, states: &mut States<S>) {
        let in_rows = self.place_givens(simd, &mut states.cells);
        open_blanks(simd, &mut states.cells, in_rows);
    }

    /// Leaves the blanks with no candidate, and returns the givens of each row.
    #[inline(always)]
    fn place_givens<S: Lanes>(&self, simd: S, cells: &mut Cells<S>) -> Three<S> {
        let mut in_rows = [simd.splat(0); 3];
        for (triad, cells) in cells.as_flattened_mut().iter_mut().enumerate() {
            for (column, given) in (0..).zip(cells) {
                let mut bits = simd.splat(0);
                for band in 0..3 {
                    let digit = simd.load(&self.0[9 * band + triad], 0) >> (8 * column) & 0xff;
                    bits |= simd.splat(1 << (10 * band)) << digit;
                }
                *given = bits >> 1 & FULL;
                in_rows[triad / 3] |= *given;
            }
        }
        in_rows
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

/// Gives each cell with no candidate the digits that its row, column and box lack.
#[inline(always)]
fn open_blanks<S: Lanes>(simd: S, cells: &mut Cells<S>, in_rows: Three<S>) {
    for stack in 0..3 {
        let mut in_triads = [simd.splat(0); 3];
        for (column, triad) in in_triads.iter_mut().enumerate() {
            *triad = any_of::<S>(column_of::<S>(cells, stack, column));
        }
        let in_box = any_of::<S>(in_triads);
        for (column, triad) in in_triads.into_iter().enumerate() {
            let below = next_field::<S>(triad) & FULL;
            let taken = in_box | below | next_field::<S>(below);
            for (row, in_row) in cells.iter_mut().zip(in_rows) {
                let given = row[stack][column];
                row[stack][column] = given | all_if_empty::<S>(given) & FULL & !(taken | in_row);
            }
        }
    }
}
