//! Lists in brackets, as JSON, Python, NumPy and C write them.
//!
//! A [`RawValue`] is only a piece of the text, so it knows its line, and nothing is built from it until it is needed.
//! The parser reads on past a flaw, to the closing bracket, so that a damaged record costs no other.

use std::borrow::Cow;

use super::escape::excerpt;
use super::{Fault, Scan, fault};

const MAX_DEPTH: usize = 100;

/// A word, a string or a whole bracket, and the key or the variable that names it.
#[derive(Clone, Copy, Debug)]
pub struct RawValue<'a> {
    /// Its key or variable as it is written, quotes and all.
    pub key: Option<&'a [u8]>,
    /// The value as it is written.
    pub text: &'a [u8],
}

impl<'a> RawValue<'a> {
    /// A value with no key.
    pub fn new(text: &'a [u8]) -> Self {
        Self { key: None, text }
    }

    /// Whether it is a list, a tuple or an object.
    pub fn is_bracket(self) -> bool {
        opens(self.text)
    }

    /// What a bracket holds, in order. A word or a string holds nothing.
    pub fn members(self) -> Vec<Self> {
        let mut members = Vec::new();
        if self.is_bracket() {
            Parser::new(self.text).value(&mut members);
        }
        members
    }

    /// What its key spells; nothing if it has none.
    pub fn name(self) -> String {
        String::from_utf8_lossy(&unquote(self.key.unwrap_or_default())).into_owned()
    }

    /// What a string spells, or else the text as it is.
    pub fn string(self) -> String {
        String::from_utf8_lossy(&unquote(self.text)).into_owned()
    }

    /// Whether it stands for a missing value.
    #[inline]
    pub fn is_nothing(self) -> bool {
        matches!(self.text, b"null" | b"None" | b"NaN" | b"nan" | b"\"\"" | b"''")
    }
}

/// The values at the top of a whole text, which may have no flaw: one, or one for each record of JSON Lines.
pub fn document(scan: Scan<'_>) -> Result<Vec<RawValue<'_>>, Fault> {
    let (mut parser, mut values) = (Parser::new(scan.rest), Vec::new());
    while parser.next_byte().is_some() && parser.flaw.is_none() {
        values.push(parser.member(0));
        parser.take(b",");
    }
    match parser.flaw {
        Some(flaw) => Err(fault(scan.line_of(flaw.place), flaw.message())),
        None if parser.is_cut => Err(fault(scan.line_of(parser.rest) - 1, cut_short("input"))),
        None => Ok(values),
    }
}

/// The fault of an input or a line, as `what` says, that a parser has found to be [cut](Parser::is_cut).
pub fn cut_short(what: &str) -> String {
    format!("the {what} ends inside a bracket or a string; check that the file is whole")
}

/// Whether text starts with an opening bracket.
#[inline]
pub fn opens(text: &[u8]) -> bool {
    text.first().copied().and_then(closer).is_some()
}

#[inline]
fn closer(opener: u8) -> Option<u8> {
    match opener {
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        b'(' => Some(b')'),
        _ => None,
    }
}

/// The text that a string stands for, or a word as it is.
#[inline]
pub fn unquote(text: &[u8]) -> Cow<'_, [u8]> {
    let [quote @ (b'"' | b'\''), inner @ .., b'"' | b'\''] = text else { return text.into() };
    let Some(escaped) = inner.contains(&b'\\').then(|| std::str::from_utf8(inner).ok()).flatten() else {
        return inner.into();
    };
    let json =
        if *quote == b'"' { escaped.to_owned() } else { escaped.replace("\\'", "'").replace('"', "\\\"") };
    serde_json::from_str::<String>(&format!("\"{json}\""))
        .map_or(inner.into(), |text| text.into_bytes().into())
}

/// A mistake in the syntax.
#[derive(Clone, Copy, Debug)]
pub struct Flaw<'a> {
    /// The text from the mistake on.
    pub place: &'a [u8],
    cause: &'static str,
}

impl Flaw<'_> {
    /// The cause and the remedy.
    pub fn message(self) -> String {
        let line = self.place.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        format!("{} at {}; correct it", self.cause, excerpt(&String::from_utf8_lossy(line)))
    }
}

/// A place in some text, from which values are taken one by one. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Parser<'a> {
    /// The text that is still to be read.
    pub rest: &'a [u8],
    /// Whether the text has ended inside a bracket, a string or a comment.
    pub is_cut: bool,
    /// The first flaw so far.
    pub flaw: Option<Flaw<'a>>,
}

