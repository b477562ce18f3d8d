//! A short cut through drawn grids that all look alike.

use backtrail_io::text::Scan;

use crate::read::Puzzle;
use crate::read::spelling::cells::Notation;

const VECTOR: usize = 32;

/// The text from the first row of one 9x9 grid to the first row of the next, with holes where the digits go.
/// Text that fits it would be parsed just as that was, so its cells can be picked out by their places.
pub(super) struct Stencil {
    /// For each byte, the lowest that fits, and how far above that others fit.
    lowest: Vec<u8>,
    range: Vec<u8>,
    cells: [usize; 81],
    length: usize,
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
        // Any bytes fit in the padding, which lets the test run in whole vectors.
        let padded = text.len().next_multiple_of(VECTOR);
        lowest.resize(padded, 0);
        range.resize(padded, u8::MAX);
        Some(Self {
            lowest,
            range,
            length: text.len(),
            cells: cells.try_into().ok()?,
            lines: next.line - first.line,
        })
    }

    /// The puzzle at `scan`, if the text there fits, and moves past it.
    #[inline(always)]
    pub(super) fn read(&self, scan: &mut Scan<'_>, notation: &Notation) -> Option<Puzzle> {
        let text = scan.rest.get(..self.lowest.len())?;
        let [text_parts, lowest, range] =
            [text, &self.lowest, &self.range].map(|bytes| bytes.as_chunks::<VECTOR>().0);
        let mut excess = [0; VECTOR];
        for ((text, lowest), range) in text_parts.iter().zip(lowest).zip(range) {
            for at in 0..VECTOR {
                excess[at] |= text[at].wrapping_sub(lowest[at]).saturating_sub(range[at]);
            }
        }
        let mut cells = [0; 81];
        for (cell, &at) in cells.iter_mut().zip(&self.cells) {
            *cell = text[at];
        }
        let puzzle = notation.usual(&cells).filter(|_| excess == [0; VECTOR])?;
        *scan = Scan { rest: &scan.rest[self.length..], line: scan.line + self.lines };
        Some(puzzle)
    }
}
