//! How the kernel lays out a grid, and the bit tricks on that layout.
//!
//! A *band* is three rows. One word holds one bit for each of a band's cells: row `r`, column `c` is bit
//! `10 * r + c`. The tenth bit of each row is a guard that stays clear, so that an addition or subtraction
//! can work on all three rows at once. A state is 27 words: where each digit may go in each band.

use crate::simd::prelude::*;

/// Every cell of a band.
pub(super) const CELLS: u32 = 0x1ff * FIRSTS;
/// The first cell of each row.
pub(super) const FIRSTS: u32 = 1 | 1 << 10 | 1 << 20;
const GUARDS: u32 = FIRSTS << 9;
/// The first cell of each *triad*: the three cells that a row has in one box.
pub(super) const TRIADS: u32 = 0o111 * FIRSTS;

/// One word for each band.
pub(super) type Bands<S> = [Vector<S>; 3];

/// One search state in each lane.
#[derive(Clone, Copy)]
pub(super) struct States<S: Lanes> {
    /// Where each digit may go.
    pub digits: [Bands<S>; 9],
    /// The index of the lane's puzzle.
    pub puzzle: Vector<S>,
}

/// The band that holds a cell, and the cell's bit.
pub(super) fn locate(cell: usize) -> (usize, u32) {
    (cell / 27, 1 << (cell % 27 / 9 * 10 + cell % 9))
}

/// The bits of `set` where `mask` is 1, and those of `clear` elsewhere.
#[inline(always)]
pub(super) fn merge<S: Lanes>(mask: u32, set: Vector<S>, clear: Vector<S>) -> Vector<S> {
    (set & mask) | (clear & !mask)
}

/// Minus each row on its own. A row's guard comes out set just if the row is empty.
#[inline(always)]
pub(super) fn negate_rows<S: Lanes>(simd: S, cells: Vector<S>) -> Vector<S> {
    simd.splat(GUARDS) - cells
}

/// All the cells of the rows whose guard is set.
#[inline(always)]
pub(super) fn guarded_rows<S: Lanes>(word: Vector<S>) -> Vector<S> {
    let guards = word & GUARDS;
    guards - (guards >> 9)
}

/// Gives each row the content of the next, and the last that of the first. Bits 30 and 31 come out as junk.
#[inline(always)]
pub(super) fn next_row<S: Lanes>(cells: Vector<S>) -> Vector<S> {
    (cells >> 10) | (cells << 20)
}

/// Gives each column the content of the next one in its box, cyclically.
#[inline(always)]
pub(super) fn next_column<S: Lanes>(cells: Vector<S>) -> Vector<S> {
    merge::<S>(0o333 * FIRSTS, cells >> 1, cells << 2)
}

/// Gives each box the content of the next one, cyclically.
#[inline(always)]
pub(super) fn next_box<S: Lanes>(cells: Vector<S>) -> Vector<S> {
    merge::<S>(0o077 * FIRSTS, cells >> 3, cells << 6)
}

/// Widens bits of [`TRIADS`] to their three cells.
#[inline(always)]
pub(super) fn whole_triads<S: Lanes>(triads: Vector<S>) -> Vector<S> {
    (triads << 3) - triads
}

/// The cells that have at least one, two, three and four candidates.
#[derive(Clone, Copy)]
pub(super) struct Census<S: Lanes> {
    pub one: Vector<S>,
    pub two: Vector<S>,
    pub three: Vector<S>,
    pub four: Vector<S>,
}

impl<S: Lanes> Census<S> {
    #[inline(always)]
    pub(super) fn of(simd: S, digits: &[Bands<S>; 9], band: usize) -> Self {
        let zero = simd.splat(0);
        let mut census = Self { one: zero, two: zero, three: zero, four: zero };
        for digit in digits {
            census.four |= census.three & digit[band];
            census.three |= census.two & digit[band];
            census.two |= census.one & digit[band];
            census.one |= digit[band];
        }
        census
    }
}
