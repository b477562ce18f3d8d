//! Sudoku for a search that learns: each digit has exactly one place in each unit.

use std::sync::OnceLock;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::{Fact, Facts, Rules};

use crate::Grid;
use crate::geometry::Geometry;

pub(super) struct SudokuRules<'a> {
    geometry: &'a Geometry,
    /// Each cell's digits at the start.
    candidates: Vec<u32>,
    /// For each cell and digit, the peers that have that digit at the start. Made at the first need.
    rivals: OnceLock<Vec<Vec<u16>>>,
    /// A solution that does not count.
    known: Option<&'a Grid>,
}

impl<'a> SudokuRules<'a> {
    pub(super) fn new(geometry: &'a Geometry, candidates: Vec<u32>, known: Option<&'a Grid>) -> Self {
        Self { geometry, candidates, rivals: OnceLock::new(), known }
    }

    /// Those of the `cells` that have a digit at the start.
    fn homes(&self, cells: &[u16], digit: usize) -> impl Iterator<Item = u16> {
        cells.iter().copied().filter(move |&cell| self.candidates[usize::from(cell)].has(digit))
    }

    fn find_rivals(&self) -> Vec<Vec<u16>> {
        let size = self.geometry.size;
        let mut rivals = vec![Vec::new(); self.candidates.len() * size];
        for (cell, peers) in self.geometry.peers.iter().enumerate() {
            for digit in self.candidates[cell].members() {
                rivals[cell * size + digit].extend(self.homes(peers, digit));
            }
        }
        rivals
    }
}

impl Rules for SudokuRules<'_> {
    fn sizes(&self) -> Vec<usize> {
        vec![self.geometry.size; self.candidates.len()]
    }

    fn nogoods(&self, forbid: &mut dyn FnMut(&[Fact])) {
        let size = self.geometry.size;
        for (cell, &digits) in self.candidates.iter().enumerate() {
            (u32::below(size) & !digits).members().for_each(|digit| forbid(&[Fact::Is(cell, digit)]));
        }
        for cells in &self.geometry.units {
            for digit in 0..size {
                let is_nowhere = self.homes(cells, digit).map(|cell| Fact::IsNot(cell.into(), digit));
                forbid(&is_nowhere.collect::<Vec<_>>());
            }
        }
        if let Some(known) = self.known {
            let cells = known.cells.iter().enumerate();
            forbid(&cells.map(|(cell, &digit)| Fact::Is(cell, usize::from(digit) - 1)).collect::<Vec<_>>());
        }
    }

    fn deduce(&self, fact: Fact, facts: &mut Facts) {
        if let Fact::Is(cell, digit) = fact {
            for &rival in &self.rivals.get_or_init(|| self.find_rivals())[cell * self.geometry.size + digit] {
                facts.imply(Fact::IsNot(rival.into(), digit));
            }
        }
    }
}
