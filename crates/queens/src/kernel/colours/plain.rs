//! A piece as a plain [`Problem`], which builds every solution. It shares nothing with the kernel but the plan.

use std::ops::Range;
use std::sync::Arc;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::{Count, Problem};

use super::plan::Piece;
use crate::MAX_COUNT_SIZE;
use crate::lines::{Lines, SafeSquares};

/// The aspects after the rows: which of the piece's near rows, far rows and far columns hold the dark queens.
const SETS: Range<usize> = MAX_COUNT_SIZE..MAX_COUNT_SIZE + 3;

/// Picks one choice of the piece, and then fills the rows. A row's values are its allowed columns, numbered from 0.
#[derive(Clone)]
pub(super) struct Plain<'a> {
    piece: Arc<Piece<'a>>,
    lines: Lines<u64>,
    /// The value of each of the [`SETS`] so far.
    picked: Vec<usize>,
    dark_rows: u64,
    dark_columns: u64,
    columns: [usize; SETS.start],
}

impl<'a> Plain<'a> {
    pub(super) fn new(piece: Piece<'a>) -> Self {
        let mut lines = Lines::new(piece.given.size());
        for (row, column) in piece.given.queens() {
            lines.toggle(row, column);
        }
        Self {
            piece: Arc::new(piece),
            lines,
            picked: Vec::new(),
            dark_rows: 0,
            dark_columns: 0,
            columns: [0; _],
        }
    }

    fn allowed_columns(&self, row: usize) -> u64 {
        let same_parity = 0x5555_5555 << (row % 2);
        let own_colour = if self.dark_rows.has(row) {
            self.dark_columns & same_parity
        } else {
            !self.dark_columns & !same_parity
        };
        self.lines.safe_columns(row) & own_colour
    }

    /// The lines of the board in a near and a far set.
    fn lines_of(&self, near_set: u16, far_set: u16) -> u64 {
        let near = near_set.members().map(|index| 2 * index + self.piece.near);
        let far = far_set.members().map(|index| 2 * index + 1 - self.piece.near);
        near.chain(far).fold(0, u64::with)
    }
}

impl Problem for Plain<'_> {
    type Values = Range<usize>;
    type Solution = ();

    /// The colours do not narrow each other down, so mixing them would only make the tree larger.
    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        let rows = self.lines.open_rows();
        let aspects = if self.picked.len() < SETS.len() {
            u64::single(SETS.start + self.picked.len())
        } else if rows & self.dark_rows != 0 {
            rows & self.dark_rows
        } else {
            rows
        };
        aspects.members()
    }

    fn values(&self, aspect: usize) -> Range<usize> {
        let Piece { near_rows, far_rows, far_columns, .. } = &*self.piece;
        match aspect.checked_sub(SETS.start) {
            Some(set) => 0..[near_rows.len(), far_rows.len(), far_columns.len()][set],
            None => 0..self.allowed_columns(aspect).size(),
        }
    }

    fn assign(&mut self, aspect: usize, value: usize) -> bool {
        if SETS.contains(&aspect) {
            self.picked.push(value);
            if let [near_rows, far_rows, far_columns] = self.picked[..] {
                self.dark_rows =
                    self.lines_of(self.piece.near_rows[near_rows], self.piece.far_rows[far_rows]);
                self.dark_columns =
                    self.lines_of(self.piece.near_columns, self.piece.far_columns[far_columns].set);
            }
        } else {
            let column =
                self.allowed_columns(aspect).members().nth(value).expect("the value is one of the row's");
            self.columns[aspect] = column;
            self.lines.toggle(aspect, column);
        }
        true
    }

    fn undo(&mut self, aspect: usize, _value: usize) {
        if SETS.contains(&aspect) {
            self.picked.pop();
        } else {
            self.lines.toggle(aspect, self.columns[aspect]);
        }
    }

    fn solution(&self) {}

    fn weight(&self) -> Count {
        self.piece.far_columns[self.picked[2]].weight.into()
    }
}
