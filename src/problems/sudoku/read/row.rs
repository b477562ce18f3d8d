//! The ways to read the cells off the rows of a drawn grid.

use super::cells::{self, Token};

/// One way to cut a row into cells. All the rows of a grid are read the same way, so that a row with a
/// cell too few cannot pass by being read another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// Each character is a cell: `53. .7. ...`.
    Characters,
    /// Each word is a cell: `12 -1 7`.
    Words,
    /// Each field is a cell, empty or not: `5,3,,,7`.
    Fields,
    /// Every second character between bars is a cell, space or not: `| 5 3   |`.
    Spaced,
}

/// Old files draw their boxes with `!`.
fn is_separator(byte: &u8) -> bool {
    cells::is_separator(*byte) || *byte == b'!'
}

impl Reading {
    pub(super) const ALL: [Self; 4] = [Self::Characters, Self::Words, Self::Fields, Self::Spaced];

    /// Appends the cells of `row`, and returns how many there were.
    pub(super) fn read(self, row: &[u8], tokens: &mut Vec<Token>) -> usize {
        let before = tokens.len();
        let between_bars = || row.trim_ascii().split(|&byte| byte == b'|').filter(|part| !part.is_empty());
        match self {
            Self::Characters => tokens.extend(row.iter().filter(|byte| !is_separator(byte))),
            Self::Words => {
                tokens.extend(row.split(is_separator).filter(|word| !word.is_empty()).map(cells::token))
            }
            Self::Fields => match b",;\t".iter().find(|delimiter| row.contains(delimiter)) {
                Some(delimiter) => {
                    // A row that spells its blanks out does not mean one by its trailing delimiter.
                    let is_spelled =
                        |field: &[u8]| !field.trim_ascii().is_empty() && cells::is_blank(cells::token(field));
                    let has_spelled_blanks = row.split(|byte| byte == delimiter).any(is_spelled);
                    let row = row.strip_suffix(&[*delimiter]).filter(|_| has_spelled_blanks).unwrap_or(row);
                    tokens.extend(row.split(|byte| byte == delimiter).map(cells::token));
                }
                None if row.contains(&b'|') => tokens.extend(between_bars().map(cells::token)),
                None => {}
            },
            Self::Spaced => {
                let is_spaced =
                    |part: &[u8]| part.len() % 2 == 1 && part.iter().step_by(2).all(|&byte| byte == b' ');
                if row.contains(&b'|') && between_bars().all(is_spaced) {
                    let characters = between_bars().flat_map(|part| part.iter().skip(1).step_by(2));
                    tokens.extend(characters.map(|&byte| if byte == b' ' { b'.' } else { byte }));
                }
            }
        }
        tokens.len() - before
    }

    /// The cells of `row`.
    pub(super) fn cells(self, row: &[u8]) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.read(row, &mut tokens);
        tokens
    }
}

/// The cells of `row` by the reading that comes nearest to `size` of them.
pub(super) fn nearest(row: &[u8], size: usize) -> Vec<Token> {
    let mut best = Reading::Characters.cells(row);
    for reading in &Reading::ALL[1..] {
        if best.len() != size {
            best = std::cmp::min_by_key(best, reading.cells(row), |cells| {
                (cells.len().abs_diff(size), cells.contains(&cells::UNKNOWN))
            });
        }
    }
    best
}

/// Whether a line has nothing but separators.
pub(super) fn is_empty(row: &[u8]) -> bool {
    row.iter().all(is_separator)
}

/// The width of a box, if bars mark the boxes off.
pub(super) fn box_width(row: &[u8], reading: Reading, size: usize) -> Option<usize> {
    let boxes = row.trim_ascii().split(|&byte| byte == b'|').filter(|part| !part.is_empty()).count();
    (reading != Reading::Fields && (2..size).contains(&boxes) && size.is_multiple_of(boxes))
        .then(|| size / boxes)
}

/// Reads a whole grid's rows in the first way that gives each exactly `size` cells. Failing that,
/// returns the first wrong row and its number of cells, by the reading that suits the most rows.
pub(super) fn read_all(rows: &[&[u8]], size: usize) -> Result<(Vec<Token>, Reading), (usize, usize)> {
    let mut tokens = Vec::with_capacity(size * size);
    for reading in Reading::ALL {
        tokens.clear();
        if rows.iter().all(|row| reading.read(row, &mut tokens) == size) {
            return Ok((tokens, reading));
        }
    }
    if let Some(tokens) = without_padding(rows, size) {
        return Ok((tokens, Reading::Fields));
    }
    let lengths =
        Reading::ALL.map(|reading| rows.iter().map(|row| reading.cells(row).len()).collect::<Vec<_>>());
    let distance = |lengths: &&Vec<usize>| lengths.iter().map(|length| length.abs_diff(size)).sum::<usize>();
    let best = lengths.iter().min_by_key(distance).into_iter().flatten().copied();
    Err(best.enumerate().find(|&(_, length)| length != size).unwrap_or_default())
}

/// The cells of delimited rows that have empty columns around the grid, if it is clear where the grid is.
fn without_padding(rows: &[&[u8]], size: usize) -> Option<Vec<Token>> {
    let delimiter = *b",;\t".iter().find(|delimiter| rows[0].contains(delimiter))?;
    let table: Vec<Vec<&[u8]>> =
        rows.iter().map(|row| row.split(|&byte| byte == delimiter).collect()).collect();
    let width = table[0].len();
    if width < size || table.iter().any(|row| row.len() != width) {
        return None;
    }
    let is_used = |&column: &usize| table.iter().any(|row| !row[column].trim_ascii().is_empty());
    let (first, last) = ((0..width).find(is_used)?, (0..width).rfind(is_used)?);
    let mut starts = (last + 1).saturating_sub(size)..=first.min(width - size);
    let start = starts.next().filter(|_| starts.next().is_none())?;
    Some(table.iter().flat_map(|row| &row[start..start + size]).map(|field| cells::token(field)).collect())
}
