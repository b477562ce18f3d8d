//! The ways in which propagators refer to a cell of the store.

use std::ops::Not;

/// The place of one domain. Each starts out as `0..=span`, and variables that differ by a constant share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(pub u32);

impl Cell {
    /// The cell that is always 0.
    pub const ZERO: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn plus(self, offset: i64) -> CellView {
        CellView { cell: self, offset }
    }

    /// The cell's value, or its negative.
    pub fn side(self, is_negated: bool) -> Side {
        Side(2 * self.0 + u32::from(is_negated))
    }
}

/// A cell's value plus a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellView {
    pub cell: Cell,
    pub offset: i64,
}

impl CellView {
    pub fn plus(self, offset: i64) -> Self {
        self.cell.plus(self.offset + offset)
    }

    pub fn is_constant(self) -> bool {
        self.cell == Cell::ZERO
    }
}

/// A cell's value or its negative. An upper bound is a lower bound of the negative, so one piece of code serves both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Side(u32);

impl Side {
    pub fn cell(self) -> Cell {
        Cell(self.0 >> 1)
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn sign(self) -> i64 {
        if self.is_negated() { -1 } else { 1 }
    }

    /// Its place in a list that has both sides of each cell.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// That a cell of 0 and 1 is 1, or on its negated side, that it is 0. So it turns true when its side rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellLiteral(pub Side);

impl CellLiteral {
    pub const FALSE: Self = Self(Side(0));
    pub const TRUE: Self = Self(Side(1));

    /// What its side has risen to once it is true.
    pub fn threshold(self) -> i64 {
        i64::from(!self.0.is_negated())
    }

    pub fn cell(self) -> Cell {
        self.0.cell()
    }
}

impl Not for CellLiteral {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.opposite())
    }
}
