//! Digits with one place, and cells with one digit.

use backtrail_engine::bits::{BitSet, Values};

use super::board::{CellSet, MarkedGrid, only, sole};
use super::step::Deduction;
use super::technique::Technique;

/// Boxes come first, since people see those singles soonest.
pub(super) fn hidden(board: &MarkedGrid) -> Option<Deduction> {
    let (units, size) = (board.masks.units.len(), board.masks.size);
    (2 * size..units).chain(0..2 * size).find_map(|unit| {
        let (cell, digit) = board
            .digits()
            .find_map(|digit| Some((sole(board.places[digit] & board.masks.units[unit])?, digit)))?;
        Some(Deduction {
            within: 1 << unit,
            fills: Some((cell, digit)),
            ..Deduction::new(Technique::HiddenSingle, only(cell), 1 << digit)
        })
    })
}

pub(super) fn naked(board: &MarkedGrid) -> Option<Deduction> {
    let cell = board.by_candidates()[0].pop_first()?;
    let fills = Some((cell, board.marks[cell].trailing_zeros() as usize));
    Some(Deduction { fills, ..Deduction::new(Technique::NakedSingle, only(cell), board.marks[cell]) })
}

/// Fills in singles up to the `hardest` kind until there are none, and returns whether there were any.
pub(super) fn fill(board: &mut MarkedGrid, hardest: Technique) -> bool {
    let at_first = board.open;
    fill_up_to(board, hardest);
    board.open != at_first
}

/// Fills in all the singles of a board that may have no solution. Returns `false` if that meets a contradiction.
pub(super) fn fill_or_fail(board: &mut MarkedGrid) -> bool {
    fill_up_to(board, Technique::NakedSingle)
        && board.places.iter().fold(0, |all, cells| all | cells) == board.open
}

/// Returns `false` if it finds that a digit has no place in a unit, or a cell loses its one candidate.
fn fill_up_to(board: &mut MarkedGrid, hardest: Technique) -> bool {
    let mut examined = [CellSet::MAX; 9];
    loop {
        let before = board.open;
        if hardest == Technique::NakedSingle {
            for cell in board.by_candidates()[0].members() {
                let Some(digit) = board.marks[cell].least() else { return false };
                board.place(cell, digit);
            }
            if board.open != before {
                continue;
            }
        }
        for digit in board.digits() {
            if std::mem::replace(&mut examined[digit], board.places[digit]) != board.places[digit] {
                for unit in board.lacking[digit].members() {
                    let places = board.places[digit] & board.masks.units[unit];
                    if let Some(cell) = sole(places) {
                        board.place(cell, digit);
                    } else if places == 0 && board.lacking[digit].has(unit) {
                        return false;
                    }
                }
            }
        }
        if board.open == before {
            return true;
        }
    }
}
