//! The layout with one row on each line: drawn grids, and spreadsheets with a cell in each cell.
//!
//! The hard part is to find where each grid ends when one is damaged, so that it costs one `invalid` and moves
//! no other answer. Rows gather in *blocks* between blank lines. Blocks join into a *run* while that brings them
//! nearer to a whole grid, and a title always ends a run. [`rows`] then finds the grids in a run.

mod frame;
mod measure;
mod rows;
mod stencil;

use std::collections::VecDeque;

use self::frame::{Cut, Frame, Kind};
pub use self::measure::Measure;
use self::rows::{Row, Rows};
use self::stencil::Stencil;
use super::{Entry, Failure, Layout, Stretch, is_comment, lines, overlong};
use crate::problems::sudoku::read::cells::{self, Token};
use crate::problems::sudoku::read::{Keep, Record};
use crate::text::{After, MAX_LINE, Scan};

/// Grids with nothing between them are judged about this many at a time.
const MAX_RUN: usize = 256;
/// The bytes of a stretch that repay making a stencil. It ends grids at other places than the parser does, which
/// would also keep the two short parses of a seam from agreeing.
const WORTH_A_STENCIL: usize = 4096;

pub struct Grids {
    frame: Frame,
    keep: Keep,
    /// The cells of the line of column labels.
    header: Option<Vec<Token>>,
    /// The number of empty rows above a grid, if the user has said.
    margin: Option<usize>,
    /// Whether it is SadMan's, in which only the sections headed `[Puzzle]` hold puzzles.
    has_sections: bool,
}

impl Grids {
    pub fn new(
        head: Scan<'_>,
        Measure { frame, header, doubt, .. }: Measure,
        keep: Keep,
    ) -> Result<Self, String> {
        if let Some(doubt) = doubt {
            return Err(doubt);
        }
        let margin = frame.notation.options.first_cell.map(|(row, _)| {
            let above: Vec<Kind> =
                head.take(row - 1).map(|(_, line)| frame.classify(line, &mut Vec::new())).collect();
            above.iter().rev().take_while(|&&kind| kind == Kind::EmptyRow).count()
        });
        let has_sections =
            head.into_iter().any(|(_, line)| line.trim_ascii().eq_ignore_ascii_case(b"[Puzzle]"));
        Ok(Self { frame, keep, header, margin, has_sections })
    }

    /// Whether a row is nine characters, with nothing but decoration between and around them.
    fn is_plain(&self) -> bool {
        self.frame.cut == Cut::Characters
            && self.frame.width == 9
            && self.frame.left == 0
            && self.header.is_none()
    }

    fn starts_other_section(&self, line: &[u8]) -> Option<bool> {
        let name = line.trim_ascii().strip_prefix(b"[")?.strip_suffix(b"]")?;
        (self.has_sections && name.iter().all(u8::is_ascii_alphabetic))
            .then(|| !name.eq_ignore_ascii_case(b"Puzzle"))
    }
}

impl Layout for Grids {
    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Failure> {
        let mut run = Run::new(self, *scan, records);
        let mut ahead = *scan;
        loop {
            let at = ahead;
            if run.read_bare_row(&mut ahead) {
                continue;
            }
            let Some((_, line)) = ahead.next() else { break };
            if let Some(next) = run.read(at, line, ahead) {
                ahead = next;
            }
        }
        // Another program may send no more until whole grids are answered. An empty first row may be a margin.
        let may_have_margin = self.frame.left > 0 && run.rows.first().is_some_and(|row| row.is_empty);
        match after {
            After::End => run.finish(ahead),
            After::Pause if run.is_whole() && !may_have_margin => run.end_block(ahead),
            _ => {}
        }
        *scan = run.done;
        Ok(())
    }

    fn entry(&self) -> Entry {
        // Enough for two boxed grids with a title each.
        Entry::Within(10 * self.frame.notation.cells())
    }

    fn describe(&self) -> String {
        let kind = match self.frame.cut {
            Cut::Candidates => "grids of candidates",
            _ if self.has_sections => "SadMan sections",
            Cut::Fields(_) => "a spreadsheet of grids",
            _ => "drawn grids",
        };
        let labels = if self.frame.has_labels || self.header.is_some() { " with labels" } else { "" };
        format!("{0}x{0}, {kind}{labels}", self.frame.notation.size)
    }
}

/// The rows that are not records yet, and what is known about the lines before them.
struct Run<'a, 'b> {
    layout: &'b Grids,
    out: &'b mut VecDeque<Record>,
    /// Parsing could start afresh here.
    done: Scan<'a>,
    rows: Vec<Row<'a>>,
    tokens: Vec<Token>,
    /// The index of the first row since the last gap.
    block: usize,
    /// The blank lines before the block, and the most between any two blocks before it.
    gap: usize,
    inner_gap: usize,
    previous: Kind,
    /// The titles in a row that have as many cells as a row has.
    row_like_titles: usize,
    title: Option<&'a [u8]>,
    in_other_section: bool,
    /// The rows of the latest grid, until there is a stencil or an attempt at one.
    model: Option<Vec<Scan<'a>>>,
    stencil: Option<Stencil>,
    cells: Vec<Token>,
}

impl<'a, 'b> Run<'a, 'b> {
    fn new(layout: &'b Grids, done: Scan<'a>, out: &'b mut VecDeque<Record>) -> Self {
        Self {
            layout,
            out,
            done,
            rows: Vec::new(),
            tokens: Vec::new(),
            block: 0,
            gap: 0,
            inner_gap: 0,
            previous: Kind::Gap,
            row_like_titles: 0,
            title: None,
            in_other_section: false,
            model: (layout.is_plain() && !layout.keep.fields && done.rest.len() > WORTH_A_STENCIL)
                .then(Vec::new),
            stencil: None,
            cells: Vec::new(),
        }
    }

