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

use std::collections::VecDeque;

use backtrail_engine::bits::Values;
use backtrail_engine::{Run, Stop};

use self::sweep::Sweep;
use super::board::{Mark, MarkedGrid, Marks, count, marks_in, only};
use super::singles;
use super::technique::{Technique, TrialNeed};
use crate::Grid;

/// No trial has more rounds than a grid has cells.
const ANY_LENGTH: usize = 81;
/// Limits on the rounds of inner trials. A puzzle of depth 2 has *grade* `n` if it withstands limit `n`, but not the next.
const INNER_ROUNDS: [usize; 6] = [0, 1, 2, 3, 4, ANY_LENGTH];
/// The hundredths of a rating that each grade has.
const GRADE_SIZE: u8 = 20;
/// The places in a grade span 120 to 220 candidates, which is what a trial leaves of most hard puzzles.
const CANDIDATES_AT_FIRST_PLACE: usize = 120;
const CANDIDATES_PER_PLACE: usize = 5;

/// Where a puzzle stands within its grade, if the trials that it withstands leave so many candidates on average.
fn place_in_grade(candidates: usize) -> u8 {
    let place = candidates.saturating_sub(CANDIDATES_AT_FIRST_PLACE) / CANDIDATES_PER_PLACE;
    place.min(usize::from(GRADE_SIZE) - 1) as u8
}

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
            return Ok(TrialNeed { depth: 1, size: rounds as u8 });
        }
        let mut size = 0;
        for (grade, rounds) in (0..).zip(INNER_ROUNDS) {
            match self.use_nested_trials(board, rounds, solution)? {
                Some(left) => size = GRADE_SIZE * grade + place_in_grade(left),
                None => return Ok(TrialNeed { depth: 2, size }),
            }
        }
        Ok(TrialNeed { depth: 3, size: (count(board.wrong_candidates(solution)) / 2).min(99) as u8 })
    }

    /// Uses nested trials whose inner ones have up to so many `rounds`, and all that is simpler. If they get stuck, it
    /// gives the mean number of candidates that they then leave; `None` if they solve the puzzle.
    fn use_nested_trials(
        &mut self,
        board: &mut MarkedGrid,
        rounds: usize,
        solution: &Grid,
    ) -> Result<Option<usize>, Stop> {
        let mut wrong = VecDeque::from(tightest_first(board, board.wrong_candidates(solution)));
        // Of the trials since the last that failed.
        let (mut survivors, mut left) = (0, 0);
        while let Some(mark @ (cell, digit)) = wrong.pop_front() {
            self.run.check()?;
            if let Some(candidates) = self.survival(board, mark, rounds) {
                wrong.push_back(mark);
                (survivors, left) = (survivors + 1, left + candidates);
                if survivors == wrong.len() {
                    return Ok(Some(left / survivors));
                }
            } else {
                board.remove(digit, only(cell));
                singles::fill(board, Technique::NakedSingle);
                self.use_simple_trials(board, ANY_LENGTH, solution);
                wrong.retain(|&(cell, digit)| board.places[digit] & only(cell) != 0);
                (survivors, left) = (0, 0);
            }
        }
        Ok(None)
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

    /// The candidates that a trial leaves, with any number of inner ones of up to so many `rounds`; `None` if it fails.
    fn survival(&mut self, board: &MarkedGrid, (cell, digit): Mark, rounds: usize) -> Option<usize> {
        let mut board = board.clone();
        board.place(cell, digit);
        while singles::fill_or_fail(&mut board) {
            let refuted = if rounds == 0 { Marks::default() } else { self.sweep.refuted(&board, rounds) };
            if count(refuted) == 0 {
                return Some(count(board.places));
            }
            board.remove_all(refuted);
        }
        None
    }

    /// Up to `most` of these candidates whose trials fail with simple ones in them.
    fn nested_failures(&mut self, board: &MarkedGrid, among: Marks, most: usize) -> Result<Vec<Mark>, Stop> {
        let mut failures = Vec::new();
        for mark in tightest_first(board, among) {
            self.run.check()?;
            if self.survival(board, mark, ANY_LENGTH).is_none() {
                failures.push(mark);
            }
            if failures.len() == most {
                break;
            }
        }
        Ok(failures)
    }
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
