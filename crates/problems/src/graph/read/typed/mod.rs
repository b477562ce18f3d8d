//! Graphs as people type or export them: names, with arrows, colons or separators between them.

mod comments;
mod links;
mod lists;

use std::borrow::Cow;

use backtrail_io::text::Scan;
use backtrail_io::text::table::{Row, SEPARATORS, mask_quoted, rows, separator, split};

use super::names::{self, inside_brackets, is_number};
use super::{Builder, HashSet, Line, Result, excerpt, lines, table};

/// A name without its quotes.
fn unquoted(line: u64, name: &str) -> Result<Cow<'_, str>> {
    Ok(if name.starts_with('"') { split(line, name, b'\0')?.concat().into() } else { name.into() })
}

/// Parts an edge from networkx's `{'weight': 3}` or `{}` at its end.
fn split_attributes(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = text.split_at(mask_quoted(text).find('{')?);
    let is_apart =
        (before.ends_with(' ') || before.ends_with(SEPARATORS)) && !before.trim_end().ends_with(':');
    let attributes = &rest[..=rest.rfind('}')?];
    let is_last = !super::is_content(&rest[attributes.len()..]);
    (is_apart && is_last && rest[1..].starts_with(['}', '\'', '"']))
        .then_some((before.trim_end(), attributes))
}

/// A rule under a heading, Excel's `sep=;` and psql's `(2 rows)` say nothing.
fn is_idle(text: &str) -> bool {
    let is_drawn = text.chars().all(|letter| "-=+:,;|\t ".contains(letter));
    is_drawn && (text.contains("---") || text.contains("==="))
        || text.trim_end().trim_end_matches(SEPARATORS) == "sep="
        || text == "(1 row)"
        || text.starts_with('(') && text[1..].strip_suffix(" rows)").is_some_and(is_number)
}

pub(super) fn read(builder: &mut Builder<'_>) -> Result<String> {
    let text = names::normalised(builder.text);
    let comments = comments::Comments::new(&text, builder.options.ignores("comments"));
    // The text with only what is said about the graph, line for line.
    let (mut plain, mut attributes) = (String::with_capacity(text.len()), Vec::new());
    for (line, text) in lines(&text) {
        let text = if is_idle(text) { "" } else { text };
        let edge = split_attributes(text);
        let text = comments.strip(line, edge.map_or(text, |(edge, _)| edge))?;
        attributes.extend(edge.filter(|&(edge, _)| edge == text).map(|(_, attributes)| (line, attributes)));
        plain.extend([inside_brackets(text).unwrap_or(text), "\n"]);
    }
    if builder.options.columns.is_none() && attributes.is_empty() {
        let is_said = |(_, text): &Line<'_>| !text.trim_matches(SEPARATORS).trim().is_empty();
        let statements: Vec<Line<'_>> = lines(&plain).filter(is_said).collect();
        if lists::fits(&statements) {
            return lists::read(&statements, builder);
        } else if links::fits(&statements) {
            return links::read(&statements, builder);
        }
    }
    let scan = Scan::new(plain.as_bytes());
    let separator = separator(scan, |_| false);
    let mut rows = rows(scan, separator, |_| false).collect::<Result<Vec<_>>>()?;
    let endings: &[char] = if separator == b' ' { &[';', ','] } else { &[';'] };
    for row in &mut rows {
        if let Some(last) = row.cells.last_mut().filter(|last| !row.is_quoted && last.ends_with(endings)) {
            *last = last.trim_end_matches(endings).trim_end().to_owned().into();
        }
        if let Ok(index) = attributes.binary_search_by_key(&row.line, |&(line, _)| line) {
            row.cells.pop_if(|last| last.is_empty());
            row.cells.push(attributes[index].1.into());
        }
    }
    table::read(rows, Some(separator), builder)
}

/// Checks the names of lists or links. In `a -> b 5`, the last would be `b 5`.
fn check_names(rows: &[Row<'_>]) -> Result<()> {
    fn stem(name: &str) -> Option<&str> {
        let (stem, last) = name.rsplit_once([' ', '('])?;
        is_number(last.trim_matches([')', '[', ']'])).then_some(stem.trim_end())
    }
    let edges = || rows.iter().filter(|row| row.filled().count() > 1);
    let heads: HashSet<&str> = rows.iter().map(|row| row.cell(0)).collect();
    if edges().all(|row| {
        !row.is_quoted && stem(row.cell(0)).is_none() && row.filled().skip(1).all(|name| stem(name).is_some())
    }) && let Some(row) =
        edges().find(|row| row.filled().filter_map(stem).any(|stem| heads.contains(stem)))
    {
        refuse!(
            row.line,
            "{} looks like names and weights; write each edge as `a,b,5`",
            excerpt(&row.text())
        );
    }
    rows.iter().try_for_each(|row| row.filled().try_for_each(|name| names::check(row, name)))?;
    names::check_lone(rows)
}
