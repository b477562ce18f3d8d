//! Rounds of deduction, on every lane at once and without a branch.
//!
//! Each step is a loop over the three stacks, and should stay one: written out, the steps spill more registers.

use super::layout::*;
use crate::simd::prelude::*;

/// What deduction found out about each lane. A lane that is neither needs more of it.
pub(super) struct Verdicts<S: Lanes> {
    pub dead: Mask<S>,
    /// Not dead, and the last round made no progress: it is solved, or needs a guess.
    pub stalled: Mask<S>,
}

/// What a round first reads off the cells. One value serves all rounds, which saves clearing and copying it.
pub(super) struct Rounds<S: Lanes> {
    simd: S,
    /// The candidates of each triad of a row, by row and stack.
    in_rows: Triads<S>,
    /// The digits that are the only candidate of a cell, likewise.
    set_in_rows: Triads<S>,
    /// The same for the triads of columns, by stack and column.
    set_in_columns: Triads<S>,
}

impl<S: Lanes> Rounds<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let nothing = [[simd.splat(0); 3]; 3];
        Self { simd, in_rows: nothing, set_in_rows: nothing, set_in_columns: nothing }
    }

    /// Runs a thorough round and a quick one. Where the quick one finds nothing, the other rules seldom would.
    #[inline(always)]
    pub(super) fn deduce(&mut self, cells: &mut Cells<S>) -> Verdicts<S> {
        self.thorough_round(cells);
        self.quick_round(cells)
    }

    /// Applies every rule once.
    #[inline(always)]
    fn thorough_round(&mut self, cells: &mut Cells<S>) {
        let simd = self.simd;
        self.survey(cells);
        let mut in_rows = match_rows_to_boxes::<S>(self.in_rows, &self.set_in_rows);
        for triads in &mut in_rows {
            *triads = close_full_triads(simd, *triads);
        }
        for stack in 0..3 {
            let (columns, in_columns) = narrow_stack(simd, cells, &in_rows, stack);
            let in_columns = match_columns_to_boxes::<S>(in_columns, &self.set_in_columns[stack]);
            let allowed = close_full_triads(simd, in_columns);
            for column in 0..3 {
                let confined = in_columns[column] & not_elsewhere::<S>(&in_columns, column);
                let has_one_place = confined & !two_of::<S>(columns[column]);
                for row in 0..3 {
                    // A digit with no other place in the box takes the cell.
                    let hidden = columns[column][row] & has_one_place;
                    let unless_taken = guarded::<S>(negate(simd, hidden));
                    cells[row][stack][column] =
                        hidden | columns[column][row] & allowed[column] & unless_taken;
                }
            }
        }
    }

    /// Only matches lines to boxes, in about half the time, and judges each lane.
    #[inline(always)]
    fn quick_round(&mut self, cells: &mut Cells<S>) -> Verdicts<S> {
        let empty_cells = self.survey(cells);
        let in_rows = match_rows_to_boxes::<S>(self.in_rows, &self.set_in_rows);
        let (mut placeable, mut changes) = (any_of::<S>(in_rows[0]), self.simd.splat(0));
        for stack in 0..3 {
            let (columns, in_columns) = narrow_stack(self.simd, cells, &in_rows, stack);
            let allowed = match_columns_to_boxes::<S>(in_columns, &self.set_in_columns[stack]);
            placeable &= any_of::<S>(allowed);
            for line in 0..3 {
                changes |= self.in_rows[line][stack] ^ in_rows[line][stack];
                changes |= in_columns[line] ^ allowed[line];
            }
            for column in 0..3 {
                for row in 0..3 {
                    cells[row][stack][column] = columns[column][row] & allowed[column];
                }
            }
        }
        let dead = (empty_cells | placeable ^ FULL).simd_ne(0);
        Verdicts { dead, stalled: changes.simd_eq(0) & !dead }
    }

    /// Reads the triads off the cells. The result is not 0 in the lanes where a cell has no candidate.
    #[inline(always)]
    fn survey(&mut self, cells: &Cells<S>) -> Vector<S> {
        let simd = self.simd;
        let mut borrows = simd.splat(0);
        for stack in 0..3 {
            let mut set_in_columns = [simd.splat(0); 3];
            for (row, cells) in cells.iter().enumerate() {
                let mut set_in_row = simd.splat(0);
                for (column, &candidates) in cells[stack].iter().enumerate() {
                    let less_one = candidates - ONES;
                    let lone = candidates & guarded::<S>(negate(simd, candidates & less_one));
                    borrows |= less_one;
                    set_in_row |= lone;
                    set_in_columns[column] |= lone;
                }
                self.in_rows[row][stack] = any_of::<S>(cells[stack]);
                self.set_in_rows[row][stack] = set_in_row;
            }
            self.set_in_columns[stack] = set_in_columns;
        }
        // Taking one from an empty field borrows its guard.
        borrows & GUARDS
    }
}

/// What `in_rows` leaves of one stack: its cells by column and row, and the digits of each column's triads.
#[inline(always)]
fn narrow_stack<S: Lanes>(
    simd: S,
    cells: &Cells<S>,
    in_rows: &Triads<S>,
    stack: usize,
) -> ([Three<S>; 3], Three<S>) {
    let (mut columns, mut in_columns) = ([[simd.splat(0); 3]; 3], [simd.splat(0); 3]);
    for column in 0..3 {
        for row in 0..3 {
            columns[column][row] = cells[row][stack][column] & in_rows[row][stack];
        }
        in_columns[column] = any_of::<S>(columns[column]);
    }
    (columns, in_columns)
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
fn match_columns_to_boxes<S: Lanes>(mut columns: Three<S>, set: &Three<S>) -> Three<S> {
    for (index, column) in columns.iter_mut().enumerate() {
        *column &= not_elsewhere::<S>(set, index);
    }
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
