//! Tic-tac-toe and its relatives: k in a row on a board of m rows and n columns.

use std::sync::Arc;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::sort_by_number;

use super::{Ending, Game};

/// A board or a position that cannot be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MnkError(String);

/// A position of an m,n,k game. X moves first, and a move is a cell, numbered row by row from 0.
#[derive(Clone, Debug)]
pub struct Mnk {
    board: Arc<MnkBoard>,
    /// The cells of the player to move, and of the other.
    own: u128,
    other: u128,
    /// Whether the player who just moved has k in a row.
    is_lost: bool,
}

#[derive(Debug)]
struct MnkBoard {
    columns: usize,
    lines: Vec<u128>,
    lines_through: Vec<Vec<u128>>,
    /// The cells, those on the most lines first.
    by_promise: Vec<usize>,
}

impl Mnk {
    /// The empty 3x3 board.
    pub fn tic_tac_toe() -> Self {
        Self::empty(3, 3, 3)
    }

    /// An empty board, on which `k` in a row, a column or a diagonal wins.
    ///
    /// # Errors
    ///
    /// Unless the board has 1 to 128 cells and `k` is at least 1.
    pub fn new(rows: usize, columns: usize, k: usize) -> Result<Self, MnkError> {
        if (1..=128).contains(&rows.saturating_mul(columns)) && k > 0 {
            Ok(Self::empty(rows, columns, k))
        } else {
            Err(MnkError("the board must have 1 to 128 cells, and K must be at least 1".to_owned()))
        }
    }

    fn empty(rows: usize, columns: usize, k: usize) -> Self {
        let cells = 0..rows * columns;
        let line = |start: usize, (down, across): (usize, isize)| {
            (0..k).try_fold(0_u128, |line, step| {
                let row = start / columns + step * down;
                let column = (start % columns).checked_add_signed(step as isize * across)?;
                (row < rows && column < columns).then(|| line.with(row * columns + column))
            })
        };
        let mut lines = Vec::new();
        for start in cells.clone() {
            lines.extend([(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().filter_map(|way| line(start, way)));
        }
        let lines_through: Vec<Vec<u128>> =
            cells.clone().map(|cell| lines.iter().copied().filter(|line| line.has(cell)).collect()).collect();
        let mut by_promise: Vec<usize> = cells.collect();
        sort_by_number(&mut by_promise, |&cell| -(lines_through[cell].len() as i64));
        let board = Arc::new(MnkBoard { columns, lines, lines_through, by_promise });
        Self { board, own: 0, other: 0, is_lost: false }
    }

    /// This board with a position on it: `X`, `O` or `.` for each cell, row by row, with `/` between rows if wanted.
    ///
    /// # Errors
    ///
    /// If the text does not fit the board, or no game could reach the position.
    pub fn with_position(&self, text: &str) -> Result<Self, MnkError> {
        let fault = |message: String| Err(MnkError(message));
        let (cells, columns) = (self.board.by_promise.len(), self.board.columns);
        let rows: Vec<Vec<char>> = text
            .split(['/', '|', ',', ' ', '\n', '\r'])
            .filter(|row| !row.is_empty())
            .map(|row| row.chars().collect())
            .collect();
        let marks = rows.concat();
        if marks.len() != cells || rows.iter().any(|row| row.len() != rows[0].len()) {
            return fault(format!(
                "the position needs {} rows of {columns} cells, each `X`, `O` or `.`",
                cells / columns
            ));
        }
        if let Some(mark) = marks.iter().find(|mark| !"xXoO.-_".contains(**mark)) {
            return fault(format!("`{}` is not a mark; use `X`, `O` or `.`", mark.escape_debug()));
        }
        let [x, o] = ['x', 'o'].map(|player| {
            (0..cells).filter(|&cell| marks[cell].eq_ignore_ascii_case(&player)).fold(0_u128, BitSet::with)
        });
        let (xs, os) = (x.size(), o.size());
        if xs != os && xs != os + 1 {
            return fault(format!(
                "X has {xs} marks and O has {os}; X moves first, so it must have as many or one more"
            ));
        }
        let (own, other) = if xs == os { (x, o) } else { (o, x) };
        let wins = |player: u128| self.board.lines.iter().copied().filter(move |line| line & player == *line);
        if wins(own).next().is_some() || wins(other).reduce(|shared, line| shared & line) == Some(0) {
            return fault("play went on after the game was won; remove the later marks".to_owned());
        }
        Ok(Self { board: Arc::clone(&self.board), own, other, is_lost: wins(other).next().is_some() })
    }

    /// `X` or `O`.
    pub fn to_move(&self) -> char {
        if self.own.size() == self.other.size() { 'X' } else { 'O' }
    }

    /// The row and column of a cell, from 0.
    pub fn square(&self, cell: usize) -> (usize, usize) {
        (cell / self.board.columns, cell % self.board.columns)
    }

    fn completes_a_line(&self, player: u128, cell: usize) -> bool {
        self.board.lines_through[cell].iter().any(|&line| line & player.with(cell) == line)
    }
}

impl Game for Mnk {
    type Move = usize;

    fn ending(&self) -> Option<Ending> {
        let is_full = (self.own | self.other).size() == self.board.by_promise.len();
        if self.is_lost { Some(Ending::Loss) } else { is_full.then_some(Ending::Draw) }
    }

    /// Wins come first, then blocks.
    fn moves(&self, moves: &mut Vec<usize>) {
        let start = moves.len();
        moves.extend(self.board.by_promise.iter().filter(|&&cell| !(self.own | self.other).has(cell)));
        for player in [self.other, self.own] {
            if let Some(place) = moves[start..].iter().position(|&cell| self.completes_a_line(player, cell)) {
                moves[start..=start + place].rotate_right(1);
            }
        }
    }

    fn make(&mut self, cell: usize) {
        self.is_lost = self.completes_a_line(self.own, cell);
        (self.own, self.other) = (self.other, self.own.with(cell));
    }

    fn undo(&mut self, cell: usize) {
        self.is_lost = false;
        (self.own, self.other) = (self.other.without(cell), self.own);
    }

    /// Each line that a player can still complete counts the square of its marks.
    fn evaluate(&self) -> i16 {
        let promise = |player: u128, rival: u128| {
            let open = self.board.lines.iter().filter(|&line| line & rival == 0);
            let total: usize = open.map(|line| (line & player).size().pow(2)).sum();
            total.min(i16::MAX as usize) as i16
        };
        promise(self.own, self.other) - promise(self.other, self.own)
    }

    fn key(&self) -> Option<u128> {
        (self.board.by_promise.len() <= 64).then_some(self.own << 64 | self.other)
    }
}
