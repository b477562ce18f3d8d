//! A pivot cell and two pincers that it sees, each with two candidates, of which they share one.

use backtrail_engine::bits::Values;

use super::board::{MarkedGrid, only};
use super::step::Deduction;
use super::technique::Technique;

/// The pivot has this many `candidates`: two for an XY-wing, and for an XYZ-wing also the shared one.
pub(super) fn find(board: &MarkedGrid, candidates: usize, technique: Technique) -> Option<Deduction> {
    let (by_candidates, peers) = (board.by_candidates(), &board.masks.peers);
    for pivot in by_candidates[candidates - 1].members() {
        let mut pincers = peers[pivot] & by_candidates[1];
        while let Some(one) = pincers.pop_first() {
            for other in pincers.members() {
                let (shared, all) =
                    (board.marks[one] & board.marks[other], board.marks[one] | board.marks[other]);
                if board.marks[pivot] != (if candidates == 3 { all } else { all ^ shared }) || shared == 0 {
                    continue;
                }
                let digit = shared.trailing_zeros() as usize;
                let seen = peers[one] & peers[other] & if candidates == 3 { peers[pivot] } else { !0 };
                if seen & board.places[digit] != 0 {
                    let pattern = Deduction::new(technique, only(pivot) | only(one) | only(other), all);
                    let chain = vec![(pivot, digit), (one, digit), (other, digit)];
                    return Some(Deduction { chain, ..pattern.removing(shared, seen, board) });
                }
            }
        }
    }
    None
}