impl<'a> Parser<'a> {
    /// A parser at the start of `text`.
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, is_cut: false, flaw: None }
    }

    /// Passes over spaces, semicolons, comments and Markdown's fences, and returns the byte that follows them.
    #[inline(always)]
    pub fn next_byte(&mut self) -> Option<u8> {
        loop {
            match self.rest {
                [0..=b' ' | b';', rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => self.rest = rest,
                [b'#', ..] | [b'/', b'/' | b'*', ..] | [b'`', b'`', b'`', ..] => self.skip_comment(),
                _ => return self.rest.first().copied(),
            }
        }
    }

    fn skip_comment(&mut self) {
        let length = match self.rest {
            [b'/', b'*', ..] => memchr::memmem::find(self.rest, b"*/").map(|at| at + 2),
            _ => memchr::memchr2(b'\n', b'\r', self.rest),
        };
        self.advance(length);
    }

    /// Moves on by `length` bytes, or if the text is too short to tell, to its end.
    #[inline(always)]
    fn advance(&mut self, length: Option<usize>) {
        self.is_cut |= length.is_none();
        self.rest = &self.rest[length.unwrap_or(self.rest.len())..];
    }

    /// Takes the next byte, if it is one of `these`.
    #[inline(always)]
    pub fn take(&mut self, these: &[u8]) -> Option<u8> {
        let byte = self.next_byte().filter(|byte| these.iter().any(|own| own == byte))?;
        self.rest = &self.rest[1..];
        Some(byte)
    }

    /// Takes an opening bracket, and returns the one that will close it.
    #[inline]
    pub fn open(&mut self) -> Option<u8> {
        self.take(b"[{(").and_then(closer)
    }

    /// Takes the start of a call, such as `array(`, if one comes next.
    pub fn open_call(&mut self) -> bool {
        self.next_byte();
        let length = word_length(self.rest);
        let is_call = length > 0 && self.rest.get(length) == Some(&b'(');
        self.advance(Some(if is_call { length + 1 } else { 0 }));
        is_call
    }

    /// Takes `"key":` or `name =`, if that comes next.
    pub fn key(&mut self) -> Option<&'a [u8]> {
        let mut ahead = *self;
        ahead.next_byte().filter(|_| !opens(ahead.rest))?;
        let key = ahead.scalar();
        ahead.take(b":=")?;
        *self = ahead;
        Some(key)
    }

    /// Takes the next value. If it is a bracket, `members` gets what that holds, in place of what it had.
    #[inline]
    pub fn value(&mut self, members: &mut Vec<RawValue<'a>>) -> &'a [u8] {
        members.clear();
        self.nested(0, Some(members))
    }

    fn note(&mut self, place: &'a [u8], cause: &'static str) {
        self.flaw.get_or_insert(Flaw { place, cause });
    }

    #[inline(always)]
    fn member(&mut self, depth: usize) -> RawValue<'a> {
        let first = self.nested(depth, None);
        match self.take(b":=") {
            Some(_) => RawValue { key: Some(first), text: self.nested(depth, None) },
            None => RawValue::new(first),
        }
    }

    #[inline(always)]
    fn nested(&mut self, depth: usize, members: Option<&mut Vec<RawValue<'a>>>) -> &'a [u8] {
        self.next_byte();
        if opens(self.rest) && depth < MAX_DEPTH {
            return self.bracket(depth, members);
        }
        let word = self.scalar();
        if self.rest.starts_with(b"(") && depth < MAX_DEPTH { self.call(depth, members) } else { word }
    }

    /// A call such as `array([1, 2], dtype=int8)` or `np.int64(3)` stands for what it wraps.
    fn call(&mut self, depth: usize, members: Option<&mut Vec<RawValue<'a>>>) -> &'a [u8] {
        let mut arguments = Vec::new();
        let all = self.bracket(depth, Some(&mut arguments));
        arguments.retain(|argument| argument.key.is_none());
        let wrapped = if let [only] = arguments[..] { only } else { RawValue::new(all) };
        if let Some(members) = members {
            *members = wrapped.members();
        }
        wrapped.text
    }

    /// Members have commas between them or, as NumPy prints them, none at all.
    fn bracket(&mut self, depth: usize, mut members: Option<&mut Vec<RawValue<'a>>>) -> &'a [u8] {
        let (start, closer) = (self.rest, self.open());
        let (mut needs_commas, mut gap, mut is_after_member) = (false, None, false);
        loop {
            let Some(next) = self.next_byte() else {
                self.is_cut = true;
                return start;
            };
            if matches!(next, b']' | b'}' | b')') {
                if let Some(gap) = gap.filter(|_| needs_commas) {
                    self.note(gap, "a comma is missing");
                } else if Some(next) != closer {
                    self.note(self.rest, "the wrong bracket closes the list");
                }
                self.advance(Some(1));
                return &start[..start.len() - self.rest.len()];
            }
            gap = gap.or(is_after_member.then_some(self.rest));
            let member = self.member(depth + 1);
            is_after_member = self.take(b",").is_none();
            needs_commas |= !is_after_member || member.key.is_some();
            if let Some(members) = members.as_mut().filter(|_| !self.is_cut || member.is_bracket()) {
                members.push(member);
            }
        }
    }

    /// A string or a word, or else one byte that is out of place.
    #[inline(always)]
    fn scalar(&mut self) -> &'a [u8] {
        let start = self.rest;
        let length = match start.first() {
            Some(b'"' | b'\'') => self.string_length(),
            Some(_) => Some(word_length(start)),
            None => None,
        };
        if length == Some(0) {
            self.note(start, if opens(start) { "brackets nest too deep" } else { "a value is missing" });
        }
        self.advance(length.map(|length| length.max(1)));
        &start[..start.len() - self.rest.len()]
    }

    /// No string runs over the end of its line, so an apostrophe in a title swallows nothing below it.
    #[inline]
    fn string_length(&mut self) -> Option<usize> {
        let (text, mut at) = (self.rest, 1);
        loop {
            at += memchr::memchr3(text[0], b'\\', b'\n', text.get(at..)?)?;
            match text[at] {
                b'\\' => at += 2,
                b'\n' if at + 1 == text.len() => return None,
                b'\n' => {
                    self.note(text, "a string is never closed");
                    return Some(at);
                }
                _ => return Some(at + 1),
            }
        }
    }
}

/// The sizes of a C array, as in `grid[9][9]`, are part of its name.
#[inline(always)]
fn word_length(text: &[u8]) -> usize {
    let ends_a_word = |byte: &u8| {
        matches!(byte, 0..=b' ' | b',' | b';' | b':' | b'=' | b'"' | b'\'' | b'#')
            || matches!(byte, b'[' | b']' | b'{' | b'}' | b'(' | b')')
    };
    let mut length = text.iter().position(ends_a_word).unwrap_or(text.len());
    while let ([_, ..], [b'[', rest @ ..]) = text.split_at(length)
        && let Some(size) = rest.iter().position(ends_a_word).filter(|&size| rest[size] == b']')
    {
        length += size + 2;
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values in one spelling: `key:(member member)`.
    fn outline(values: &[RawValue<'_>]) -> String {
        let spell = |value: &RawValue<'_>| {
            let key = value.key.map(|_| value.name() + ":").unwrap_or_default();
            key + &if value.is_bracket() {
                format!("({})", outline(&value.members()))
            } else {
                value.string()
            }
        };
        values.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    fn read(text: &str) -> Result<String, (Option<u64>, String)> {
        let text = format!("{text}\n");
        let values = document(Scan::new(text.as_bytes()));
        values.map(|values| outline(&values)).map_err(|fault| (fault.line, fault.message.to_string()))
    }

    #[test]
    fn every_language_gives_the_same_lists() {
        for text in [
            "[[1, 2], [3, 4]]",
            "[(1, 2), # a comment\n (3, 4),]",
            "[[1 2]\n [3 4]]",
            "array([[1, 2], [3, 4]], dtype=int8)",
            "[(np.int64(1), np.int64(2)), ('3', \"4\")]",
            "{{1, 2}, /* ] */ {3, 4}};",
        ] {
            assert_eq!(read(text).unwrap(), "((1 2) (3 4))", "{text}");
        }
        assert_eq!(read(r#"g[9] = {'it\'s': "\u00e9\"", 1: set()}"#).unwrap(), "g[9]:(it's:\u{e9}\" 1:())");
    }

    #[test]
    fn a_flaw_names_its_line() {
        for (text, cause) in [
            ("[1,\n2 3]", "comma"),
            ("{\"a\": 1\n\"b\": 2}", "comma"),
            ("[1,\n,2]", "value is missing"),
            ("[1,\n2}", "wrong bracket"),
            ("[1,\n\"2]\n]", "never closed"),
            ("[1,\n[2]", "is whole"),
            ("[1,\n\"2", "is whole"),
            (&format!("[\n{}", "[".repeat(100_000)), "too deep"),
        ] {
            let (line, message) = read(text).unwrap_err();
            assert!(line == Some(2) && message.contains(cause), "{message} at {line:?}");
        }
    }
}
