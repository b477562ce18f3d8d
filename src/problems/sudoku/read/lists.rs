//! Nested lists, as in JSON, Python and C, however they are spread over lines.

use std::collections::VecDeque;

use super::cells::{self, Token};
use super::row::Reading;
use super::{Extras, Puzzle, ReadOptions, Record, line, table};
use crate::problems::sudoku::Shape;
use crate::text::Line;

/// The deepest nesting.
const MAX_DEPTH: usize = 64;
/// No list or string of a puzzle is longer than this, so anything more need only be counted as too much.
const MAX_ITEMS: usize = 4096;

/// A bracket that is still open.
#[derive(Default)]
struct Open {
    line: u64,
    /// Whether it has keys, and so holds no cells of its own.
    is_object: bool,
    /// Whether it, or something around it, is the value of a key such as `solution`.
    is_solution: bool,
    cells: Vec<Token>,
    rows: Vec<(u64, Vec<Token>)>,
}

#[derive(Default)]
pub(super) struct Lists {
    open: Vec<Open>,
    /// The word or string being read, and the quote that will end it.
    word: Vec<u8>,
    quote: Option<u8>,
    has_word: bool,
    is_escaped: bool,
    in_comment: bool,
    /// Whether the latest key names a solution.
    solution_key: bool,
    /// The latest record, held back while its object may still give it a solution.
    held: Option<Record>,
    line: u64,
}

impl Lists {
    /// Reads a line or a piece of one.
    pub(super) fn read(
        &mut self,
        line: Line<'_>,
        options: &ReadOptions,
        out: &mut VecDeque<Record>,
    ) -> Result<(), String> {
        self.line = line.number;
        for &byte in cells::to_ascii(line.bytes).iter() {
            match (self.quote, byte) {
                _ if self.in_comment => break,
                (Some(_), _) if std::mem::take(&mut self.is_escaped) => {
                    self.push(if byte == b'n' { b' ' } else { byte })
                }
                (Some(_), b'\\') => self.is_escaped = true,
                (Some(quote), _) if byte == quote => self.quote = None,
                (Some(_), _) => self.push(byte),
                (None, b'"' | b'\'') => {
                    self.end_word(options, out);
                    (self.quote, self.has_word) = (Some(byte), true);
                }
                (None, b'#' | b'/') => self.in_comment = true,
                (None, b':' | b'=') => {
                    self.solution_key = table::names_a_solution(&String::from_utf8_lossy(&self.word));
                    self.word.clear();
                    self.has_word = false;
                    self.open.last_mut().into_iter().for_each(|open| open.is_object = true);
                }
                (None, b'[' | b'{' | b'(') if self.open.len() == MAX_DEPTH => {
                    return Err(format!(
                        "brackets are nested more than {MAX_DEPTH} deep; this is not a list of puzzles"
                    ));
                }
                (None, b'[' | b'{' | b'(') => {
                    self.end_word(options, out);
                    self.open.push(Open {
                        line: self.line,
                        is_solution: self.is_in_solution(),
                        ..Open::default()
                    });
                    self.solution_key = false;
                }
                (None, b']' | b'}' | b')') => {
                    self.end_word(options, out);
                    self.close(options, out);
                }
                (None, b',' | b';') => self.end_word(options, out),
                (None, b' ' | b'\t') => self.has_word |= !self.word.is_empty(),
                (None, _) => {
                    if self.has_word {
                        self.end_word(options, out);
                    }
                    self.push(byte);
                }
            }
        }
        if !line.is_cut {
            (self.in_comment, self.quote) = (false, None);
            self.end_word(options, out);
        }
        Ok(())
    }

    /// Reports a list that the input ended in.
    pub(super) fn finish(&mut self, options: &ReadOptions, out: &mut VecDeque<Record>) {
        while !self.open.is_empty() {
            self.close(options, out);
        }
        out.extend(self.held.take());
    }

    fn push(&mut self, byte: u8) {
        if self.word.len() < MAX_ITEMS {
            self.word.push(byte);
        }
    }

    fn is_in_solution(&self) -> bool {
        self.solution_key || self.open.last().is_some_and(|open| open.is_solution)
    }

