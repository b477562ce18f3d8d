//! How digits are spelled.

use std::str::FromStr;

use super::Grid;

/// How digits are spelled. It parses from `digits`, `hex`, `letters`, `numbers`, or the symbols themselves in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols {
    /// The character of each digit, padded with zeros.
    glyphs: [u8; 25],
    /// Whether digits past 9 are written as numbers instead.
    numeric: bool,
}

/// Text that names no [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected `digits`, `hex`, `letters`, `numbers`, or 4 to 25 different ASCII letters and digits in order"
)]
#[non_exhaustive]
pub struct SymbolsError;

impl Symbols {
    /// 1 to 9, then A, B, C and so on. This is the default.
    pub const DIGITS: Self = Self { glyphs: *b"123456789ABCDEFGHIJKLMNOP", numeric: false };
    /// 0 to 9, then A, B, C and so on. Here 0 is not a blank.
    pub const HEX: Self = Self { glyphs: *b"0123456789ABCDEFGHIJKLMNO", numeric: false };
    /// A, B, C and so on.
    pub const LETTERS: Self = Self { glyphs: *b"ABCDEFGHIJKLMNOPQRSTUVWXY", numeric: false };
    /// 1, 2, ... 10, 11 and so on, with something between cells.
    pub const NUMBERS: Self = Self { numeric: true, ..Self::DIGITS };

    /// The largest grid size that these symbols can spell.
    pub fn capacity(&self) -> usize {
        self.glyphs.iter().take_while(|&&glyph| glyph != 0).count()
    }

    pub(super) fn glyphs(&self) -> &[u8] {
        &self.glyphs
    }

    /// The digit, from 1, that a character stands for in a grid of this size, whatever its case.
    pub(super) fn digit(&self, glyph: u8, size: usize) -> Option<u8> {
        self.glyphs[..size]
            .iter()
            .position(|own| own.eq_ignore_ascii_case(&glyph))
            .map(|index| index as u8 + 1)
    }

    /// The range of symbols, for messages.
    pub(super) fn describe(&self, size: usize) -> String {
        if self.numeric || size <= 9 && *self == Self::DIGITS {
            format!("1 to {size}")
        } else {
            String::from_utf8_lossy(&self.glyphs[..size.min(self.capacity())]).into_owned()
        }
    }

    fn needs_spaces(&self, grid: &Grid) -> bool {
        self.numeric && grid.shape.size() > 9
    }

    fn write_cell(&self, digit: u8, out: &mut Vec<u8>) {
        match digit {
            0 => out.push(b'.'),
            10.. if self.numeric => out.extend([b'0' + digit / 10, b'0' + digit % 10]),
            _ => out
                .push(Some(self.glyphs[usize::from(digit) - 1]).filter(|&glyph| glyph != 0).unwrap_or(b'?')),
        }
    }

    /// How a digit from 1 is spelled.
    pub(super) fn name(&self, digit: u8) -> String {
        let mut name = Vec::new();
        self.write_cell(digit, &mut name);
        String::from_utf8_lossy(&name).into_owned()
    }

    /// Appends the cells as one line, without an ending.
    #[inline]
    pub(super) fn write_line(&self, grid: &Grid, out: &mut Vec<u8>) {
        if grid.shape.size() <= 9 && self.glyphs == Self::DIGITS.glyphs {
            let glyph = |&digit: &u8| if digit == 0 { b'.' } else { b'0' + digit };
            // A known length lets the usual grid go by in whole vectors.
            return match <&[u8; 81]>::try_from(grid.cells()) {
                Ok(&(mut line)) => {
                    line.iter_mut().for_each(|cell| *cell = glyph(cell));
                    out.extend_from_slice(&line);
                }
                Err(_) => out.extend(grid.cells().iter().map(glyph)),
            };
        }
        for (cell, &digit) in grid.cells.iter().enumerate() {
            if cell > 0 && self.needs_spaces(grid) {
                out.push(b' ');
            }
            self.write_cell(digit, out);
        }
    }

    /// The cells as one line, with `.` for a blank.
    pub fn line(&self, grid: &Grid) -> String {
        let mut line = Vec::new();
        self.write_line(grid, &mut line);
        String::from_utf8(line).expect("symbols are ASCII")
    }

    /// The grid as rows, with rules around its boxes.
    pub fn picture(&self, grid: &Grid) -> String {
        let size = grid.shape.size();
        let (box_rows, box_columns) = if grid.has_boxes() { grid.shape.boxes() } else { (size, size) };
        let is_wide = self.needs_spaces(grid);
        let dashes = "-".repeat(box_columns * (2 + usize::from(is_wide)) + 1);
        let rule = format!("+{dashes}").repeat(size / box_columns) + "+\n";
        let mut out = Vec::new();
        for band in grid.cells.chunks(size * box_rows) {
            out.extend(rule.bytes());
            for row in band.chunks(size) {
                for part in row.chunks(box_columns) {
                    out.extend(b"| ");
                    for &digit in part {
                        if is_wide && digit < 10 {
                            out.push(b' ');
                        }
                        self.write_cell(digit, &mut out);
                        out.push(b' ');
                    }
                }
                out.extend(b"|\n");
            }
        }
        String::from_utf8_lossy(&out).into_owned() + &rule
    }
}

impl Default for Symbols {
    fn default() -> Self {
        Self::DIGITS
    }
}

impl FromStr for Symbols {
    type Err = SymbolsError;

    fn from_str(text: &str) -> Result<Self, SymbolsError> {
        let listed = text.as_bytes();
        let is_new = |(index, glyph): (usize, &u8)| {
            glyph.is_ascii_alphanumeric()
                && !listed[..index].iter().any(|other| other.eq_ignore_ascii_case(glyph))
        };
        match text.to_ascii_lowercase().as_str() {
            "digits" => Ok(Self::DIGITS),
            "hex" => Ok(Self::HEX),
            "letters" => Ok(Self::LETTERS),
            "numbers" => Ok(Self::NUMBERS),
            _ if (4..=25).contains(&listed.len()) && listed.iter().enumerate().all(is_new) => {
                let mut glyphs = [0; 25];
                glyphs[..listed.len()].copy_from_slice(listed);
                Ok(Self { glyphs, numeric: false })
            }
            _ => Err(SymbolsError),
        }
    }
}
