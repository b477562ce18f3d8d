//! Gathering lines into runs of rows.
//!
//! The hard part is to find where each grid ends when one is damaged, so that it costs one `invalid` and moves
//! no other answer. Rows gather in *blocks* between blank lines. Blocks join into a *run* while that brings them
//! nearer to a whole grid, and a title always ends a run. [`Rows`] then finds the grids in a run.

use std::collections::VecDeque;

use backtrail_io::text::{Fault, MAX_LINE, Scan, fault};

use super::Grids;
use super::frame::LineKind::{self, EmptyRow, Gap, Long, Row, Rule, Short, Title};
use super::frame::RowCut;
use super::rows::{GridRow, MIN_TELLING_SIZE, Rows};
use super::stencil::Stencil;
use crate::read::layout::{is_comment, lines, overlong};
use crate::read::spelling::cells::{self, CellToken, MIN_CELLS};
use crate::read::{PuzzleRecord, rules};

/// Grids with nothing between them are judged about this many at a time.
const MAX_RUN: usize = 256;
/// The bytes of a stretch that repay making a stencil. It ends grids at other places than the parser does, which
/// would also keep the two short parses of a seam from agreeing.
const WORTH_A_STENCIL: usize = 4096;

/// The rows that are not records yet, and what is known about the lines before them.
pub(super) struct Gatherer<'a, 'b> {
    layout: &'b Grids,
    out: &'b mut VecDeque<PuzzleRecord>,
    /// Parsing could start afresh here.
    pub done: Scan<'a>,
    rows: Vec<GridRow<'a>>,
    tokens: Vec<CellToken>,
    /// The index of the first row since the last gap.
    block: usize,
    /// The blank lines before the block, and the most between any two blocks before it.
    gap: usize,
    inner_gap: usize,
    previous: LineKind,
    /// The titles, one after another, that could be the rows of a grid in other symbols, or of a smaller grid.
    row_like_titles: usize,
    title: Option<&'a [u8]>,
    pub is_at_end: bool,
    /// The rows of the latest grid, until there is a stencil or an attempt at one.
    model: Option<Vec<Scan<'a>>>,
    stencil: Option<Stencil>,
    cells: Vec<CellToken>,
}

impl<'a, 'b> Gatherer<'a, 'b> {
    pub(super) fn new(layout: &'b Grids, done: Scan<'a>, out: &'b mut VecDeque<PuzzleRecord>) -> Self {
        Self {
            layout,
            out,
            done,
            rows: Vec::new(),
            tokens: Vec::new(),
            block: 0,
            gap: 0,
            inner_gap: 0,
            previous: Gap,
            row_like_titles: 0,
            title: None,
            is_at_end: false,
            model: (layout.is_plain() && !layout.keep.fields && done.rest.len() > WORTH_A_STENCIL)
                .then(Vec::new),
            stencil: None,
            cells: Vec::new(),
        }
    }

    fn size(&self) -> usize {
        self.layout.frame.notation.size
    }

    /// Whether the rows are whole grids, whatever comes next. An empty row at a grid's edge may be a margin.
    pub(super) fn has_only_grids(&self) -> bool {
        let is_inside_the_first =
            |index: usize| self.rows.len() == self.size() && (1..self.size() - 1).contains(&index);
        self.is_whole()
            && self.rows.iter().enumerate().all(|(index, row)| !row.is_empty || is_inside_the_first(index))
    }

    fn is_whole(&self) -> bool {
        self.rows.len().is_multiple_of(self.size())
    }

    /// Takes the next line, if it goes on with a block and is nothing but nine digits and dots.
    #[inline(always)]
    pub(super) fn read_bare_row(&mut self, scan: &mut Scan<'a>) -> bool {
        let Some((cells, [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..])) =
            scan.rest.split_first_chunk::<9>()
        else {
            return false;
        };
        let is_bare = cells.iter().fold(true, |all, cell| all & (cell.is_ascii_digit() | (*cell == b'.')));
        if !is_bare || !self.layout.is_plain() || self.previous != Row || self.rows.is_empty() {
            return false;
        }
        self.tokens.extend(cells);
        self.push(GridRow {
            at: *scan,
            cells: Ok(self.tokens.len() - 9..self.tokens.len()),
            is_empty: false,
        });
        *scan = Scan { rest, line: scan.line + 1 };
        true
    }

    #[inline(always)]
    fn push(&mut self, row: GridRow<'a>) {
        self.rows.push(row);
        if self.rows.len() >= MAX_RUN * self.size() {
            self.flush(self.view(self.rows.len()).late_start());
            (self.done, self.block) = (self.rows[0].at, 0);
        }
    }

