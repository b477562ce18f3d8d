//! One round of deduction, on every lane at once and without a branch.

use super::bands::*;
use crate::simd::prelude::*;

/// What a round found out about each lane. A lane that is none of these needs another round.
pub(super) struct Verdicts<S: Lanes> {
    pub dead: Mask<S>,
    /// Not dead, and the round made no progress.
    pub stalled: Mask<S>,
    /// Some cell has several candidates. A stalled lane that is not open is solved.
    pub open: Mask<S>,
}

#[inline(always)]
pub(super) fn deduce<S: Lanes>(simd: S, digits: &mut [Bands<S>; 9]) -> Verdicts<S> {
    let zero = simd.splat(0);
    let mut open_before = [zero; 3];
    for (band, open) in open_before.iter_mut().enumerate() {
        *open = Census::of(simd, digits, band).two;
    }

    // Cells that a digit has claimed, by having no other place in their row.
    let mut claimed = [zero; 3];
    let mut claims = [[zero; 3]; 9];
    let (mut fewest_places, mut changes) = (simd.splat(u32::MAX), zero);
    for (places, claims) in digits.iter_mut().zip(&mut claims) {
        let mut bands = *places;
        for band in 0..3 {
            bands[band] = take_naked_singles(simd, bands[band] & !claimed[band], open_before[band]);
        }
        match_bands_to_columns::<S>(&mut bands);
        match_rows_to_boxes::<S>(&mut bands);
        for band in 0..3 {
            let all_but_firsts = bands[band] & (bands[band] - FIRSTS);
            claims[band] = bands[band] & guarded_rows::<S>(negate_rows(simd, all_but_firsts));
            claimed[band] |= claims[band];
            fewest_places = fewest_places.min(bands[band]);
            changes |= bands[band] ^ places[band];
        }
        *places = bands;
    }

    let (mut covered, mut open) = (simd.splat(CELLS), zero);
    for band in 0..3 {
        for (places, claims) in digits.iter_mut().zip(&claims) {
            places[band] &= !claimed[band] | claims[band];
        }
        let census = Census::of(simd, digits, band);
        covered &= census.one;
        open |= census.two;
        changes |= census.two ^ open_before[band];
    }
    let dead = fewest_places.simd_eq(0) | covered.simd_ne(CELLS);
    Verdicts { dead, stalled: changes.simd_eq(0) & !dead, open: open.simd_ne(0) }
}

/// In each row, keeps only the first cell where the digit is the last candidate, if there is one.
#[inline(always)]
fn take_naked_singles<S: Lanes>(simd: S, places: Vector<S>, open: Vector<S>) -> Vector<S> {
    let singles = places & !open;
    let negated = negate_rows(simd, singles);
    places & (guarded_rows::<S>(negated) | (singles & negated))
}

/// In each stack the digit uses each band and each column once: drops what is in no such matching.
///
/// An entry of a 3x3 matrix is in a permutation just if the 2x2 matrix left by its row and column has a diagonal.
#[inline(always)]
fn match_bands_to_columns<S: Lanes>(bands: &mut Bands<S>) {
    const ROW: u32 = 0x1ff;
    let [a, b, c] = *bands;
    // Row r of `columns` says which columns band r has the digit in.
    let columns = merge::<S>(ROW << 10, b << 10 | b | b >> 10, c << 20 | c << 10 | c);
    let columns = merge::<S>(ROW, a | a >> 10 | a >> 20, columns) & CELLS;
    let others = next_row::<S>(columns);
    let supported =
        next_column::<S>((columns & next_column::<S>(others)) | (next_column::<S>(columns) & others));
    // Row r compared bands r and r + 1, so it speaks for the third.
    let [for_c, for_a, for_b] = [supported & ROW, supported & ROW << 10, supported & ROW << 20];
    *bands = [
        a & (for_a >> 10 | for_a | for_a << 10),
        b & (for_b >> 20 | for_b >> 10 | for_b),
        c & (for_c | for_c << 10 | for_c << 20),
    ];
}

/// In each band the digit uses each row and each box once: drops what is in no such matching.
#[inline(always)]
fn match_rows_to_boxes<S: Lanes>(bands: &mut Bands<S>) {
    let [a, b, c] = *bands;
    // Bit k of each triad says whether band k has the digit there, so that one test serves all three.
    let triads = merge::<S>(TRIADS << 1, b << 1 | b | b >> 1, c << 2 | c << 1 | c);
    let triads = merge::<S>(TRIADS, a | a >> 1 | a >> 2, triads) & CELLS;
    let (second, third) = (next_row::<S>(triads), triads >> 20 | triads << 10);
    let supported = next_box::<S>((second & next_box::<S>(third)) | (next_box::<S>(second) & third));
    for (band, places) in bands.iter_mut().enumerate() {
        *places &= whole_triads::<S>(supported >> band as u32 & TRIADS);
    }
}
