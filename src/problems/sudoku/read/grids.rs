//! The layout with one row on each line.
//!
//! The hard part is to find where each grid ends when one is damaged, so that it costs one `invalid` and
//! moves no other answer. Rows gather in *blocks* between blank lines; blocks join while that brings them
//! nearer to a whole grid; and a title always ends a grid.

use std::collections::VecDeque;

use super::cells;
use super::classify::{Kind, classify};
use super::row;
use super::{Extras, ReadOptions, Record, line, one_a_line};
use crate::text::{Line, fields};

/// Grids with nothing between them are taken as they come once this many have gathered.
const MAX_GRIDS_IN_A_BLOCK: usize = 1024;

struct Row {
    line: u64,
    text: Vec<u8>,
}

pub(super) struct Grids {
    size: usize,
    /// The characters that the file's rows use as blanks. A line of any other, such as `-`, is a rule.
    blanks: Vec<u8>,
    /// Rows that do not make whole grids yet.
    pending: Vec<Row>,
    /// The rows since the last gap.
    block: Vec<Row>,
    /// The blank lines before `block`, and the most between any two blocks of `pending`.
    gap: usize,
    inner_gap: usize,
    after_rule: bool,
    title: String,
}

impl Grids {
    pub(super) fn new(size: usize, blanks: Vec<u8>) -> Self {
        Self {
            size,
            blanks,
            pending: Vec::new(),
            block: Vec::new(),
            gap: 0,
            inner_gap: 0,
            after_rule: false,
            title: String::new(),
        }
    }

    pub(super) fn read(
        &mut self,
        line: Line<'_>,
        is_comment: bool,
        options: &ReadOptions,
        out: &mut VecDeque<Record>,
    ) {
        let text = cells::to_ascii(line.bytes);
        let kind = if is_comment { Kind::Gap } else { classify(&text, self.size, &self.blanks, options) };
        let after_rule = std::mem::replace(&mut self.after_rule, matches!(kind, Kind::Rule));
        match kind {
            // One rule runs through a grid, but two in a row close one grid and open the next.
            Kind::Rule if !after_rule => {}
            Kind::Rule | Kind::Gap => {
                self.end_block(options, out);
                self.gap += 1;
            }
            Kind::Short if !self.is_between_grids() => {
                self.block.push(Row { line: line.number, text: text.into_owned() })
            }
            Kind::Title | Kind::Short => {
                self.finish(options, out);
                fields::decode(line.bytes).trim().clone_into(&mut self.title);
            }
            Kind::Long => {
                self.finish(options, out);
                out.push_back(one_a_line::record(
                    &line::find(&text, self.size, options),
                    line,
                    &text,
                    self.size,
                    options,
                ));
            }
            Kind::Row => {
                self.block.push(Row { line: line.number, text: text.into_owned() });
                if self.block.len() >= MAX_GRIDS_IN_A_BLOCK * self.size {
                    self.pause(options, out);
                }
            }
        }
    }

    fn is_between_grids(&self) -> bool {
        (self.pending.len() + self.block.len()).is_multiple_of(self.size) || self.block.is_empty()
    }

    /// Gives out the rows so far if they make whole grids, because no more may come until they are answered.
    pub(super) fn pause(&mut self, options: &ReadOptions, out: &mut VecDeque<Record>) {
        if (self.pending.len() + self.block.len()).is_multiple_of(self.size) {
            self.end_block(options, out);
        }
    }

    /// Gives out all the rows so far, whole grids or not.
    pub(super) fn finish(&mut self, options: &ReadOptions, out: &mut VecDeque<Record>) {
        self.end_block(options, out);
        self.flush(options, out);
    }

    fn end_block(&mut self, options: &ReadOptions, out: &mut VecDeque<Record>) {
        self.drop_spacer_rows();
        if self.block.is_empty() {
            return;
        }
        let (size, before, added) = (self.size, self.pending.len(), self.block.len());
        let misfit = |rows: usize| rows.abs_diff(((rows + size / 2) / size).max(1) * size);
        let joins = !added.is_multiple_of(size)
            && misfit(before + added) < misfit(before)
            && (before + added < size + size / 2 || misfit(before) > 1)
            && (self.inner_gap == 0 || self.gap <= self.inner_gap);
        if joins && before > 0 {
            self.inner_gap = self.gap;
        } else {
            self.flush(options, out);
        }
        self.pending.append(&mut self.block);
        self.gap = 0;
        if self.pending.len().is_multiple_of(size) {
            self.flush(options, out);
        }
    }

