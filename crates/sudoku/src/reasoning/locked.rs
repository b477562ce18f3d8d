//! A digit whose places in one unit all lie in another, and so leaves the rest of that.

use super::board::MarkedGrid;
use super::step::Deduction;
use super::technique::Technique;

pub(super) fn find(board: &MarkedGrid) -> Option<Deduction> {
    let units = &board.masks.units;
    for digit in board.digits().filter(|&digit| board.places[digit] != board.without_locks[digit].get()) {
        let places = board.places[digit];
        for &(one, other) in &board.masks.crossings {
            let (in_one, in_other) = (places & units[one], places & units[other]);
            let (is_one_inside, is_other_inside) = (in_one & !in_other == 0, in_other & !in_one == 0);
            if (is_one_inside != is_other_inside) & (in_one & in_other != 0) {
                let (within, clears) = if is_one_inside { (one, other) } else { (other, one) };
                let pattern = Deduction::new(Technique::LockedCandidates, in_one & in_other, 1 << digit);
                return Some(Deduction {
                    within: 1 << within,
                    clears: 1 << clears,
                    ..pattern.removing(1 << digit, in_one ^ in_other, board)
                });
            }
        }
        board.without_locks[digit].set(places);
    }
    None
}
