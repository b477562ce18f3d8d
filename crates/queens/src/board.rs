//! A board, its picture, and a plain check that shares nothing with the solvers.

use std::fmt;

use super::Variant;

/// The largest board.
pub const MAX_SIZE: usize = 1000;
/// The largest board that the counting kernel takes. No count of a larger empty board would ever finish.
pub const MAX_COUNT_SIZE: usize = 32;

/// A board with at most one queen in each row. It knows the [`Variant`] by which its queens attack.
///
/// It displays as each row's column, counted from 1: `2 4 1 3`. A row with no queen shows as `-`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    columns: Vec<Option<u16>>,
    variant: Variant,
}

impl Board {
    pub(super) fn empty(size: usize, variant: Variant) -> Self {
        Self { columns: vec![None; size], variant }
    }

    pub(super) fn variant(&self) -> Variant {
        self.variant
    }

    pub(super) fn put(&mut self, row: usize, column: usize) {
        self.columns[row] = Some(column as u16);
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// The column of the queen in `row`, if it has one.
    pub fn column(&self, row: usize) -> Option<usize> {
        self.columns.get(row)?.map(usize::from)
    }

    /// The row and column of each queen, from the top.
    pub fn queens(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.size()).filter_map(|row| Some((row, self.column(row)?)))
    }

    /// A queen on another square that attacks this one.
    pub(super) fn attacker(&self, square: (usize, usize)) -> Option<(usize, usize)> {
        self.queens().find(|&queen| queen != square && self.attacks(queen, square))
    }

    fn attacks(&self, a: (usize, usize), b: (usize, usize)) -> bool {
        let (rows, columns) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
        let is_in_line = rows == 0 || columns == 0 || rows == columns;
        match self.variant {
            Variant::Standard => is_in_line,
            Variant::Toroidal => is_in_line || rows + columns == self.size(),
            Variant::Super => is_in_line || matches!((rows, columns), (1, 2) | (2, 1)),
        }
    }

    /// Whether every row has a queen and none attacks another, checked pair by pair.
    pub fn is_solution(&self) -> bool {
        self.queens().count() == self.size() && self.queens().all(|queen| self.attacker(queen).is_none())
    }

    /// The board as lines of `Q` and `.`. While queens are missing, attacked squares show as `x`.
    pub fn picture(&self) -> String {
        let size = self.size();
        let mut squares = vec![vec!["."; size]; size];
        if self.queens().count() < size {
            self.mark_attacks(&mut squares);
        }
        for (row, column) in self.queens() {
            squares[row][column] = "Q";
        }
        squares.iter().map(|line| line.join(" ") + "\n").collect()
    }

    fn mark_attacks(&self, squares: &mut [Vec<&str>]) {
        let size = self.size();
        for queen in self.queens() {
            squares[queen.0].fill("x");
            for (row, line) in squares.iter_mut().enumerate() {
                // No variant attacks at any other distance to the side.
                let rows = row.abs_diff(queen.0);
                for aside in [0, 1, 2, rows, size - rows] {
                    for column in [queen.1.wrapping_sub(aside), queen.1 + aside] {
                        if column < size && self.attacks(queen, (row, column)) {
                            line[column] = "x";
                        }
                    }
                }
            }
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.size() {
            let gap = if row == 0 { "" } else { " " };
            match self.column(row) {
                Some(column) => write!(formatter, "{gap}{}", column + 1)?,
                None => write!(formatter, "{gap}-")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(size: usize, columns: &[usize]) -> Board {
        let mut board = Board::empty(size, Variant::Standard);
        columns.iter().enumerate().for_each(|(row, &column)| board.put(row, column));
        board
    }

    #[test]
    fn only_full_boards_without_attacks_are_solutions() {
        assert!(board(4, &[1, 3, 0, 2]).is_solution());
        for wrong in [&[1, 3, 0][..], &[1, 3, 0, 0], &[1, 3, 2, 0], &[0, 2, 3, 1]] {
            assert!(!board(4, wrong).is_solution(), "{wrong:?}");
        }
    }

    #[test]
    fn the_check_knows_the_variant() {
        let solves =
            |variant, columns: &[usize]| Board { variant, ..board(columns.len(), columns) }.is_solution();
        assert!(solves(Variant::Toroidal, &[0, 2, 4, 1, 3]) && !solves(Variant::Toroidal, &[1, 3, 0, 2]));
        assert!(
            solves(Variant::Super, &[2, 5, 8, 0, 3, 6, 9, 1, 4, 7]) && !solves(Variant::Super, &[1, 3, 0, 2])
        );
    }

    #[test]
    fn a_partial_board_shows_attacked_squares() {
        assert_eq!(board(4, &[1]).picture(), "x Q x x\nx x x .\n. x . x\n. x . .\n");
        assert_eq!(board(4, &[1, 3, 0, 2]).picture(), ". Q . .\n. . . Q\nQ . . .\n. . Q .\n");
    }
}
