//! Alternating inference chains.
//!
//! A true candidate makes its *rivals* false: the others of its cell, and its digit in the cell's peers. A false one makes
//! its *partners* true: the only other candidate of its cell, or the only other place for its digit in a unit. If that leads
//! from a candidate to a rival of it, then it is false. Only the candidates that are not in the solution need be tried.

use super::board::{Board, Cells, only, sole};
use super::step::{Candidate, Deduction};
use super::technique::Technique;
use crate::bits::Values;
use crate::problems::sudoku::Grid;

/// By digit.
type Candidates = [Cells; 9];

fn members(candidates: Candidates) -> impl Iterator<Item = Candidate> {
    (0..9).flat_map(move |digit| candidates[digit].members().map(move |cell| (cell, digit)))
}

struct Links<'a> {
    board: &'a Board,
    /// The cells with two candidates.
    pairs: Cells,
    /// For each digit and cell, the cells that have a partner of that digit.
    partners: [[Cells; 81]; 9],
    /// The candidates that have any partner.
    linked: Candidates,
}

impl<'a> Links<'a> {
    fn new(board: &'a Board) -> Self {
        let pairs = board.by_candidates()[1];
        let mut links =
            Self { board, pairs, partners: [[0; 81]; 9], linked: board.places.map(|places| places & pairs) };
        for digit in board.digits() {
            for unit in board.lacking[digit].members() {
                let both = board.places[digit] & board.masks.units[unit];
                if let Some(last) = sole(both & both.wrapping_sub(1)) {
                    let first = both.trailing_zeros() as usize;
                    links.partners[digit][first] |= only(last);
                    links.partners[digit][last] |= only(first);
                    links.linked[digit] |= both;
                }
            }
        }
        links
    }

    /// Those in the cells of `from` that have another digit, among the cells `within`.
    #[inline(always)]
    fn cellmates(&self, from: &Candidates, within: Cells) -> Candidates {
        let (once, twice) = from.iter().fold((0, 0), |(once, twice), own| (once | own, twice | once & own));
        std::array::from_fn(|digit| self.board.places[digit] & within & (twice | once & !from[digit]))
    }

    #[inline(always)]
    fn rivals(&self, truths: &Candidates) -> Candidates {
        let mut rivals = self.cellmates(truths, !0);
        for (digit, rivals) in rivals.iter_mut().enumerate() {
            *rivals |= self.board.places[digit]
                & truths[digit].members().fold(0, |seen, cell| seen | self.board.masks.peers[cell]);
        }
        rivals
    }

    #[inline(always)]
    fn partners(&self, falsehoods: &Candidates) -> Candidates {
        let mut partners = self.cellmates(falsehoods, self.pairs);
        for (digit, partners) in partners.iter_mut().enumerate() {
            (falsehoods[digit] & self.linked[digit])
                .members()
                .for_each(|cell| *partners |= self.partners[digit][cell]);
        }
        partners
    }

    /// Follows what a candidate makes true, for at most `most` rounds, and tells `hear` what is new in each. Returns
    /// all of that, or `None` as soon as it has a rival of the candidate.
    #[inline(always)]
    fn follow(&self, start: Candidate, most: usize, mut hear: impl FnMut(&Candidates)) -> Option<Candidates> {
        let (mut truths, mut new) = (single(start), single(start));
        let mut falsehoods = [0; 9];
        for _ in 0..most {
            let rivals = self.rivals(&new);
            if rivals[start.1] & only(start.0) != 0 {
                return None;
            }
            let partners = self.partners(&std::array::from_fn(|digit| rivals[digit] & !falsehoods[digit]));
            for digit in 0..9 {
                new[digit] = partners[digit] & !truths[digit];
                (truths[digit], falsehoods[digit]) =
                    (truths[digit] | new[digit], falsehoods[digit] | rivals[digit]);
            }
            if new == [0; 9] {
                break;
            }
            hear(&new);
        }
        Some(truths)
    }

    /// The chain that refutes `start`, given what each round made true.
    fn chain(&self, start: Candidate, rounds: &[Candidates]) -> Deduction {
        let among = |one: Candidates, other: &Candidates| {
            members(std::array::from_fn(|digit| one[digit] & other[digit])).next()
        };
        let (mut chain, mut falsehood) = (Vec::new(), start);
        for (place, round) in rounds.iter().enumerate().rev() {
            let truth = among(self.rivals(&single(falsehood)), round).expect("something made it false");
            let before = place.checked_sub(1).map_or(single(start), |before| rounds[before]);
            falsehood =
                among(self.partners(&single(truth)), &self.rivals(&before)).expect("something made it true");
            chain.extend([truth, falsehood]);
        }
        chain.reverse();
        let [first, last] = [chain[0], chain[chain.len() - 1]].map(|end| self.rivals(&single(end)));
        let (cells, digits) = chain
            .iter()
            .fold((0, 0), |(cells, digits), &(cell, digit)| (cells | only(cell), digits | 1 << digit));
        Deduction {
            chain,
            removes: std::array::from_fn(|digit| first[digit] & last[digit]),
            ..Deduction::new(Technique::Chain, cells, digits)
        }
    }
}

fn single((cell, digit): Candidate) -> Candidates {
    let mut candidates = [0; 9];
    candidates[digit] = only(cell);
    candidates
}

fn wrong_candidates(board: &Board, solution: &Grid) -> Candidates {
    let mut wrong = board.places;
    board.open.members().for_each(|cell| wrong[usize::from(solution.cells[cell]) - 1] &= !only(cell));
    wrong
}

pub(super) fn shortest(board: &Board, solution: &Grid) -> Option<Deduction> {
    let (links, mut best) = (Links::new(board), None::<(Candidate, Vec<Candidates>)>);
    for start in members(wrong_candidates(board, solution)) {
        let (mut rounds, most) = (Vec::new(), best.as_ref().map_or(usize::MAX, |(_, rounds)| rounds.len()));
        if links.follow(start, most, |round| rounds.push(*round)).is_none() {
            best = Some((start, rounds));
        }
    }
    best.map(|(start, rounds)| links.chain(start, &rounds))
}

/// A candidate that some chain refutes, without that chain. Those with a partner are first, since they fill a cell.
pub(super) fn any(board: &Board, solution: &Grid) -> Option<Deduction> {
    let (links, mut untried) = (Links::new(board), wrong_candidates(board, solution));
    for among in [links.linked, board.places] {
        for digit in board.digits() {
            while let Some(cell) = (untried[digit] & among[digit]).pop_first() {
                let Some(truths) = links.follow((cell, digit), usize::MAX, |_| ()) else {
                    return Some(Deduction {
                        removes: single((cell, digit)),
                        ..Deduction::new(Technique::Chain, 0, 0)
                    });
                };
                // If a chain refuted any of these, it would refute the candidate that leads to them.
                untried.iter_mut().zip(truths).for_each(|(untried, truths)| *untried &= !truths);
            }
        }
    }
    None
}