    fn size(&self) -> usize {
        self.layout.frame.notation.size
    }

    fn is_whole(&self) -> bool {
        self.rows.len().is_multiple_of(self.size())
    }

    /// Takes the next line, if it goes on with a block and is nothing but nine digits and dots.
    #[inline(always)]
    fn read_bare_row(&mut self, scan: &mut Scan<'a>) -> bool {
        let Some((cells, [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..])) =
            scan.rest.split_first_chunk::<9>()
        else {
            return false;
        };
        let is_bare = cells.iter().fold(true, |all, cell| all & (cell.is_ascii_digit() | (*cell == b'.')));
        if !is_bare
            || !self.layout.is_plain()
            || self.previous != Kind::Row
            || self.in_other_section
            || self.rows.is_empty()
        {
            return false;
        }
        self.tokens.extend(cells);
        self.push(Row { at: *scan, cells: Ok(self.tokens.len() - 9..self.tokens.len()), is_empty: false });
        *scan = Scan { rest, line: scan.line + 1 };
        true
    }

    #[inline(always)]
    fn push(&mut self, row: Row<'a>) {
        self.rows.push(row);
        if self.rows.len() >= MAX_RUN * self.size() {
            self.flush(self.view(self.rows.len()).late_start());
            (self.done, self.block) = (self.rows[0].at, 0);
        }
    }

    /// Takes the line between `at` and `after`. If it reads on by stencil, it returns the place to go on from.
    #[inline]
    fn read(&mut self, at: Scan<'a>, line: &'a [u8], after: Scan<'a>) -> Option<Scan<'a>> {
        let Grids { frame, header, keep, .. } = self.layout;
        let (text, section) = (cells::to_ascii(line), self.layout.starts_other_section(line));
        let kind = match frame.classify(&text, &mut self.cells) {
            _ if is_comment(line) => Kind::Gap,
            _ if line.len() > MAX_LINE => Kind::Long,
            _ if section.is_some() => Kind::Title,
            Kind::Row
                if header.as_ref() == Some(&self.cells)
                    && self.rows.iter().all(|row| row.is_empty) | self.is_whole() =>
            {
                Kind::Title
            }
            Kind::Short if self.rows.len() > self.block && !self.is_whole() => Kind::Row,
            kind => kind,
        };
        self.in_other_section = section.unwrap_or(self.in_other_section && kind != Kind::Gap);
        let is_row_like =
            kind == Kind::Title && self.cells.len() == frame.width && frame.cut == Cut::Characters;
        self.row_like_titles = if is_row_like { self.row_like_titles + 1 } else { 0 };
        match (kind, std::mem::replace(&mut self.previous, kind)) {
            _ if self.in_other_section && section.is_none() => {}
            // One rule runs through a grid, but two in a row close one grid and open the next.
            (Kind::Gap, _) | (Kind::Rule, Kind::Rule) => {
                self.end_block(after);
                self.gap += 1;
            }
            (Kind::Rule, _) => {}
            (Kind::Title | Kind::Short, _) => {
                if !self.rows.is_empty() {
                    self.finish(at);
                }
                self.title = Some(line);
                if self.row_like_titles == self.size() {
                    let message = "the grid is made of letters; name them with --symbols".to_owned();
                    self.out.push_back(Record::new(after.line - self.size() as u64, Err(message)));
                    (self.done, self.title, self.row_like_titles) = (after, None, 0);
                }
            }
            (Kind::Long, _) => {
                self.finish(after);
                self.model = None;
                self.out.push_back(match line.len() > MAX_LINE {
                    true => overlong(at.line),
                    false => lines::record(
                        &frame.notation,
                        *keep,
                        (at.line, line),
                        &text,
                        frame.notation.find(&text),
                    ),
                });
            }
            (Kind::Row | Kind::EmptyRow, _) => {
                if let Some(next) = self.read_by_stencil(at) {
                    return Some(next);
                }
                let start = self.tokens.len();
                let cells =
                    frame.add_row(&text, &self.cells, &mut self.tokens).map(|()| start..self.tokens.len());
                self.push(Row { at, cells, is_empty: kind == Kind::EmptyRow });
            }
        }
        None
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
            self.out.push_back(Record::new(line, Ok(puzzle)));
            self.done = at;
        }
        (self.out.len() > before).then_some(at)
    }

    fn end_block(&mut self, next: Scan<'a>) {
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
        let is_between_grids = self.rows.is_empty() && self.title.is_none() && !self.in_other_section;
        if is_between_grids || !self.rows.is_empty() && self.is_whole() {
            self.flush(self.rows.len());
            self.done = next;
        }
    }

    /// Gives out all the rows so far, whole grids or not.
    fn finish(&mut self, next: Scan<'a>) {
        self.end_block(next);
        self.flush(self.rows.len());
        self.done = next;
    }

    fn view(&self, rows: usize) -> Rows<'a, '_> {
        Rows { frame: &self.layout.frame, rows: &self.rows[..rows], tokens: &self.tokens }
    }

    /// Turns this many of the first rows into records.
    fn flush(&mut self, count: usize) {
        let (before, size) = (self.out.len(), self.size());
        let rows = Rows { frame: &self.layout.frame, rows: &self.rows[..count], tokens: &self.tokens };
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
