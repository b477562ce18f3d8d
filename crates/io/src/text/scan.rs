//! Walking through text in memory, line by line.

use std::borrow::Cow;

/// The longest line of a layout that has a record on each: 1 MiB.
pub const MAX_LINE: usize = 1 << 20;

/// A place in some text. Copy it to look ahead, and assign the copy to move on.
#[derive(Clone, Copy)]
pub struct Scan<'a> {
    /// The text that is still to be read.
    pub rest: &'a [u8],
    /// The number of the line that `rest` starts in.
    pub line: u64,
}

impl<'a> Scan<'a> {
    /// The start of `text`, on line 1.
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 1 }
    }

    /// The lines as text. Give any part that is used to [`check_decoded`](super::check_decoded).
    pub fn texts(self) -> impl Iterator<Item = (u64, Cow<'a, str>)> + Clone {
        self.map(|(line, bytes)| (line, String::from_utf8_lossy(bytes)))
    }

    /// Moves on by `length` bytes, which must not end between a CR and its LF.
    pub fn advance(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        let is_ending = |&at: &usize| passed[at] == b'\n' || passed.get(at + 1) != Some(&b'\n');
        self.line += memchr::memchr2_iter(b'\n', b'\r', passed).filter(is_ending).count() as u64;
        self.rest = rest;
    }

    /// The number of the line that `part`, a slice of `rest`, starts in.
    pub fn line_of(mut self, part: &[u8]) -> u64 {
        self.advance(part.as_ptr().addr() - self.rest.as_ptr().addr());
        self.line
    }
}

impl<'a> Iterator for Scan<'a> {
    /// A line's number, and its text without its ending.
    type Item = (u64, &'a [u8]);

    /// The next line, if its ending (LF, CRLF or CR) has come.
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (line, rest) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest)?);
        self.rest = rest.strip_prefix(b"\r\n").unwrap_or(&rest[1..]);
        self.line += 1;
        Some((self.line - 1, content(line)))
    }
}

/// A line without what copying adds to it. Files joined with `cat` carry their byte-order marks along, DOS
/// ended files with Ctrl-Z, and text pasted from Markdown brings its fences.
#[inline]
fn content(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let is_language = |name: &[u8]| name.trim_ascii_end().iter().all(u8::is_ascii_alphabetic);
    if line.strip_prefix(b"```").is_some_and(is_language) {
        return &[];
    }
    line.strip_suffix(&[0x1a]).unwrap_or(line)
}
