//! Parsing the blocks of one input on many threads, though a block may start in the middle of a record.
//!
//! A thread takes the first place in its block where a record seems to start, the *seam*, and parses from there
//! on without waiting for anyone. When its turn comes, it parses the little that lies between the previous
//! block's last whole record and the seam. If that ends exactly at the seam, the two parts join. If not, as when
//! the seam was inside a quoted field, it parses the whole block again. So the result is always one parser's.
//!
//! ```text
//! ...previous block|  this block
//!          [ carry | ..... ]^seam [ parsed ahead ........... ][ next carry ]
//! ```

use std::collections::VecDeque;

use backtrail_io::text::{After, Fault, MAX_LINE, Scan, fault};

use crate::read::PuzzleRecord;
use crate::read::layout::lists::Nesting;
use crate::read::layout::{InputLayout, ParserStart, Stretch};

/// The most text that may be one unfinished record, or one XML file: 16 MiB.
const MAX_CARRY: usize = 16 << 20;

/// What is known of one block, besides its records.
pub(super) struct Parsed {
    /// What to add to their line numbers. That is left to be done outside anyone's turn.
    pub line_offset: u64,
    pub failure: Option<Fault>,
}

/// How far a thread has parsed a block before its turn.
pub(super) struct Ahead<'a> {
    /// The text before the seam, and the text that was looked at to find it.
    seam: usize,
    evidence: usize,
    end: Scan<'a>,
}

/// Parses a block from its seam on into `records`, with lines numbered from 0; `None` if it shows no seam.
pub(super) fn parse_ahead<'a>(
    layout: &InputLayout,
    block: &'a [u8],
    after: After,
    records: &mut VecDeque<PuzzleRecord>,
) -> Option<Ahead<'a>> {
    let first_line = memchr::memchr(b'\n', block).filter(|_| after != After::End)? + 1;
    let (seam, evidence) = match layout.entry {
        ParserStart::Top => return None,
        ParserStart::AnyLine => (first_line, first_line),
        ParserStart::Within(length) => {
            let evidence =
                first_line + length + memchr::memchr(b'\n', block.get(first_line + length..)?)? + 1;
            let mut trial = Stretch::new(&block[first_line..evidence], 0, After::More);
            parse_into(records, layout, &mut trial).ok().filter(|()| !records.is_empty())?;
            (evidence - trial.scan.rest.len(), evidence)
        }
    };
    let mut stretch = Stretch::new(&block[seam..], 0, after);
    parse_into(records, layout, &mut stretch).ok()?;
    Some(Ahead { seam, evidence, end: stretch.scan })
}

/// Replaces `records` by those of a stretch, in the same memory.
fn parse_into(
    records: &mut VecDeque<PuzzleRecord>,
    layout: &InputLayout,
    stretch: &mut Stretch<'_>,
) -> Result<(), Fault> {
    records.clear();
    stretch.records = std::mem::take(records);
    let result = (layout.parse)(stretch);
    *records = std::mem::take(&mut stretch.records);
    result
}

/// Where the parser of one input has got to.
#[derive(Default)]
pub(super) struct Carry {
    /// The text after the last whole record, and the number of its first line.
    text: Vec<u8>,
    line: u64,
    nesting: Nesting,
    /// Whether the last line ended in CR, so that an LF now is part of that ending.
    after_return: bool,
    /// The records before the latest seam. The list is here only to keep its memory.
    before_seam: VecDeque<PuzzleRecord>,
}

impl Carry {
    pub(super) fn new(line: u64) -> Self {
        Self { line, ..Self::default() }
    }

    /// Takes the next block of the input. `records` comes with those that were parsed `ahead`, and leaves with all.
    pub(super) fn join(
        &mut self,
        layout: &InputLayout,
        block: &[u8],
        after: After,
        ahead: Option<Ahead<'_>>,
        records: &mut VecDeque<PuzzleRecord>,
    ) -> Parsed {
        let start = usize::from(self.after_return && block.starts_with(b"\n"));
        let mut unread = &block[start..];
        if let Some(Ahead { seam, evidence, end }) = ahead {
            self.text.extend(&block[start..evidence]);
            unread = &block[evidence..];
            let mut before = Stretch::new(&self.text, self.line, After::More);
            if parse_into(&mut self.before_seam, layout, &mut before).is_ok()
                && before.scan.rest.len() == evidence - seam
            {
                let line_offset = before.scan.line;
                while let Some(record) = self.before_seam.pop_back() {
                    records
                        .push_front(PuzzleRecord { line: record.line.wrapping_sub(line_offset), ..record });
                }
                self.text.clear();
                self.text.extend(end.rest);
                self.stop_at(end.line + line_offset, block);
                return Parsed { line_offset, failure: None };
            }
        }
        self.text.extend(unread);
        if after == After::End && self.text.last().is_some_and(|&last| last != b'\n') {
            self.text.push(b'\n');
        }
        let mut whole = Stretch {
            nesting: std::mem::take(&mut self.nesting),
            ..Stretch::new(&self.text, self.line, after)
        };
        let mut failure = parse_into(records, layout, &mut whole).err();
        let (parsed, line) = (self.text.len() - whole.scan.rest.len(), whole.scan.line);
        self.nesting = whole.nesting;
        self.text.drain(..parsed);
        self.stop_at(line, block);
        if layout.has_line_limit && self.text.len() > MAX_LINE {
            let last_line = memchr::memrchr2(b'\n', b'\r', &self.text).map_or(0, |ending| ending + 1);
            self.text.truncate(last_line + MAX_LINE + 1);
        }
        if self.text.len() > MAX_CARRY {
            let cause = format!("no record ends within {} MiB of here", MAX_CARRY >> 20);
            failure = Some(fault(self.line, cause + "; close what is open, or split the file"));
        }
        Parsed { line_offset: 0, failure }
    }

    fn stop_at(&mut self, line: u64, block: &[u8]) {
        self.line = line;
        self.after_return = self.text.is_empty() && block.ends_with(b"\r");
    }
}
