//! Telling comments from names that start with the same marks, such as `#rust` and `Gate #1`.

use backtrail_io::text::table::{SEPARATORS, mask_quoted};
use backtrail_message::{Remedy, message};

use crate::graph::read::headings::{pairs, stem};
use crate::graph::read::names::is_number;
use crate::graph::read::{HashSet, Line, Result, content, excerpt, is_content, lines};

/// What may stand between two names, but for a space.
const JOINTS: [char; 7] = ['\t', ';', '|', ',', ':', '>', '-'];

/// What a whole file shows about its marks.
#[derive(Default)]
pub(super) struct Comments<'a> {
    /// Whether the caller says that whatever could be a comment is one.
    are_sure: bool,
    /// The first line that has no mark.
    first_line: u64,
    /// The words outside comments, unless all are numbers.
    words: HashSet<&'a str>,
    /// Whether a word such as `#rust` stands where only a name can.
    has_tags: bool,
    has_only_spaces: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| JOINTS.contains(&letter) || " <".contains(letter)).filter(|word| !word.is_empty())
}

/// Whether a mark has a letter or a digit right after it.
fn is_tight(text: &str) -> bool {
    let after =
        |mark| text.strip_prefix(mark).is_some_and(|rest: &str| rest.starts_with(char::is_alphanumeric));
    ["#", "%", "//"].into_iter().any(after)
}

impl<'a> Comments<'a> {
    pub(super) fn new(text: &'a str, are_sure: bool) -> Self {
        let first_line = content(text).next().map_or(u64::MAX, |(line, _)| line);
        if !text.match_indices(['#', '%', '/']).any(|(at, _)| is_tight(&text[at..])) {
            return Self { first_line, ..Self::default() };
        }
        let said = || content(text).filter_map(|(_, text)| text.split(" #").next());
        let firsts: HashSet<&str> = lines(text).filter_map(|(_, text)| words(text).next()).collect();
        let has_tag = |(_, text): Line<'_>| {
            let tag = words(text).nth(1).filter(|word| word.starts_with('#') && is_tight(word));
            let is_joined =
                |tag| text.split(tag).next().is_some_and(|text| text.trim_end_matches(' ').ends_with(JOINTS));
            !text.starts_with("# ") && tag.is_some_and(|tag| is_joined(tag) || firsts.contains(tag))
        };
        let has_names = !said().flat_map(words).all(is_number);
        let words = said().flat_map(words).filter(|_| has_names).collect();
        let has_only_spaces =
            !content(text).any(|(_, text)| text.split(" # ").take(1).any(|text| text.contains(JOINTS)));
        Self { are_sure, first_line, words, has_tags: !are_sure && lines(text).any(has_tag), has_only_spaces }
    }

    /// The line without its comment.
    pub(super) fn strip<'b>(&self, line: u64, text: &'b str) -> Result<&'b str> {
        if !is_content(text) && !self.starts_with_name(line, text.trim_start())? {
            return Ok("");
        }
        let masked = mask_quoted(text);
        for (at, _) in masked.match_indices('#').filter(|&(at, _)| masked[..at].ends_with([' ', '\t'])) {
            let (before, rest) = (text[..at].trim_end_matches(' '), &text[at..]);
            let is_numbered = rest[1..].starts_with(char::is_numeric) && !self.has_only_spaces;
            // A separator starts a cell, unless it is a tab that sets a comment off from `a b`.
            let is_cell = before.ends_with(SEPARATORS)
                && (!before.contains(' ') || text.matches(SEPARATORS).nth(1).is_some());
            if rest == "#" || rest[1..].starts_with([' ', '#']) {
                return Ok(before);
            } else if is_tight(rest) && !(self.has_tags || is_numbered || is_cell) {
                let is_after_edge = self.has_only_spaces && before.contains(' ');
                return if self.are_sure || is_after_edge { Ok(before) } else { doubt(line, rest) };
            }
        }
        Ok(text)
    }

    /// Whether a line that starts with a comment's mark is a row all the same, or a header such as `#,from,to`.
    fn starts_with_name(&self, line: u64, text: &str) -> Result<bool> {
        let cells = Vec::from_iter(text.split(SEPARATORS));
        let is_new = |heading| self.words.iter().all(|word| stem(word) != stem(heading));
        let has_ends =
            || is_tight(text) && pairs(&cells).first().is_some_and(|&(_, [_, to])| is_new(cells[to]));
        if line < self.first_line && (has_ends() || text.starts_with("#,") || text.starts_with("#;"))
            || self.has_tags && text.starts_with('#') && is_tight(text) && !cells[0].contains(' ')
        {
            return Ok(text.contains(char::is_alphanumeric));
        }
        let is_divided = cells.len() > 1 && !(cells[0].contains(' ') && cells[1].starts_with(' '));
        let has_name = words(text).nth(1).is_some_and(|word| is_tight(word) || self.words.contains(word));
        match is_tight(text) && !self.are_sure && (has_name || is_divided && !self.words.is_empty()) {
            true if !(self.has_tags && text.starts_with('#')) => doubt(line, text),
            is_row => Ok(is_row),
        }
    }
}

fn doubt<T>(line: u64, text: &str) -> Result<T> {
    let remedy =
        message!["quote the name, or leave the comment out with ", Remedy::word("ignore", "comments")];
    refuse!(line, "{} could be a comment or part of a name; ", excerpt(text); remedy)
}
