//! Sudoku of any shape as a [`Problem`]: each cell takes a digit.

use backtrail_engine::bits::{BitSet, Trail, Values};
use backtrail_engine::{Diagram, Goal, Problem, Rules, Spot, ValueOrder};

use super::rules::SudokuRules;
use crate::geometry::Geometry;
use crate::{Grid, Shape, Symbols};

/// How much a [`Sudoku`] deduces after each guess. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Propagation {
    /// A placed digit leaves its row, column and box, and that is all.
    None,
    /// A cell with one candidate takes it.
    NakedSingles,
    /// A digit with one place in a unit takes it.
    HiddenSingles,
    /// A digit that a unit confines to its overlap with another leaves the rest of that other unit.
    #[default]
    LockedCandidates,
}

impl Propagation {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::None, Self::NakedSingles, Self::HiddenSingles, Self::LockedCandidates];

    /// The name that `--propagate` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::NakedSingles => "naked-singles",
            Self::HiddenSingles => "hidden-singles",
            Self::LockedCandidates => "locked-candidates",
        }
    }
}

/// Marks a cell whose one digit has been removed from its peers.
const PLACED: u32 = 1 << 31;

/// A puzzle as a [`Problem`] for the general engine. Aspects are cells; values are digits from 0.
#[derive(Clone, Debug)]
pub struct Sudoku {
    shape: Shape,
    geometry: &'static Geometry,
    propagation: Propagation,
    candidates: Trail<u32>,
    /// Cells to place before anything else.
    singles: Vec<u16>,
    /// Units that lost a candidate since they were searched for hidden singles, and for locked candidates.
    stale: [u128; 2],
    /// A solution that does not count. The search starts beside it, where another is most likely.
    known: Option<Grid>,
}

impl Sudoku {
    /// The problem of completing `puzzle`.
    ///
    /// # Panics
    ///
    /// If it [is a variant](Grid::is_variant). [`Grid::to_instance`] takes those too.
    pub fn new(puzzle: &Grid, propagation: Propagation) -> Self {
        assert!(!puzzle.is_variant(), "`Sudoku` knows nothing of a variant's rules; use `Grid::to_instance`");
        let geometry = Geometry::of(puzzle.shape);
        let start = |cell| {
            let digits = puzzle.allowed(cell) & geometry.free_digits(&puzzle.cells, cell);
            if puzzle.cells[cell] == 0 || digits == 0 { digits } else { digits | PLACED }
        };
        Self {
            shape: puzzle.shape,
            geometry,
            propagation,
            candidates: Trail::new((0..puzzle.cells.len()).map(start).collect()),
            singles: Vec::new(),
            stale: [0; 2],
            known: None,
        }
    }

    /// The problem of finding a solution other than `known`.
    pub(super) fn other_than(self, known: Grid) -> Self {
        Self { known: Some(known), ..self }
    }

    /// Leaves a cell only those of its candidates that are in `digits`. Returns `false` if that is none.
    #[inline(always)]
    fn restrict(&mut self, cell: u16, digits: u32) -> bool {
        let before = self.candidates[usize::from(cell)];
        let after = before & digits;
        if after == before & !PLACED || after == before {
            return true;
        }
        self.candidates.set(cell.into(), after);
        self.stale[0] |= self.geometry.unit_sets[usize::from(cell)];
        if after.is_power_of_two() && self.propagation >= Propagation::NakedSingles {
            self.singles.push(cell);
        }
        after & !PLACED != 0
    }

    fn propagate(&mut self) -> bool {
        let alive = loop {
            let alive = if let Some(cell) = self.singles.pop() {
                self.place(cell.into())
            } else if self.propagation < Propagation::HiddenSingles {
                break true;
            } else if let Some(unit) = self.stale[0].pop_first() {
                self.stale[1] |= 1 << unit;
                self.find_hidden_singles(unit)
            } else if self.propagation < Propagation::LockedCandidates {
                break true;
            } else if let Some(unit) = self.stale[1].pop_first() {
                self.find_locked_candidates(unit)
            } else {
                break true;
            };
            if !alive {
                break false;
            }
        };
        self.singles.clear();
        self.stale = [0; 2];
        alive && !self.is_known_solution()
    }

    fn place(&mut self, cell: usize) -> bool {
        let digit = self.candidates[cell] & !PLACED;
        self.candidates.set(cell, digit | PLACED);
        self.geometry.peers[cell].iter().all(|&peer| self.restrict(peer, !digit))
    }

    fn find_hidden_singles(&mut self, unit: usize) -> bool {
        let cells = &self.geometry.units[unit];
        let (mut once, mut twice, mut placed) = (0, 0, 0);
        for &cell in cells {
            let digits = self.candidates[usize::from(cell)];
            twice |= once & digits;
            once |= digits;
            placed |= if digits & PLACED == 0 { 0 } else { digits };
        }
        let hidden = once & !twice & !placed;
        once & !PLACED == u32::below(self.geometry.size)
            && (hidden == 0
                || cells.iter().all(|&cell| match self.candidates[usize::from(cell)] & hidden {
                    0 => true,
                    digits => digits.is_power_of_two() && self.restrict(cell, digits),
                }))
    }

