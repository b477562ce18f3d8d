//! The geometry of a grid: its boxes and the groups of cells that hold each digit once.

use std::fmt;

/// The size of a grid, the shape of its boxes, and whether its diagonals count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    box_rows: u8,
    box_columns: u8,
    diagonals: bool,
}

/// A size or box shape that is not supported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the size must be 4, 6, 8, 9, 12, 16 or 25, with boxes of at least 2x2 that hold that many cells")]
#[non_exhaustive]
pub struct ShapeError;

impl Shape {
    /// The usual 9x9 grid.
    pub const CLASSIC: Self = Self { box_rows: 3, box_columns: 3, diagonals: false };
    /// The supported sizes, in the order in which a reader tries them.
    pub const SIZES: [usize; 7] = [9, 4, 6, 8, 12, 16, 25];

    /// A grid with the usual boxes: square if they can be, and else 2x3, 2x4 or 3x4.
    ///
    /// # Errors
    ///
    /// Unless `size` is one of [`SIZES`](Self::SIZES).
    pub fn new(size: usize) -> Result<Self, ShapeError> {
        let rows =
            (2..=5).rfind(|&rows| rows * rows <= size && size.is_multiple_of(rows)).ok_or(ShapeError)?;
        Self::with_boxes(rows, size / rows)
    }

    /// A grid whose boxes have this many rows and columns.
    ///
    /// # Errors
    ///
    /// Unless both are at least 2 and their product is one of [`SIZES`](Self::SIZES).
    pub fn with_boxes(rows: usize, columns: usize) -> Result<Self, ShapeError> {
        if rows.min(columns) >= 2 && Self::SIZES.contains(&rows.saturating_mul(columns)) {
            Ok(Self { box_rows: rows as u8, box_columns: columns as u8, diagonals: false })
        } else {
            Err(ShapeError)
        }
    }

    /// The same grid, where each of the two diagonals must also hold every digit (Sudoku X), or need not.
    #[must_use]
    pub fn with_diagonals(self, diagonals: bool) -> Self {
        Self { diagonals, ..self }
    }

    /// The number of digits, rows and columns.
    pub fn size(self) -> usize {
        usize::from(self.box_rows * self.box_columns)
    }

    /// The number of cells.
    pub fn cells(self) -> usize {
        self.size() * self.size()
    }

    /// The rows and columns of one box.
    pub fn boxes(self) -> (usize, usize) {
        (self.box_rows.into(), self.box_columns.into())
    }

    /// Whether each diagonal must hold every digit.
    pub fn has_diagonals(self) -> bool {
        self.diagonals
    }

    /// A cell's name, such as `r1c2` for the cell 1.
    pub fn cell_name(self, cell: usize) -> String {
        format!("r{}c{}", cell / self.size() + 1, cell % self.size() + 1)
    }

    /// No puzzle with fewer clues has exactly one solution.
    pub(super) fn fewest_clues(self) -> usize {
        // Two digits that are both missing could be swapped; the larger bounds have been proved by exhaustion.
        match self.size() {
            size if self.diagonals => size - 1,
            4 => 4,
            6 => 8,
            9 => 17,
            size => size - 1,
        }
    }

    /// The units that contain `cell`.
    pub(super) fn units_of(self, cell: usize) -> impl Iterator<Item = Unit> {
        let (size, (box_rows, box_columns)) = (self.size(), self.boxes());
        let (row, column) = (cell / size, cell % size);
        let units = [
            Some(Unit::Row(row)),
            Some(Unit::Column(column)),
            Some(Unit::Box(row / box_rows * box_rows + column / box_columns)),
            (self.diagonals && row == column).then_some(Unit::Diagonal(0)),
            (self.diagonals && row + column == size - 1).then_some(Unit::Diagonal(1)),
        ];
        units.into_iter().flatten()
    }
}

/// A group of cells that holds each digit once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Row(usize),
    Column(usize),
    Box(usize),
    Diagonal(usize),
}

impl Unit {
    /// More than any [`index`](Self::index).
    pub(super) const MAX: usize = 3 * 25 + 2;

    /// The unit with this [`index`](Self::index).
    pub(super) fn at(index: usize, size: usize) -> Self {
        [Self::Row, Self::Column, Self::Box, Self::Diagonal][index / size](index % size)
    }

    /// The unit's place among those of a grid of this size.
    pub(super) fn index(self, size: usize) -> usize {
        match self {
            Self::Row(row) => row,
            Self::Column(column) => size + column,
            Self::Box(number) => 2 * size + number,
            Self::Diagonal(number) => 3 * size + number,
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(row) => write!(formatter, "row {}", row + 1),
            Self::Column(column) => write!(formatter, "column {}", column + 1),
            Self::Box(number) => write!(formatter, "box {}", number + 1),
            Self::Diagonal(_) => formatter.write_str("a diagonal"),
        }
    }
}
