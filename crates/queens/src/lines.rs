//! Which squares are still safe, as the solvers keep track of it.

use backtrail_engine::bits::BitSet;

use super::Variant;

/// The safe squares of a board, as queens come and go.
pub(super) trait SafeSquares: Clone + Send + Sync {
    /// A set that holds twice the size of the board.
    type Set: BitSet;

    /// The rows without a queen.
    fn open_rows(&self) -> Self::Set;

    /// The columns of `row` that no queen of another row attacks.
    fn safe_columns(&self, row: usize) -> Self::Set;

    /// Puts a queen on a safe square, or lifts it again.
    fn toggle(&mut self, row: usize, column: usize);
}

/// The free rows, columns and diagonals of a standard board.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lines<S> {
    /// The index of the last row.
    last: usize,
    rows: S,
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

    /// On a torus, each diagonal goes on as the one whose number differs by the size of the board.
    fn toggle_wrapped_diagonals(&mut self, row: usize, column: usize) {
        let size = self.last + 1;
        let other_part = |diagonal| if diagonal < size { diagonal + size } else { diagonal - size };
        self.rising ^= S::single(other_part(column + row));
        self.falling ^= S::single(other_part(column + self.last - row));
    }
}

impl<S: BitSet> SafeSquares for Lines<S> {
    type Set = S;

    #[inline]
    fn open_rows(&self) -> S {
        self.rows
    }

    #[inline]
    fn safe_columns(&self, row: usize) -> S {
        self.columns & self.rising.lowered(row) & self.falling.lowered(self.last - row)
    }

    #[inline]
    fn toggle(&mut self, row: usize, column: usize) {
        self.rows ^= S::single(row);
        self.columns ^= S::single(column);
        self.rising ^= S::single(column + row);
        self.falling ^= S::single(column + self.last - row);
    }
}

/// [`Lines`] for any variant. It is a type of its own so that the standard model pays nothing for variants.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct VariantLines<S> {
    lines: Lines<S>,
    variant: Variant,
    /// The column of each row's superqueen. Empty for the other variants.
    knights: Vec<Option<usize>>,
}

impl<S: BitSet> VariantLines<S> {
    pub(super) fn new(size: usize, variant: Variant) -> Self {
        let knights = if variant == Variant::Super { vec![None; size] } else { Vec::new() };
        Self { lines: Lines::new(size), variant, knights }
    }

    /// The columns of `row` that are a knight's move from a queen, and perhaps some off the board.
    fn knight_moves_into(&self, row: usize) -> S {
        let mut attacked = S::EMPTY;
        for (rows_away, columns_away) in [(-2, 1), (-1, 2), (1, 2), (2, 1)] {
            let knight = row.checked_add_signed(rows_away).and_then(|row| *self.knights.get(row)?);
            let Some(column) = knight else { continue };
            attacked = attacked.with(column + columns_away);
            if column >= columns_away {
                attacked = attacked.with(column - columns_away);
            }
        }
        attacked
    }
}

impl<S: BitSet> SafeSquares for VariantLines<S> {
    type Set = S;

    #[inline]
    fn open_rows(&self) -> S {
        self.lines.rows
    }

    #[inline]
    fn safe_columns(&self, row: usize) -> S {
        match self.variant {
            Variant::Standard | Variant::Toroidal => self.lines.safe_columns(row),
            Variant::Super => self.lines.safe_columns(row) & !self.knight_moves_into(row),
        }
    }

    #[inline]
    fn toggle(&mut self, row: usize, column: usize) {
        match self.variant {
            Variant::Standard => {}
            Variant::Toroidal => self.lines.toggle_wrapped_diagonals(row, column),
            Variant::Super => self.knights[row] = self.lines.rows.has(row).then_some(column),
        }
        self.lines.toggle(row, column);
    }
}
