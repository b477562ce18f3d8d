//! From a run of rows to records: where each grid starts, when there are margins or a row is missing.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use backtrail_engine::Search;
use backtrail_io::text::Scan;
use backtrail_message::{Message, Remedy, message};

use super::frame::RowFrame;
use crate::read::spelling::cells::{self, CellToken};
use crate::read::{Puzzle, PuzzleRecord};
use crate::{Propagation, Sudoku};

/// This many grids in a row without a clash show that they are cut at the right rows.
const PROOF: usize = 8;
/// A smaller grid often has no clash wherever it is put, so that is no sign that it belongs there.
pub(super) const MIN_TELLING_SIZE: usize = 9;

/// The fault of a grid that could lie in two places, because of an empty `edge`: a row or a column.
pub(super) fn unclear_place(edge: &str) -> Message {
    let cause = format!("a {edge} at the edge of the grid is empty or missing, so its place is unclear");
    message![cause, "; name the top left cell of the first grid, as in ", Remedy::word("first_cell", "B2")]
}

pub(super) struct GridRow<'a> {
    /// The place of its line.
    pub at: Scan<'a>,
    /// Its cells among the run's tokens, or what is wrong with it.
    pub cells: Result<Range<usize>, Message>,
    pub is_empty: bool,
}

/// Rows with no title between them.
pub(super) struct Rows<'a, 'b> {
    pub frame: &'b RowFrame,
    pub rows: &'b [GridRow<'a>],
    pub tokens: &'b [CellToken],
    /// Whether they end a spreadsheet, which does not save empty rows below its last used one.
    pub may_be_trimmed: bool,
}

impl Rows<'_, '_> {
    /// The record for the grid whose first row has this index.
    pub(super) fn grid(&self, top: usize) -> PuzzleRecord {
        let RowFrame { notation, .. } = self.frame;
        let rows = &self.rows[top..self.rows.len().min(top + notation.size)];
        let mut cells = rows[0].cells.clone().unwrap_or_default();
        for row in rows {
            match &row.cells {
                Ok(own) => cells.end = own.end,
                Err(message) => return PuzzleRecord::new(row.at.line, Err(message.clone())),
            }
        }
        let mut at = rows[0].at;
        let first_line = at.next().filter(|_| notation.size != 9);
        let box_width = first_line.and_then(|(_, line)| self.frame.box_width(&cells::to_ascii(line)));
        let mut tokens = Cow::Borrowed(&self.tokens[cells]);
        if rows.len() < notation.size {
            tokens.to_mut().resize(notation.cells(), b'.');
        }
        match notation.decode(&tokens, box_width) {
            Ok(puzzle) if self.frame.may_be_further_right => {
                PuzzleRecord::new(rows[0].at.line, self.settle_column(puzzle))
            }
            Ok(puzzle) => PuzzleRecord::new(rows[0].at.line, Ok(puzzle)),
            Err((cell, message)) => {
                PuzzleRecord::new(rows[cell.unwrap_or(0) / notation.size].at.line, Err(message))
            }
        }
    }

    /// Whether the rows are exactly one grid, with no room for a margin on any side.
    fn is_bare_grid(&self) -> bool {
        self.rows.len() == self.frame.notation.size && self.frame.width == self.rows.len()
    }

    /// Chooses between a puzzle whose first column is empty, and the one that starts a column further right.
    fn settle_column(&self, puzzle: Puzzle) -> Result<Puzzle, Message> {
        let RowFrame { notation, left, width, .. } = self.frame;
        let mut moved = puzzle.clone();
        moved.grid.cells.chunks_mut(notation.size).for_each(|row| row.rotate_left(1));
        let has_room = left + notation.size < *width;
        match (puzzle.grid.clash(), moved.grid.clash()) {
            (None, Some(_)) => Ok(puzzle),
            (None, None) if self.is_bare_grid() && !is_proper(&moved) => Ok(puzzle),
            (Some(_), Some(_)) if !has_room => Ok(puzzle),
            (Some(_), None) if has_room => Ok(moved),
            _ => Err(unclear_place("column")),
        }
    }

    /// Makes a record for each grid. `margin` is the number of empty rows above the first, if the user has said.
    pub(super) fn emit(&self, margin: Option<usize>, out: &mut VecDeque<PuzzleRecord>) {
        let (size, count) = (self.frame.notation.size, self.rows.len());
        if !self.rows.iter().any(|row| row.is_empty) && count.is_multiple_of(size) {
            return out.extend((0..count).step_by(size).map(|top| self.grid(top)));
        }
        let Some(first) = self.rows.iter().position(|row| !row.is_empty) else { return };
        let mut placings = self.placings(first, margin);
        if placings.iter().any(|tops| Some(tops[0]) == margin) {
            placings.retain(|tops| Some(tops[0]) == margin);
        }

        if size >= MIN_TELLING_SIZE && placings.len() > 1 && placings.iter().any(|tops| self.are_sound(tops))
        {
            placings.retain(|tops| self.are_sound(tops));
            if self.is_bare_grid() && placings[0] == [0] {
                placings.retain(|tops| {
                    tops[0] == 0 || self.grid(tops[0]).puzzle.is_ok_and(|moved| is_proper(&moved))
                });
            }
        }

        match &placings[..] {
            [tops] if self.are_saved(tops, margin) => out.extend(tops.iter().map(|&top| self.grid(top))),
            [] => self.emit_damaged(out),
            [tops, ..] => {
                out.extend(
                    tops.iter()
                        .map(|&top| PuzzleRecord::new(self.rows[top].at.line, Err(unclear_place("row")))),
                );
            }
        }
    }

