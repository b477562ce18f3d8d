//! N-Queens as a [`Problem`]: each row takes a column.

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::{Diagram, Goal, Problem, Solvable, Spot, ValueOrder, root_of};

use super::lines::{Lines, SafeSquares, VariantLines};
use super::{Board, Variant, symmetry, torus};

/// The completions of `given`. `S` holds the board's diagonals.
pub(super) fn root<S: BitSet + 'static>(given: &Board, unique: bool) -> Box<dyn Solvable<Board>> {
    match given.variant() {
        Variant::Standard => root_of(RowModel::new(Lines::<S>::new(given.size()), given, unique)),
        variant => root_of(RowModel::new(VariantLines::<S>::new(given.size(), variant), given, unique)),
    }
}

#[derive(Clone, Debug)]
struct RowModel<L> {
    lines: L,
    /// The column of each row that is not open.
    columns: Vec<u16>,
    variant: Variant,
    /// Whether to keep only the least board of each symmetry class.
    unique: bool,
    /// Whether a theorem says that there is no solution.
    is_ruled_out: bool,
}

impl<L: SafeSquares> RowModel<L> {
    /// `lines` are those of an empty board like `given`.
    fn new(lines: L, given: &Board, unique: bool) -> Self {
        let mut model = Self {
            lines,
            columns: vec![0; given.size()],
            variant: given.variant(),
            unique: false,
            is_ruled_out: torus::is_ruled_out(given),
        };
        for (row, column) in given.queens() {
            model.assign(row, column);
        }
        Self { unique, ..model }
    }
}

impl<L: SafeSquares> Problem for RowModel<L> {
    type Values = L::Set;
    type Solution = Board;

    #[inline]
    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.lines.open_rows().members()
    }

    #[inline]
    fn values(&self, row: usize) -> L::Set {
        self.lines.safe_columns(row)
    }

    #[inline]
    fn assign(&mut self, row: usize, column: usize) -> bool {
        self.lines.toggle(row, column);
        self.columns[row] = column as u16;
        !(self.unique && self.lines.open_rows().is_empty()) || symmetry::is_least_image(&self.columns)
    }

    #[inline]
    fn undo(&mut self, row: usize, column: usize) {
        self.lines.toggle(row, column);
    }

    fn solution(&self) -> Board {
        let mut board = Board::empty(self.columns.len(), self.variant);
        for (row, &column) in
            self.columns.iter().enumerate().filter(|&(row, _)| !self.lines.open_rows().has(row))
        {
            board.put(row, column.into());
        }
        board
    }

    fn prepare(&mut self, _goal: Goal) -> bool {
        !self.is_ruled_out
    }

    /// Ties go to the row nearest the middle, whose queen attacks the most squares.
    #[inline]
    fn most_constrained(&self) -> Option<usize> {
        let mut best = usize::MAX;
        for row in self.open_aspects() {
            let off_centre = (2 * row).abs_diff(self.columns.len() - 1);
            best = best.min(self.values(row).size() << 20 | off_centre << 10 | row);
        }
        (best != usize::MAX).then_some(best % 1024)
    }

    fn degree(&self, _row: usize) -> Option<usize> {
        Some(self.lines.open_rows().size() - 1)
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        Some(self.solution().queens().collect())
    }

    fn diagram(&self) -> Option<Diagram> {
        let size = self.columns.len();
        let squares =
            (0..size * size).map(|square| Spot::Choice { aspect: square / size, value: square % size });
        (size * size <= Diagram::MAX_SQUARES).then(|| Diagram::board(size, squares))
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
    use backtrail_engine::bits::Wide;

    use super::*;

    fn descend_and_return<L: SafeSquares + PartialEq + std::fmt::Debug>(
        model: &mut RowModel<L>,
        rng: &mut fastrand::Rng,
    ) {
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
            let model = |size| {
                RowModel::new(Lines::<Wide<4>>::new(size), &Board::empty(size, Variant::Standard), false)
            };
            descend_and_return(&mut model(4 * size), &mut rng);
            for &variant in Variant::ALL {
                let lines = VariantLines::<u64>::new(size, variant);
                descend_and_return(&mut RowModel::new(lines, &Board::empty(size, variant), false), &mut rng);
            }
        }
    }
}
