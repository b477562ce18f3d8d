//! Telling what a typed line says from its quotes, its comment and networkx's attributes.

use std::borrow::Cow;

use crate::graph::read::builder::Builder;
use crate::graph::read::cells::{Quotes, outline};
use crate::graph::read::source::Line;
use crate::graph::read::{Result, fault, names};
use crate::text::MAX_LINE;
use crate::text::escape::excerpt;

/// A line without its comment, or several if a quoted cell spans them.
pub(super) struct Statement {
    pub line: u64,
    pub text: String,
    /// Whether networkx's `{'weight': 3}` or `{}` was at its end.
    pub has_attributes: bool,
}

impl Statement {
    pub(super) fn outline(&self) -> Cow<'_, str> {
        outline(&self.text)
    }
}

fn is_comment(line: &Line) -> bool {
    // `#,from,to` is a header whose first column numbers the rows.
    let is_header = ["#,", "#;"]
        .iter()
        .filter_map(|start| line.text.strip_prefix(start))
        .any(|rest| rest.starts_with(char::is_alphabetic));
    line.is_blank_or_comment() && !is_header || line.text.starts_with("sep=")
}

/// Whether a comment could be a row whose first name starts with the comment's mark, as in `#1,Hall`.
fn is_like_a_row(text: &str) -> bool {
    let rest = ["#", "%", "//"].iter().find_map(|mark| text.strip_prefix(mark));
    rest.is_some_and(|rest| !rest.starts_with(' ') && rest.contains([',', ';', '\t']))
}

/// Whether the line has only separators, or is drawn under a heading.
fn is_rule(text: &str) -> bool {
    let is_blank = text.chars().all(|letter| ",;|\t ".contains(letter));
    is_blank
        || (text.contains("---") || text.contains("==="))
            && text.chars().all(|letter| "-=+:,;|\t ".contains(letter))
}

fn starts_comment(before: &str, rest: &str) -> bool {
    before.ends_with([' ', '\t']) && (rest == "#" || rest.starts_with("# ") || rest.starts_with("##"))
}

fn starts_attributes(before: &str, rest: &str) -> bool {
    (rest.starts_with("{}") || rest.starts_with("{'") || rest.starts_with("{\""))
        && before.ends_with([' ', '\t', ',', ';', '|'])
        && !before.trim_end().ends_with(':')
        && rest.ends_with('}')
}

pub(super) fn gather(lines: Vec<Line>, builder: &mut Builder) -> Result<Vec<Statement>> {
    let (mut statements, mut quotes) = (Vec::<Statement>::new(), Quotes::default());
    for line in lines {
        if line.text.len() > MAX_LINE {
            return Err(fault(
                line.number,
                format!("the line is longer than {} MiB; split it", MAX_LINE >> 20),
            ));
        }
        if !quotes.is_open && (is_comment(&line) || is_rule(&line.text)) {
            if is_like_a_row(&line.text) && !statements.is_empty() {
                let remedy = "if it starts with a name, quote that";
                builder.warn_once(line.number, &line.text, "is skipped as a comment", remedy);
            }
            continue;
        }
        let text = names::normalised(line.text);
        let text = text.trim_matches(' ');
        let continued = statements.last_mut().filter(|_| quotes.is_open);
        quotes = quotes.on_next_line();
        let (mut end, mut has_attributes) = (text.len(), false);
        for (at, letter) in text.char_indices() {
            if quotes.has_just_closed && letter.is_alphanumeric() {
                let opened = continued.as_ref().map_or(line.number, |statement| statement.line);
                return Err(fault(
                    opened,
                    "a quoted name is never closed, or runs into the next; check each `\"`",
                ));
            }
            if !quotes.cover(letter) && matches!(letter, '#' | '{') {
                let (before, rest) = text.split_at(at);
                has_attributes = starts_attributes(before, rest);
                if has_attributes || starts_comment(before, rest) {
                    end = at;
                    break;
                }
            }
        }
        let text = text[..end].trim_end_matches(' ');
        match continued {
            Some(statement) => statement.text.extend(["\n", text]),
            None => statements.push(Statement { line: line.number, text: text.to_owned(), has_attributes }),
        }
    }
    match statements.last().filter(|_| quotes.is_open) {
        Some(last) => Err(fault(last.line, "a quoted name is never closed; add the missing `\"`")),
        None => Ok(statements),
    }
}

/// Drops the comments that have no space after their `#`. Where names may hold spaces, `Gate #1` is a name.
pub(super) fn drop_tight_comments(
    statements: &mut [Statement],
    separator: Option<u8>,
    builder: &mut Builder,
) -> Result<()> {
    let is_spaced = separator == Some(b' ');
    for statement in statements {
        let outline = statement.outline();
        let mut marks = outline.match_indices(" #").map(|(at, _)| at);
        let Some(at) = marks.find(|&at| is_spaced || outline[at + 2..].starts_with(char::is_alphabetic))
        else {
            continue;
        };
        let comment = &statement.text[at + 1..];
        let remedy = "quote the name, or put a space after the `#` of a comment";
        if !is_spaced && outline[at..].contains([separator.map_or(':', char::from), '>']) {
            return Err(fault(
                statement.line,
                format!("{} could be a comment or part of a name; {remedy}", excerpt(comment)),
            ));
        }
        if !is_spaced {
            builder.warn_once(statement.line, comment, "is read as a comment, not as part of a name", remedy);
        }
        statement.text.truncate(at);
    }
    Ok(())
}
