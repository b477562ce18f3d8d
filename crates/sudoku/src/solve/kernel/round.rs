//! Rounds of deduction, on every lane at once and without a branch.
//!
//! Each round is a loop over the three stacks, and should stay one: written out in full, the rounds are slower.

use backtrail_engine::simd::prelude::*;

use super::layout::*;

/// What deduction found out about each lane. A lane that is neither needs more of it.
pub(super) struct Verdicts<S: Lanes> {
    pub dead: Mask<S>,
    /// Not dead, and the last round made no progress: it is solved, or needs a guess.
    pub stalled: Mask<S>,
}

/// The rounds, and what a *survey* of the cells tells them. One value serves a whole search, which saves clearing it.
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

    /// Runs three rounds, which between them apply every rule. More at a time would be wasted on lanes that have
    /// died or stalled, and fewer would spend too much on moving states.
    #[inline(always)]
    pub(super) fn deduce(&mut self, cells: &mut Cells<S>) -> Verdicts<S> {
        self.survey(cells);
        self.place_hidden_singles(cells);
        self.follow_up(cells);
        let empty_cells = self.survey(cells);
        self.judge(cells, empty_cells)
    }

    /// The first round: matches lines to boxes, closes full triads of rows, and places hidden singles.
    #[inline(always)]
    fn place_hidden_singles(&mut self, cells: &mut Cells<S>) {
        let simd = self.simd;
        let mut in_rows = match_rows_to_boxes::<S>(self.rows_after_singles());
        for triads in &mut in_rows {
            *triads = close_full_triads(simd, *triads);
        }
        for stack in 0..3 {
            let (columns, in_columns) = narrow_stack(simd, cells, &in_rows, stack);
            let allowed =
                match_columns_to_boxes::<S>(yield_to_set::<S>(in_columns, &self.set_in_columns[stack]));
            for column in 0..3 {
                let confined = allowed[column] & not_elsewhere::<S>(&allowed, column);
                let has_one_place = confined & !two_of::<S>(columns[column]);
                for row in 0..3 {
                    // A digit with no other place in the box takes the cell.
                    let hidden = columns[column][row] & has_one_place;
                    let unless_taken = guarded::<S>(negate(simd, hidden));
                    cells[row][stack][column] =
                        hidden | columns[column][row] & allowed[column] & unless_taken;
                }
            }
            for (in_row, cells) in self.in_rows.iter_mut().zip(&*cells) {
                in_row[stack] = any_of::<S>(cells[stack]);
            }
        }
    }

    /// The second round: matches lines to boxes again, and closes full triads of columns. It needs no survey.
    #[inline(always)]
    fn follow_up(&self, cells: &mut Cells<S>) {
        let in_rows = match_rows_to_boxes::<S>(self.in_rows);
        for stack in 0..3 {
            let (columns, in_columns) = narrow_stack(self.simd, cells, &in_rows, stack);
            let allowed = close_full_triads(self.simd, match_columns_to_boxes::<S>(in_columns));
            store_stack::<S>(cells, stack, &columns, &allowed);
        }
    }

    /// The last round only matches lines to boxes. Where that finds nothing, the other rules seldom would.
    #[inline(always)]
    fn judge(&self, cells: &mut Cells<S>, empty_cells: Vector<S>) -> Verdicts<S> {
        let in_rows = match_rows_to_boxes::<S>(self.rows_after_singles());
        let (mut placeable, mut changes) = (any_of::<S>(in_rows[0]), self.simd.splat(0));
        for stack in 0..3 {
            let (columns, in_columns) = narrow_stack(self.simd, cells, &in_rows, stack);
            let allowed =
                match_columns_to_boxes::<S>(yield_to_set::<S>(in_columns, &self.set_in_columns[stack]));
            store_stack::<S>(cells, stack, &columns, &allowed);
            placeable &= any_of::<S>(allowed);
            for line in 0..3 {
                changes |= self.in_rows[line][stack] ^ in_rows[line][stack];
                changes |= in_columns[line] ^ allowed[line];
            }
        }
        let dead = (empty_cells | placeable ^ FULL).simd_ne(0);
        Verdicts { dead, stalled: changes.simd_eq(0) & !dead }
    }

    #[inline(always)]
    fn rows_after_singles(&self) -> Triads<S> {
        let mut in_rows = self.in_rows;
        for (triads, set) in in_rows.iter_mut().zip(&self.set_in_rows) {
            *triads = yield_to_set::<S>(*triads, set);
        }
        in_rows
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

/// Writes back the cells that [`narrow_stack`] gave, with only the digits that their column's triad allows.
#[inline(always)]
fn store_stack<S: Lanes>(cells: &mut Cells<S>, stack: usize, columns: &[Three<S>; 3], allowed: &Three<S>) {
    for column in 0..3 {
        for row in 0..3 {
            cells[row][stack][column] = columns[column][row] & allowed[column];
        }
    }
}

/// Of three triads that share out the digits, each loses the digits that are `set` in another.
#[inline(always)]
fn yield_to_set<S: Lanes>(mut triads: Three<S>, set: &Three<S>) -> Three<S> {
    for (index, triad) in triads.iter_mut().enumerate() {
        *triad &= not_elsewhere::<S>(set, index);
    }
    triads
}

/// Keeps a digit only in the triads of the patterns that it can still follow.
#[inline(always)]
fn match_rows_to_boxes<S: Lanes>(mut triads: Triads<S>) -> Triads<S> {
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
