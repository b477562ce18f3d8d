//! A vertex and its neighbours after a colon: `a: b, c`.

use std::collections::HashSet;

use super::statement::Statement;
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::cells::{SEPARATORS, cut, divides, outline};
use crate::graph::read::{GraphFormat, ReadOptions, Result, fault, headings, names};

struct List<'a> {
    line: u64,
    head: &'a str,
    /// `None` for a name alone on its line.
    members: Option<Vec<String>>,
    is_quoted: bool,
}

impl List<'_> {
    /// The head, then the members.
    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        [self.head].into_iter().chain(self.members.iter().flatten().map(String::as_str))
    }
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
        |first: &Statement| headings::is_from_and_to(&first.text.split(SEPARATORS).collect::<Vec<_>>());
    lists > 0 && !is_header(&statements[0]) && 2 * lists >= statements.iter().filter(is_divided).count()
}

fn unquoted(name: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| name.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(name)
}

fn parse(statements: &[Statement], separator: u8) -> Result<Vec<List<'_>>> {
    let mut lists = Vec::new();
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
        for (head, rest) in entries.into_iter().filter_map(halves) {
            if head.is_empty() || outline(rest).contains(':') {
                let remedy =
                    "give each a line of its own, or give `.columns(1,2)` for edges whose names hold colons";
                return Err(fault(
                    line,
                    format!("expected one vertex and its neighbours, as in `a: b, c`; {remedy}"),
                ));
            }
            let mut members = cut(line, rest.trim_end_matches(';'), separator)?;
            members.retain(|member| !member.is_empty());
            lists.push(List { line, head: unquoted(head), members: Some(members), is_quoted });
        }
    }
    Ok(lists)
}

/// Refuses `ex:a ns:b`, which may be an edge. Lists that share a line have a head each, and mention one another.
fn refuse_names_with_colons(lists: &[List<'_>]) -> Result<()> {
    let Some(packed) = lists.windows(2).find(|pair| pair[0].line == pair[1].line) else { return Ok(()) };
    let heads: HashSet<&str> = lists.iter().map(|list| list.head).collect();
    let mut members = lists.iter().flat_map(|list| list.names().skip(1));
    if heads.len() == lists.len() && members.any(|member| heads.contains(member)) {
        return Ok(());
    }
    let remedy = "give `.columns(1,2)` for edges, or `.format(adjacency)` for lists";
    Err(fault(packed[0].line, format!("the colons could be part of the names, or start lists; {remedy}")))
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
    if let [List { line, head, members: None, is_quoted: false }, rest @ ..] = &lists[..]
        && headings::is_title(&[head], rest.iter().flat_map(List::names))
    {
        builder.skip_title(*line, head);
        lists.remove(0);
    }
    if let [List { head, members: Some(members), .. }, rest @ ..] = &lists[..]
        && let [member] = &members[..]
        && headings::is_neighbour_heading(member)
        && rest.iter().flat_map(List::names).all(|name| name != *head && name != member)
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
    let are_groups = options.format == Some(GraphFormat::Groups);
    if !are_groups && options.format != Some(GraphFormat::Adjacency) {
        refuse_names_with_colons(&lists)?;
    }
    drop_heading(&mut lists, builder);
    split_spaced_members(&mut lists);

    let mut vertices = HashSet::new();
    for list in lists.iter().filter(|list| list.members.is_some()) {
        vertices.extend(list.names());
        if !are_groups {
            builder.vertex(list.line, list.head)?;
        }
    }
    for list in &lists {
        if !list.is_quoted {
            list.names().try_for_each(|name| names::check(list.line, name))?;
            if list.members.is_none() {
                names::check_lone(list.line, list.head, |name| vertices.contains(name))?;
            }
        }
        if are_groups && list.members.is_some() {
            builder.clique(list.line, list.names().skip(1))?;
        } else {
            builder.star(list.line, list.names(), Way::Unstated)?;
        }
    }
    Ok(if are_groups { "groups" } else { "adjacency lists" }.to_owned())
}
