//! Quick looks at whether a puzzle's rating can reach a given number.

use super::{ANY_LENGTH, Trier};
use crate::Grid;
use crate::reasoning::board::{MarkedGrid, count, marks_in};
use crate::reasoning::singles;
use crate::reasoning::technique::{Technique, TrialNeed};

/// One wrong candidate in so many is in the sample.
const STRIDE: usize = 8;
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
        let sample = Vec::from_iter(marks_in(board.wrong_candidates(solution)).step_by(STRIDE));
        let survivors = sample.iter().filter(|&&mark| !self.fails_soon(&board, mark)).count();
        // A puzzle of depth 3 may have few candidates, but nearly all of them survive.
        let may_be_deeper = survivors > 0 && survivors + 2 >= sample.len();
        may_be_deeper || need.depth == 2 && STRIDE * (survivors + 1) >= need.size.into()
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
