//! Alternating inference chains.
//!
//! A true candidate makes its *rivals* false: the others of its cell, and its digit in the cell's peers. A false one makes
//! its *partners* true: the only other candidate of its cell, or the only other place for its digit in a unit. If that leads
//! from a candidate to a rival of it, then it is false. Only the candidates that are not in the solution need be tried.

use backtrail_engine::bits::Values;

use super::board::{CellSet, Mark, MarkedGrid, Marks, Units, marks_in, only, sole};
use super::step::Deduction;
use super::technique::Technique;
use crate::Grid;

/// A candidate that has turned out true, the partner whose falsehood made it so, and the link that made that false.
#[derive(Clone, Copy)]
struct Link {
    truth: Mark,
    falsehood: Mark,
    before: usize,
}

/// A breadth-first search through what one candidate leads to.
struct Walk<'a> {
    board: &'a MarkedGrid,
    /// The cells with two candidates, and for each digit, the units with two places.
    pairs: CellSet,
    tight_units: [Units; 9],
    /// The candidates that have any partner.
    linked: Marks,
    links: Vec<Link>,
    truths: Marks,
}

fn rivals(board: &MarkedGrid, (cell, digit): Mark) -> Marks {
    std::array::from_fn(|own| {
        board.places[own] & if own == digit { board.masks.peers[cell] } else { only(cell) }
    })
}

impl<'a> Walk<'a> {
    fn new(board: &'a MarkedGrid) -> Self {
        let pairs = board.by_candidates()[1];
        let (mut tight_units, mut linked) = ([0; 9], board.places.map(|places| places & pairs));
        for digit in board.digits() {
            for unit in board.lacking[digit].members() {
                let places = board.places[digit] & board.masks.units[unit];
                let is_tight = sole(places & places.wrapping_sub(1)).is_some();
                tight_units[digit] |= Units::from(is_tight) << unit;
                linked[digit] |= if is_tight { places } else { 0 };
            }
        }
        Self { board, pairs, tight_units, linked, links: Vec::with_capacity(128), truths: [0; 9] }
    }

    /// Whether `start` leads to a rival of its own, which is then the last of the links.
    fn refutes(&mut self, start: Mark) -> bool {
        let (board, goals, mut unvisited) = (self.board, rivals(self.board, start), self.linked);
        self.links.clear();
        self.links.push(Link { truth: start, falsehood: start, before: 0 });
        self.truths = [0; 9];
        self.truths[start.1] = only(start.0);
        let mut before = 0;
        while let Some(&Link { truth: (cell, digit), .. }) = self.links.get(before) {
            let in_peers = (unvisited[digit] & board.masks.peers[cell]).members().map(|peer| (peer, digit));
            let in_the_cell = (board.marks[cell] & !(1 << digit)).members().map(|other| (cell, other));
            for falsehood in in_peers.chain(in_the_cell) {
                if unvisited[falsehood.1] & only(falsehood.0) != 0
                    && self.add_partners(falsehood, before, &goals)
                {
                    return true;
                }
                unvisited[falsehood.1] &= !only(falsehood.0);
            }
            before += 1;
        }
        false
    }

    /// Returns whether it has added one of the `goals`.
    #[inline(always)]
    fn add_partners(&mut self, falsehood @ (cell, digit): Mark, before: usize, goals: &Marks) -> bool {
        let MarkedGrid { masks, places, marks, .. } = self.board;
        let units = (masks.units_of[cell] & self.tight_units[digit])
            .members()
            .fold(0, |all, unit| all | masks.units[unit]);
        let cellmate = (marks[cell] & !(1 << digit)).trailing_zeros() as usize;
        for (cells, digit) in
            [(units & places[digit] & !only(cell), digit), (self.pairs & only(cell), cellmate)]
        {
            for cell in (cells & !self.truths[digit]).members() {
                self.truths[digit] |= only(cell);
                self.links.push(Link { truth: (cell, digit), falsehood, before });
                if goals[digit] & only(cell) != 0 {
                    return true;
                }
            }
        }
        false
    }

    /// The chain that has just refuted a candidate.
    fn chain(&self) -> Vec<Mark> {
        let places = std::iter::successors(Some(self.links.len() - 1), |&place| {
            Some(self.links[place].before).filter(|&before| before > 0)
        });
        let mut chain: Vec<Mark> =
            places.flat_map(|place| [self.links[place].truth, self.links[place].falsehood]).collect();
        chain.reverse();
        chain
    }
}

/// One of a chain's two ends is true, so whatever is a rival of both goes.
fn deduction(board: &MarkedGrid, chain: Vec<Mark>) -> Deduction {
    let [first, last] = [chain[0], chain[chain.len() - 1]].map(|end| rivals(board, end));
    let (cells, digits) = chain
        .iter()
        .fold((0, 0), |(cells, digits), &(cell, digit)| (cells | only(cell), digits | 1 << digit));
    Deduction {
        chain,
        removes: std::array::from_fn(|digit| first[digit] & last[digit]),
        ..Deduction::new(Technique::Chain, cells, digits)
    }
}

pub(super) fn shortest(board: &MarkedGrid, solution: &Grid) -> Option<Deduction> {
    let (mut walk, wrong) = (Walk::new(board), board.wrong_candidates(solution));
    let chains =
        marks_in(wrong).filter_map(|start| if walk.refutes(start) { Some(walk.chain()) } else { None });
    chains.min_by_key(Vec::len).map(|chain| deduction(board, chain))
}

/// The candidates that have a partner are tried first, since removing one fills a cell.
pub(super) fn any(board: &MarkedGrid, solution: &Grid) -> Option<Deduction> {
    let (mut walk, mut untried) = (Walk::new(board), board.wrong_candidates(solution));
    for among in [walk.linked, board.places] {
        for digit in board.digits().cycle().skip(board.latest_refuted.get()).take(board.masks.size) {
            while let Some(cell) = (untried[digit] & among[digit]).pop_first() {
                if walk.refutes((cell, digit)) {
                    board.latest_refuted.set(digit);
                    return Some(deduction(board, walk.chain()));
                }
                // If a chain refuted any of these, it would refute the candidate that leads to them.
                untried.iter_mut().zip(walk.truths).for_each(|(untried, truths)| *untried &= !truths);
            }
        }
    }
    None
}
