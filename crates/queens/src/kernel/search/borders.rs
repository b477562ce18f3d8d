//! The queens that a search fixes first.
//!
//! On an empty board they are a *border*: the queens of the top row, the bottom row, the left column and
//! the right column, where a corner queen is two of them. The symmetries of the board map borders to
//! borders, so it is enough to search the least of each family and weight it by the family's size.
//!
//! A torus has no edge, and more symmetry, so there the first four rows stand in for the border.

use backtrail_engine::bits::{BitSet, Values};

use super::step::OpenRow;
use crate::lines::{SafeSquares, VariantLines};
use crate::symmetry::{IMAGES, transform};
use crate::{Board, Variant};

type BoardSquare = (usize, usize);

/// Queens to add to the given ones, and how many solutions each completion stands for.
pub(super) struct Border {
    /// A queen may be listed more than once.
    pub queens: [BoardSquare; 4],
    pub weight: u64,
}

/// Borders whose weighted counts add up to the number of completions of `given`.
pub(super) fn of(given: &Board) -> Vec<Border> {
    if given.queens().next().is_some() {
        return outer_pairs(given);
    }
    match given.variant() {
        Variant::Standard | Variant::Super => least_borders(given),
        Variant::Toroidal => first_rows(given),
    }
}

/// Whether queens on two squares attack each other. [`Board`] has its own test, to check the solvers by.
fn clash(board: &Board, a: BoardSquare, b: BoardSquare) -> bool {
    let (rows, columns) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    let by_variant = match board.variant() {
        Variant::Standard => false,
        Variant::Toroidal => columns == board.size() - rows,
        Variant::Super => rows * columns == 2,
    };
    rows == 0 || columns == 0 || rows == columns || by_variant
}

fn least_borders(empty: &Board) -> Vec<Border> {
    let last = empty.size() - 1;
    let fits = |queen: BoardSquare, others: &[BoardSquare]| {
        others.iter().all(|&other| other == queen || !clash(empty, other, queen))
    };
    let mut borders = Vec::new();
    // The least border has its top queen nearest to a corner.
    for margin in 0..=last / 2 {
        let (top, places) = ((0, margin), margin..=last - margin);
        for left in places.clone().map(|row| (row, 0)).filter(|&left| fits(left, &[top])) {
            for right in places.clone().map(|row| (row, last)).filter(|&right| fits(right, &[top, left])) {
                for bottom in places.clone().map(|column| (last, column)) {
                    let queens = [top, left, right, bottom];
                    if fits(bottom, &queens) {
                        borders.extend(family_size(queens, last).map(|weight| Border { queens, weight }));
                    }
                }
            }
        }
    }
    borders
}

/// The number of distinct images of a border, or `None` if it is not the least of them.
fn family_size(queens: [BoardSquare; 4], last: usize) -> Option<u64> {
    let key = |image| {
        let mut key = [0; 4];
        for (row, column) in queens.map(|queen| transform(image, last, queen)) {
            let sides =
                [(row == 0, column), (column == 0, row), (column == last, row), (row == last, column)];
            for (slot, (is_on_side, place)) in key.iter_mut().zip(sides) {
                if is_on_side {
                    *slot = place;
                }
            }
        }
        key
    };
    let own = key(0);
    let mut unchanged = 1;
    for other in (1..IMAGES).map(key) {
        if other < own {
            return None;
        }
        unchanged += usize::from(other == own);
    }
    Some((IMAGES / unchanged) as u64)
}

/// The ways to start a toroidal board, up to sliding it sideways and mirroring it.
///
/// Sliding takes the top queen to column 0, so each solution with it there stands for as many as there are
/// columns. Mirroring in that column then takes the second queen to the left half.
fn first_rows(empty: &Board) -> Vec<Border> {
    let size = empty.size();
    let safe = |row: usize, above: &[BoardSquare]| {
        free_lines(empty, above).safe_columns(row).members().map(move |column| (row, column))
    };
    let (mut borders, top) = (Vec::new(), (0, 0));
    for second in safe(1, &[top]).filter(|&(_, column)| 2 * column <= size) {
        let mirror_images = if 2 * second.1 == size { 1 } else { 2 };
        for third in safe(2, &[top, second]) {
            for fourth in safe(3, &[top, second, third]) {
                borders.push(Border {
                    queens: [top, second, third, fourth],
                    weight: mirror_images * size as u64,
                });
            }
        }
    }
    borders
}

/// Given queens leave no symmetry, so a border is just a way to fill the first and the last open row.
fn outer_pairs(given: &Board) -> Vec<Border> {
    let lines = free_lines(given, &[]);
    let squares = |row: Option<usize>| {
        row.into_iter().flat_map(|row| lines.safe_columns(row).members().map(move |column| (row, column)))
    };
    let pairs = squares(lines.open_rows().least())
        .flat_map(|a| squares(lines.open_rows().greatest()).map(move |b| (a, b)));
    pairs
        .filter(|&(a, b)| !clash(given, a, b))
        .map(|(a, b)| Border { queens: [a, a, b, b], weight: 1 })
        .collect()
}

fn free_lines(given: &Board, more: &[BoardSquare]) -> VariantLines<u64> {
    let mut lines = VariantLines::<u64>::new(given.size(), given.variant());
    for (row, column) in given.queens().chain(more.iter().copied()) {
        if lines.open_rows().has(row) {
            lines.toggle(row, column);
        }
    }
    lines
}

impl Border {
    /// The open rows from the bottom up: the least border constrains that end more, which saves 40% of the nodes.
    pub(super) fn rows(&self, given: &Board) -> Vec<OpenRow> {
        let (lines, size) = (free_lines(given, &self.queens), given.size());
        let open = (0..size).rev().filter(|&row| lines.open_rows().has(row));
        open.map(|row| OpenRow { height: (size - 1 - row) as u32, safe: lines.safe_columns(row) as u32 })
            .collect()
    }
}
