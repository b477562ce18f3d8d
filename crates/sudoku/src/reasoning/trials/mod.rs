//! Trials: suppose a candidate, follow the singles, and meet a contradiction.
//!
//! A *group* is a cell's candidates, or a digit's places in a unit; exactly one of them is true. A trial *fails* when a
//! group has none left. A *simple* trial only follows singles. It goes in *rounds*, each of which fills all the singles
//! that the one before has made, so its length does not depend on how the grid is arranged. A *nested* trial may also
//! remove the candidates whose own trials fail within it.
//!
//! This file measures how much of that a puzzle needs, `sweep` does the work, and `proof` says why one trial fails.
//! `screening` spares a search the measuring of most puzzles.

pub(super) mod proof;
mod screening;
mod sweep;

use backtrail_engine::bits::Values;
use backtrail_engine::{Run, Stop};

use self::sweep::Sweep;
use super::board::{Mark, MarkedGrid, Marks, count, marks_in};
use super::singles;
use super::technique::{Technique, TrialNeed};
use crate::Grid;

/// No trial has more rounds than a grid has cells.
const ANY_LENGTH: usize = 81;
/// The rounds of the inner trials by which depth 2 is measured. Longer ones take more time, and rank puzzles no better.
const SHORT: usize = 6;

/// One thread's means of making trials.
pub(crate) struct Trier<'a> {
    sweep: Sweep,
    run: &'a Run,
}

impl<'a> Trier<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { sweep: Sweep::new(run.isa()), run }
    }

    /// The trials that solve a `board` on which all the other techniques are stuck.
    pub(super) fn measure(&mut self, board: &mut MarkedGrid, solution: &Grid) -> Result<TrialNeed, Stop> {
        let mut rounds = 0;
        while let Some((length, _)) = self.shortest_failures(board) {
            rounds = length;
            self.use_simple_trials(board, rounds, solution);
            if board.open == 0 {
                break;
            }
        }
        if board.open == 0 {
            return Ok(TrialNeed { depth: 1, size: rounds as u16 });
        }
        let (mut survivors, mut failures) = (0, Marks::default());
        for mark @ (cell, digit) in marks_in(board.wrong_candidates(solution)) {
            self.run.check()?;
            if self.fails_soon(board, mark) {
                failures[digit] |= 1 << cell;
            } else {
                survivors += 1;
            }
        }
        loop {
            board.remove_all(failures);
            singles::fill(board, Technique::NakedSingle);
            self.use_simple_trials(board, ANY_LENGTH, solution);
            if board.open == 0 {
                return Ok(TrialNeed { depth: 2, size: survivors });
            }
            let wrong = board.wrong_candidates(solution);
            let Some((cell, digit)) = self.nested_failures(board, wrong, 1)?.pop() else {
                return Ok(TrialNeed { depth: 3, size: count(wrong) as u16 });
            };
            failures = Marks::default();
            failures[digit] = 1 << cell;
        }
    }

    /// Uses trials of up to so many `rounds`, and the simpler techniques, until they are stuck.
    fn use_simple_trials(&mut self, board: &mut MarkedGrid, rounds: usize, solution: &Grid) {
        while board.open != 0 {
            let refuted = self.sweep.refuted(board, rounds);
            if count(refuted) > 0 {
                board.remove_all(refuted);
                singles::fill(board, Technique::NakedSingle);
            } else if !super::use_patterns(board, solution) {
                return;
            }
        }
    }

    /// The fewest rounds in which a simple trial fails, and the candidates whose trials do.
    fn shortest_failures(&mut self, board: &MarkedGrid) -> Option<(usize, Marks)> {
        if count(self.sweep.refuted(board, ANY_LENGTH)) == 0 {
            return None;
        }
        (1..)
            .map(|rounds| (rounds, self.sweep.refuted(board, rounds)))
            .find(|&(_, refuted)| count(refuted) > 0)
    }

    /// Whether a candidate's trial fails, if the short simple trials within it are each made once.
    fn fails_soon(&mut self, board: &MarkedGrid, mark: Mark) -> bool {
        let Some(mut board) = supposing(board, mark) else { return true };
        board.remove_all(self.sweep.refuted(&board, SHORT));
        !singles::fill_or_fail(&mut board)
    }

    /// Whether a candidate's trial fails with any number of simple trials within it.
    fn fails_nested(&mut self, board: &MarkedGrid, mark: Mark) -> bool {
        let Some(mut board) = supposing(board, mark) else { return true };
        loop {
            let refuted = self.sweep.refuted(&board, ANY_LENGTH);
            board.remove_all(refuted);
            let is_alive = singles::fill_or_fail(&mut board);
            if !is_alive || count(refuted) == 0 {
                return !is_alive;
            }
        }
    }

    /// Up to `most` of these candidates whose trials fail with simple ones in them.
    fn nested_failures(&mut self, board: &MarkedGrid, among: Marks, most: usize) -> Result<Vec<Mark>, Stop> {
        let mut failures = Vec::new();
        for mark in tightest_first(board, among) {
            self.run.check()?;
            if self.fails_nested(board, mark) {
                failures.push(mark);
            }
            if failures.len() == most {
                break;
            }
        }
        Ok(failures)
    }
}

/// The board with a candidate and its singles filled in; `None` if that fails.
fn supposing(board: &MarkedGrid, (cell, digit): Mark) -> Option<MarkedGrid> {
    let mut board = board.clone();
    board.place(cell, digit);
    singles::fill_or_fail(&mut board).then_some(board)
}

/// The candidates by the size of their smallest group, since to remove one of two fills a cell.
fn tightest_first(board: &MarkedGrid, among: Marks) -> Vec<Mark> {
    let tightness = |(cell, digit): Mark| {
        let units = board.masks.units_of[cell].members();
        let places = units.map(|unit| (board.places[digit] & board.masks.units[unit]).size());
        places.fold(board.marks[cell].size(), usize::min)
    };
    let mut by_tightness = [const { Vec::new() }; 10];
    marks_in(among).for_each(|mark| by_tightness[tightness(mark)].push(mark));
    by_tightness.concat()
}
