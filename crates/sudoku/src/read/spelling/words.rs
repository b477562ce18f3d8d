//! Finding a grid in one line, field or string, perhaps among other words.

use std::borrow::Cow;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::lists::RawValue;
use backtrail_message::{Message, message};

use super::cells::{self, CellToken, Notation, PENCIL_MARKS};
use super::list::is_list_of_rows;
use crate::read::Puzzle;

/// For each byte, whether collections use it between the fields of a line.
const ENDS_A_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = cells::is_separator(byte) || matches!(byte, b'/' | b'=' | b'#' | b'\n');
        byte += 1;
    }
    table
};

#[inline]
pub fn words(mut line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends_a_word = |&byte: &u8| ENDS_A_WORD[usize::from(byte)];
    std::iter::from_fn(move || {
        line = &line[line.iter().position(|byte| !ends_a_word(byte))?..];
        let known = if line.first_chunk().is_some_and(cells::is_classic) { 81 } else { 0 };
        let length = line[known..].iter().position(ends_a_word).map_or(line.len(), |more| known + more);
        line.split_off(..length)
    })
}

pub fn has_blank(tokens: &[CellToken]) -> bool {
    tokens.iter().any(|&token| cells::is_blank(token))
}

/// What a line holds.
pub enum Found<'a> {
    /// A grid's cells, and the other grids of the line: words that could be its solution.
    Grid {
        cells: Cow<'a, [CellToken]>,
        others: [Option<&'a [u8]>; 2],
    },
    /// Something that looks like a puzzle, with this many cells.
    Miscounted(usize),
    Nothing,
}

