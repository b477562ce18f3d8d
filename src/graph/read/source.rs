//! The lines of a graph file, with a look at those to come.

use std::collections::VecDeque;

use super::{Result, fault};
use crate::graph::MAX_EDGES;
use crate::text::{Input, InputError, Lines};

/// The most text in a graph file: 1 GiB. DIMACS and Matrix Market files, which are not held in memory, may have more.
pub const MAX_BYTES: usize = 1 << 30;

pub(crate) struct Line {
    pub number: u64,
    pub text: String,
}

impl Line {
    /// Whether the line is empty, or a comment in the way of most layouts.
    pub(super) fn is_blank_or_comment(&self) -> bool {
        let text = self.text.trim_start();
        text.is_empty() || text.starts_with(['#', '%']) || text.starts_with("//")
    }
}

pub(crate) struct Source {
    lines: Lines,
    /// Lines that were looked at but not yet taken, and their length in all.
    ahead: VecDeque<Line>,
    bytes_ahead: usize,
}

impl Source {
    pub(super) fn new(input: Input) -> Result<Self, InputError> {
        Ok(Self { lines: Lines::new(input)?, ahead: VecDeque::new(), bytes_ahead: 0 })
    }

    pub(super) fn name(&self) -> &str {
        self.lines.name()
    }

    pub(super) fn next(&mut self) -> Result<Option<Line>> {
        if self.ahead.is_empty() {
            self.read_ahead()?;
        }
        Ok(self.ahead.pop_front().inspect(|line| self.bytes_ahead -= line.text.len()))
    }

    /// The lines to come, at least as far as the last of `count` that are `wanted`.
    pub(super) fn head(&mut self, count: usize, wanted: impl Fn(&Line) -> bool) -> Result<&[Line]> {
        let mut found = self.ahead.iter().filter(|line| wanted(line)).count();
        while found < count && self.read_ahead()? {
            found += usize::from(self.ahead.back().is_some_and(&wanted));
        }
        Ok(self.ahead.make_contiguous())
    }

    /// All the lines to come, which stay to be taken.
    pub(super) fn whole(&mut self) -> Result<&[Line]> {
        self.head(usize::MAX, |_| false)
    }

    pub(super) fn rest(mut self) -> Result<Vec<Line>> {
        self.whole()?;
        Ok(self.ahead.into())
    }

    /// Returns whether there was another line. JSON and graph6 have lines of any length, so pieces are joined.
    fn read_ahead(&mut self) -> Result<bool> {
        let (mut bytes, mut number) = (Vec::new(), None);
        while let Some(piece) = self.lines.next()? {
            number = Some(piece.number);
            bytes.extend(piece.bytes);
            if self.bytes_ahead + bytes.len() > MAX_BYTES || self.ahead.len() > MAX_EDGES {
                let limits = format!("the limits are {MAX_EDGES} lines and {} GiB", MAX_BYTES >> 30);
                return Err(fault(number, format!("the file is too large: {limits}")));
            }
            if !piece.is_cut {
                break;
            }
        }
        let Some(number) = number else { return Ok(false) };
        let text =
            String::from_utf8(bytes).map_err(|_| fault(number, "this is not text; save it as UTF-8"))?;
        self.bytes_ahead += text.len();
        self.ahead.push_back(Line { number, text });
        Ok(true)
    }
}
