//! Cutting the lines of a typed graph into names.

use std::collections::HashSet;

use super::builder::Builder;
use crate::text::{InputError, fields};

pub(super) struct Row {
    pub line: u64,
    /// Never empty.
    pub names: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// `a b`, `a,b,c`: what it means depends on the file.
    Plain,
    /// `a: b, c`.
    List,
    /// `a -- b -- c`.
    Chain,
    /// `a -> b`.
    Arrows,
}

/// Cuts each line into names, by the separator that the file as a whole uses.
pub(super) fn split(texts: &[(u64, String)], builder: &Builder) -> Result<Vec<Row>, InputError> {
    let uses = |delimiter: &u8| texts.iter().filter(|(_, text)| text.as_bytes().contains(delimiter)).count();
    let head = |text: &str| {
        text.split_once(':')
            .map(|(head, _)| head.trim().to_owned())
            .filter(|head| !head.contains([',', ';', '\t', '"']))
    };
    let heads: Vec<String> = texts.iter().filter_map(|(_, text)| head(text)).collect();
    let has_lists = !heads.is_empty()
        && 2 * heads.len()
            >= texts.iter().filter(|(_, text)| text.contains([' ', ',', ';', '\t', '|', ':'])).count();
    let has_spaced_names = has_lists && heads.iter().any(|head| head.contains(' '));
    let delimiter = b"|\t;,"
        .iter()
        .max_by_key(|delimiter| uses(delimiter))
        .filter(|delimiter| uses(delimiter) > 0)
        .copied();
    let names = |line: u64, text: &str| -> Result<Vec<String>, InputError> {
        let text = without_brackets(text);
        let delimiter = delimiter.or(has_spaced_names.then_some(b',')).unwrap_or(b' ');
        if !fields::split(text.as_bytes(), delimiter, &mut Vec::new()) {
            return Err(builder.error(line, "a quoted name is never closed; add the missing `\"`"));
        }
        let names = fields::parse(text.as_bytes(), delimiter).into_iter().map(|name| name.trim().to_owned());
        Ok(names.filter(|name| delimiter != b' ' || !name.is_empty()).collect())
    };

    // A hyphen is usually part of a name, but not in a file that has no other way to join two.
    let has_hyphen_links = delimiter.is_none() && texts.iter().all(|(_, text)| !text.contains([' ', ':']));
    let links = ["<->", "->", "--", " - "].into_iter().chain(has_hyphen_links.then_some("-"));

    let mut rows = Vec::new();
    for &(line, ref text) in texts {
        let link = links.clone().find(|link| text.contains(link) && !text.contains('"'));
        if has_lists && head(text).is_some() {
            // Several lists may share a line, as in `1:2,3 2:1`.
            let is_packed =
                text.matches(':').count() > 1 && text.split_whitespace().all(|entry| entry.contains(':'));
            for entry in if is_packed { text.split_whitespace().collect() } else { vec![text.as_str()] } {
                let (head, list) = entry.split_once(':').unwrap_or((entry, ""));
                if list.contains(':') || head.trim().is_empty() {
                    return Err(builder.error(line, "expected one vertex and its neighbours, as in `a: b, c`; give each a line of its own"));
                }
                rows.push(Row {
                    line,
                    names: [vec![head.trim().to_owned()], names(line, list)?].concat(),
                    kind: Kind::List,
                });
            }
        } else if let Some(link) = link.filter(|_| !text.contains([',', '\t'])) {
            let names = text.trim_end_matches(';').split(link).map(|name| name.trim().to_owned()).collect();
            rows.push(Row { line, names, kind: if link == "->" { Kind::Arrows } else { Kind::Chain } });
        } else {
            rows.push(Row {
                line,
                names: if has_lists { vec![text.clone()] } else { names(line, text)? },
                kind: Kind::Plain,
            });
        }
    }
    rows.retain(|row| row.names.iter().any(|name| !name.trim_matches([',', ';', '\t']).is_empty()));
    split_run_together_names(&mut rows);
    Ok(rows)
}

/// `(a, b)` or `[a, b]` as `a, b`. Brackets that are part of a name, as in `Paris (TX)`, stay.
fn without_brackets(text: &str) -> &str {
    let inside = |[open, close]: [char; 2]| {
        text.trim()
            .trim_end_matches(',')
            .strip_prefix(open)?
            .strip_suffix(close)
            .filter(|inner| !inner.contains([open, close]))
    };
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().find_map(inside).unwrap_or(text)
}

/// Where some lists have commas and others only spaces, `b c` is two neighbours if both are vertices and it is not.
fn split_run_together_names(rows: &mut [Row]) {
    let lists = || rows.iter().filter(|row| row.kind == Kind::List);
    let heads: HashSet<String> = lists().map(|row| row.names[0].clone()).collect();
    let names: HashSet<String> = lists().flat_map(|row| row.names.iter().cloned()).collect();
    for row in rows.iter_mut().filter(|row| row.kind == Kind::List) {
        if let [_, list] = &row.names[..]
            && !heads.contains(list)
            && list.split_whitespace().all(|word| names.contains(word))
        {
            let words: Vec<String> = list.split_whitespace().map(str::to_owned).collect();
            row.names.splice(1.., words);
        }
    }
}
