//! A short cut through drawn grids that all look alike.

use crate::problems::sudoku::read::Record;
use crate::problems::sudoku::read::cells::Notation;
use crate::text::Scan;

/// The text from the first row of one 9x9 grid to the first row of the next, with holes where the digits go.
/// Text that fits it would be parsed just as that was, so its cells can be picked out by their places.
pub(super) struct Stencil {
    /// For each byte, the lowest that fits, and how far above that others fit.
    lowest: Vec<u8>,
    range: Vec<u8>,
    cells: [usize; 81],
    lines: u64,
}

impl Stencil {
    /// The stencil of the grid with these `rows`, up to the `next`; `None` unless its cells are digits and dots.
    pub(super) fn new(rows: &[Scan<'_>], next: Scan<'_>) -> Option<Self> {
        let first = rows.first()?;
        let text = &first.rest[..first.rest.len() - next.rest.len()];
        let mut lowest: Vec<u8> =
            text.iter().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte }).collect();
        let mut range: Vec<u8> = text.iter().map(|byte| if byte.is_ascii_digit() { 9 } else { 0 }).collect();
        let mut cells = Vec::new();
        for row in rows {
            let start = first.rest.len() - row.rest.len();
            let line = start..start + memchr::memchr2(b'\n', b'\r', row.rest)?;
            cells.extend(line.filter(|&at| text[at].is_ascii_digit() || text[at] == b'.'));
        }
        for &cell in &cells {
            (lowest[cell], range[cell]) = (b'.', b'9' - b'.');
        }
        Some(Self { lowest, range, cells: cells.try_into().ok()?, lines: next.line - first.line })
    }

    /// The record at `scan`, if the text there fits, and moves past it.
    #[inline]
    pub(super) fn read(&self, scan: &mut Scan<'_>, notation: &Notation) -> Option<Record> {
        let (text, rest) = scan.rest.split_at_checked(self.lowest.len())?;
        let bounds = self.lowest.iter().zip(&self.range);
        // With no early exit, the test takes a few vector instructions.
        let excess = |(&byte, (&lowest, &range)): (&u8, _)| byte.wrapping_sub(lowest).saturating_sub(range);
        if text.iter().zip(bounds).map(excess).fold(0, |any, excess| any | excess) != 0 {
            return None;
        }
        let record = Record::new(scan.line, Ok(notation.usual(&self.cells.map(|cell| text[cell]))?));
        *scan = Scan { rest, line: scan.line + self.lines };
        Some(record)
    }
}
