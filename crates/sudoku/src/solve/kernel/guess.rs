//! Choosing a guess for a full vector of stalled states.
//!
//! A guess is that a digit is in a triad. It is made in a band or stack that is close to being decided, so guesses
//! stay in one place and run into each other soon.
//!
//! A digit is *loose* in a box if it has a choice of both row and column there. A guess about its row then narrows
//! its column too, and so reaches beyond the band. If those are its only two places, it is *two-way*, and both the
//! guess and its denial fill a cell. The number of loose digits and two-way ones is the *reach* of a band or stack, and
//! counts in its favour.

use backtrail_engine::simd::prelude::*;

use super::layout::*;

/// The greatest reach of a band or stack: nine digits in each of three boxes, all both loose and two-way.
const MAX_REACH: u32 = 2 * 9 * 3;
/// The cost of having no digit that is loose in two boxes. It outweighs nearly all else.
const NOT_LOOSE_TWICE_COST: u32 = 64;
/// The cost of having nothing to guess. It does outweigh all else.
const DECIDED_COST: u32 = 256;

/// The triads of stalled states.
pub(super) struct Survey<S: Lanes> {
    /// By row and stack, with a field for each band.
    in_rows: Triads<S>,
    /// By column and stack, likewise.
    in_columns: Triads<S>,
}

impl<S: Lanes> Survey<S> {
    #[inline(always)]
    pub(super) fn of(simd: S, cells: &Cells<S>) -> Self {
        let [mut in_rows, mut in_columns] = [[[simd.splat(0); 3]; 3]; 2];
        for stack in 0..3 {
            for line in 0..3 {
                in_rows[line][stack] = any_of::<S>(cells[line][stack]);
                in_columns[line][stack] = any_of::<S>(column_of::<S>(cells, stack, line));
            }
        }
        Self { in_rows, in_columns }
    }

    /// The lanes with nothing left to guess.
    #[inline(always)]
    pub(super) fn solved(&self, simd: S) -> Mask<S> {
        let mut choices = simd.splat(0);
        for stack in 0..3 {
            choices |= in_two_lines::<S>(&self.in_rows, stack) | in_two_lines::<S>(&self.in_columns, stack);
        }
        choices.simd_eq(0)
    }

    /// A guess for each lane that is not solved.
    #[inline(always)]
    pub(super) fn guess(&self, simd: S, cells: &Cells<S>) -> LaneGuesses<S> {
        let (zero, bands, boxes) = (simd.splat(0), &self.in_rows, self.boxes(simd, cells));
        let mut stacks = self.in_columns;
        for line in &mut stacks {
            *line = transpose::<S>(*line);
        }
        let (band, stack) = (Shortlist::of(bands, &boxes), Shortlist::of(&stacks, &boxes.transposed()));
        let is_in_band = band.cost.simd_le(stack.cost);
        let digits = is_in_band.select(band.digits, stack.digits);
        let digit = digits & !(digits - 1);

        let in_bands = first_open_triad(simd, bands, is_in_band.select(digit, zero));
        let in_stacks = first_open_triad(simd, &stacks, is_in_band.select(zero, digit));
        // Both go back to the order of the cells: by stack, with a field for each band.
        let mut guesses = LaneGuesses { in_rows: [[zero; 3]; 3], in_columns: [[zero; 3]; 3] };
        for line in 0..3 {
            for (stack, in_column) in transpose::<S>(in_stacks[line]).into_iter().enumerate() {
                (guesses.in_rows[stack][line], guesses.in_columns[stack][line]) =
                    (in_bands[line][stack], in_column);
            }
        }
        guesses
    }

    #[inline(always)]
    fn boxes(&self, simd: S, cells: &Cells<S>) -> Boxes<S> {
        let [mut loose, mut two_way, mut reach] = [[simd.splat(0); 3]; 3];
        for stack in 0..3 {
            let (mut twice_in_a_row, mut in_all_rows) = (simd.splat(0), simd.splat(FULL));
            for (cells, triads) in cells.iter().zip(&self.in_rows) {
                twice_in_a_row |= two_of::<S>(cells[stack]);
                in_all_rows &= triads[stack];
            }
            loose[stack] =
                in_two_lines::<S>(&self.in_rows, stack) & in_two_lines::<S>(&self.in_columns, stack);
            two_way[stack] = loose[stack] & !(twice_in_a_row | in_all_rows);
            reach[stack] = count_both::<S>(loose[stack], two_way[stack]);
        }
        Boxes { loose, two_way, reach }
    }
}

/// What each box offers a guess: by stack with a field for each band, or the other way round.
struct Boxes<S: Lanes> {
    loose: Three<S>,
    two_way: Three<S>,
    /// The number of loose digits plus the number of two-way ones.
    reach: Three<S>,
}

impl<S: Lanes> Boxes<S> {
    #[inline(always)]
    fn transposed(&self) -> Self {
        Self {
            loose: transpose::<S>(self.loose),
            two_way: transpose::<S>(self.two_way),
            reach: transpose::<S>(self.reach),
        }
    }
}

/// The best digits to guess in the best of the three bands, or of the three stacks.
struct Shortlist<S: Lanes> {
    /// The less, the better.
    cost: Vector<S>,
    /// In the field of that band or stack, or of each that ties with it.
    digits: Vector<S>,
}

impl<S: Lanes> Shortlist<S> {
    #[inline(always)]
    fn of(triads: &Triads<S>, boxes: &Boxes<S>) -> Self {
        let [undecided, vague] = undecided_digits::<S>(triads);
        let loose_twice = two_of::<S>(boxes.loose);
        // Each preference in turn narrows the choice, unless it would leave no digit.
        let mut digits = undecided;
        for preferred in [loose_twice, any_of::<S>(boxes.two_way), !vague] {
            digits &= or_all::<S>(digits & preferred);
        }

        // Three for each undecided digit, and one more if it is vague.
        let freedom = count_both::<S>(undecided, undecided) + count_both::<S>(undecided, vague);
        let [first, second, third] = boxes.reach;
        // Each cost is below 512, so it fits a field just as a set of digits does.
        let costs = (freedom + MAX_REACH * ONES - (first + second + third))
            + (all_if_empty::<S>(loose_twice) & (NOT_LOOSE_TWICE_COST * ONES))
            + (all_if_empty::<S>(undecided) & (DECIDED_COST * ONES));
        let cost = (costs & FIELD).min(costs >> 10 & FIELD).min(costs >> 20);
        let in_cheapest_fields = all_if_empty::<S>(costs ^ (cost | cost << 10 | cost << 20));
        Self { cost, digits: digits & in_cheapest_fields }
    }
}

/// A guess for each lane, as the one bit that it has among the triads.
pub(super) struct LaneGuesses<S: Lanes> {
    /// By stack and row, with a field for each band.
    in_rows: Triads<S>,
    /// By stack and column, likewise.
    in_columns: Triads<S>,
}

impl<S: Lanes> LaneGuesses<S> {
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

/// The *undecided* digits, which have at least two patterns, and the *vague* ones, which have at least three.
#[inline(always)]
fn undecided_digits<S: Lanes>(triads: &Triads<S>) -> [Vector<S>; 2] {
    let [forward, backward] = patterns::<S>(triads);
    let (one, two, three) =
        (any_of::<S>(forward), two_of::<S>(forward), forward[0] & forward[1] & forward[2]);
    let (other, two_others, three_others) =
        (any_of::<S>(backward), two_of::<S>(backward), backward[0] & backward[1] & backward[2]);
    [two | one & other | two_others, three | two & other | one & two_others | three_others]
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
