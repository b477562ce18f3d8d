//! The least image of a 9x9 grid, found row by row.
//!
//! Digits are named in the order in which they appear, so only the order of the lines is a choice. After each row, only
//! the partial images that tie for the least are kept. Columns, and stacks of three, that have been blank so far are not
//! put in any order until a digit tells them apart. Blanks go first, so those are always the leftmost.

use crate::Grid;

/// Partial images are extended this many at a time, which bounds the memory that ties can take.
const BATCH: usize = 16;

/// Four bits for each cell, with the first cell highest, so that rows compare as numbers.
type PackedRow = u64;

#[derive(Clone, Copy)]
struct ColumnStack {
    columns: [u8; 3],
    /// How many columns at the left are still in no order.
    loose: u8,
}

/// An image of which some rows have been chosen.
#[derive(Clone, Copy)]
struct Partial {
    stacks: [ColumnStack; 3],
    /// How many stacks at the left are still in no order.
    loose: u8,
    /// By digit; 0 if it has not appeared.
    labels: [u8; 10],
    named: u8,
    /// 0 for the grid, or 1 for its transpose.
    side: u8,
    /// The rows that are used, as bits, and those that may come next.
    used: u16,
    next: u16,
}

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct Canoniser {
    /// The rows of the grid, and those of its transpose.
    sides: [[[u8; 9]; 9]; 2],
    best: [PackedRow; 9],
    /// For each row, the partial images that end with the best.
    ties: [Vec<Partial>; 9],
}

impl Canoniser {
    pub fn least_image(&mut self, grid: &Grid) -> Grid {
        for (cell, &digit) in grid.cells.iter().enumerate() {
            (self.sides[0][cell / 9][cell % 9], self.sides[1][cell % 9][cell / 9]) = (digit, digit);
        }
        self.best = [PackedRow::MAX; 9];
        let stacks = [0, 3, 6].map(|first| ColumnStack { columns: [first, first + 1, first + 2], loose: 3 });
        self.extend(
            0,
            &[0, 1].map(|side| Partial {
                stacks,
                loose: 3,
                labels: [0; 10],
                named: 0,
                side,
                used: 0,
                next: 0x1ff,
            }),
        );
        Grid::classic(std::array::from_fn(|cell| (self.best[cell / 9] >> (4 * (8 - cell % 9)) & 15) as u8))
    }

    fn extend(&mut self, place: usize, partials: &[Partial]) {
        for batch in partials.chunks(BATCH) {
            let mut contest =
                RowContest { best: self.best[place], ties: std::mem::take(&mut self.ties[place]) };
            contest.ties.clear();
            for partial in batch {
                for row in (0..9).filter(|row| partial.next >> row & 1 == 1) {
                    contest.enter(partial.followed_by(row), &self.sides[usize::from(partial.side)][row]);
                }
            }
            if contest.best < self.best[place] {
                self.best[place..].fill(PackedRow::MAX);
                self.best[place] = contest.best;
            }
            if place < 8 {
                self.extend(place + 1, &contest.ties);
            }
            self.ties[place] = contest.ties;
        }
    }
}

impl Partial {
    #[inline]
    fn followed_by(mut self, row: usize) -> Self {
        self.used |= 1 << row;
        let rest_of_band = 0b111 << (row / 3 * 3) & !self.used;
        self.next = if rest_of_band == 0 { 0x1ff & !self.used } else { rest_of_band };
        self
    }
}

/// The search for the least next row.
struct RowContest {
    best: PackedRow,
    ties: Vec<Partial>,
}

/// Moves the items that are blank to the front, and returns how many there are.
#[inline(always)]
fn blanks_first<T: Copy>(items: &mut [T], is_blank: impl Fn(T) -> bool) -> u8 {
    let mut blanks = 0;
    for place in 0..items.len() {
        let is_blank = is_blank(items[place]);
        items.swap(if is_blank { blanks } else { place }, place);
        blanks += usize::from(is_blank);
    }
    blanks as u8
}

impl RowContest {
    #[inline]
    fn enter(&mut self, mut partial: Partial, row: &[u8; 9]) {
        let was_loose = partial.loose;
        let is_blank = |stack: ColumnStack| stack.columns.iter().all(|&column| row[usize::from(column)] == 0);
        partial.loose = blanks_first(&mut partial.stacks[..was_loose.into()], is_blank);
        self.place_stack(partial, row, partial.loose.into(), was_loose.into(), 0);
    }

    /// Goes on from the stack at `slot`. Those from there to `tied` may come in any order.
    fn place_stack(&mut self, partial: Partial, row: &[u8; 9], slot: usize, tied: usize, start: PackedRow) {
        if slot == 3 {
            if start < self.best {
                self.best = start;
                self.ties.clear();
            }
            self.ties.push(partial);
            return;
        }
        for chosen in slot..tied.max(slot + 1) {
            let mut partial = partial;
            partial.stacks.swap(slot, chosen);
            let ColumnStack { mut columns, loose: was_loose } = partial.stacks[slot];
            let loose =
                blanks_first(&mut columns[..was_loose.into()], |column| row[usize::from(column)] == 0);
            for order in orders(loose, was_loose) {
                let (mut partial, mut start) = (partial, start);
                partial.stacks[slot] = ColumnStack { columns: order.map(|place| columns[place]), loose };
                for column in partial.stacks[slot].columns {
                    let digit = usize::from(row[usize::from(column)]);
                    let is_new = (digit != 0) & (partial.labels[digit] == 0);
                    partial.named += u8::from(is_new);
                    partial.labels[digit] |= u8::from(is_new) * partial.named;
                    start = start << 4 | PackedRow::from(partial.labels[digit]);
                }
                if start <= self.best >> (12 * (2 - slot)) {
                    self.place_stack(partial, row, slot + 1, tied, start);
                }
            }
        }
    }
}

/// The orders of three places in which only those in `from..to` move.
#[inline(always)]
fn orders(from: u8, to: u8) -> &'static [[usize; 3]] {
    match (from, to) {
        (0, 3) => &[[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]],
        (0, 2) => &[[0, 1, 2], [1, 0, 2]],
        (1, 3) => &[[0, 1, 2], [0, 2, 1]],
        _ => &[[0, 1, 2]],
    }
}
