//! How the kernel lays out a grid, and the bit tricks on that layout.
//!
//! A *band* is three rows, a *stack* three columns, and a *triad* the three cells that a line has in one box.
//!
//! A word has three *fields* of ten bits, and each field is a set of digits. Its tenth bit is a guard that stays
//! clear, so that an addition can work on all three at once. A state is 27 words, each the candidates of
//! the same cell in all three bands. So all nine digits and all three bands are worked on side by side.

use backtrail_engine::simd::prelude::*;

use crate::Grid;

/// The lowest bit of each field.
pub(super) const ONES: u32 = 1 | 1 << 10 | 1 << 20;
/// All digits, in one field and in all three.
pub(super) const FIELD: u32 = 0x1ff;
pub(super) const FULL: u32 = FIELD * ONES;
pub(super) const GUARDS: u32 = ONES << 9;

pub(super) type Three<S> = [Vector<S>; 3];

/// The digits that each triad may have, by its line and then its box, for three bands or three stacks.
pub(super) type Triads<S> = [Three<S>; 3];

/// The candidates, by row of the band, stack, and column of the stack.
pub(super) type Cells<S> = [[Three<S>; 3]; 3];

/// One search state in each lane.
#[derive(Clone, Copy)]
pub(super) struct States<S: Lanes> {
    pub cells: Cells<S>,
    /// The index of the lane's puzzle.
    pub puzzle: Vector<S>,
}

impl<S: Lanes> States<S> {
    /// A puzzle with the same solutions as the state in one lane.
    pub(super) fn grid_in_lane(&self, lane: usize) -> Grid {
        let (mut cells, mut marks) = ([0; 81], [FIELD; 81]);
        for cell in 0..81 {
            let (word, shift) = locate(cell);
            let candidates = self.cells.as_flattened().as_flattened()[word][lane] >> shift & FIELD;
            if candidates.is_power_of_two() {
                cells[cell] = candidates.ilog2() as u8 + 1;
            } else {
                marks[cell] = candidates;
            }
        }
        Grid { marks: Some(marks.into()), ..Grid::classic(cells) }
    }
}

/// The word that holds a cell, and the lowest bit of its field.
pub(super) const fn locate(cell: usize) -> (usize, u32) {
    (cell % 27, 10 * (cell / 27) as u32)
}

/// The three cells that one column has in each band.
#[inline(always)]
pub(super) fn column_of<S: Lanes>([top, middle, bottom]: &Cells<S>, stack: usize, column: usize) -> Three<S> {
    [top[stack][column], middle[stack][column], bottom[stack][column]]
}

/// The two of `0..3` that are not `index`.
pub(super) const fn others(index: usize) -> [usize; 2] {
    [(index + 1) % 3, (index + 2) % 3]
}

/// One less in each field. A field's guard comes out set unless the field is empty.
#[inline(always)]
pub(super) fn decrement<S: Lanes>(word: Vector<S>) -> Vector<S> {
    word + FULL
}

/// Each field without its lowest digit.
#[inline(always)]
pub(super) fn but_lowest<S: Lanes>(word: Vector<S>) -> Vector<S> {
    word & decrement::<S>(word)
}

/// Each field as it is, or all digits if it is empty. The guards come out as junk.
#[inline(always)]
pub(super) fn or_all<S: Lanes>(word: Vector<S>) -> Vector<S> {
    // An empty field has wrapped round to all digits. The others get their one back from the guard.
    let less_one = decrement::<S>(word);
    less_one + (less_one >> 9 & ONES)
}

/// All digits in the fields that are empty, and none in the others. The guards come out as junk.
#[inline(always)]
pub(super) fn all_if_empty<S: Lanes>(word: Vector<S>) -> Vector<S> {
    (decrement::<S>(word) >> 9 & ONES) + FULL
}

/// In each field, the number of digits in `one` plus the number in `other`.
#[inline(always)]
pub(super) fn count_both<S: Lanes>(one: Vector<S>, other: Vector<S>) -> Vector<S> {
    let thirds = count_in_thirds::<S>(one) + count_in_thirds::<S>(other);
    (thirds & (7 * ONES)) + (thirds >> 3 & (7 * ONES)) + (thirds >> 6 & (7 * ONES))
}

/// Replaces each group of three digits by how many of them there are.
#[inline(always)]
fn count_in_thirds<S: Lanes>(word: Vector<S>) -> Vector<S> {
    word - (word >> 1 & (0o333 * ONES)) - (word >> 2 & (0o111 * ONES))
}

/// Gives each field the content of the next, and the last that of the first. Bits 30 and 31 come out as junk.
#[inline(always)]
pub(super) fn next_field<S: Lanes>(word: Vector<S>) -> Vector<S> {
    (word >> 10) | (word << 20)
}

/// Field `j` of word `i` becomes field `i` of word `j`.
#[inline(always)]
pub(super) fn transpose<S: Lanes>([a, b, c]: Three<S>) -> Three<S> {
    let [low, middle, high] = [FIELD, FIELD << 10, FIELD << 20];
    [
        a & low | b << 10 & middle | c << 20 & high,
        a >> 10 & low | b & middle | c << 10 & high,
        a >> 20 & low | b >> 10 & middle | c & high,
    ]
}

#[inline(always)]
pub(super) fn any_of<S: Lanes>([a, b, c]: Three<S>) -> Vector<S> {
    a | b | c
}

#[inline(always)]
pub(super) fn two_of<S: Lanes>([a, b, c]: Three<S>) -> Vector<S> {
    a & b | (a | b) & c
}

/// What is in neither of the two words other than number `index`.
#[inline(always)]
pub(super) fn not_elsewhere<S: Lanes>(words: &Three<S>, index: usize) -> Vector<S> {
    !(words[others(index)[0]] | words[others(index)[1]])
}

/// A digit takes one triad in each line and one in each box: a *pattern*, of which there are six. These are
/// the digits that can follow each: first those that step to the next box with each line, then those that step back.
#[inline(always)]
pub(super) fn patterns<S: Lanes>([top, middle, bottom]: &Triads<S>) -> [Three<S>; 2] {
    let (mut forward, mut backward) = (*top, *top);
    for first in 0..3 {
        let [next, last] = others(first);
        forward[first] &= middle[next] & bottom[last];
        backward[first] &= middle[last] & bottom[next];
    }
    [forward, backward]
}
