//! The candidates of a grid, kept both by digit and by cell.

use std::cell::Cell;
use std::sync::OnceLock;

use backtrail_engine::bits::Values;

use crate::geometry::Geometry;
use crate::{Grid, Shape};

pub(super) type CellSet = u128;
/// Bits from 0.
pub(super) type DigitSet = u16;
/// Rows, then columns, then boxes, then any diagonals.
pub(super) type Units = u32;
/// A candidate: a cell, and a digit from 0.
pub(super) type Mark = (usize, usize);
/// Candidates, by digit.
pub(super) type Marks = [CellSet; 9];

pub(super) fn marks_in(marks: Marks) -> impl Iterator<Item = Mark> {
    (0..9).flat_map(move |digit| marks[digit].members().map(move |cell| (cell, digit)))
}

pub(super) fn count(marks: Marks) -> usize {
    marks.iter().map(Values::size).sum()
}

#[inline(always)]
pub(super) fn only(cell: usize) -> CellSet {
    1 << cell
}

/// The cell, if there is exactly one.
#[inline(always)]
pub(super) fn sole(cells: CellSet) -> Option<usize> {
    (cells != 0 && cells & (cells - 1) == 0).then(|| cells.trailing_zeros() as usize)
}

/// A shape's units and peers as sets of cells.
pub(super) struct UnitMasks {
    pub size: usize,
    pub units: Vec<CellSet>,
    pub units_of: Vec<Units>,
    /// The same as lists, which are filled up with repeats, and their lengths.
    pub unit_lists: &'static [[u8; 5]],
    pub unit_counts: Vec<u16>,
    pub peers: Vec<CellSet>,
    /// The pairs of units that share more than one cell.
    pub crossings: Vec<(usize, usize)>,
}

impl UnitMasks {
    fn of(shape: Shape) -> &'static Self {
        static ALL: [[[OnceLock<UnitMasks>; 2]; 5]; 5] =
            [const { [const { [const { OnceLock::new() }; 2] }; 5] }; 5];
        let (rows, columns) = shape.boxes();
        ALL[rows][columns][usize::from(shape.has_diagonals())].get_or_init(|| Self::new(Geometry::of(shape)))
    }

    fn new(geometry: &'static Geometry) -> Self {
        let set = |cells: &Vec<u16>| cells.iter().map(|&cell| only(cell.into())).sum();
        let units: Vec<CellSet> = geometry.units.iter().map(set).collect();
        let pairs = (0..units.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        Self {
            size: geometry.size,
            crossings: pairs.filter(|&(one, other)| (units[one] & units[other]).size() > 1).collect(),
            units_of: geometry.unit_sets.iter().map(|&units| units as Units).collect(),
            unit_lists: &geometry.units_of,
            unit_counts: geometry.unit_sets.iter().map(|units| units.size() as u16).collect(),
            peers: geometry.peers.iter().map(set).collect(),
            units,
        }
    }
}

#[derive(Clone)]
pub(super) struct MarkedGrid {
    pub masks: &'static UnitMasks,
    /// For each digit, the open cells that can take it.
    pub places: [CellSet; 9],
    /// For each cell, the digits that it can take; none once it is filled.
    pub marks: [DigitSet; 81],
    pub open: CellSet,
    /// For each digit, the units that still lack it.
    pub lacking: [Units; 9],
    /// For each digit, its places when they last held no locked candidates.
    pub without_locks: [Cell<CellSet>; 9],
    /// The digit that the latest chain refuted. Those before it have just been tried in vain.
    pub latest_refuted: Cell<usize>,
}

impl MarkedGrid {
    /// The givens must not clash.
    pub fn new(puzzle: &Grid) -> Self {
        let masks = UnitMasks::of(puzzle.shape);
        let (mut open, mut seen, mut lacking): (CellSet, [CellSet; 9], [Units; 9]) = (0, [0; 9], [0; 9]);
        lacking[..masks.size].fill((1 << masks.units.len()) - 1);
        for (cell, &given) in puzzle.cells.iter().enumerate() {
            match usize::from(given).checked_sub(1) {
                Some(digit) => {
                    (seen[digit], lacking[digit]) =
                        (seen[digit] | masks.peers[cell], lacking[digit] & !masks.units_of[cell])
                }
                None => open |= only(cell),
            }
        }
        let mut board = Self {
            masks,
            places: [0; 9],
            marks: [0; 81],
            open,
            lacking,
            without_locks: Default::default(),
            latest_refuted: Cell::new(0),
        };
        for digit in board.digits() {
            board.places[digit] = open & !seen[digit];
            board.places[digit].members().for_each(|cell| board.marks[cell] |= 1 << digit);
        }
        for (cell, &allowed) in puzzle.marks.iter().flatten().enumerate() {
            (board.marks[cell] & !allowed as DigitSet)
                .members()
                .for_each(|digit| board.remove(digit, only(cell)));
        }
        board
    }

    pub fn digits(&self) -> std::ops::Range<usize> {
        0..self.masks.size
    }

    #[inline]
    pub fn remove(&mut self, digit: usize, cells: CellSet) {
        (self.places[digit] & cells).members().for_each(|cell| self.marks[cell] &= !(1 << digit));
        self.places[digit] &= !cells;
    }

    pub fn remove_all(&mut self, marks: Marks) {
        self.digits().for_each(|digit| self.remove(digit, marks[digit]));
    }

    /// The candidates that are not in the `solution`.
    pub fn wrong_candidates(&self, solution: &Grid) -> Marks {
        let mut wrong = self.places;
        self.open.members().for_each(|cell| wrong[usize::from(solution.cells[cell]) - 1] &= !only(cell));
        wrong
    }

    #[inline]
    pub fn place(&mut self, cell: usize, digit: usize) {
        let others = !only(cell);
        self.places.iter_mut().for_each(|places| *places &= others);
        (self.marks[cell], self.open) = (0, self.open & others);
        self.remove(digit, self.masks.peers[cell]);
        self.lacking[digit] &= !self.masks.units_of[cell];
    }

    /// The open cells that have exactly one candidate, exactly two, and exactly three.
    #[inline]
    pub fn by_candidates(&self) -> [CellSet; 3] {
        let mut at_least = [0; 4];
        for places in self.places {
            for count in (1..4).rev() {
                at_least[count] |= at_least[count - 1] & places;
            }
            at_least[0] |= places;
        }
        [0, 1, 2].map(|count| at_least[count] & !at_least[count + 1])
    }
}
