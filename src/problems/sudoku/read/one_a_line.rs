//! The layout with one puzzle on each line.

use super::line::{self, Found};
use super::{Extras, Puzzle, ReadOptions, Record, cells};
use crate::problems::sudoku::Symbols;
use crate::text::{Line, fields};

/// Which lines without a puzzle are titles. Any other is a damaged record.
#[derive(Default)]
pub(super) struct Titles {
    /// The first puzzle is on this line, and words before it are a heading.
    pub before_line: u64,
    /// The first word of the heading's last line: `Grid`, if each puzzle is titled `Grid 01` and so on.
    pub first_word: Vec<u8>,
    /// Whether every puzzle has a name on the line before it.
    pub everywhere: bool,
}

pub(super) fn first_word(line: &[u8]) -> Vec<u8> {
    line.iter()
        .skip_while(|byte| !byte.is_ascii_alphanumeric())
        .take_while(|byte| byte.is_ascii_alphabetic())
        .copied()
        .collect()
}

/// Whether a line without a puzzle reads as words, a count or a rule, rather than as the remains of a puzzle.
pub(super) fn may_be_title(line: &[u8], size: usize, options: &ReadOptions) -> bool {
    let is_count = line.len() < size.max(8) && line.iter().all(u8::is_ascii_digit) && !line.starts_with(b"0");
    let is_rule = line.iter().all(|byte| b"=-+ ".contains(byte));
    let has_words = line.iter().any(|&byte| cells::is_large(byte) || byte == cells::UNKNOWN);
    let has_cells = line::fields(line).any(|field| {
        field.len() > (size * size / 4).max(12)
            && line::has_blank(field)
            && line::is_cell_like(field, size, options)
    });
    is_count
        || is_rule
        || has_words
            && !has_cells
            && !line::fields(line).any(|field| field.len() == size * size && line::has_blank(field))
}

pub(super) struct OneALine {
    pub size: usize,
    pub titles: Titles,
    /// Whether the usual 81 characters can skip all the checks for other forms.
    pub is_classic: bool,
}

impl OneALine {
    /// The record on a line that is not a comment; `None` for a title or a blank.
    #[inline]
    pub(super) fn read(&self, line: Line<'_>, options: &ReadOptions) -> Option<Record> {
        if self.is_classic
            && let Some(grid) = cells::classic(line.bytes)
        {
            return Some(Record::new(line.number, Ok(Puzzle { grid, symbols: Symbols::DIGITS })));
        }
        let text = cells::to_ascii(line.bytes);
        line::fields(&text).next()?;
        let text = text.trim_ascii_end();
        let found = line::find(text, self.size, options);
        if !found.is_whole() && self.is_title(text.trim_ascii(), line.number, options) {
            return None;
        }
        Some(record(&found, line, text, self.size, options))
    }

    fn is_title(&self, text: &[u8], number: u64, options: &ReadOptions) -> bool {
        let Titles { before_line, first_word: word, everywhere } = &self.titles;
        let is_rule =
            text.len() < self.size * self.size - self.size && text.iter().all(|byte| b"=-+".contains(byte));
        may_be_title(text, self.size, options)
            && (number < *before_line
                || *everywhere
                || is_rule
                || !word.is_empty() && first_word(text) == *word)
    }
}

/// The record for what was `found` in `text`, the ASCII form of `line`.
pub(super) fn record(
    found: &Found<'_>,
    line: Line<'_>,
    text: &[u8],
    size: usize,
    options: &ReadOptions,
) -> Record {
    let mut record = Record::new(line.number, line::decode(found, text.trim_ascii(), size, options));
    if options.wants_fields || options.wants_solutions {
        let whole = fields::decode(line.bytes);
        let (notes, solution) = match found {
            Found::Field { puzzle, solution } => {
                (whole.replacen(&*fields::decode(puzzle), "", 1), solution.map(<[u8]>::to_vec))
            }
            Found::Spread(_) => (String::new(), None),
            _ => (whole.into_owned(), None),
        };
        let notes = notes.trim_matches([' ', '\t', ',', ';', ':', '|', '"']).to_owned();
        record.extras = Some(Box::new(Extras { fields: vec![notes], solution }));
    }
    record
}
