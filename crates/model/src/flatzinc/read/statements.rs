//! Cutting a file into statements, in a spelling that the parser takes.
//!
//! The parser wants no space in some places and one in others, knows only decimal numbers, takes `true_x` for `true`, and
//! recurses at each bracket. So comments and the contents of strings go, and the rest is spelled anew.

use std::fmt::Write;

use super::Complaint;

/// Search annotations are the only brackets that nest.
const MOST_NESTING: usize = 64;
const SPACED_KEYWORDS: &[&str] = &["solve", "array", "var", "of", "minimize", "maximize"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Within {
    #[default]
    Code,
    Comment,
    String,
    /// A string, just after a backslash.
    Escape,
}

#[derive(Default)]
pub(super) struct Statements {
    text: String,
    /// The name or number that is being read.
    word: String,
    first_line: Option<u64>,
    within: Within,
    depth: usize,
}

fn is_in_a_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Such a name gets one more `_` before it, for the parser's sake.
fn looks_like_a_truth(name: &str) -> bool {
    ["true", "false"].iter().any(|&truth| name != truth && name.trim_start_matches('_').starts_with(truth))
}

/// A name as the file has it.
pub(super) fn as_written(name: &str) -> &str {
    if looks_like_a_truth(name) { &name[1..] } else { name }
}

impl Statements {
    /// Passes each statement that ends on this line to `take`, with the line that it starts on. A fault comes with its line.
    pub fn feed(
        &mut self,
        (line, text): (u64, &[u8]),
        take: &mut dyn FnMut(&str, u64) -> Result<(), Complaint>,
    ) -> Result<(), (u64, Complaint)> {
        for &byte in text {
            match (self.within, byte) {
                (Within::Code, _) => self.code(byte, line, take)?,
                (Within::String, b'"') => self.within = Within::Code,
                (Within::String, b'\\') => self.within = Within::Escape,
                (Within::String | Within::Escape, _) => self.within = Within::String,
                (Within::Comment, _) => break,
            }
        }
        if matches!(std::mem::take(&mut self.within), Within::String | Within::Escape) {
            return Err((line, "a string is not closed on its line; add a `\"`".to_owned()));
        }
        self.end_word();
        Ok(())
    }

    /// The line of a statement that has not ended.
    pub fn unfinished(&self) -> Option<u64> {
        self.first_line
    }

    #[inline]
    fn code(
        &mut self,
        byte: u8,
        line: u64,
        take: &mut dyn FnMut(&str, u64) -> Result<(), Complaint>,
    ) -> Result<(), (u64, Complaint)> {
        if is_in_a_word(byte) {
            self.first_line.get_or_insert(line);
            self.word.push(byte.into());
            return Ok(());
        }
        self.end_word();
        if byte == b'%' {
            self.within = Within::Comment;
        }
        if byte == b'%' || byte.is_ascii_whitespace() {
            return Ok(());
        }
        if !byte.is_ascii_graphic() {
            let cause = "a character that FlatZinc does not have is outside any comment or string";
            return Err((line, format!("{cause}; remove it")));
        }
        let first_line = *self.first_line.get_or_insert(line);
        self.text.push(byte.into());
        match byte {
            b'"' => {
                self.text.push('"');
                self.within = Within::String;
            }
            b'(' | b'[' if self.depth == MOST_NESTING => {
                return Err((
                    line,
                    format!("brackets are nested more than {MOST_NESTING} deep; flatten them"),
                ));
            }
            b'(' | b'[' => self.depth += 1,
            b')' | b']' => self.depth = self.depth.saturating_sub(1),
            b';' => {
                take(&self.text, first_line).map_err(|fault| (first_line, fault))?;
                self.text.clear();
                (self.first_line, self.depth) = (None, 0);
            }
            _ => {}
        }
        Ok(())
    }

    fn end_word(&mut self) {
        let Self { text, word, .. } = self;
        if word.is_empty() {
            return;
        }
        if text.bytes().next_back().is_some_and(|last| is_in_a_word(last) || last == b']' || last == b')') {
            text.push(' ');
        }
        let in_radix =
            |prefix: &str, radix: u32| u128::from_str_radix(word.strip_prefix(prefix)?, radix).ok();
        if let Some(number) = in_radix("0x", 16).or_else(|| in_radix("0o", 8)) {
            write!(text, "{number}").expect("a string takes any text");
        } else {
            text.extend(looks_like_a_truth(word).then_some('_'));
            text.push_str(word);
        }
        text.extend(SPACED_KEYWORDS.contains(&word.as_str()).then_some(' '));
        word.clear();
    }
}
