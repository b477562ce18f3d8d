//! Solutions up to rotation and reflection.

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::{Count, Division, Problem, Run, Search, Stop, Term, evaluate, root_of};

use super::lines::{SafeSquares, VariantLines};
use super::{Board, MAX_COUNT_SIZE, Queens};

/// The number of symmetries of a square.
pub(super) const IMAGES: usize = 8;

/// Where symmetry number `image` takes a square, on a board whose last row is `last`. 0 is the identity.
pub(super) fn transform(image: usize, last: usize, (row, column): (usize, usize)) -> (usize, usize) {
    let column = if image & 1 == 0 { column } else { last - column };
    let row = if image & 2 == 0 { row } else { last - row };
    if image & 4 == 0 { (row, column) } else { (column, row) }
}

/// Whether no rotation or reflection of a full board has a lexicographically smaller list of columns.
#[cold]
pub(super) fn is_least_image(columns: &[u16]) -> bool {
    let mut moved = [0; super::MAX_SIZE];
    (1..IMAGES).all(|image| {
        for (row, &column) in columns.iter().enumerate() {
            let (row, column) = transform(image, columns.len() - 1, (row, column.into()));
            moved[row] = column as u16;
        }
        *columns <= moved[..columns.len()]
    })
}

/// The rotation or reflection of a full board that has the lexicographically least list of columns.
pub(super) fn least_image(board: &Board) -> Board {
    let image = |image: usize| {
        let mut moved = board.clone();
        for queen in board.queens() {
            let (row, column) = transform(image, board.size() - 1, queen);
            moved.put(row, column);
        }
        moved
    };
    (1..IMAGES).map(image).fold(board.clone(), Board::min)
}

/// The count of symmetry classes on an empty board larger than 1, given the term that counts every solution.
///
/// By Burnside's lemma that is the mean, over the eight symmetries, of the solutions that each leaves
/// unchanged. No reflection leaves any, and the rotations leave so few that counting them costs nothing.
/// That holds for every variant, since its solutions are among the standard ones.
pub(super) fn divide_classes<'a>(board: &Board, all: Term<'a>) -> Division<'a> {
    let [half_turn, quarter_turn] = Pinwheel::both(board).map(|pinwheel| Term::Tree(root_of(pinwheel)));
    Division::sum(vec![all, half_turn, quarter_turn], IMAGES as u64)
}

/// The solutions of an empty board that each rotation leaves unchanged.
#[derive(Clone, Copy, Debug)]
pub struct Symmetries {
    /// All of them.
    pub all: u128,
    /// Those that a half turn leaves unchanged.
    pub half_turn: u128,
    /// Those that a quarter turn leaves unchanged, counted once for each of the two ways that it can go.
    pub quarter_turns: u128,
    /// Whether `all` was worked out from the others and the unique count, so that they cannot fail to fit.
    pub is_derived: bool,
}

impl Symmetries {
    /// The count up to rotation and reflection, unless these counts cannot all be right.
    pub fn classes(self) -> Option<u128> {
        let sum = self.all.checked_add(self.half_turn)?.checked_add(self.quarter_turns)?;
        sum.is_multiple_of(IMAGES as u128).then_some(sum / IMAGES as u128)
    }
}

#[doc(hidden)]
impl Queens {
    /// Whether it has [`Symmetries`].
    pub fn has_symmetries(&self) -> bool {
        self.is_blank() && (2..=MAX_COUNT_SIZE).contains(&self.given.size())
    }

    /// Those in the `terms` of its finished count, if that was by [`divide_classes`].
    pub fn symmetries_in(&self, terms: &[Count]) -> Option<Symmetries> {
        let [all, half_turn, quarter_turns] = terms else { return None };
        let [all, half_turn, quarter_turns] =
            [all.to_u128()?, half_turn.to_u128()?, quarter_turns.to_u128()?];
        self.unique.then_some(Symmetries { all, half_turn, quarter_turns, is_derived: false })
    }

    /// Counts the few symmetric solutions, and sets them beside its own `count`.
    pub fn count_symmetries(&self, count: &Count, search: &Search) -> Result<Symmetries, Stop> {
        let (run, number) = (Run::start(search), |count: &Count| count.to_u128().unwrap_or(u128::MAX));
        let [half_turn, quarter_turns] = Pinwheel::both(&self.given)
            .map(|pinwheel| evaluate(&run, Division::of_tree(root_of(pinwheel))).answer());
        let (half_turn, quarter_turns) = (number(&half_turn?), number(&quarter_turns?));
        let all = match number(count) {
            classes if self.unique => {
                classes.saturating_mul(IMAGES as u128).saturating_sub(half_turn + quarter_turns)
            }
            all => all,
        };
        Ok(Symmetries { all, half_turn, quarter_turns, is_derived: self.unique })
    }
}

/// Boards that look the same after `1 / turns` of a full turn. A queen brings its whole orbit with it.
#[derive(Clone)]
struct Pinwheel {
    lines: VariantLines<u64>,
    last: usize,
    turns: usize,
    /// How many queens of each orbit fitted.
    placed: Vec<usize>,
}

impl Pinwheel {
    fn both(board: &Board) -> [Self; 2] {
        let lines = VariantLines::new(board.size(), board.variant());
        [2, 4].map(|turns| Self { lines: lines.clone(), last: board.size() - 1, turns, placed: Vec::new() })
    }

    fn orbit(&self, start: (usize, usize)) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (last, turn) = (self.last, if self.turns == 2 { 3 } else { 6 });
        std::iter::successors(Some(start), move |&square| {
            Some(transform(turn, last, square)).filter(|&next| next != start)
        })
    }
}

impl Problem for Pinwheel {
    type Values = u64;
    type Solution = ();

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.lines.open_rows().members()
    }

    fn values(&self, row: usize) -> u64 {
        self.lines.safe_columns(row)
    }

    fn assign(&mut self, row: usize, column: usize) -> bool {
        let mut placed = 0;
        let fits = self.orbit((row, column)).all(|(row, column)| {
            let is_safe = self.lines.open_rows().has(row) && self.lines.safe_columns(row).has(column);
            if is_safe {
                self.lines.toggle(row, column);
                placed += 1;
            }
            is_safe
        });
        self.placed.push(placed);
        fits
    }

    fn undo(&mut self, row: usize, column: usize) {
        for (row, column) in self.orbit((row, column)).take(self.placed.pop().unwrap_or(0)) {
            self.lines.toggle(row, column);
        }
    }

    fn solution(&self) {}

    /// A quarter turn can go either way.
    fn weight(&self) -> Count {
        Count::from(self.turns as u64 / 2)
    }
}