impl Notation {
    /// Looks for a grid in text that has been through [`cells::to_ascii`]. Of several, it takes the first that
    /// has blanks. A solution is never taken for the damaged puzzle beside it.
    #[inline]
    pub fn find<'a>(&self, text: &'a [u8]) -> Found<'a> {
        let (mut puzzle, mut near_miss, mut full_near_miss) = (None, None, None);
        let mut others = [None; 2];
        for word in
            words(text).filter(|word| self.is_long(word) && self.is_cell_like(word) && !self.is_map(word))
        {
            let is_whole = word.len() == self.cells() || self.size == 9 && word.len() == PENCIL_MARKS;
            match (is_whole, self.is_open(word)) {
                (true, true) if puzzle.is_none() => puzzle = Some(word),
                (true, _) => others[usize::from(others[0].is_some())] = Some(word),
                (false, true) => near_miss = near_miss.or(Some(word)),
                (false, false) => full_near_miss = full_near_miss.or(Some(word)),
            }
        }
        match (puzzle, near_miss, others) {
            (Some(puzzle), _, [other, third]) => {
                Found::Grid { cells: puzzle.into(), others: [other.or(full_near_miss), third] }
            }
            (None, None, [Some(full), other]) => Found::Grid { cells: full.into(), others: [other, None] },
            _ => match (self.spread(text), near_miss.or(full_near_miss)) {
                (Some(cells), _) if cells.len() == self.cells() => {
                    Found::Grid { cells: cells.into(), others: [None; 2] }
                }
                (_, Some(word)) => Found::Miscounted(word.len()),
                (Some(cells), None) => Found::Miscounted(cells.len()),
                (None, None) => Found::Nothing,
            },
        }
    }

    /// Whether a field holds a grid, whole or damaged, and no map of regions.
    pub fn resembles_a_grid(&self, text: &[u8]) -> bool {
        text.len() > self.cells() / 2
            && match self.parse(text) {
                Ok(puzzle) => !puzzle.is_map(),
                Err(_) => !matches!(self.find(&cells::to_ascii(text)), Found::Nothing),
            }
    }

    /// Whether a word is long enough to be a grid, or what is left of one. Shorter ones are numbers and ratings.
    #[inline]
    pub fn is_long(&self, word: &[u8]) -> bool {
        word.len() > self.cells() / 4 + 2
    }

    /// Whether a grid has cells to fill. In hex, 0 is a digit, so a solution has as many as it has rows.
    #[inline]
    pub fn is_open(&self, tokens: &[CellToken]) -> bool {
        let mut blanks = tokens.iter().filter(|&&token| cells::is_blank(token));
        blanks.nth(if self.size > 9 { self.size } else { 0 }).is_some()
    }

    /// The cells of a line that separates every cell, or groups of equally many. A name may come before or after.
    fn spread(&self, line: &[u8]) -> Option<Vec<CellToken>> {
        let (wanted, line) = (self.cells(), line.trim_ascii_end());
        let inner = line.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]")).unwrap_or(line);
        let is_frequent = |&&delimiter: &&u8| memchr::memchr_iter(delimiter, inner).count() > wanted / 2;
        let mut parts: Vec<&[u8]> = match b",;\t".iter().find(is_frequent) {
            Some(delimiter) => inner.split(|byte| byte == delimiter).collect(),
            None => {
                let mut columns = line.split(|byte| b",;\t".contains(byte));
                words(columns.find(|column| words(column).count() > wanted / 2).unwrap_or(line)).collect()
            }
        };
        let is_name = |part: &[u8]| cells::token(part) == cells::UNKNOWN && !self.is_cell_like(part);
        // A trailing delimiter can only be told from a blank cell if no other cell is empty.
        if parts.iter().position(|part| part.is_empty()) == Some(wanted) {
            parts.pop_if(|part| part.is_empty());
        }
        parts.pop_if(|part| is_name(part));
        let parts = &parts[parts.iter().take_while(|part| is_name(part)).count()..];
        // A spreadsheet pads a title with empty fields.
        let tokens: Vec<CellToken> = if parts.iter().all(|part| part.is_empty()) {
            return None;
        } else if parts.len() > wanted / 2 {
            parts.iter().map(|part| cells::token(part)).collect()
        } else if parts.len() > 1 && parts.iter().all(|part| part.len() == parts[0].len()) {
            parts.concat()
        } else {
            return None;
        };
        self.is_cell_like(&tokens).then_some(tokens)
    }

    /// The puzzle that [`find`](Self::find) found in `text`, or why there is none.
    #[inline]
    pub fn puzzle(&self, found: &Found<'_>, text: &[u8]) -> Result<Puzzle, Message> {
        match found {
            Found::Grid { others, .. } if others.iter().flatten().any(|other| self.is_open(other)) => {
                Err("the line holds two puzzles; give each a line of its own".into())
            }
            Found::Grid { cells, .. } => self.decode(cells, None).map_err(|fault| fault.1),
            _ => Err(self.explain(found, text.trim_ascii())),
        }
    }

    fn explain(&self, found: &Found<'_>, text: &[u8]) -> Message {
        let miscount = |found| self.miscount(self.subject, found, "cell", self.cells());
        let quoted = || excerpt(&String::from_utf8_lossy(text));
        let misspelled = words(text).find(|word| word.len() == self.cells());
        match (found, misspelled.and_then(|word| self.decode(word, None).err())) {
            _ if words(text).any(is_rounded) => format!(
                "a spreadsheet has rounded {} to a number ({}), and its cells are lost; \
                 go back to the original file, or import that with the column's type set to Text",
                self.subject,
                quoted()
            )
            .into(),
            (&Found::Miscounted(found), _) if found < self.cells() && has_lost_zeros(text) => {
                message![miscount(found), ": if it was saved as a number, its leading zeros"]
            }
            (&Found::Miscounted(found), _) => miscount(found),
            (_, Some((_, message))) => message,
            _ if !text.is_empty() && self.is_cell_like(text) => miscount(text.len()),
            _ => format!("{} is not a puzzle of {} cells; correct it", quoted(), self.cells()).into(),
        }
    }

    /// The puzzle in one field of a table or one string of a list.
    #[inline]
    pub fn parse(&self, text: &[u8]) -> Result<Puzzle, Message> {
        if let Some(puzzle) = self.usual(text) {
            return Ok(puzzle);
        }
        let text = cells::to_ascii(text);
        if is_list_of_rows(&text) {
            self.list(RawValue::new(text.trim_ascii())).map_err(|(_, message)| message)
        } else {
            self.puzzle(&self.find(&text), &text)
        }
    }

    /// Whether text holds a grid of this size, rather than something else that is as long, such as a hash.
    pub fn is_shown_by(&self, text: &[u8]) -> bool {
        match self.find(text) {
            Found::Grid { cells, .. } if self.size == 9 || self.size > 9 && has_blank(&cells) => true,
            Found::Grid { cells, .. } => self.decode(&cells, None).is_ok(),
            _ => false,
        }
    }
}

/// Whether a word is a long number in scientific notation, such as `1.2E+79`, or what follows its decimal comma.
pub fn is_rounded(word: &[u8]) -> bool {
    let has_long_exponent = matches!(word, [_, .., b'E' | b'e', b'+', b'1'..=b'9', b'0'..=b'9']);
    has_long_exponent && String::from_utf8_lossy(word).parse::<f64>().is_ok()
}

fn has_lost_zeros(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit) && text.contains(&b'0') && !text.starts_with(b"0")
}
