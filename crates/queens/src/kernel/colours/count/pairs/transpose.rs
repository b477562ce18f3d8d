//! Turning rows into columns: of words, and of bits.

use backtrail_engine::simd::prelude::*;

/// Reads `ROWS` vectors as rows of words, and returns the same words column by column. `ROWS` is a power of two.
#[inline(always)]
pub(super) fn words<S: Lanes, const ROWS: usize>(mut rows: [Vector<S>; ROWS]) -> [Vector<S>; ROWS] {
    for _ in 0..ROWS.ilog2() {
        let before = rows;
        for row in 0..ROWS / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + ROWS / 2]);
        }
    }
    rows
}

/// One of the three rounds that exchange bit `b` of each byte in vector `v` with bit `v` of that byte in vector `b`: the
/// round for the digit of `b` and `v` that is worth `DIGIT`.
#[inline(always)]
pub(super) fn swap_bits<S: Lanes, const DIGIT: usize>(vectors: &mut [Vector<S>; 8]) {
    // 0x5555_5555, 0x3333_3333 or 0x0f0f_0f0f.
    let low = u32::MAX / ((1 << DIGIT) + 1);
    for pair in 0..4 {
        let at = pair + pair / DIGIT * DIGIT;
        let (first, second) = (vectors[at], vectors[at + DIGIT]);
        let difference = (first >> DIGIT as u32 ^ second) & low;
        vectors[at] = first ^ difference << DIGIT as u32;
        vectors[at + DIGIT] = second ^ difference;
    }
}
