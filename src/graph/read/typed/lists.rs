//! A vertex and its neighbours after a colon: `a: b, c`.

use std::collections::HashSet;

use super::cells::{Cutter, SEPARATORS, divides};
use super::names;
use super::statement::{Statement, outline};
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::table::header;
use crate::graph::read::{GraphFormat, ReadOptions, Result, fault};

struct List<'a> {
    line: u64,
    head: &'a str,
    /// `None` for a name alone on its line.
    members: Option<Vec<String>>,
    is_quoted: bool,
}

/// The text before and after the colon that ends a list's head.
fn halves(text: &str) -> Option<(&str, &str)> {
    let outline = outline(text);
    let at = outline.find(':')?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    // In `a b 10:30` the colon belongs to a time.
    let is_time = outline[..at].contains(' ')
        && outline[..at].ends_with(is_digit)
        && outline[at + 1..].starts_with(is_digit);
    let is_head =
        !is_time && !outline[..at].trim().contains([',', ';', '\t']) && !outline[at..].starts_with("://");
    is_head.then(|| (text[..at].trim(), &text[at + 1..]))
}

/// Whether at least half of the lines that could hold two names are lists, and no `from,to` heads them.
pub(super) fn fits(statements: &[Statement]) -> bool {
    let lists = statements.iter().filter(|statement| halves(&statement.text).is_some()).count();
    let is_divided = |statement: &&Statement| statement.text.contains([' ', ',', ';', '\t', '|', ':']);
    let is_header =
        |first: &Statement| header::is_from_and_to(&first.text.split(SEPARATORS).collect::<Vec<_>>());
    lists > 0 && !is_header(&statements[0]) && 2 * lists >= statements.iter().filter(is_divided).count()
}

fn unquoted(name: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| name.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(name)
}

fn parse(statements: &[Statement], separator: u8) -> Result<Vec<List<'_>>> {
    let (mut lists, mut cutter) = (Vec::new(), Cutter::new(separator));
    for Statement { line, text, .. } in statements {
        let (line, is_quoted) = (*line, text.contains('"'));
        if halves(text).is_none() {
            lists.push(List {
                line,
                head: unquoted(text.trim().trim_end_matches(SEPARATORS)),
                members: None,
                is_quoted,
            });
            continue;
        }
        // Several lists may share a line, as in `1:2,3 2:1`.
        let is_packed = text.split_whitespace().all(|entry| halves(entry).is_some());
        let entries = if is_packed { text.split_whitespace().collect() } else { vec![text.as_str()] };
        let mut heads = HashSet::new();
        for (head, rest) in entries.into_iter().filter_map(halves) {
            if head.is_empty() || outline(rest).contains(':') || !heads.insert(head) {
                let remedy =
                    "give each a line of its own, or give --columns 1,2 for edges whose names hold colons";
                return Err(fault(
                    line,
                    format!("expected one vertex and its neighbours, as in `a: b, c`; {remedy}"),
                ));
            }
            let mut members = cutter.cut(rest.trim_end_matches(';'));
            members.retain(|member| !member.is_empty());
            lists.push(List { line, head: unquoted(head), members: Some(members), is_quoted });
        }
    }
    Ok(lists)
}

/// Where some lists have commas and others only spaces, `b c` is two neighbours if both are vertices and it is not.
fn split_spaced_members(lists: &mut [List<'_>]) {
    let heads: HashSet<&str> = lists.iter().map(|list| list.head).collect();
    let members: HashSet<String> =
        lists.iter().flat_map(|list| list.members.iter().flatten()).cloned().collect();
    for list in lists.iter_mut().filter(|list| !list.is_quoted).filter_map(|list| list.members.as_mut()) {
        if let [only] = &list[..]
            && !heads.contains(only.as_str())
            && only
                .split_whitespace()
                .all(|word| heads.contains(word) || members.contains(word) || names::is_number(word))
        {
            *list = only.split_whitespace().map(str::to_owned).collect();
        }
    }
}

/// Removes a title, and a header such as `state: neighbours`, if their words are no vertices.
fn drop_heading(lists: &mut Vec<List<'_>>, builder: &mut Builder) {
    let is_stranger = |name: &str, rest: &[List<'_>]| {
        rest.iter()
            .all(|list| list.head != name && list.members.iter().flatten().all(|member| member != name))
    };
    if let [List { line, head, members: None, .. }, rest @ ..] = &lists[..]
        && head.contains(' ')
        && is_stranger(head, rest)
        && !head
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .take(2)
            .all(|word| !is_stranger(word, rest))
    {
        builder.skip_title(*line, head);
        lists.remove(0);
    }
    if let [List { head, members: Some(members), .. }, rest @ ..] = &lists[..]
        && let [member] = &members[..]
        && header::is_neighbour_heading(member)
        && is_stranger(head, rest)
        && is_stranger(member, rest)
    {
        lists.remove(0);
    }
}

/// The separator that most lists use. With none, it is a space unless names hold spaces.
fn separator(statements: &[Statement]) -> u8 {
    let lists = || statements.iter().filter_map(|statement| halves(&statement.text));
    let uses = |separator: &char| lists().filter(|(_, rest)| divides(&outline(rest), *separator)).count();
    let has_spaced_names = || {
        lists().any(|(head, rest)| outline(head).contains(' ') || rest.contains(" #") || rest.ends_with(','))
    };
    match SEPARATORS.into_iter().rev().max_by_key(uses).filter(|best| uses(best) > 0) {
        Some(best) => best as u8,
        None if has_spaced_names() => b',',
        None => b' ',
    }
}

pub(super) fn read(statements: &[Statement], options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    let mut lists = parse(statements, separator(statements))?;
    drop_heading(&mut lists, builder);
    split_spaced_members(&mut lists);

    let are_groups = options.format == Some(GraphFormat::Groups);
    let mut vertices = HashSet::new();
    for List { line, head, members, .. } in &lists {
        let Some(members) = members else { continue };
        vertices.extend(members.iter().map(String::as_str).chain([*head]));
        if !are_groups {
            builder.vertex(*line, head)?;
        }
    }
    for List { line, head, members, is_quoted } in &lists {
        let all = || [*head].into_iter().chain(members.iter().flatten().map(String::as_str));
        if !is_quoted {
            all().try_for_each(|name| names::check(*line, name))?;
            if members.is_none() {
                names::check_lone(*line, head, |name| vertices.contains(name))?;
            }
        }
        if are_groups && members.is_some() {
            builder.clique(*line, all().skip(1))?;
        } else {
            builder.star(*line, all(), Way::Unstated)?;
        }
    }
    Ok(if are_groups { "groups" } else { "adjacency lists" }.to_owned())
}