    /// Removes the empty rows that a spreadsheet has around and between grids, and keeps those inside them.
    fn drop_spacer_rows(&mut self) {
        let is_spacer =
            |row: &Row| row::is_empty(&row.text) || row.text.trim_ascii().iter().all(|&byte| byte == b'-');
        let (size, rows) = (self.size, &mut self.block);
        if !rows.iter().any(is_spacer) {
            return;
        }
        let is_spaced = rows.len() > size
            && (rows.len() + 1) % (size + 1) <= 1
            && rows.iter().skip(size).step_by(size + 1).all(is_spacer);
        let surplus = (self.pending.len() + rows.len()) % size;
        if is_spaced {
            let mut indices = 1..;
            rows.retain(|_| indices.next().is_some_and(|index| index % (size + 1) != 0));
        } else if rows.len() > size {
            let [leading, trailing] = [
                rows.iter().take_while(|row| is_spacer(row)).count(),
                rows.iter().rev().take_while(|row| is_spacer(row)).count(),
            ];
            if leading + trailing == surplus || leading.min(trailing) == 0 && leading + trailing > surplus {
                rows.truncate(rows.len() - trailing.min(surplus));
                rows.drain(..leading.min(surplus));
            }
        }
    }

    /// Turns `pending` into as many records as it has grids, to the nearest whole number.
    fn flush(&mut self, options: &ReadOptions, out: &mut VecDeque<Record>) {
        let (size, rows) = (self.size, std::mem::take(&mut self.pending));
        self.inner_gap = 0;
        if rows.len().is_multiple_of(size) {
            return out.extend(rows.chunks(size).map(|grid| self.record(grid, options)));
        }
        // A row is missing or extra, and nothing marks where. Grids that are cut at the wrong rows nearly always
        // clash, so the fault is no later than the first clash counting from the top, and no earlier than the
        // first counting from the bottom. Grids outside that stretch are sound.
        let grids = ((rows.len() + size / 2) / size).max(1);
        let mut sound = |grids: &mut dyn Iterator<Item = &[Row]>| -> Vec<Record> {
            let records = grids.map(|grid| self.record(grid, options));
            records
                .take_while(|record| record.puzzle.as_ref().is_ok_and(|puzzle| puzzle.grid.clash().is_none()))
                .collect()
        };
        let mut top = sound(&mut rows.chunks_exact(size).take(grids - 1));
        let mut bottom = sound(&mut rows.rchunks_exact(size).take(grids - 1));
        let (latest, earliest) = (top.len(), grids - 1 - bottom.len());
        top.truncate(earliest);
        bottom.truncate(grids - 1 - latest);
        let doubtful = top.len()..grids - bottom.len();
        let found = rows.len() - size * (grids - doubtful.len());
        let message = match doubtful.len() {
            1 => cells::miscount("the grid", found, "row", size, size),
            several => format!(
                "{several} grids from about here have {found} rows in all, not {}; put a blank line after each grid",
                several * size
            ),
        };
        out.extend(top);
        out.extend(doubtful.map(|grid| Record::new(rows[grid * size].line, Err(message.clone()))));
        out.extend(bottom.into_iter().rev());
    }

    fn record(&mut self, rows: &[Row], options: &ReadOptions) -> Record {
        let size = self.size;
        let texts: Vec<&[u8]> = rows.iter().map(|row| &row.text[..]).collect();
        let mut record = match row::read_all(&texts, size) {
            Err((index, found)) => {
                Record::new(rows[index].line, Err(cells::miscount("the row", found, "cell", size, size)))
            }
            Ok((tokens, reading)) => match cells::decode(
                &tokens,
                options.shape(size, row::box_width(texts[0], reading, size)),
                options,
            ) {
                Ok(puzzle) => Record::new(rows[0].line, Ok(puzzle)),
                Err((cell, message)) => Record::new(rows[cell.unwrap_or(0) / size].line, Err(message)),
            },
        };
        if options.wants_fields {
            record.extras =
                Some(Box::new(Extras { fields: vec![std::mem::take(&mut self.title)], solution: None }));
        }
        record
    }
}
