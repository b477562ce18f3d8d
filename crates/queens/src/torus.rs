//! What is known about toroidal boards without a search.

use super::{Board, Variant};

/// Up to this size a whole search takes a moment, so no theorem is needed, and the solvers can be tested on it.
const ALWAYS_SEARCHED: usize = 16;

/// Whether the board is known to have no solution, and a search would be slow to show it.
///
/// Pólya proved in 1918 that a toroidal board has a solution exactly if neither 2 nor 3 divides its size.
pub(super) fn is_ruled_out(given: &Board) -> bool {
    given.variant() == Variant::Toroidal && given.size() > ALWAYS_SEARCHED && !is_coprime_to_six(given.size())
}

/// A solution of a toroidal board with at most one queen: each queen is two columns on from the one above.
///
/// From row to row the column then grows by 2, and the two diagonals by 3 and by 1. None of those steps
/// shares a factor with the size, so no column or diagonal comes round twice.
pub(super) fn regular_solution(given: &Board) -> Option<Board> {
    let size = given.size();
    if given.variant() != Variant::Toroidal || !is_coprime_to_six(size) || given.queens().count() > 1 {
        return None;
    }
    let (row, column) = given.queens().next().unwrap_or((0, 0));
    let mut board = given.clone();
    for step in 1..=size {
        board.put((row + step) % size, (column + 2 * step) % size);
    }
    Some(board)
}

fn is_coprime_to_six(size: usize) -> bool {
    !size.is_multiple_of(2) && !size.is_multiple_of(3)
}
