//! Rounds of deduction, on every lane at once and without a branch.
//!
//! The work on the triads of one stack is a long chain, in which each step waits for the last. So the first two rounds
//! take each step for all three stacks before the next, which gives the CPU enough to do at once.

use backtrail_engine::simd::prelude::*;

use super::layout::*;

/// What deduction found out about each lane. A lane that is neither needs more of it.
pub(super) struct Verdicts<S: Lanes> {
    pub dead: Mask<S>,
    /// Not dead, and the last round made no progress: it is solved, or needs a guess.
    pub stalled: Mask<S>,
}

/// The rounds, and what each passes on to the next. One value serves a whole search, which saves clearing it.
pub(super) struct Rounds<S: Lanes> {
    simd: S,
    /// The candidates of each triad of a row, by row and stack.
    in_rows: Triads<S>,
    /// The digits that are the only candidate of a cell in each triad of a column, by stack and column.
    set_in_columns: Triads<S>,
}

impl<S: Lanes> Rounds<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let nothing = [[simd.splat(0); 3]; 3];
        Self { simd, in_rows: nothing, set_in_columns: nothing }
    }

    /// Runs three rounds, which between them apply every rule. More at a time would be wasted on lanes that have
    /// died or stalled, and fewer would spend too much on moving states.
    #[inline(always)]
    pub(super) fn deduce(&mut self, cells: &mut Cells<S>) -> Verdicts<S> {
        for stack in 0..3 {
            self.read_rows(cells, stack);
        }
        self.find_naked_singles(cells);
        self.place_hidden_singles(cells);
        self.judge(cells)
    }

    /// The first round: matches lines to boxes, closes full triads, and finds the cells with one candidate.
    #[inline(always)]
    fn find_naked_singles(&mut self, cells: &mut Cells<S>) {
        let mut in_rows = match_rows_to_boxes::<S>(self.in_rows);
        for triads in &mut in_rows {
            *triads = close_full_triads::<S>(*triads);
        }
        let mut in_columns = narrow_stacks::<S>(cells, &in_rows);
        for triads in &mut in_columns {
            *triads = match_columns_to_boxes::<S>(*triads);
        }
        for triads in &mut in_columns {
            *triads = close_full_triads::<S>(*triads);
        }
        for (stack, allowed) in in_columns.iter().enumerate() {
            let [mut in_rows, mut set_in_rows, mut set_in_columns] = [[self.simd.splat(0); 3]; 3];
            for column in 0..3 {
                for row in 0..3 {
                    let candidates = cells[row][stack][column] & allowed[column];
                    let lone = candidates & all_if_empty::<S>(but_lowest::<S>(candidates));
                    cells[row][stack][column] = candidates;
                    in_rows[row] |= candidates;
                    set_in_rows[row] |= lone;
                    set_in_columns[column] |= lone;
                }
            }
            self.set_in_columns[stack] = set_in_columns;
            for (row, triad) in yield_to_set::<S>(in_rows, &set_in_rows).into_iter().enumerate() {
                self.in_rows[row][stack] = triad;
            }
        }
    }

    /// The second round: matches lines to boxes, and gives a digit with one place in a box that cell.
    #[inline(always)]
    fn place_hidden_singles(&mut self, cells: &mut Cells<S>) {
        let mut in_columns = narrow_stacks::<S>(cells, &match_rows_to_boxes::<S>(self.in_rows));
        for (triads, set) in in_columns.iter_mut().zip(&self.set_in_columns) {
            *triads = match_columns_to_boxes::<S>(yield_to_set::<S>(*triads, set));
        }
        for (stack, allowed) in in_columns.iter().enumerate() {
            for column in 0..3 {
                let triad = column_of::<S>(cells, stack, column);
                let has_one_place =
                    allowed[column] & not_elsewhere::<S>(allowed, column) & !two_of::<S>(triad);
                for (row, candidates) in triad.into_iter().enumerate() {
                    cells[row][stack][column] =
                        candidates & allowed[column] & or_all::<S>(candidates & has_one_place);
                }
            }
            self.read_rows(cells, stack);
        }
    }

    /// The last round only matches lines to boxes. Where that finds nothing, the other rules seldom would.
    #[inline(always)]
    fn judge(&self, cells: &mut Cells<S>) -> Verdicts<S> {
        let in_rows = match_rows_to_boxes::<S>(self.in_rows);
        let (mut placeable, mut changes) = (any_of::<S>(in_rows[0]), self.simd.splat(0));
        // A cell with no candidate clears its guard in this.
        let mut filled = self.simd.splat(GUARDS);
        for stack in 0..3 {
            let in_columns = narrow_stack::<S>(cells, &in_rows, stack);
            let allowed = match_columns_to_boxes::<S>(in_columns);
            for row in &mut *cells {
                for (candidates, allowed) in row[stack].iter_mut().zip(allowed) {
                    *candidates &= allowed;
                    filled &= decrement::<S>(*candidates);
                }
            }
            placeable &= any_of::<S>(allowed);
            for line in 0..3 {
                changes |= self.in_rows[line][stack] ^ in_rows[line][stack];
                changes |= in_columns[line] ^ allowed[line];
            }
        }
        let dead = (filled | placeable).simd_ne(GUARDS | FULL);
        Verdicts { dead, stalled: changes.simd_eq(0) & !dead }
    }

    #[inline(always)]
    fn read_rows(&mut self, cells: &Cells<S>, stack: usize) {
        for (triads, row) in self.in_rows.iter_mut().zip(cells) {
            triads[stack] = any_of::<S>(row[stack]);
        }
    }
}

/// Leaves the cells of one stack only what `in_rows` allows, and gives the candidates of each column's triads.
#[inline(always)]
fn narrow_stack<S: Lanes>(cells: &mut Cells<S>, in_rows: &Triads<S>, stack: usize) -> Three<S> {
    for (row, triads) in cells.iter_mut().zip(in_rows) {
        for candidates in &mut row[stack] {
            *candidates &= triads[stack];
        }
    }
    let mut in_columns = cells[0][stack];
    for (column, triad) in in_columns.iter_mut().enumerate() {
        *triad = any_of::<S>(column_of::<S>(cells, stack, column));
    }
    in_columns
}

#[inline(always)]
fn narrow_stacks<S: Lanes>(cells: &mut Cells<S>, in_rows: &Triads<S>) -> Triads<S> {
    [
        narrow_stack::<S>(cells, in_rows, 0),
        narrow_stack::<S>(cells, in_rows, 1),
        narrow_stack::<S>(cells, in_rows, 2),
    ]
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
fn close_full_triads<S: Lanes>(triads: Three<S>) -> Three<S> {
    let mut kept = triads;
    for (index, kept) in kept.iter_mut().enumerate() {
        let confined = *kept & not_elsewhere::<S>(&triads, index);
        *kept &= confined | or_all::<S>(but_lowest::<S>(but_lowest::<S>(confined)));
    }
    kept
}
