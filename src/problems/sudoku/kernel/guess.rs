//! Choosing a guess for a full vector of stalled states.

use super::bands::*;
use crate::simd::prelude::*;

/// How many cells of each band are compared.
const CANDIDATES: usize = 4;

/// Splits each state in two: `states` places a digit in a cell, and the result rules that digit out there.
#[inline(always)]
pub(super) fn split<S: Lanes>(simd: S, states: &mut States<S>) -> States<S> {
    let cell = choose_cell(simd, &states.digits);
    let mut others = *states;
    for (band, cell) in cell.into_iter().enumerate() {
        let mut taken = simd.splat(0);
        for (places, other_places) in states.digits.iter_mut().zip(&mut others.digits) {
            let least = places[band] & cell & !taken;
            other_places[band] ^= least;
            places[band] &= !taken;
            taken |= least;
        }
    }
    others
}

/// One open cell in each lane: of a few with the fewest candidates, the one whose least and greatest digit
/// both lead furthest. A digit's score counts the candidates that it strikes, and more for those that
/// leave a single; the product of the two favours an even split.
#[inline(always)]
fn choose_cell<S: Lanes>(simd: S, digits: &[Bands<S>; 9]) -> Bands<S> {
    let zero = simd.splat(0);
    let (mut open, mut pairs, mut triples) = ([zero; 3], [zero; 3], [zero; 3]);
    for band in 0..3 {
        let census = Census::of(simd, digits, band);
        (open[band], pairs[band], triples[band]) =
            (census.two, census.two & !census.three, census.three & !census.four);
    }
    let has_pairs = (pairs[0] | pairs[1] | pairs[2]).simd_ne(0);
    let has_triples = (triples[0] | triples[1] | triples[2]).simd_ne(0);

    let (mut best_score, mut best_cell, mut best_band) = (zero, zero, zero);
    for band in 0..3 {
        let (next, last) = ((band + 1) % 3, (band + 2) % 3);
        let mut left = has_pairs.select(pairs[band], has_triples.select(triples[band], open[band]));
        for _ in 0..CANDIDATES {
            let rest = left & (left - 1);
            let cell = left ^ rest;
            left = rest;

            let in_first_row = (cell | cell >> 10 | cell >> 20) & 0x1ff;
            let column = in_first_row | in_first_row << 10 | in_first_row << 20;
            let in_box = whole_triads::<S>((column | column >> 1 | column >> 2) & TRIADS);
            let near = (in_box | guarded_rows::<S>(cell + CELLS)) ^ cell;

            let (mut first, mut second) = ([zero; 3], [zero; 3]);
            for (rising, falling) in digits.iter().zip(digits.iter().rev()) {
                let (has_rising, has_falling) =
                    ((rising[band] & cell).simd_ne(0), (falling[band] & cell).simd_ne(0));
                for band in 0..3 {
                    second[band] = has_rising.select(rising[band], second[band]);
                    first[band] = has_falling.select(falling[band], first[band]);
                }
            }
            let mut score = simd.splat(1);
            for places in [first, second] {
                let (here, there, beyond) =
                    (places[band] & near, places[next] & column, places[last] & column);
                let struck = here.count_ones() + (there | beyond << 1).count_ones();
                let singles = (here & pairs[band]).count_ones()
                    + (there & pairs[next] | (beyond & pairs[last]) << 1).count_ones();
                score *= struck + (singles << 1) + singles + 2;
            }
            let is_better = score.simd_gt(best_score) & cell.simd_ne(0);
            best_score = is_better.select(score, best_score);
            best_cell = is_better.select(cell, best_cell);
            best_band = is_better.select(simd.splat(band as u32), best_band);
        }
    }
    let mut cell = [zero; 3];
    for (band, cell) in cell.iter_mut().enumerate() {
        *cell = best_band.simd_eq(band as u32).select(best_cell, zero);
    }
    cell
}