    fn end_word(&mut self, options: &ReadOptions, out: &mut VecDeque<Record>) {
        if !std::mem::take(&mut self.has_word) && self.word.is_empty() {
            return;
        }
        let word = std::mem::take(&mut self.word);
        let token = cells::token(&word);
        let in_list = self.open.last().is_some_and(|open| !open.is_object);
        let sizes = || options.sizes().filter(|_| token == cells::UNKNOWN);
        let whole = sizes().find(|&size| {
            line::find(&word, size, options).is_whole()
                && (size < 12 || line::has_blank(&word) || self.is_in_solution())
        });
        let damaged = || {
            sizes().next().filter(|&size| matches!(line::find(&word, size, options), line::Found::Miscounted(cells) if cells > 25))
        };
        if let Some(size) = whole.or_else(damaged) {
            self.emit(Record::new(self.line, line::parse(&word, size, options)), self.is_in_solution(), out);
        } else if let Some(open) =
            self.open.last_mut().filter(|open| in_list && open.cells.len() + open.rows.len() < MAX_ITEMS)
        {
            if token == cells::UNKNOWN && word.len() > 3 && open.cells.is_empty() {
                open.rows.push((self.line, Reading::Characters.cells(&word)));
            } else {
                open.cells.push(token);
            }
        }
        self.solution_key = false;
        self.word = word;
        self.word.clear();
    }

    fn close(&mut self, options: &ReadOptions, out: &mut VecDeque<Record>) {
        let Some(closed) = self.open.pop() else { return };
        let is_numeric = |cells: &[Token]| {
            2 * cells
                .iter()
                .filter(|&&token| {
                    token.is_ascii_digit() || cells::is_blank(token) || token > 127 && token != cells::UNKNOWN
                })
                .count()
                >= cells.len()
        };
        let parent = self.open.last_mut().filter(|open| !open.is_object);
        if closed.rows.len() > 2 && (parent.is_some() || closed.rows.iter().any(|(_, row)| is_numeric(row))) {
            self.emit(grid(closed.line, &closed.rows, options), closed.is_solution, out);
        } else if closed.cells.len() > 26 || closed.cells.len() > 14 && parent.is_none() {
            let size = nearest_size(closed.cells.len().isqrt(), closed.cells.len(), options);
            let puzzle = match closed.cells.len() {
                found if found != size * size => {
                    Err(cells::miscount("the list", found, "cell", size * size, size))
                }
                _ => decode(&closed.cells, size, options).map_err(|fault| fault.1),
            };
            self.emit(Record::new(closed.line, puzzle), closed.is_solution, out);
        } else if let Some(parent) =
            parent.filter(|parent| !closed.cells.is_empty() && parent.rows.len() < MAX_ITEMS)
        {
            parent.rows.push((closed.line, closed.cells));
        } else if closed.rows.iter().any(|(_, row)| row.len() > 3 && is_numeric(row)) {
            self.emit(grid(closed.line, &closed.rows, options), closed.is_solution, out);
        }
        if closed.is_object || !self.open.iter().any(|open| open.is_object) {
            out.extend(self.held.take());
        }
    }

    fn emit(&mut self, record: Record, is_solution: bool, out: &mut VecDeque<Record>) {
        if !is_solution {
            out.extend(self.held.replace(record));
        } else if let Some(held) = &mut self.held {
            let text = record
                .puzzle
                .map_or_else(|_| "?".to_owned(), |solution| solution.symbols.line(&solution.grid));
            held.extras = Some(Box::new(Extras { fields: Vec::new(), solution: Some(text.into_bytes()) }));
        }
    }
}

/// The allowed size nearest to a grid of `cells` cells and about `rows` rows.
fn nearest_size(rows: usize, cells: usize, options: &ReadOptions) -> usize {
    options
        .sizes()
        .min_by_key(|size| ((size * size).abs_diff(cells), size.abs_diff(rows)))
        .unwrap_or(Shape::CLASSIC.size())
}

fn decode(tokens: &[Token], size: usize, options: &ReadOptions) -> Result<Puzzle, cells::Fault> {
    cells::decode(tokens, options.shape(size, None), options)
}

fn grid(line: u64, rows: &[(u64, Vec<Token>)], options: &ReadOptions) -> Record {
    let mut lengths: Vec<usize> = rows.iter().map(|(_, row)| row.len()).collect();
    lengths.sort_unstable();
    let usual = lengths[lengths.len() / 2];
    let size = nearest_size(rows.len(), usual * usual, options);
    if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() != size) {
        return Record::new(*line, Err(cells::miscount("the row", row.len(), "cell", size, size)));
    }
    if rows.len() != size {
        return Record::new(line, Err(cells::miscount("the grid", rows.len(), "row", size, size)));
    }
    let tokens: Vec<Token> = rows.iter().flat_map(|(_, row)| row).copied().collect();
    match decode(&tokens, size, options) {
        Ok(puzzle) => Record::new(line, Ok(puzzle)),
        Err((cell, message)) => Record::new(rows[cell.unwrap_or(0) / size].0, Err(message)),
    }
}
