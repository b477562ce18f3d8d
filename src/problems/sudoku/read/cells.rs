//! From the text of cells to a grid: the step that every layout shares.
//!
//! A layout first reduces each cell to a one-byte *token*: its ASCII character, `NUMBER + n` for a number
//! from 10 up, or [`UNKNOWN`]. What the tokens mean is decided here, for a whole puzzle at a time.

use std::borrow::Cow;

use super::{Puzzle, ReadOptions};
use crate::problems::sudoku::{Grid, Shape, Symbols};
use crate::text::fields;

pub(super) type Token = u8;

const NUMBER: Token = 128;
/// Anything that is neither one ASCII character nor a small number.
pub(super) const UNKNOWN: Token = 255;

pub(super) fn is_blank(token: Token) -> bool {
    matches!(token, b'.' | b'0' | b'_' | b'-' | b'*' | b'x' | b'X' | b'?')
}

pub(super) fn is_separator(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b',' | b';' | b':' | b'|' | b'"' | b'\'' | b'[' | b']' | b'(' | b')' | b'{' | b'}'
    )
}

/// Whether the token could stand for a digit above 9.
pub(super) fn is_large(token: Token) -> bool {
    token.is_ascii_alphabetic() && !is_blank(token) || (NUMBER..UNKNOWN).contains(&token)
}

/// The token for the whole text of one cell.
pub(super) fn token(text: &[u8]) -> Token {
    let text = match text.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        plain => plain,
    };
    // Data frames write whole numbers as `5.0`, and numpy as `5.`.
    let whole = text
        .strip_suffix(b".0")
        .or(text.strip_suffix(b"."))
        .filter(|whole| whole.last().is_some_and(u8::is_ascii_digit));
    match *whole.unwrap_or(text) {
        [single] | [b'0', single @ b'0'..=b'9'] => single,
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => NUMBER + 10 * (tens - b'0') + (ones - b'0'),
        [] | [b'-', b'1'] | [b'-', b'-'] | [b'.', b'.'] | [b'_', b'_'] => b'.',
        _ if [&b"null"[..], b"none", b"nan", b"na"].iter().any(|word| word.eq_ignore_ascii_case(text)) => {
            b'.'
        }
        _ => UNKNOWN,
    }
}

/// The line with one byte for each character: box drawing becomes `|` and `=`, dots `.`, and the rest [`UNKNOWN`].
pub(super) fn to_ascii(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() {
        return line.into();
    }
    let simplify = |character| match character {
        '\0'..='\x7f' => character as u8,
        '│' | '┃' | '║' | '╎' | '╏' | '┆' | '┇' | '┊' | '┋' | '¦' => b'|',
        '─'..='╿' => b'=',
        '·' | '•' | '∙' | '⋅' | '□' => b'.',
        '–' | '—' | '−' => b'-',
        '“' | '”' => b'"',
        '０'..='９' => b'0' + (character as u32 - '０' as u32) as u8,
        _ if character.is_whitespace() => b' ',
        _ => UNKNOWN,
    };
    fields::decode(line)
        .chars()
        .filter(|character| !matches!(character, '\u{200b}' | '\u{feff}'))
        .map(simplify)
        .collect()
}

/// A fault, with the index of the cell that it is in if it is in one.
pub(super) type Fault = (Option<usize>, String);

/// Whether these are the usual 81 characters. With no early exit, the test takes a few vector instructions.
#[inline]
pub(super) fn is_classic(text: &[u8; 81]) -> bool {
    let is_foreign = |character: u8| (character.wrapping_sub(b'0') > 9) & (character != b'.');
    text.iter().fold(0, |any, &character| any | u8::from(is_foreign(character))) == 0
}

/// The grid for text that [`is_classic`].
#[inline]
pub(super) fn classic_grid(text: &[u8; 81]) -> Grid {
    let mut cells = *text;
    // A dot comes before the digits.
    cells.iter_mut().for_each(|cell| *cell = cell.saturating_sub(b'0'));
    Grid::classic(cells)
}

/// The grid for the usual 81 characters; `None` for anything else, valid or not.
#[inline]
pub(super) fn classic(text: &[u8]) -> Option<Grid> {
    <&[u8; 81]>::try_from(text).ok().filter(|text| is_classic(text)).map(classic_grid)
}

