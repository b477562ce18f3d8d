//! Cutting an input into numbered lines, in bounded memory.

use super::scan::content;
use super::{GARBLED, Input, InputError, MAX_LINE};

const BLOCK: usize = 1 << 16;

/// A line without its ending, or a piece of one that is longer than [`MAX_LINE`].
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    /// Whether the line goes on in the next piece.
    pub is_cut: bool,
}

impl<'a> Line<'a> {
    /// `None` if the line is not UTF-8. That is a fault only where its text is used, so not in a comment.
    pub(crate) fn text(&self) -> Option<&'a str> {
        std::str::from_utf8(self.bytes).ok()
    }
}

/// Lines that end in LF, CRLF or CR.
pub(crate) struct Lines {
    input: Input,
    buffer: Vec<u8>,
    /// The unread text is `buffer[start..end]`.
    start: usize,
    end: usize,
    at_end: bool,
    /// Whether the last line ended in CR, so that an LF now is part of that ending.
    after_return: bool,
    next_number: u64,
}

impl Lines {
    pub(crate) fn new(mut input: Input) -> Result<Self, InputError> {
        input.decode()?;
        Ok(Self {
            input,
            buffer: vec![0; BLOCK],
            start: 0,
            end: 0,
            at_end: false,
            after_return: false,
            next_number: 1,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.input.name
    }

    pub(crate) fn error(&self, line: impl Into<Option<u64>>, message: impl Into<String>) -> InputError {
        InputError::new(self.name(), line, message)
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Line<'_>>, InputError> {
        let (length, is_cut) = loop {
            match self.ending() {
                Some(length) if length <= MAX_LINE => break (length, false),
                _ if self.end - self.start > MAX_LINE => break (self.piece_length(), true),
                _ if !self.at_end => self.fill()?,
                _ if self.start == self.end => return Ok(None),
                _ => break (self.end - self.start, false),
            }
        };
        let (start, number) = (self.start, self.next_number);
        self.start += length;
        if !is_cut && self.start < self.end {
            self.after_return = self.buffer[self.start] == b'\r';
            self.start += 1;
            self.next_number += 1;
        }
        Ok(Some(Line { number, bytes: content(&self.buffer[start..start + length]), is_cut }))
    }

    /// The length of the next piece of a long line: as much as may be, without cutting a character.
    fn piece_length(&self) -> usize {
        let starts_a_character = |&length: &usize| self.buffer[self.start + length] & 0xc0 != 0x80;
        (MAX_LINE - 3..=MAX_LINE).rfind(starts_a_character).unwrap_or(MAX_LINE)
    }

    /// The next line's text, for formats in which one longer than [`MAX_LINE`] is a fault. A line that starts with
    /// one of the `comment_marks` comes back empty.
    pub(crate) fn next_whole(&mut self, comment_marks: &[u8]) -> Result<Option<(u64, String)>, InputError> {
        let Some(line) = self.next()? else { return Ok(None) };
        let number = line.number;
        if line.is_cut {
            return Err(
                self.error(number, format!("the line is longer than {} MiB; split it", MAX_LINE >> 20))
            );
        }
        if line.bytes.trim_ascii_start().first().is_some_and(|mark| comment_marks.contains(mark)) {
            return Ok(Some((number, String::new())));
        }
        match line.text() {
            Some(text) => Ok(Some((number, text.to_owned()))),
            None => Err(self.error(number, GARBLED)),
        }
    }

    /// Skips what is left of a line that was cut.
    pub(crate) fn skip_rest(&mut self) -> Result<(), InputError> {
        while self.next()?.is_some_and(|piece| piece.is_cut) {}
        Ok(())
    }

    /// The length of the next line, if its ending is in the buffer.
    #[inline]
    fn ending(&mut self) -> Option<usize> {
        self.finish_ending();
        memchr::memchr2(b'\n', b'\r', &self.buffer[self.start..self.end])
    }

    /// Skips the LF of a CRLF.
    #[inline]
    fn finish_ending(&mut self) {
        if self.after_return && self.start < self.end {
            self.after_return = false;
            self.start += usize::from(self.buffer[self.start] == b'\n');
        }
    }

    #[cold]
    fn fill(&mut self) -> Result<(), InputError> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.end > self.buffer.len() / 2 {
            self.buffer.resize(2 * self.buffer.len(), 0);
        }
        let length =
            self.input.read(&mut self.buffer[self.end..]).map_err(|error| self.input.failure(&error))?;
        self.end += length;
        self.at_end = length == 0;
        Ok(())
    }
}
