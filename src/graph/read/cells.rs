//! Cutting a line into cells.

use std::borrow::Cow;

use super::{Result, fault};
use crate::text::escape::excerpt;
use crate::text::{Scan, table};

/// On a tie the first wins, because names and numbers hold commas more often than they hold the others.
pub(super) const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];

/// Follows a text's quotes. One opens only at the start of a word, so `5" disk` has none.
#[derive(Default)]
pub(super) struct Quotes {
    pub is_open: bool,
    pub has_just_closed: bool,
    is_in_word: bool,
}

impl Quotes {
    pub(super) fn on_next_line(self) -> Self {
        Self { is_open: self.is_open, ..Self::default() }
    }

    /// Takes the next character, and returns whether it is inside quotes.
    pub(super) fn cover(&mut self, letter: char) -> bool {
        let was_open = self.is_open;
        if letter == '"' {
            // A doubled quote closes the quotes and at once opens them again.
            self.is_open = !was_open && (self.has_just_closed || !self.is_in_word);
        }
        self.has_just_closed = was_open && !self.is_open;
        self.is_in_word = !letter.is_whitespace() && !",;|:([{>-".contains(letter);
        was_open && self.is_open
    }
}

/// The text with `_` for each byte in quotes, so that a search for a separator finds only real ones.
pub(super) fn outline(text: &str) -> Cow<'_, str> {
    if !text.contains('"') {
        return text.into();
    }
    let (mut quotes, mut outline) = (Quotes::default(), String::new());
    for letter in text.chars() {
        if quotes.cover(letter) {
            outline.extend(std::iter::repeat_n('_', letter.len_utf8()));
        } else {
            outline.push(letter);
        }
    }
    outline.into()
}

/// Whether `separator` stands between two things on the line. A tab after a comma is only padding.
pub(super) fn divides(outline: &str, separator: char) -> bool {
    outline.trim().trim_matches(separator).contains(separator)
        && !(separator == '\t' && outline.contains(",\t"))
}

/// The inside of `(a, b)`, `[a, b]` or `{a, b}`. Brackets that are part of a name, as in `Paris (TX)`, are none.
pub(super) fn inside_brackets(text: &str) -> Option<&str> {
    let text = text.trim().trim_end_matches(',');
    let inside = |[open, close]: [char; 2]| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !outline(inner).contains([open, close]))
    };
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().find_map(inside)
}

/// The cells, without their quotes and padding, and without brackets around them all.
pub(super) fn cut(line: u64, text: &str, separator: u8) -> Result<Vec<String>> {
    let inside = inside_brackets(text);
    let mut row = format!("{}\n", inside.unwrap_or(text));
    if separator != b'\t' && row.contains("\t\"") {
        // Only spaces may come before an opening quote.
        row = row.replace('\t', " ");
    }
    let (mut scan, mut fields) = (Scan { rest: row.as_bytes(), line }, Vec::new());
    if table::next_fields(&mut scan, separator, &mut fields).is_err() || !scan.rest.is_empty() {
        return Err(fault(line, format!("{} has a stray quote or line break; remove it", excerpt(text))));
    }
    let mut cells = Vec::new();
    for field in fields {
        let field = String::from_utf8_lossy(&field);
        let cell = field.trim();
        let in_a_python_list = inside.and_then(|_| cell.strip_prefix('\'')?.strip_suffix('\''));
        if separator != b' ' || !cell.is_empty() {
            cells.push(in_a_python_list.unwrap_or(cell).to_owned());
        }
    }
    Ok(cells)
}
