//! A piece, and the lines that it chooses from.

use crate::Board;

/// Some choices: every combination of one set from each field.
#[derive(Clone)]
pub(in super::super) struct Piece<'a> {
    /// The sets leave out the lines of these queens.
    pub given: &'a Board,
    /// The parity of the near lines.
    pub near: usize,
    pub near_rows: &'a [u16],
    pub far_rows: &'a [u16],
    pub near_columns: u16,
    pub far_columns: Vec<FarColumns>,
}

/// A set of far columns, and how many solutions each of its solutions stands for.
#[derive(Clone, Copy)]
pub(in super::super) struct FarColumns {
    pub set: u16,
    pub weight: u64,
}

/// The rows and the columns that have no queen yet, each by parity.
pub(in super::super) fn open_lines(given: &Board) -> ([u16; 2], [u16; 2]) {
    let mut rows = [0; 2];
    for line in 0..given.size() {
        rows[line % 2] |= 1 << (line / 2);
    }
    let mut columns = rows;
    for (row, column) in given.queens() {
        rows[row % 2] ^= 1 << (row / 2);
        columns[column % 2] ^= 1 << (column / 2);
    }
    (rows, columns)
}

/// How far the line at `index` of this `parity` is from the centre of the board, in half squares.
pub(in super::super) fn off_centre(size: usize, parity: usize, index: usize) -> usize {
    (2 * (2 * index + parity)).abs_diff(size - 1)
}
