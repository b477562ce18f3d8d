//! N-Queens as a [`Problem`]: each row takes a column.

use super::{Board, Queens, symmetry};
use crate::bits::BitSet;
use crate::engine::{Goal, Problem, ValueOrder};

/// The free rows, columns and diagonals of a board. `S` holds `2 * size - 1` diagonals.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lines<S> {
    /// The index of the last row.
    last: usize,
    pub rows: S,
    columns: S,
    /// Numbered `column + row`.
    rising: S,
    /// Numbered `column + last - row`.
    falling: S,
}

impl<S: BitSet> Lines<S> {
    pub(super) fn new(size: usize) -> Self {
        let all = S::below(size);
        Self { last: size - 1, rows: all, columns: all, rising: !S::EMPTY, falling: !S::EMPTY }
    }

    /// The columns of `row` that no queen of another row attacks.
    #[inline]
    pub(super) fn safe_columns(&self, row: usize) -> S {
        self.columns & self.rising.lowered(row) & self.falling.lowered(self.last - row)
    }

    /// Puts a queen on a safe square, or lifts it again.
    #[inline]
    pub(super) fn toggle(&mut self, row: usize, column: usize) {
        self.rows ^= S::single(row);
        self.columns ^= S::single(column);
        self.rising ^= S::single(column + row);
        self.falling ^= S::single(column + self.last - row);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Model<S> {
    lines: Lines<S>,
    /// The column of each row that is not open.
    columns: Vec<u16>,
    /// Whether to keep only the least board of each symmetry class.
    unique: bool,
}

impl<S: BitSet> Model<S> {
    pub(super) fn new(queens: &Queens) -> Self {
        let size = queens.given.size();
        let mut model = Self { lines: Lines::new(size), columns: vec![0; size], unique: false };
        for (row, column) in queens.given.queens() {
            model.assign(row, column);
        }
        Self { unique: queens.unique, ..model }
    }
}

impl<S: BitSet> Problem for Model<S> {
    type Values = S;
    type Solution = Board;

    #[inline]
    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.lines.rows.members()
    }

    #[inline]
    fn values(&self, row: usize) -> S {
        self.lines.safe_columns(row)
    }

    #[inline]
    fn assign(&mut self, row: usize, column: usize) -> bool {
        self.lines.toggle(row, column);
        self.columns[row] = column as u16;
        !(self.unique && self.lines.rows.is_empty()) || symmetry::is_least_image(&self.columns)
    }

    #[inline]
    fn undo(&mut self, row: usize, column: usize) {
        self.lines.toggle(row, column);
    }

    fn solution(&self) -> Board {
        let mut board = Board::empty(self.columns.len());
        for (row, &column) in self.columns.iter().enumerate().filter(|&(row, _)| !self.lines.rows.has(row)) {
            board.put(row, column.into());
        }
        board
    }

    fn prepare(&mut self, goal: Goal) -> bool {
        self.unique &= !goal.wants_one();
        true
    }

    /// Ties go to the row nearest the middle, whose queen attacks the most squares.
    #[inline]
    fn most_constrained(&self) -> Option<usize> {
        let mut best = usize::MAX;
        for row in self.open_aspects() {
            let off_centre = (2 * row).abs_diff(self.lines.last);
            best = best.min(self.values(row).size() << 20 | off_centre << 10 | row);
        }
        (best != usize::MAX).then_some(best % 1024)
    }

    fn degree(&self, _row: usize) -> Option<usize> {
        Some(self.lines.rows.size() - 1)
    }

    fn label(&self, row: usize, column: usize) -> String {
        format!("r{}=c{}", row + 1, column + 1)
    }

    fn picture(&self) -> Option<String> {
        Some(self.solution().picture())
    }

    /// On large boards, ascending columns stall.
    fn value_order(&self) -> ValueOrder {
        if self.columns.len() > super::MAX_COUNT_SIZE { ValueOrder::MiddleOut } else { ValueOrder::Ascending }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::Wide;

    fn descend_and_return<S: BitSet>(model: &mut Model<S>, rng: &mut fastrand::Rng) {
        let before = model.lines.clone();
        let Some(row) = rng.choice(model.open_aspects().collect::<Vec<_>>()) else { return };
        if let Some(column) = rng.choice(model.values(row).members().collect::<Vec<_>>()) {
            assert!(model.assign(row, column) && model.lines != before);
            descend_and_return(model, rng);
            model.undo(row, column);
            assert_eq!(model.lines, before);
        }
    }

    #[test]
    fn undo_restores_the_masks_exactly() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in 1..=32 {
            descend_and_return(&mut Model::<u64>::new(&Queens::new(size).unwrap()), &mut rng);
            descend_and_return(&mut Model::<Wide<4>>::new(&Queens::new(4 * size).unwrap()), &mut rng);
        }
    }
}