/// The puzzle of a given shape that exactly `shape.cells()` tokens spell.
pub(super) fn decode(tokens: &[Token], shape: Shape, options: &ReadOptions) -> Result<Puzzle, Fault> {
    if options.is_plain()
        && shape == Shape::CLASSIC
        && let Some(grid) = classic(tokens)
    {
        return Ok(Puzzle { grid, symbols: Symbols::DIGITS });
    }
    let size = shape.size();
    let symbols =
        options.symbols.map_or_else(|| guess_symbols(tokens, size), Ok).map_err(|message| (None, message))?;
    let mut grid = Grid::empty(shape);
    for (index, (cell, &token)) in grid.cells.iter_mut().zip(tokens).enumerate() {
        let number = token
            .checked_sub(NUMBER)
            .filter(|&number| symbols == Symbols::NUMBERS && usize::from(number) <= size);
        let Some(digit) = symbols.digit(token, size).or(number).or(is_blank(token).then_some(0)) else {
            let found = match token {
                b' '..=b'~' => format!("`{}`", char::from(token)),
                NUMBER..=254 => format!("`{}`", token - NUMBER),
                _ => "something else".to_owned(),
            };
            let (row, column, known) = (index / size + 1, index % size + 1, symbols.describe(size));
            return Err((
                Some(index),
                format!(
                    "r{row}c{column} holds {found}, not one of {known} or a blank (`.` or `0`); correct it, or see --symbols and --size"
                ),
            ));
        };
        *cell = digit;
    }
    Ok(Puzzle { grid, symbols })
}

fn guess_symbols(tokens: &[Token], size: usize) -> Result<Symbols, String> {
    let has = |test: &dyn Fn(Token) -> bool| tokens.iter().any(|&token| test(token));
    if size <= 9 {
        return Ok(Symbols::DIGITS);
    }
    let zeros = tokens.iter().filter(|&&token| token == b'0').count();
    let has_other_blanks = has(&|token| token != b'0' && is_blank(token));
    if !has(&|token| token.is_ascii_alphabetic() && !is_blank(token)) {
        let may_count_from_zero =
            zeros > 0 && has_other_blanks && !has(&|token| usize::from(token) == usize::from(NUMBER) + size);
        return match may_count_from_zero {
            true => Err("`0` and another blank are both used; number the digits from 1, or name the symbols with --symbols".to_owned()),
            false => Ok(Symbols::NUMBERS),
        };
    }
    if !has(&|token| matches!(token, b'1'..=b'9')) {
        Ok(Symbols::LETTERS)
    } else if zeros > size || has(&|token| Symbols::DIGITS.digit(token, size) == Some(size as u8)) {
        Ok(Symbols::DIGITS)
    } else if zeros > 0 && (has_other_blanks || zeros == size) {
        Ok(Symbols::HEX)
    } else {
        let [digits, hex] = [Symbols::DIGITS, Symbols::HEX].map(|symbols| symbols.describe(size));
        Err(format!(
            "the symbols could be {digits} or {hex}; say which with --symbols digits or --symbols hex"
        ))
    }
}

/// A 9x9 grid of pencil marks: nine characters for each cell, each its digit or a blank.
pub(super) fn decode_marks(text: &[u8], shape: Shape) -> Result<Puzzle, String> {
    let mut marks = vec![0_u32; 81];
    for (index, &character) in text.iter().enumerate() {
        let (cell, digit) = (index / 9, index % 9);
        if usize::from(character) == usize::from(b'1') + digit {
            marks[cell] |= 1 << digit;
        } else if !is_blank(character) {
            return Err(format!("pencil mark {} must be `{}` or `.`; correct it", index + 1, digit + 1));
        }
    }
    let given = |marks: &u32| if marks.is_power_of_two() { marks.ilog2() as u8 + 1 } else { 0 };
    let grid = Grid { cells: marks.iter().map(given).collect(), shape, marks: Some(marks.into()) };
    Ok(Puzzle { grid, symbols: Symbols::DIGITS })
}

/// How far a record is from the right length, in words.
pub(super) fn miscount(subject: &str, found: usize, noun: &str, wanted: usize, size: usize) -> String {
    let remedy = if found < wanted { "add what is missing" } else { "remove what is extra" };
    let plural = if found == 1 { "" } else { "s" };
    format!("{subject} has {found} {noun}{plural}, but a {size}x{size} grid needs {wanted}; {remedy}")
}