    /// Takes the line between `at` and `after`. If it reads on by stencil, it returns the place to go on from.
    #[inline]
    pub(super) fn read(
        &mut self,
        at: Scan<'a>,
        line: &'a [u8],
        after: Scan<'a>,
    ) -> Result<Option<Scan<'a>>, Fault> {
        let Grids { frame, header, keep, .. } = self.layout;
        let text = cells::to_ascii(line);
        let kind = match frame.classify(&text, &mut self.cells) {
            _ if is_comment(line) => Gap,
            _ if line.len() > MAX_LINE => Long,
            Row if header.as_ref() == Some(&self.cells)
                && (frame.has_labels
                    || self.is_whole()
                    || self.rows.last().is_some_and(|row| row.is_empty)) =>
            {
                Title
            }
            Short if self.rows.len() > self.block && !self.is_whole() => Row,
            kind => kind,
        };
        let is_row_like = kind == Title && self.cells.len() == frame.width && frame.cut == RowCut::Characters
            || kind == Short && self.cells.len() >= MIN_CELLS.isqrt();
        self.row_like_titles = if is_row_like { self.row_like_titles + 1 } else { 0 };
        match (kind, std::mem::replace(&mut self.previous, kind)) {
            // One rule runs through a grid, but two in a row close one grid and open the next.
            (Gap, _) | (Rule, Rule) => {
                self.end_block(after);
                self.gap += 1;
            }
            (Rule, _) => {}
            (Title | Short, _) => {
                if !self.rows.is_empty() {
                    self.finish(at);
                }
                rules::check_title(line, &frame.notation).map_err(|cause| fault(at.line, cause))?;
                self.title = Some(line);
                if self.row_like_titles == self.cells.len() && is_row_like {
                    let message =
                        "the grid has other symbols or another size than the rest; give it a file of its own";
                    self.out.push_back(PuzzleRecord::new(
                        after.line - self.cells.len() as u64,
                        Err(message.into()),
                    ));
                    (self.done, self.title, self.row_like_titles) = (after, None, 0);
                }
            }
            (Long, _) => {
                self.finish(after);
                self.model = None;
                self.out.push_back(if line.len() > MAX_LINE {
                    overlong(at.line)
                } else {
                    lines::record(&frame.notation, *keep, (at.line, line), &text, frame.notation.find(&text))
                });
            }
            (Row | EmptyRow, _) => {
                if let Some(next) = self.read_by_stencil(at) {
                    return Ok(Some(next));
                }
                let start = self.tokens.len();
                let cells =
                    frame.add_row(&text, &self.cells, &mut self.tokens).map(|()| start..self.tokens.len());
                self.push(GridRow { at, cells, is_empty: kind == EmptyRow });
            }
        }
        Ok(None)
    }

    /// At the first row of a grid, reads all the grids that look like the first of the stretch.
    #[inline]
    fn read_by_stencil(&mut self, mut at: Scan<'a>) -> Option<Scan<'a>> {
        if !self.rows.is_empty() {
            return None;
        }
        if let Some(rows) = self.model.take_if(|rows| !rows.is_empty()) {
            self.stencil = Stencil::new(&rows, at);
        }
        let (stencil, before) = (self.stencil.as_ref()?, self.out.len());
        while let (line, Some(puzzle)) = (at.line, stencil.read(&mut at, &self.layout.frame.notation)) {
            self.out.push_back(PuzzleRecord::new(line, Ok(puzzle)));
            self.done = at;
        }
        (self.out.len() > before).then_some(at)
    }

    pub(super) fn end_block(&mut self, next: Scan<'a>) {
        let (size, before, added) = (self.size(), self.block, self.rows.len() - self.block);
        let misfit = |rows: usize| rows.abs_diff(((rows + size / 2) / size).max(1) * size);
        let joins = !added.is_multiple_of(size)
            && misfit(before + added) < misfit(before)
            && (before + added < size + size / 2 || misfit(before) > 1)
            && (self.inner_gap == 0 || self.gap <= self.inner_gap);
        if added > 0 && before > 0 && joins {
            self.inner_gap = self.gap;
        } else if added > 0 && before > 0 {
            self.flush(before);
            self.done = self.rows[0].at;
        }
        self.gap = if added > 0 { 0 } else { self.gap };
        self.block = self.rows.len();
        let is_between_grids = self.rows.is_empty() && self.title.is_none();
        if is_between_grids || !self.rows.is_empty() && self.is_whole() {
            self.flush(self.rows.len());
            self.done = next;
        }
    }

    /// Gives out all the rows so far, whole grids or not.
    pub(super) fn finish(&mut self, next: Scan<'a>) {
        self.end_block(next);
        self.flush(self.rows.len());
        self.done = next;
    }

    fn view(&self, rows: usize) -> Rows<'a, '_> {
        Rows {
            frame: &self.layout.frame,
            rows: &self.rows[..rows],
            tokens: &self.tokens,
            may_be_trimmed: false,
        }
    }

    /// Turns this many of the first rows into records.
    fn flush(&mut self, count: usize) {
        let (before, size) = (self.out.len(), self.size());
        let frame = &self.layout.frame;
        let may_be_trimmed = self.is_at_end
            && count == self.rows.len()
            && matches!(frame.cut, RowCut::Fields(b',' | b';' | b'\t'))
            && (size >= MIN_TELLING_SIZE || self.layout.margin.is_some());
        let rows = Rows { frame, rows: &self.rows[..count], tokens: &self.tokens, may_be_trimmed };
        rows.emit(self.layout.margin, self.out);
        if let Some(model) = self.model.as_mut().filter(|_| count > 0) {
            let is_model = count == size
                && self.rows.len() == size
                && self.out.back().is_some_and(|record| record.puzzle.is_ok());
            *model = self.rows.iter().take(if is_model { size } else { 0 }).map(|row| row.at).collect();
        }
        if self.out.len() > before
            && let Some(title) = self.title.take().filter(|_| self.layout.keep.fields)
        {
            self.out[before]
                .beside
                .get_or_insert_default()
                .fields
                .push(String::from_utf8_lossy(title).trim().to_owned());
        }
        self.rows.drain(..count);
        (self.block, self.inner_gap) = (self.block.saturating_sub(count), 0);
        if self.rows.is_empty() {
            self.tokens.clear();
        }
    }
}