    fn find_locked_candidates(&mut self, unit: usize) -> bool {
        self.geometry.crossings[unit].iter().all(|crossing| {
            let digits_in =
                |cells: &[u16]| cells.iter().fold(0, |all, &cell| all | self.candidates[usize::from(cell)]);
            let locked = digits_in(&crossing.shared) & !digits_in(&crossing.only_here) & !PLACED;
            // More digits than cells is a dead end that guessing elsewhere would take very long to find.
            let homes =
                crossing.shared.iter().filter(|&&cell| self.candidates[usize::from(cell)] & locked != 0);
            locked.size() <= homes.count()
                && (locked == 0 || crossing.only_there.iter().all(|&cell| self.restrict(cell, !locked)))
        })
    }

    fn is_known_solution(&self) -> bool {
        self.known.as_ref().is_some_and(|known| {
            self.candidates
                .iter()
                .zip(&known.cells)
                .all(|(&digits, &digit)| digits == PLACED | 1 << (digit - 1))
        })
    }
}

impl Problem for Sudoku {
    type Values = u32;
    type Solution = Grid;

    #[inline]
    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.candidates.iter().enumerate().filter(|&(_, digits)| digits & PLACED == 0).map(|(cell, _)| cell)
    }

    #[inline]
    fn values(&self, cell: usize) -> u32 {
        self.candidates[cell]
    }

    fn assign(&mut self, cell: usize, digit: usize) -> bool {
        self.candidates.save();
        self.candidates.set(cell, 1 << digit);
        self.stale[0] = self.geometry.unit_sets[cell];
        self.singles.push(cell as u16);
        self.propagate()
    }

    fn undo(&mut self, _cell: usize, _digit: usize) {
        self.candidates.restore();
    }

    /// Cells that are still open come out blank.
    fn solution(&self) -> Grid {
        let digit = |&digits: &u32| if digits <= PLACED { 0 } else { digits.trailing_zeros() as u8 + 1 };
        Grid {
            cells: self.candidates.iter().map(digit).collect(),
            shape: self.shape,
            marks: None,
            variant: None,
        }
    }

    fn prepare(&mut self, _goal: Goal) -> bool {
        if self.propagation >= Propagation::NakedSingles {
            let cells = 0..self.candidates.len() as u16;
            self.singles.extend(cells.filter(|&cell| self.candidates[usize::from(cell)].is_power_of_two()));
        }
        self.stale[0] = u128::below(self.geometry.units.len());
        !self.candidates.contains(&0) && self.propagate()
    }

    fn degree(&self, cell: usize) -> Option<usize> {
        Some(
            self.geometry.peers[cell]
                .iter()
                .filter(|&&peer| self.candidates[usize::from(peer)] & PLACED == 0)
                .count(),
        )
    }

    fn culprit(&self) -> Option<usize> {
        self.candidates.iter().position(|digits| digits & !PLACED == 0)
    }

    fn rules(&self) -> Option<Box<dyn Rules + '_>> {
        let candidates = self.candidates.iter().map(|digits| digits & !PLACED).collect();
        Some(Box::new(SudokuRules::new(self.geometry, candidates, self.known.as_ref())))
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        let placed = self.candidates.iter().enumerate().filter(|&(_, &digits)| digits > PLACED);
        Some(placed.map(|(cell, digits)| (cell, digits.trailing_zeros() as usize)).collect())
    }

    fn diagram(&self) -> Option<Diagram> {
        let (size, (rows, columns)) = (self.shape.size(), self.shape.boxes());
        Some(
            Diagram::board(size, (0..size * size).map(Spot::Aspect))
                .boxes(rows, columns)
                .value_names(1..=size),
        )
    }

    fn label(&self, cell: usize, digit: usize) -> String {
        format!("{}={}", self.shape.cell_name(cell), digit + 1)
    }

    fn picture(&self) -> Option<String> {
        Some(Symbols::DIGITS.picture(&self.solution()))
    }

    fn value_order(&self) -> ValueOrder {
        if self.known.is_some() { ValueOrder::LeastConstraining } else { ValueOrder::Ascending }
    }

    /// The number of peers that would lose the digit, or nothing for the digit of the known solution.
    fn value_cost(&mut self, cell: usize, digit: usize) -> u64 {
        if self.known.as_ref().is_some_and(|known| usize::from(known.cells[cell]) == digit + 1) {
            return 0;
        }
        let peers = self.geometry.peers[cell].iter();
        1 + peers.filter(|&&peer| self.candidates[usize::from(peer)].has(digit)).count() as u64
    }
}
