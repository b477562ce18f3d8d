//! What a piece asks of each colour.

use std::rc::Rc;

use backtrail_engine::bits::{BitSet, Values};

use super::super::plan::{Piece, off_centre, open_lines};

/// A quarter of the squares: those in the rows of one parity and the columns of one parity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Quarter {
    size: usize,
    row_parity: usize,
    column_parity: usize,
}

impl Quarter {
    /// The rising and the falling diagonal through the first square of a row. Each further column adds one to both.
    /// A colour has every second diagonal, so they are numbered by halves, and fit in 32 bits.
    #[inline(always)]
    pub(super) fn diagonals(self, row: usize) -> [u32; 2] {
        let row = 2 * row + self.row_parity;
        [(self.column_parity + row) as u32 / 2, (self.column_parity + 31 - row) as u32 / 2]
    }

    /// Roughly how many safe squares a row can expect, as a multiple of a central row's.
    pub(super) fn room(self, row: usize) -> f64 {
        1.0 + (off_centre(self.size, self.row_parity, row) as f64 / self.size as f64).powi(2)
    }

    /// `rows` in the order that keeps lists shortest: those with least room first.
    pub(super) fn in_order(self, rows: u16) -> Vec<usize> {
        let mut rows: Vec<usize> = rows.members().collect();
        rows.sort_by_key(|&row| off_centre(self.size, self.row_parity, row));
        rows
    }
}

/// The queens of one colour in a piece. Its *outer* quarter is in the near columns, and its *inner* quarter in the far.
#[derive(Clone)]
pub(super) struct Colour {
    /// The rising and the falling diagonals that the given queens leave free.
    pub diagonals: [u32; 2],
    pub outer: Quarter,
    pub outer_rows: Vec<u16>,
    pub outer_columns: u16,
    pub inner: Quarter,
    pub inner_rows: Vec<u16>,
    /// All the far columns that are open.
    pub inner_columns: u16,
    /// For each set of far columns in the piece, those that this colour leaves to the other.
    pub leftovers: Rc<[u16]>,
    /// How many queens the other colour places.
    pub other_queens: usize,
}

impl Colour {
    /// The dark queens, and the light ones.
    pub(super) fn both(piece: &Piece<'_>) -> (Self, Self) {
        let (size, near, far) = (piece.given.size(), piece.near, 1 - piece.near);
        let quarter = |row_parity, column_parity| Quarter { size, row_parity, column_parity };
        let mut diagonals = [[u32::MAX; 2]; 2];
        for (row, column) in piece.given.queens() {
            let firsts = quarter(row % 2, column % 2).diagonals(row / 2);
            for (free, first) in diagonals[(row + column) % 2].iter_mut().zip(firsts) {
                *free = free.without(first as usize + column / 2);
            }
        }

        let (rows, columns) = open_lines(piece.given);
        let complements = |sets: &[u16], all: u16| sets.iter().map(|set| all ^ set).collect();
        let far_columns: Vec<u16> = piece.far_columns.iter().map(|columns| columns.set).collect();
        let dark_queens = piece.near_columns.size() + piece.far_rows[0].size();
        let dark = Self {
            diagonals: diagonals[0],
            outer: quarter(near, near),
            outer_rows: piece.near_rows.to_vec(),
            outer_columns: piece.near_columns,
            inner: quarter(far, far),
            inner_rows: piece.far_rows.to_vec(),
            inner_columns: columns[far],
            leftovers: far_columns.iter().map(|set| columns[far] ^ set).collect(),
            other_queens: rows[near].size() + rows[far].size() - dark_queens,
        };
        let light = Self {
            diagonals: diagonals[1],
            outer: quarter(far, near),
            outer_rows: complements(piece.far_rows, rows[far]),
            outer_columns: columns[near] ^ piece.near_columns,
            inner: quarter(near, far),
            inner_rows: complements(piece.near_rows, rows[near]),
            inner_columns: columns[far],
            leftovers: far_columns.into(),
            other_queens: dark_queens,
        };
        (dark, light)
    }

    /// The same colour, for some of its sets of rows.
    pub(super) fn with_rows(&self, outer_rows: &[u16], inner_rows: &[u16]) -> Self {
        Self { outer_rows: outer_rows.to_vec(), inner_rows: inner_rows.to_vec(), ..self.clone() }
    }

    pub(super) fn queens(&self) -> usize {
        self.outer_columns.size() + self.inner_queens()
    }

    pub(super) fn inner_queens(&self) -> usize {
        self.inner_rows[0].size()
    }
}
