//! The lines of a graph file, with a look at those to come.

use std::collections::VecDeque;

use super::{Result, fault};
use crate::graph::MAX_EDGES;
use crate::text::{GARBLED, Input, InputError, Lines};

/// The most text in a graph file: 1 GiB. DIMACS and Matrix Market files, which are not held in memory, may have more.
const MAX_BYTES: usize = 1 << 30;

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
    /// The first line that is neither UTF-8 nor a comment.
    garbled: Option<u64>,
}

impl Source {
    pub(super) fn new(input: Input) -> Result<Self, InputError> {
        Ok(Self { lines: Lines::new(input)?, ahead: VecDeque::new(), bytes_ahead: 0, garbled: None })
    }

    pub(super) fn name(&self) -> &str {
        self.lines.name()
    }

    /// The next line, for the formats that have no names: there a garbled byte is in a comment, or spoils a number.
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

    /// Takes all the lines to come. They may hold names, so none may be garbled.
    pub(super) fn rest(mut self) -> Result<Vec<Line>> {
        self.whole()?;
        match self.garbled {
            Some(line) => Err(fault(line, GARBLED)),
            None => Ok(self.ahead.into()),
        }
    }

    /// Returns whether there was another line. JSON and graph6 have lines of any length, so pieces are joined.
    fn read_ahead(&mut self) -> Result<bool> {
        let (mut text, mut number, mut is_garbled) = (String::new(), None, false);
        while let Some(piece) = self.lines.next()? {
            number = Some(piece.number);
            match piece.text() {
                Some(piece) => text += piece,
                None => {
                    text += &String::from_utf8_lossy(piece.bytes);
                    is_garbled = true;
                }
            }
            if self.bytes_ahead + text.len() > MAX_BYTES || self.ahead.len() > MAX_EDGES {
                let limits = format!("the limits are {MAX_EDGES} lines and {} GiB", MAX_BYTES >> 30);
                return Err(fault(number, format!("the file is too large: {limits}")));
            }
            if !piece.is_cut {
                break;
            }
        }
        let Some(number) = number else { return Ok(false) };
        let line = Line { number, text };
        if is_garbled && !line.is_blank_or_comment() {
            self.garbled.get_or_insert(number);
        }
        self.bytes_ahead += line.text.len();
        self.ahead.push_back(line);
        Ok(true)
    }
}
