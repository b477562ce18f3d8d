//! A puzzle or a solution.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use backtrail_io::text::{Input, InputError};
use smallvec::SmallVec;

use super::variant::VariantRules;
use super::{ReadOptions, Reader, Shape, Symbols};

/// A puzzle or a solution: a [`Shape`], and its cells row by row, each a digit from 1 or 0 for a blank.
///
/// It parses from any text that a [`Reader`] accepts, and displays as one line with `.` for blanks.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(super) cells: SmallVec<[u8; 81]>,
    pub(super) shape: Shape,
    /// Pencil marks: for each cell, the digits that it may take, as bits from 0.
    pub(super) marks: Option<Box<[u32]>>,
    /// Its rules beyond those of its shape.
    pub(super) variant: Option<Arc<VariantRules>>,
}

impl Clone for Grid {
    /// The derived clone would copy cell by cell.
    #[inline]
    fn clone(&self) -> Self {
        Self {
            cells: SmallVec::from_slice(&self.cells),
            shape: self.shape,
            marks: self.marks.clone(),
            variant: self.variant.clone(),
        }
    }
}

impl Grid {
    /// A grid with these cells, or `None` if their number or a digit does not suit the shape.
    #[inline]
    pub fn new(shape: Shape, cells: &[u8]) -> Option<Self> {
        let fits = cells.len() == shape.cells()
            && usize::from(cells.iter().copied().fold(0, u8::max)) <= shape.size();
        fits.then(|| Self::from_cells(shape, cells))
    }

    /// A grid of blanks.
    pub fn empty(shape: Shape) -> Self {
        Self { cells: SmallVec::from_elem(0, shape.cells()), shape, marks: None, variant: None }
    }

    pub(super) fn from_cells(shape: Shape, cells: &[u8]) -> Self {
        Self { cells: SmallVec::from_slice(cells), shape, marks: None, variant: None }
    }

    #[inline]
    pub(super) fn classic(cells: [u8; 81]) -> Self {
        Self { cells: SmallVec::from_buf(cells), shape: Shape::CLASSIC, marks: None, variant: None }
    }

    /// The grid's shape.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The cells row by row: digits from 1, or 0 for a blank.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The number of filled cells.
    pub fn clues(&self) -> usize {
        self.cells.iter().filter(|&&digit| digit != 0).count()
    }

    /// The cells that are filled.
    pub(super) fn clue_cells(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] != 0).collect()
    }

    /// Whether it has only clues, and no rules but those of its rows, columns and boxes.
    pub(super) fn is_plain(&self) -> bool {
        !self.shape.has_diagonals() && self.marks.is_none() && self.variant.is_none()
    }

    /// The digits, as bits from 0, that the cell's own content and pencil marks allow.
    pub(super) fn allowed(&self, cell: usize) -> u32 {
        let by_content = match self.cells[cell] {
            0 => (1 << self.shape.size()) - 1,
            digit => 1 << (digit - 1),
        };
        by_content & self.marks.as_ref().map_or(u32::MAX, |marks| marks[cell])
    }

    /// A copy with one cell filled; `digit` counts from 0, as in a bit set.
    pub(super) fn with(&self, cell: usize, digit: usize) -> Self {
        let mut grid = self.clone();
        grid.cells[cell] = digit as u8 + 1;
        grid
    }

    /// Strikes a digit, counted from 0, from the cell's pencil marks.
    pub(super) fn ban(&mut self, cell: usize, digit: usize) {
        let cells = self.cells.len();
        self.marks.get_or_insert_with(|| vec![u32::MAX; cells].into())[cell] &= !(1 << digit);
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&Symbols::default().line(self))
    }
}

impl FromStr for Grid {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        Self::parse(text, &ReadOptions::new())
    }
}

impl Grid {
    /// The one puzzle in `text`. With [`ReadOptions::variants`] it may have rules of its own.
    ///
    /// # Errors
    ///
    /// If the text is not exactly one puzzle.
    pub fn parse(text: &str, options: &ReadOptions) -> Result<Self, InputError> {
        let mut reader = Reader::new(Input::from_bytes("text", text), options)?;
        match (reader.next(), reader.next()) {
            (Some(puzzle), None) => puzzle,
            _ => {
                Err(InputError::new("text", None, "expected exactly one puzzle; use a `Reader` for several"))
            }
        }
    }
}
