//! CSV and TSV with the puzzles in one column, or in a column for each cell.

mod header;

use std::borrow::Cow;
use std::ops::Range;

use super::{Entry, Failure, Layout, Stretch, is_comment, is_qqwing_remark, overlong};
use crate::problems::sudoku::read::cells::{self, Notation, Token};
use crate::problems::sudoku::read::words::{self, Found};
use crate::problems::sudoku::read::{Keep, Puzzle, Record, columns};
use crate::text::escape::excerpt;
use crate::text::table::{self, NoRow};
use crate::text::{After, GARBLED, MAX_LINE};

type Row<'a> = Vec<Cow<'a, [u8]>>;

pub struct Table {
    notation: Notation,
    keep: Keep,
    delimiter: u8,
    names: Vec<String>,
    /// The columns of the puzzle and of the solution: one, or one for each cell.
    puzzle: Range<usize>,
    solution: Option<Range<usize>>,
    description: String,
}

impl Table {
    #[inline]
    fn puzzle(&self, row: &Row<'_>) -> Result<Puzzle, String> {
        let (width, text) = (self.names.len(), text(row, &self.puzzle));
        // In a row that lacks a field, a full grid in the puzzle's place is probably the solution.
        let may_have_shifted =
            |text: &[u8]| row.len() < width && (self.puzzle.len() > 1 || !words::has_blank(text));
        match text.as_deref() {
            Some(b"") => Err(format!(
                "the {} field is empty; fill it in, or remove the row",
                excerpt(&self.names[self.puzzle.start])
            )),
            Some(text) if is_empty(row.get(width..).unwrap_or_default()) && !may_have_shifted(text) => {
                self.notation.parse(text)
            }
            _ => Err(format!(
                "the row has {} fields, but the header has {width}; check its separators and quotes",
                row.len()
            )),
        }
    }

    /// Whether a row is no record: empty, the header again, a comment, Markdown's rule or a remark of qqwing's.
    #[inline]
    fn skips(&self, row: &Row<'_>) -> bool {
        // A first field may start with `#` if it is not the puzzle's.
        let is_data = self.puzzle.start > 0 && row.len() == self.names.len();
        is_empty(row)
            || row.iter().map(|field| &field[..]).eq(self.names.iter().map(String::as_bytes))
            || is_comment(&row[0]) && !is_data
            || self.delimiter == b'|' && row.iter().all(|field| field.iter().all(|byte| b":-".contains(byte)))
            || row.len() == 1
                && is_qqwing_remark(&row[0])
                && matches!(self.notation.find(&row[0]), Found::Nothing)
    }

    #[inline]
    fn record(&self, number: u64, row: &Row<'_>) -> Record {
        let record = Record::new(number, self.puzzle(row));
        if !self.keep.fields && !self.keep.solution {
            return record;
        }
        let is_chosen = |index: &usize| {
            self.puzzle.contains(index) || self.solution.as_ref().is_some_and(|span| span.contains(index))
        };
        let mut others = (0..row.len()).filter(|index| !is_chosen(index));
        if self.keep.is_judged
            && self.notation.options.solution_column.is_none()
            && others.any(|index| self.notation.resembles_a_grid(&row[index]))
        {
            return Record::new(number, Err(columns::RIVAL.to_owned()));
        }
        let kept = if self.keep.fields {
            row.iter().map(|field| String::from_utf8(field.to_vec())).collect()
        } else {
            Ok(Default::default())
        };
        let Ok(fields) = kept else { return Record::new(number, Err(GARBLED.to_owned())) };
        let solution =
            self.solution.as_ref().and_then(|span| text(row, span)).filter(|text| !text.is_empty());
        record.with(fields, solution.as_deref())
    }
}

impl Layout for Table {
    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Failure> {
        let mut row = Vec::new();
        loop {
            let (number, unread) = (scan.line, scan.rest.len());
            match table::next_fields(scan, self.delimiter, &mut row) {
                Ok(()) if self.skips(&row) => {}
                Ok(()) if unread - scan.rest.len() > MAX_LINE => records.push_back(overlong(number)),
                Ok(()) => records.push_back(self.record(number, &row)),
                Err(NoRow::Unfinished) if *after != After::End || scan.rest.is_empty() => return Ok(()),
                // A stray quote costs its own line, and does not swallow the rows after it.
                Err(_) => {
                    let fault = "a quoted field is never closed; add the missing `\"`".to_owned();
                    let is_comment = scan.next().is_some_and(|(_, line)| is_comment(line));
                    if !is_comment {
                        records.push_back(Record::new(number, Err(fault)));
                    }
                }
            }
        }
    }

    fn entry(&self) -> Entry {
        Entry::AnyLine
    }

    fn describe(&self) -> String {
        let kind = if self.delimiter == b'\t' { "TSV" } else { "CSV" };
        format!("{0}x{0}, {kind} with {1}", self.notation.size, self.description)
    }

    fn columns(&self) -> Option<&[String]> {
        Some(&self.names)
    }
}

#[inline]
fn is_empty(fields: &[Cow<'_, [u8]>]) -> bool {
    fields.iter().all(|field| field.is_empty())
}

/// The text of a grid that takes these columns of a row.
#[inline]
fn text<'a>(row: &'a Row<'_>, span: &Range<usize>) -> Option<Cow<'a, [u8]>> {
    match row.get(span.clone())? {
        // A leading apostrophe is how a spreadsheet is told to keep digits as text.
        [field] => Some(field.strip_prefix(b"'").unwrap_or(field).into()),
        cells => {
            let tokens: Vec<Token> = cells.iter().map(|cell| cells::token(cell)).collect();
            Some(if tokens.is_ascii() { tokens } else { cells.join(&b',') }.into())
        }
    }
}
