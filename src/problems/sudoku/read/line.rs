//! A whole puzzle on one line, perhaps among other fields.

use super::cells::{self, Token};
use super::{Puzzle, ReadOptions};
use crate::text::escape::excerpt;
use crate::text::fields;

const PENCIL_MARKS: usize = 729;

/// The fields of a line, between any of the separators that collections use.
pub(super) fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_separator = |&byte: &u8| cells::is_separator(byte) || matches!(byte, b'/' | b'=' | b'#');
    line.split(is_separator).filter(|field| !field.is_empty())
}

/// Whether nine tenths of these tokens could be cells of a grid of this size.
pub(super) fn is_cell_like(tokens: &[Token], size: usize, options: &ReadOptions) -> bool {
    let is_cell = |&&token: &&Token| match &options.symbols {
        _ if cells::is_blank(token) => true,
        Some(symbols) if symbols.digit(token, size).is_some() => true,
        _ if size <= 9 => options.symbols.is_none() && (b'1'..=b'0' + size as u8).contains(&token),
        _ => token.is_ascii_digit() || cells::is_large(token),
    };
    10 * tokens.iter().filter(is_cell).count() >= 9 * tokens.len()
}

pub(super) fn has_blank(tokens: &[Token]) -> bool {
    tokens.iter().any(|&token| cells::is_blank(token))
}

/// Whether `field` has the length and the looks of a whole grid.
pub(super) fn is_grid(field: &[u8], size: usize, options: &ReadOptions) -> bool {
    (field.len() == size * size || size == 9 && field.len() == PENCIL_MARKS)
        && is_cell_like(field, size, options)
}

/// What a line holds.
pub(super) enum Found<'a> {
    /// A field of the right length, and the full grid beside it if there is one.
    Field {
        puzzle: &'a [u8],
        solution: Option<&'a [u8]>,
    },
    /// The right number of cells, with separators between them.
    Spread(Vec<Token>),
    /// Something that looks like a puzzle, with this many cells.
    Miscounted(usize),
    TwoPuzzles,
    Nothing,
}

impl Found<'_> {
    pub(super) fn is_whole(&self) -> bool {
        matches!(self, Self::Field { .. } | Self::Spread(_))
    }
}

/// Looks for a puzzle of this size in a line that has been through [`cells::to_ascii`].
pub(super) fn find<'a>(line: &'a [u8], size: usize, options: &ReadOptions) -> Found<'a> {
    let wanted = size * size;
    let (mut puzzle, mut full, mut near_miss, mut full_near_miss) = (None, None, None, None);
    for field in
        fields(line).filter(|field| field.len() > wanted / 4 + 2 && is_cell_like(field, size, options))
    {
        // In hex, 0 is a digit, so a solution has as many as it has rows.
        let is_open =
            field.iter().filter(|&&token| cells::is_blank(token)).count() > if size > 9 { size } else { 0 };
        match (is_grid(field, size, options), is_open) {
            (true, true) if puzzle.is_some() && !options.wants_solutions => return Found::TwoPuzzles,
            (true, true) if puzzle.is_none() => puzzle = Some(field),
            (true, _) if full.is_some() => puzzle = puzzle.or(full.replace(field)),
            (true, _) => full = Some(field),
            (false, true) => near_miss = near_miss.or(Some(field)),
            (false, false) => full_near_miss = full_near_miss.or(Some(field)),
        }
    }
    // A solution must never be taken for the damaged puzzle beside it.
    match (puzzle, near_miss, full) {
        (Some(puzzle), ..) => Found::Field { puzzle, solution: full.or(full_near_miss) },
        (None, None, Some(puzzle)) => Found::Field { puzzle, solution: None },
        _ => match (spread(line, size, options), near_miss.or(full_near_miss)) {
            (Some(tokens), _) if tokens.len() == wanted => Found::Spread(tokens),
            (_, Some(field)) => Found::Miscounted(field.len()),
            (Some(tokens), None) => Found::Miscounted(tokens.len()),
            (None, None) => Found::Nothing,
        },
    }
}

/// The cells of a line that separates every cell, or groups of equally many. A name may come before or after.
fn spread(line: &[u8], size: usize, options: &ReadOptions) -> Option<Vec<Token>> {
    let wanted = size * size;
    let line = line.trim_ascii_end();
    let inner = line.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]")).unwrap_or(line);
    let delimiter =
        b",;\t".iter().find(|delimiter| inner.iter().filter(|byte| byte == delimiter).count() > wanted / 2);
    let mut parts: Vec<&[u8]> = match delimiter {
        Some(delimiter) => inner.split(|byte| byte == delimiter).collect(),
        None => {
            let mut columns = line.split(|byte| b",;\t".contains(byte));
            fields(columns.find(|column| fields(column).count() > wanted / 2).unwrap_or(line)).collect()
        }
    };
    let is_name = |part: &[u8]| cells::token(part) == cells::UNKNOWN && !is_cell_like(part, size, options);
    // A trailing delimiter can only be told from a blank cell if no other cell is empty.
    if parts.iter().position(|part| part.is_empty()) == Some(wanted) {
        parts.pop_if(|part| part.is_empty());
    }
    parts.pop_if(|part| is_name(part));
    let parts = &parts[parts.iter().take_while(|part| is_name(part)).count()..];
    let tokens: Vec<Token> = if parts.len() > wanted / 2 {
        parts.iter().map(|part| cells::token(part)).collect()
    } else if parts.len() > 1 && parts.iter().all(|part| part.len() == parts[0].len()) {
        parts.concat()
    } else {
        return None;
    };
    is_cell_like(&tokens, size, options).then_some(tokens)
}

/// The puzzle that [`find`] found in `line`.
pub(super) fn decode(
    found: &Found<'_>,
    line: &[u8],
    size: usize,
    options: &ReadOptions,
) -> Result<Puzzle, String> {
    let shape = options.shape(size, None);
    let miscount = |found| cells::miscount("the puzzle", found, "cell", size * size, size);
    match found {
        Found::Field { puzzle, .. } if puzzle.len() == PENCIL_MARKS => cells::decode_marks(puzzle, shape),
        Found::Field { puzzle: tokens, .. } => cells::decode(tokens, shape, options).map_err(|fault| fault.1),
        Found::Spread(tokens) => cells::decode(tokens, shape, options).map_err(|fault| fault.1),
        Found::Miscounted(found) => Err(miscount(*found)),
        Found::TwoPuzzles => Err("the line holds two puzzles; give each a line of its own".to_owned()),
        Found::Nothing => match fields(line).find(|field| field.len() == size * size) {
            Some(tokens) => cells::decode(tokens, shape, options).map_err(|fault| fault.1),
            None if !line.is_empty() && is_cell_like(line, size, options) => Err(miscount(line.len())),
            None => Err(format!(
                "{} is not a puzzle of {} cells; correct it, or start the line with `#` to make it a comment",
                excerpt(&fields::decode(line)),
                size * size
            )),
        },
    }
}

/// The puzzle in one field of a table or one string of a list.
pub(super) fn parse(text: &[u8], size: usize, options: &ReadOptions) -> Result<Puzzle, String> {
    let text = cells::to_ascii(text);
    let text: Vec<u8> = text.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).collect();
    decode(&find(&text, size, options), text.trim_ascii(), size, options)
}
