//! Telling the rows of a drawn grid from the lines around them.

use super::cells::{self, Token};
use super::row::{self, Reading};
use super::{ReadOptions, line};

pub(super) enum Kind {
    Gap,
    Rule,
    Title,
    /// Too short to be a row, unless it interrupts a grid: a count or a grid's number.
    Short,
    Row,
    /// Long enough to be a puzzle of its own.
    Long,
}

/// A damaged row may have this many things in it that are not cells. A title has more.
const MAX_STRAYS: usize = 2;

/// What a line is, in a file of grids of this size that uses these `blanks`; a space stands for an empty field.
pub(super) fn classify(text: &[u8], size: usize, blanks: &[u8], options: &ReadOptions) -> Kind {
    // The usual rows and rules are told without allocating.
    let marks = || text.iter().filter(|&&byte| !cells::is_separator(byte));
    if size <= 9 && marks().count() == size && marks().all(|&byte| byte.is_ascii_digit() || byte == b'.') {
        return Kind::Row;
    } else if text.contains(&b'+') && marks().all(|byte| b"+-=".contains(byte)) {
        return Kind::Rule;
    }
    let (cells, characters) = (row::nearest(text, size), Reading::Characters.cells(text));
    let unknown = cells.iter().filter(|&&token| token == cells::UNKNOWN).count();
    // In a row such as `12 -1 null 7`, it is the words that are cells, and not their characters.
    let is_spelled_out = cells.len() == size && characters.len() != size && unknown <= size / 4;
    if row::is_empty(text) {
        if cells.len() >= size && blanks.contains(&b' ') { Kind::Row } else { Kind::Gap }
    } else if is_rule(text, &cells, size, blanks) {
        Kind::Rule
    } else if text.len() >= size * size && line::find(text, size, options).is_whole() {
        Kind::Long
    } else if strays(if is_spelled_out { &cells } else { &characters }, size, options) > MAX_STRAYS {
        Kind::Title
    } else if cells.len() > 3 * size {
        Kind::Long
    } else if characters.len() <= size / 2 && !is_spelled_out {
        Kind::Short
    } else {
        Kind::Row
    }
}

/// Whether a line is drawn with signs, other than as a row of the file's own blanks.
fn is_rule(text: &[u8], cells: &[Token], size: usize, blanks: &[u8]) -> bool {
    let has_symbols = text.iter().any(|&byte| byte.is_ascii_alphanumeric() || byte == cells::UNKNOWN);
    let has_foreign_sign = cells.iter().any(|token| b"-_*~".contains(token) && !blanks.contains(token));
    let has_dashes = text.windows(2).any(|pair| pair == b"--");
    let may_be_dashed_row = blanks.contains(&b'-') && cells.len().abs_diff(size) <= 1;
    !has_symbols
        && (text.contains(&b'+')
            || text.contains(&b'=')
            || has_foreign_sign
            || has_dashes && !may_be_dashed_row)
}

/// The tokens that a row cannot have: letters that are no symbol or come twice, and anything unknown.
fn strays(tokens: &[Token], size: usize, options: &ReadOptions) -> usize {
    let is_symbol = |letter: u8| match options.symbols {
        Some(symbols) => symbols.digit(letter, size).is_some(),
        None => size > 9 && usize::from(letter - b'A') < size,
    };
    let mut is_seen = [false; 26];
    let is_stray = |token: &&Token| match token.to_ascii_uppercase() {
        letter @ b'A'..=b'Z' if !cells::is_blank(letter) => {
            std::mem::replace(&mut is_seen[usize::from(letter - b'A')], true) || !is_symbol(letter)
        }
        other => other == cells::UNKNOWN,
    };
    tokens.iter().filter(is_stray).count()
}