    /// Each way to lay grids over all the rows that are used, from `first` on, as their top rows. The grids are
    /// evenly spaced, unless each starts and ends in a used row.
    fn placings(&self, first: usize, margin: Option<usize>) -> Vec<Vec<usize>> {
        let (size, rows) = (self.frame.notation.size, self.rows);
        let end = rows.iter().rposition(|row| !row.is_empty).map_or(0, |last| last + 1);
        let are_empty = |range: Range<usize>| {
            rows[range.start.min(end)..range.end.min(end)].iter().all(|row| row.is_empty)
        };
        let mut placings = Vec::new();
        for (top, period) in ((first + 1).saturating_sub(size)..=first)
            .flat_map(|top| (size..3 * size).map(move |period| (top, period)))
        {
            let fits = |top: usize| {
                (top + size <= rows.len() || self.may_be_trimmed && top + size == rows.len() + 1)
                    && !are_empty(top..top + size)
                    && are_empty(top + size..top + period)
            };
            let tops = (top..end).step_by(period);
            if tops.clone().all(fits) && !placings.contains(&tops.clone().collect()) {
                placings.push(tops.collect());
            }
        }
        let next_used = |&top: &usize| (top + size..end).find(|&row| !rows[row].is_empty);
        let tight: Vec<usize> = std::iter::successors(Some(first), next_used).collect();
        let ends_in_a_used_row = |top: &usize| rows.get(top + size - 1).is_some_and(|row| !row.is_empty);
        // Grids cut at the wrong rows cover them too, but it takes more of them or more rows, and they clash.
        placings.retain(|tops: &Vec<usize>| {
            tops.len() == tight.len() && self.are_saved(tops, margin) || self.are_sound(tops)
        });
        if tight.iter().all(ends_in_a_used_row) && !placings.contains(&tight) {
            placings.push(tight);
        }
        placings
    }

    /// Whether the file has all the rows of the grids with these `tops`, or the user's `margin` vouches for them.
    fn are_saved(&self, tops: &[usize], margin: Option<usize>) -> bool {
        tops[tops.len() - 1] + self.frame.notation.size <= self.rows.len() || Some(tops[0]) == margin
    }

    fn are_sound(&self, tops: &[usize]) -> bool {
        self.sound(tops.iter().copied()).len() == tops.len()
    }

    /// The grids that start at these rows, up to the first that is damaged or has a clash.
    fn sound(&self, tops: impl Iterator<Item = usize>) -> Vec<PuzzleRecord> {
        let is_sound =
            |record: &PuzzleRecord| record.puzzle.as_ref().is_ok_and(|puzzle| puzzle.grid.clash().is_none());
        tops.map(|top| self.grid(top)).take_while(is_sound).collect()
    }

    /// A row is missing or extra, and nothing marks where. Grids that are cut at the wrong rows nearly always
    /// clash, so the fault is no later than the first clash counting from the top, and no earlier than the first
    /// counting from the bottom. Grids outside that stretch are sound.
    fn emit_damaged(&self, out: &mut VecDeque<PuzzleRecord>) {
        let (notation, count) = (&self.frame.notation, self.rows.len());
        let (size, has_empty_rows) = (notation.size, self.rows.iter().any(|row| row.is_empty));
        let grids = ((count + size / 2) / size).max(1);
        // Among margins, not even the number of rows says where a grid starts.
        let trusted = if has_empty_rows { 0 } else { grids - 1 };
        let mut top = self.sound((0..trusted).map(|grid| grid * size));
        let mut bottom = self.sound((1..=trusted).map(|grid| count - grid * size));
        let (latest, earliest) = (top.len(), trusted - bottom.len());
        top.truncate(earliest);
        bottom.truncate(trusted - latest);
        let doubtful = top.len()..grids - bottom.len();
        let found = count - size * (grids - doubtful.len());
        let message = match doubtful.len() {
            1 => notation.miscount("the grid", found, "row", size),
            several => {
                let (rows, remedy) = (several * size, "put a title or a blank line before each grid");
                format!("{several} grids from about here have {found} rows in all, not {rows}; {remedy}")
                    .into()
            }
        };
        out.extend(top);
        out.extend(
            doubtful.map(|grid| PuzzleRecord::new(self.rows[grid * size].at.line, Err(message.clone()))),
        );
        out.extend(bottom.into_iter().rev());
    }

    /// A row near the end of a long run at which a grid starts, going by the grids around it.
    pub(super) fn late_start(&self) -> usize {
        let (size, count) = (self.frame.notation.size, self.rows.len());
        let spacing = self.period();
        let even = (count / spacing - PROOF) * spacing;
        let is_proved = |&start: &usize| {
            self.sound((0..PROOF).map(|grid| start + grid * spacing - PROOF / 2 * spacing)).len() == PROOF
        };
        (0..=2 * PROOF * size).map(|back| even - back).find(is_proved).unwrap_or(even)
    }

    /// The rows from one grid's top to the next in a long run: one more than a grid has, if each has a spacer.
    fn period(&self) -> usize {
        let size = self.frame.notation.size;
        let has_spacers = |period: usize| {
            (0..period).any(|row| self.rows.iter().skip(row).step_by(period).all(|row| row.is_empty))
        };
        (size + 1..size + 4).find(|&period| has_spacers(period)).unwrap_or(size)
    }
}

/// Whether a puzzle has exactly one solution. A grid that is read from the wrong place hardly ever has, so only
/// such a reading can cast doubt on a file that is a whole grid as it stands.
fn is_proper(puzzle: &Puzzle) -> bool {
    const MAX_NODES: u64 = 10_000;
    let search = Search::new().threads(1).limit(2).node_limit(MAX_NODES);
    search.count(&Sudoku::new(&puzzle.grid, Propagation::default())).answer().is_ok_and(|count| count == 1)
}
