//! Quick looks at whether a puzzle's rating can reach a given number.

use super::{ANY_LENGTH, GRADE_SIZE, INNER_ROUNDS, Trier, place_in_grade};
use crate::Grid;
use crate::reasoning::board::{MarkedGrid, count, marks_in};
use crate::reasoning::singles;
use crate::reasoning::technique::{Technique, TrialNeed};

/// One wrong candidate in so many is in the sample.
const STRIDE: usize = 8;
/// The hundredths by which the sample may fall short.
const SLACK: u8 = 2;
/// A very hard puzzle is hard from its start. One that loses more candidates than this to simple trials seldom is.
const MOST_LOST: usize = 20;

impl Trier<'_> {
    /// A guess at whether the puzzle withstands the simple trials that one of this `need` must.
    pub fn withstands(&mut self, puzzle: &Grid, need: TrialNeed) -> bool {
        let rounds = if need.depth == 1 { usize::from(need.size).saturating_sub(1) } else { ANY_LENGTH };
        let mut board = MarkedGrid::new(puzzle);
        singles::fill(&mut board, Technique::NakedSingle);
        let least = count(board.places).saturating_sub(MOST_LOST).max(1);
        // Short trials cost less, and most puzzles give way to those.
        [rounds.min(3), rounds].into_iter().all(|rounds| self.leaves(&mut board, rounds, least))
    }

    /// A guess at whether the puzzle has at least this `need`, from a sample of its nested trials.
    pub fn may_need(&mut self, puzzle: &Grid, solution: &Grid, need: TrialNeed) -> bool {
        if need.depth == 1 {
            return true;
        }
        let mut board = MarkedGrid::new(puzzle);
        singles::fill(&mut board, Technique::NakedSingle);
        if !self.leaves(&mut board, ANY_LENGTH, 1) {
            return false;
        }
        // A puzzle of depth 3 may have few candidates, and nothing cheap tells it from the others.
        if need.depth > 2 {
            return true;
        }
        let grade = usize::from(need.size / GRADE_SIZE);
        let sample = Vec::from_iter(marks_in(board.wrong_candidates(solution)).step_by(STRIDE));
        let left = Vec::from_iter(
            sample.iter().filter_map(|&mark| self.survival(&board, mark, INNER_ROUNDS[grade])),
        );
        let place = place_in_grade(left.iter().sum::<usize>() / left.len().max(1));
        // A puzzle of a higher grade is harder, whatever its place in this one.
        place + SLACK >= need.size % GRADE_SIZE
            || sample.iter().all(|&mark| self.survival(&board, mark, INNER_ROUNDS[grade + 1]).is_some())
    }

    /// Makes simple trials of so many `rounds` until they are stuck, unless that leaves fewer candidates than the `least`.
    fn leaves(&mut self, board: &mut MarkedGrid, rounds: usize, least: usize) -> bool {
        while count(board.places) >= least {
            let refuted = self.sweep.refuted(board, rounds);
            if count(refuted) == 0 {
                return true;
            }
            board.remove_all(refuted);
            singles::fill(board, Technique::NakedSingle);
        }
        false
    }
}
