//! What a new queen does to a vector of search states, in each variant.

use backtrail_engine::simd::prelude::*;

/// A child is kept only if this many rows after its next one still have a safe square.
const LOOKAHEAD: usize = 2;

/// A state is its untried columns, its columns, and its two sets of diagonals where they cross its row.
pub(super) const QUEEN_WORDS: usize = 4;
/// Superqueens add the newest queen, since a knight's move reaches two rows on.
pub(super) const SUPERQUEEN_WORDS: usize = 5;

/// A row that still needs a queen.
#[derive(Clone, Copy)]
pub(super) struct OpenRow {
    /// Its distance from the edge where the search starts.
    pub height: u32,
    /// The columns that no fixed queen attacks.
    pub safe: u32,
}

/// The move from one open row to the next. A state's first word holds its untried columns.
pub(super) trait RowStep<S: Lanes, const WORDS: usize> {
    /// The step from `rows[depth]`, on a board with `size` columns.
    fn new(simd: S, size: u32, rows: &[OpenRow], depth: usize) -> Self;

    /// The state in the next row, once `parent` has put `queen` in this one.
    fn child(&self, parent: [Vector<S>; WORDS], queen: Vector<S>) -> [Vector<S>; WORDS];

    /// `alive`, with zero in the lanes where `child` leaves one of the rows ahead no safe square.
    fn look_ahead(&self, child: [Vector<S>; WORDS], alive: Vector<S>) -> Vector<S>;
}

/// Carries diagonals a fixed number of rows on.
pub(super) trait Slide<S: Lanes>: Copy {
    fn over(simd: S, size: u32, rows: u32) -> Self;

    fn leftwards(self, diagonals: Vector<S>) -> Vector<S>;

    fn rightwards(self, diagonals: Vector<S>) -> Vector<S>;
}

/// A diagonal ends at the edge of the board.
impl<S: Lanes> Slide<S> for Shift<S> {
    #[inline(always)]
    fn over(simd: S, _size: u32, rows: u32) -> Self {
        Self::new(simd, rows)
    }

    #[inline(always)]
    fn leftwards(self, diagonals: Vector<S>) -> Vector<S> {
        self.left(diagonals)
    }

    #[inline(always)]
    fn rightwards(self, diagonals: Vector<S>) -> Vector<S> {
        self.right(diagonals)
    }
}

/// A diagonal that leaves by one edge comes back by the other.
#[derive(Clone, Copy)]
pub(super) struct Rotation<S: Lanes> {
    onwards: Shift<S>,
    back: Shift<S>,
    board: Vector<S>,
}

impl<S: Lanes> Slide<S> for Rotation<S> {
    #[inline(always)]
    fn over(simd: S, size: u32, rows: u32) -> Self {
        Self {
            onwards: Shift::new(simd, rows),
            back: Shift::new(simd, size - rows),
            board: simd.splat(u32::MAX >> (u32::BITS - size)),
        }
    }

    #[inline(always)]
    fn leftwards(self, diagonals: Vector<S>) -> Vector<S> {
        (self.onwards.left(diagonals) | self.back.right(diagonals)) & self.board
    }

    #[inline(always)]
    fn rightwards(self, diagonals: Vector<S>) -> Vector<S> {
        (self.onwards.right(diagonals) | self.back.left(diagonals)) & self.board
    }
}

/// The step of a queen whose diagonals move by `D`: a [`Shift`], or on a torus a [`Rotation`].
pub(super) struct QueenStep<S: Lanes, D> {
    gap: D,
    safe: Vector<S>,
    /// For each row ahead, its distance from the next row and its safe columns.
    ahead: [(D, Vector<S>); LOOKAHEAD],
}

impl<S: Lanes, D: Slide<S>> RowStep<S, QUEEN_WORDS> for QueenStep<S, D> {
    #[inline(always)]
    fn new(simd: S, size: u32, rows: &[OpenRow], depth: usize) -> Self {
        let rows = &rows[depth..];
        let gap = D::over(simd, size, rows[1].height - rows[0].height);
        let safe = simd.splat(rows[1].safe);
        let mut ahead = [(gap, safe); LOOKAHEAD];
        for (step, ahead) in ahead.iter_mut().enumerate() {
            let row = rows[(2 + step).min(rows.len() - 1)];
            *ahead = (D::over(simd, size, row.height - rows[1].height), simd.splat(row.safe));
        }
        Self { gap, safe, ahead }
    }

    #[inline(always)]
    fn child(&self, parent: [Vector<S>; QUEEN_WORDS], queen: Vector<S>) -> [Vector<S>; QUEEN_WORDS] {
        let [_, columns, left, right] = parent;
        let columns = columns | queen;
        let left = self.gap.leftwards(left | queen);
        let right = self.gap.rightwards(right | queen);
        [self.safe & !(columns | left | right), columns, left, right]
    }

    #[inline(always)]
    fn look_ahead(&self, child: [Vector<S>; QUEEN_WORDS], mut alive: Vector<S>) -> Vector<S> {
        let [_, columns, left, right] = child;
        for (distance, safe) in self.ahead {
            alive = alive.min(safe & !(columns | distance.leftwards(left) | distance.rightwards(right)));
        }
        alive
    }
}

/// The knight's moves from one row into another.
#[derive(Clone, Copy)]
struct Leap<S: Lanes> {
    sideways: Shift<S>,
    /// Every column, or none if the rows are too far apart.
    reach: Vector<S>,
}

impl<S: Lanes> Leap<S> {
    #[inline(always)]
    fn between(simd: S, from: OpenRow, to: OpenRow) -> Self {
        let (columns, reach) = match to.height - from.height {
            1 => (2, u32::MAX),
            2 => (1, u32::MAX),
            _ => (0, 0),
        };
        Self { sideways: Shift::new(simd, columns), reach: simd.splat(reach) }
    }

    #[inline(always)]
    fn attacks(self, queen: Vector<S>) -> Vector<S> {
        (self.sideways.left(queen) | self.sideways.right(queen)) & self.reach
    }
}

/// A queen's step, less the knight's moves of the last two queens.
pub(super) struct SuperqueenStep<S: Lanes> {
    lines: QueenStep<S, Shift<S>>,
    from_this_row: Leap<S>,
    from_row_before: Leap<S>,
}

impl<S: Lanes> RowStep<S, SUPERQUEEN_WORDS> for SuperqueenStep<S> {
    #[inline(always)]
    fn new(simd: S, size: u32, rows: &[OpenRow], depth: usize) -> Self {
        Self {
            lines: QueenStep::new(simd, size, rows, depth),
            from_this_row: Leap::between(simd, rows[depth], rows[depth + 1]),
            // At depth 0 there is no queen before, so any row will do.
            from_row_before: Leap::between(simd, rows[depth.saturating_sub(1)], rows[depth + 1]),
        }
    }

    #[inline(always)]
    fn child(
        &self,
        parent: [Vector<S>; SUPERQUEEN_WORDS],
        queen: Vector<S>,
    ) -> [Vector<S>; SUPERQUEEN_WORDS] {
        let [lines @ .., queen_before] = parent;
        let [untried, columns, left, right] = self.lines.child(lines, queen);
        let leaps = self.from_this_row.attacks(queen) | self.from_row_before.attacks(queen_before);
        [untried & !leaps, columns, left, right, queen]
    }

    #[inline(always)]
    fn look_ahead(&self, child: [Vector<S>; SUPERQUEEN_WORDS], alive: Vector<S>) -> Vector<S> {
        let [lines @ .., _] = child;
        self.lines.look_ahead(lines, alive)
    }
}
