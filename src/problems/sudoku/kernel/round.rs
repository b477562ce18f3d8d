//! One round of deduction, on every lane at once and without a branch.

use super::layout::*;
use crate::simd::prelude::*;

/// What a round found out about each lane. A lane that is neither needs another round.
pub(super) struct Verdicts<S: Lanes> {
    pub dead: Mask<S>,
    /// Not dead, and the round made no progress: it is solved, or needs a guess.
    pub stalled: Mask<S>,
}

#[inline(always)]
pub(super) fn deduce<S: Lanes>(simd: S, cells: &mut [[Three<S>; 3]; 3]) -> Verdicts<S> {
    let zero = simd.splat(0);
    // The digits of each triad of a row, and the lone candidates in each triad of a row and of a column.
    let (mut in_rows, mut set_in_rows, mut set_in_columns) = ([[zero; 3]; 3], [[zero; 3]; 3], [[zero; 3]; 3]);
    let mut borrows = zero;
    for stack in 0..3 {
        for row in 0..3 {
            for column in 0..3 {
                let candidates = cells[row][stack][column];
                let less_one = candidates - ONES;
                let lone = candidates & guarded::<S>(negate(simd, candidates & less_one));
                borrows |= less_one;
                in_rows[row][stack] |= candidates;
                set_in_rows[row][stack] |= lone;
                set_in_columns[stack][column] |= lone;
            }
        }
    }
    let mut in_rows = match_rows_to_boxes::<S>(in_rows, &set_in_rows);
    let (mut placeable, mut changes) = (any_of::<S>(in_rows[0]), zero);
    for triads in &mut in_rows {
        *triads = close_full_triads(simd, *triads);
    }

    for stack in 0..3 {
        let (mut columns, mut in_columns) = ([[zero; 3]; 3], [zero; 3]);
        for column in 0..3 {
            for row in 0..3 {
                columns[column][row] = cells[row][stack][column] & in_rows[row][stack];
            }
            in_columns[column] =
                any_of::<S>(columns[column]) & not_elsewhere::<S>(&set_in_columns[stack], column);
        }
        let in_columns = match_columns_to_boxes::<S>(in_columns);
        placeable &= any_of::<S>(in_columns);
        let allowed = close_full_triads(simd, in_columns);
        for column in 0..3 {
            let confined = not_elsewhere::<S>(&in_columns, column);
            for row in 0..3 {
                let candidates = columns[column][row] & allowed[column];
                // A digit with no other place in the box takes the cell. Of two, one is left with nowhere to go.
                let hidden = candidates & confined & not_elsewhere::<S>(&columns[column], row);
                let negated = negate(simd, hidden);
                let kept = candidates & (guarded::<S>(negated) | hidden & negated);
                changes |= kept ^ cells[row][stack][column];
                cells[row][stack][column] = kept;
            }
        }
    }
    // Taking one from an empty field borrows its guard.
    let dead = (borrows & GUARDS | placeable ^ FULL).simd_ne(0);
    Verdicts { dead, stalled: changes.simd_eq(0) & !dead }
}

/// Keeps a digit only in the triads of those of its patterns that agree with where it is `set`.
#[inline(always)]
fn match_rows_to_boxes<S: Lanes>(mut triads: Triads<S>, set: &Triads<S>) -> Triads<S> {
    for (triads, set) in triads.iter_mut().zip(set) {
        for (stack, triad) in triads.iter_mut().enumerate() {
            *triad &= not_elsewhere::<S>(set, stack);
        }
    }
    let [forward, backward] = patterns::<S>(&triads);
    for row in 0..3 {
        for stack in 0..3 {
            triads[row][stack] = forward[(stack + 3 - row) % 3] | backward[(stack + row) % 3];
        }
    }
    triads
}

/// The same for the three columns of one stack, whose boxes are the fields.
///
/// A triad is in a pattern just if the other two columns can share out the other two boxes.
#[inline(always)]
fn match_columns_to_boxes<S: Lanes>(columns: Three<S>) -> Three<S> {
    let below = [next_field::<S>(columns[0]), next_field::<S>(columns[1]), next_field::<S>(columns[2])];
    let mut kept = columns;
    for (column, kept) in kept.iter_mut().enumerate() {
        let [a, b] = others(column);
        *kept &= next_field::<S>(columns[a] & below[b] | below[a] & columns[b]);
    }
    kept
}

/// Of three triads that share out the digits, one that must hold three of them has no room for others.
#[inline(always)]
fn close_full_triads<S: Lanes>(simd: S, triads: Three<S>) -> Three<S> {
    let mut kept = triads;
    for (index, kept) in kept.iter_mut().enumerate() {
        let confined = *kept & not_elsewhere::<S>(&triads, index);
        let but_one = confined & !negate(simd, confined);
        let but_two = but_one & !negate(simd, but_one);
        *kept &= confined | guarded::<S>(negate(simd, but_two));
    }
    kept
}
