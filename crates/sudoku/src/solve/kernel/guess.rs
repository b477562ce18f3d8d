//! Choosing a guess for a full vector of stalled states.
//!
//! A guess is that a digit is in a triad. It is made in the band or stack that is closest to being decided, so
//! guesses stay in one place and run into each other soon.
//!
//! A digit is *loose* in a box if it has a choice of both row and column there. A guess about its row then narrows
//! its column too, and so reaches beyond the band. Digits that are loose in two of the three boxes are preferred,
//! and then those with the fewest patterns.

use backtrail_engine::simd::prelude::*;

use super::layout::*;

/// A guess for each lane, as the one bit that it has among the triads.
pub(super) struct LaneGuesses<S: Lanes> {
    /// By stack and row, with a field for each band.
    in_rows: Triads<S>,
    /// By stack and column, likewise.
    in_columns: Triads<S>,
    /// The lanes with nothing left to guess.
    pub solved: Mask<S>,
}

impl<S: Lanes> LaneGuesses<S> {
    #[inline(always)]
    pub(super) fn of(simd: S, states: &States<S>) -> Self {
        let (zero, cells) = (simd.splat(0), &states.cells);
        let (mut bands, mut stacks, mut loose) = ([[zero; 3]; 3], [[zero; 3]; 3], [zero; 3]);
        for stack in 0..3 {
            for line in 0..3 {
                bands[line][stack] = any_of::<S>(cells[line][stack]);
                stacks[line][stack] = cells[0][stack][line] | cells[1][stack][line] | cells[2][stack][line];
            }
            loose[stack] = in_two_lines::<S>(&bands, stack) & in_two_lines::<S>(&stacks, stack);
        }
        for line in &mut stacks {
            *line = transpose::<S>(*line);
        }

        // The best of the six: its freedom, its undecided digits, and its field if it is a band or a stack.
        let (mut least, mut digits) = (simd.splat(u32::MAX), zero);
        let mut fields = [zero; 2];
        for (direction, triads) in [&bands, &stacks].into_iter().enumerate() {
            for (field, undecided) in (0..).zip(transpose::<S>(undecided_digits::<S>(triads))) {
                let freedom = freedom::<S>(undecided);
                let is_better = freedom.simd_lt(least);
                (least, digits) = (freedom.min(least), is_better.select(undecided, digits));
                fields[direction] = is_better.select(simd.splat(FIELD << (10 * field)), fields[direction]);
                fields[1 - direction] = is_better.select(zero, fields[1 - direction]);
            }
        }
        let loose_twice = two_of::<S>(loose) & fields[0] | two_of::<S>(transpose::<S>(loose)) & fields[1];
        let preferred = digits & in_every_field::<S>(loose_twice);
        let digit = in_every_field::<S>(likeliest::<S>(preferred.simd_eq(0).select(digits, preferred)));

        let (in_bands, in_stacks) = (
            first_open_triad(simd, &bands, digit & fields[0]),
            first_open_triad(simd, &stacks, digit & fields[1]),
        );
        let mut guesses = Self { in_rows: in_bands, in_columns: in_stacks, solved: digits.simd_eq(0) };
        for line in 0..3 {
            for (stack, in_column) in transpose::<S>(in_stacks[line]).into_iter().enumerate() {
                (guesses.in_rows[stack][line], guesses.in_columns[stack][line]) =
                    (in_bands[line][stack], in_column);
            }
        }
        guesses
    }

    /// Splits each state in two: `states` keeps the digit only in that triad of its box, and `others` not there.
    #[inline(always)]
    pub(super) fn split(&self, states: &mut States<S>, others: &mut States<S>) {
        others.puzzle = states.puzzle;
        for stack in 0..3 {
            let (in_rows, in_columns) = (&self.in_rows[stack], &self.in_columns[stack]);
            for row in 0..3 {
                for column in 0..3 {
                    let candidates = &mut states.cells[row][stack][column];
                    others.cells[row][stack][column] = *candidates & !(in_rows[row] | in_columns[column]);
                    *candidates &= not_elsewhere::<S>(in_rows, row) & not_elsewhere::<S>(in_columns, column);
                }
            }
        }
    }
}

/// The digits that have at least two patterns, at least three, and at least four.
#[inline(always)]
fn undecided_digits<S: Lanes>(triads: &Triads<S>) -> Three<S> {
    let [forward, backward] = patterns::<S>(triads);
    let (one, two, three) =
        (any_of::<S>(forward), two_of::<S>(forward), forward[0] & forward[1] & forward[2]);
    let (other, two_others, three_others) =
        (any_of::<S>(backward), two_of::<S>(backward), backward[0] & backward[1] & backward[2]);
    [
        two | one & other | two_others,
        three | two & other | one & two_others | three_others,
        three & other | two & two_others | one & three_others,
    ]
}

/// How far a band or stack is from being decided, given a word whose fields are its [`undecided_digits`].
///
/// A digit with two patterns counts 3, with three 4, and with more 5. With no such digit the result wraps around to
/// the greatest of all, since there is nothing to guess.
#[inline(always)]
fn freedom<S: Lanes>(undecided: Vector<S>) -> Vector<S> {
    undecided.count_ones() + ((undecided & FIELD).count_ones() << 1) - 1
}

/// The bit of one digit with the fewest patterns, given a word whose fields are [`undecided_digits`].
#[inline(always)]
fn likeliest<S: Lanes>(undecided: Vector<S>) -> Vector<S> {
    let exactly = undecided & !(undecided >> 10);
    exactly & !(exactly - 1)
}

/// Gives each field the digits of all three.
#[inline(always)]
fn in_every_field<S: Lanes>(word: Vector<S>) -> Vector<S> {
    let digits = (word | word >> 10 | word >> 20) & FIELD;
    digits | digits << 10 | digits << 20
}

/// The digits that have a choice of line in the box at `place`.
#[inline(always)]
fn in_two_lines<S: Lanes>([top, middle, bottom]: &Triads<S>, place: usize) -> Vector<S> {
    two_of::<S>([top[place], middle[place], bottom[place]])
}

/// The first triad that has the one bit of `digit` and shares it with another in its line.
#[inline(always)]
fn first_open_triad<S: Lanes>(simd: S, triads: &Triads<S>, mut digit: Vector<S>) -> Triads<S> {
    let mut chosen = [[simd.splat(0); 3]; 3];
    // With two patterns, the first two lines cannot both be settled, and the first open triad is not a last one.
    for line in 0..2 {
        let open = two_of::<S>(triads[line]);
        for place in 0..2 {
            chosen[line][place] = triads[line][place] & open & digit;
            digit ^= chosen[line][place];
        }
    }
    chosen
}
