//! The syntax of nested lists in Python, NumPy and C, and the grid that such a list spells.
//!
//! A *value* is the text of a word, a string or a whole bracket. Nothing is built from it until it is needed.

use std::borrow::Cow;

use super::Puzzle;
use super::cells::{self, Notation, Token};

/// One thing inside a bracket: a value, and the key or variable that names it.
pub(super) type Member<'a> = (Option<&'a [u8]>, &'a [u8]);

/// For each byte, whether it can start a string, a comment or a bracket, or end a bracket.
const IS_SYNTAX: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] =
            matches!(byte, b'"' | b'\'' | b'#' | b'/' | b'[' | b'{' | b'(' | b']' | b'}' | b')');
        byte += 1;
    }
    table
};

pub(super) fn opens(text: &[u8]) -> bool {
    matches!(text.first(), Some(b'[' | b'{' | b'('))
}

pub(super) fn closes(text: &[u8]) -> bool {
    matches!(text.first(), Some(b']' | b'}' | b')'))
}

pub(super) fn is_list_of_rows(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    opens(text) && opens(text[1..].trim_ascii_start())
}

/// `text` from its next value or closing bracket on, or from a comment that has not ended yet.
/// Markdown's fences count as comments.
pub(super) fn skip_filler(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [0..=b' ' | b',' | b';' | b':' | b'=', rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            [b'#' | b'/', ..] | [b'`', b'`', b'`', ..] => match comment_length(text) {
                Some(length) => &text[length..],
                None => return text,
            },
            _ => return text,
        }
    }
}

fn comment_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'*', ..] => memchr::memmem::find(text, b"*/").map(|at| at + 2),
        _ => memchr::memchr2(b'\n', b'\r', text),
    }
}

/// No string runs over a line's end, so an apostrophe in prose does no harm.
fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr3(text[0], b'\\', b'\n', text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            b'\n' => return Some(at),
            _ => return Some(at + 1),
        }
    }
}

/// The value that `text` starts with; `None` if the text ends inside it.
pub(super) fn value(text: &[u8]) -> Option<&[u8]> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match *text.get(at)? {
            b'"' | b'\'' => at += string_length(&text[at..])?,
            b'#' | b'/' => at += comment_length(&text[at..])?,
            b'[' | b'{' | b'(' => (at, depth) = (at + 1, depth + 1),
            b']' | b'}' | b')' => (at, depth) = (at + 1, depth.saturating_sub(1)),
            _ if depth > 0 => at += text[at..].iter().position(|&byte| IS_SYNTAX[usize::from(byte)])?,
            // A call such as `array(` is a word, so what it wraps stands for itself.
            _ => {
                at = text.iter().position(|&byte| byte <= b' ' || b",;:=[]{}()\"'#/".contains(&byte))?;
                at += usize::from(text[at] == b'(');
            }
        }
        if depth == 0 {
            return Some(&text[..at]);
        }
    }
}

/// The key that `text` starts with, if any, and the text from its value on; `None` if the text ends too soon.
pub(super) fn split_key(text: &[u8]) -> Option<(Option<&[u8]>, &[u8])> {
    if opens(text) {
        return Some((None, text));
    }
    let word = value(text)?;
    let mut after = text[word.len()..].trim_ascii_start();
    if !matches!(after.first()?, b':' | b'=') {
        return Some((None, text));
    }
    after = skip_filler(after);
    while let call @ [_, .., b'('] = if opens(after) { &[] } else { value(after)? } {
        after = skip_filler(&after[call.len()..]);
    }
    Some((Some(word), after))
}

/// What a bracket holds. If the text ends inside a bracket, that is the last member, as far as it goes.
pub(super) fn members(bracket: &[u8]) -> impl Iterator<Item = Member<'_>> {
    let mut rest = if opens(bracket) { &bracket[1..] } else { &[] };
    let next = move || {
        let (key, text) = split_key(skip_filler(rest))?;
        let value = value(text).or(opens(text).then_some(text))?;
        rest = &text[value.len()..];
        Some((key, value))
    };
    std::iter::from_fn(next).filter(|(_, value)| !closes(value) && !matches!(value, [_, .., b'(']))
}

/// The text that a string stands for, or a word as it is.
#[inline]
pub(super) fn unquote(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        [b'"' | b'\'', inner @ .., b'"' | b'\''] if !inner.contains(&b'\\') => inner.into(),
        [b'"' | b'\'', inner @ .., b'"' | b'\''] => {
            let text = serde_json::from_slice::<String>(&[b"\"", inner, b"\""].concat());
            text.map_or(inner.into(), |text| text.into_bytes().into())
        }
        word => word.into(),
    }
}

/// The name that a key or a label spells.
pub(super) fn name(value: &[u8]) -> String {
    String::from_utf8_lossy(&unquote(value)).into_owned()
}

/// The characters of nine lists of nine, if each cell is one character: `[[5, 3, 0, ...], ...]`.
fn digits_of_rows(list: &[u8]) -> Option<[u8; 81]> {
    const ROW: usize = "[1,2,3,4,5,6,7,8,9],".len();
    let (mut bare, mut length) = ([0; 256], 0);
    for &byte in list {
        bare[length.min(255)] = byte;
        length += usize::from(byte > b' ');
    }
    let (rows, _) = bare[1..=9 * ROW].as_chunks::<ROW>();
    let is_row =
        |row: &[u8; ROW]| row[0] == b'[' && row[18] == b']' && (1..9).all(|cell| row[2 * cell] == b',');
    let are_rows =
        length == 9 * ROW + 1 && rows.iter().all(is_row) && rows[..8].iter().all(|row| row[19] == b',');
    are_rows.then(|| std::array::from_fn(|cell| rows[cell / 9][2 * (cell % 9) + 1]))
}

impl Notation {
    /// The puzzle in a list of cells, or of rows that are lists or strings. A fault comes with the part at fault.
    pub(super) fn list<'a>(&self, list: &'a [u8]) -> Result<Puzzle, (&'a [u8], String)> {
        if let Some(puzzle) = digits_of_rows(list).and_then(|digits| self.usual(&digits)) {
            return Ok(puzzle);
        }
        let parts: Vec<&[u8]> = members(list).map(|(_, value)| value).collect();
        let mut tokens: Vec<Token> = Vec::with_capacity(self.cells());
        let cell = |value: &[u8]| cells::token(&cells::to_ascii(value));
        if parts.first().is_none_or(|first| cell(first) != cells::UNKNOWN) || parts.len() > self.cells() / 2 {
            if parts.len() != self.cells() {
                return Err((list, self.miscount("the list", parts.len(), "cell", self.cells())));
            }
            tokens.extend(parts.iter().map(|part| cell(part)));
            return self.decode(&tokens, None).map_err(|(_, message)| (list, message));
        }
        for &row in &parts {
            let before = tokens.len();
            if opens(row) {
                tokens.extend(members(row).map(|(_, value)| cell(value)));
            } else {
                tokens.extend(
                    cells::to_ascii(&unquote(row)).iter().filter(|&&byte| !cells::is_separator(byte)),
                );
            }
            if tokens.len() - before != self.size {
                return Err((row, self.miscount("the row", tokens.len() - before, "cell", self.size)));
            }
        }
        if parts.len() != self.size {
            return Err((list, self.miscount("the grid", parts.len(), "row", self.size)));
        }
        self.decode(&tokens, None).map_err(|(cell, message)| (parts[cell.unwrap_or(0) / self.size], message))
    }
}
