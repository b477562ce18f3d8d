//! Graphs in JSON or in Python's syntax: a list of edges, nodes with their links, or each vertex's neighbours.

mod document;
mod node_link;
mod python;

use std::collections::HashSet;

use self::document::{Document, Node};
use super::builder::{Builder, Way, check_size};
use super::cells::inside_brackets;
use super::source::Line;
use super::table::{self, Row};
use super::{EDGES_OR_ADJACENCY, Fault, GraphFormat, ReadOptions, Result, fault, headings, no_graph};
use crate::text::escape::excerpt;

const FORMS: &str = "write `[[\"a\", \"b\"], ...]` or `{\"a\": [\"b\", ...], ...}`, \
                     or use pandas' `orient='records'` or networkx's `node_link_data`";

type Members<'a> = [(String, Node<'a>)];

/// Whether the first line opens a nested value. One like `[a, b]` is just a row in brackets.
pub(super) fn opens(first: &str) -> bool {
    let text = python::without_assignment(first).trim();
    let Some(rest) = text.strip_prefix(['[', '{']).map(str::trim_start) else { return false };
    if text.starts_with('{') {
        rest.is_empty() || rest == "}" || rest.contains(':')
    } else {
        rest.is_empty()
            || rest == "]"
            || rest.starts_with(['[', '(', '{'])
            || rest.starts_with(['"', '\'']) && inside_brackets(text).is_none()
    }
}

fn expected(what: &str, node: Node<'_>) -> Fault {
    fault(node.line(), format!("expected {what}, but found {}; correct it", excerpt(node.text)))
}

/// A vertex, which is a string or a number.
fn name(node: Node<'_>) -> Result<String> {
    let name = node.cell()?;
    if node.is_nested() || name.is_empty() { Err(expected("the name of a vertex", node)) } else { Ok(name) }
}

fn member<'a>(members: &Members<'a>, keys: &[&str]) -> Option<Node<'a>> {
    keys.iter()
        .find_map(|key| members.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)))
        .map(|&(_, value)| value)
}

pub(super) fn read(lines: Vec<Line>, options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    let mut text = String::new();
    let mut is_first = true;
    for line in lines {
        if !line.is_blank_or_comment() {
            text += if std::mem::take(&mut is_first) {
                python::without_assignment(&line.text)
            } else {
                &line.text
            };
        }
        text.push('\n');
    }
    let text = python::to_json(text.trim_end());
    let document = Document::new(&text);
    let values = document.values()?;
    let layout = match values[..] {
        [only] => match (only.items(), only.members()) {
            (Some(items), _) => read_list(&items, options, builder)?,
            (_, Some(members)) => read_object(only, &members, options, builder)?,
            _ => return Err(no_graph()),
        },
        _ => read_list(&values, options, builder)?,
    };
    Ok(format!("JSON with {layout}"))
}

fn read_object(
    object: Node<'_>,
    members: &Members<'_>,
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<String> {
    let keys: Vec<&str> = members.iter().map(|(key, _)| key.as_str()).collect();
    if let Some(edges) = member(members, &["edges", "links"]) {
        node_link::read(members, edges, options, builder)
    } else if headings::is_from_and_to(&keys) && members.iter().all(|(_, value)| !value.is_nested()) {
        read_list(&[object], options, builder)
    } else if headings::is_from_and_to(&keys)
        || options.columns.is_some()
        || member(members, &["nodes", "vertices"]).is_some()
    {
        Err(fault(object.line(), format!("this object has no list of edges; {FORMS}")))
    } else {
        read_neighbours(members, options, builder)
    }
}

fn row(node: Node<'_>, cells: Vec<String>) -> Row {
    Row { line: node.line(), cells, is_quoted: true, is_edge: false }
}

/// Reads a list of arrays or of objects as the table that it is.
fn read_list(items: &[Node<'_>], options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    let first = *items.first().ok_or_else(no_graph)?;
    let Some(members) = first.members() else {
        return read_arrays(items, options, builder);
    };
    let keys: Vec<String> = members.into_iter().map(|(key, _)| key).collect();
    let mut rows = vec![row(first, keys.clone())];
    for &item in items {
        let members = item.members().ok_or_else(|| expected("an object like the first", item))?;
        // A key that is left out is an empty cell, but the two ends are never left out.
        let cell = |(column, key): (usize, &String)| match members
            .get(column)
            .filter(|(own, _)| own == key)
            .map(|&(_, value)| value)
            .or_else(|| member(&members, &[key]))
        {
            Some(value) => value.cell(),
            None if headings::is_usual(key)
                || options.columns.iter().flatten().any(|column| column == key) =>
            {
                Err(fault(item.line(), format!("this record has no {}; add it", excerpt(key))))
            }
            None => Ok(String::new()),
        };
        rows.push(row(item, keys.iter().enumerate().map(cell).collect::<Result<_>>()?));
    }
    if options.columns.is_some() {
        return table::read(rows, b',', options, builder);
    }
    table::read_under_header(&rows[0], &rows[1..], options, builder)
}

/// The edges, if the rows can be the neighbours of vertex 0, 1, 2 and so on, with each edge at both its ends.
fn as_neighbour_lists(rows: &[Row]) -> Option<HashSet<(usize, usize)>> {
    let mut arcs = HashSet::new();
    for (from, row) in rows.iter().enumerate() {
        for cell in &row.cells {
            arcs.insert((from, cell.parse().ok().filter(|&to| to != from && to < rows.len())?));
        }
    }
    arcs.iter().all(|&(from, to)| arcs.contains(&(to, from))).then_some(arcs)
}

/// Reads rows such as `["a", "b"]`, `["a", "b", 3]` or `["a", "b", {"weight": 3}]`, or those of a matrix.
fn read_arrays(items: &[Node<'_>], options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    let mut rows: Vec<Row> = Vec::new();
    for &item in items {
        let mut values = item.items().ok_or_else(|| expected("an edge such as `[\"a\", \"b\"]`", item))?;
        let has_attributes = values.pop_if(|last| last.text.starts_with('{')).is_some();
        let cell = |(column, &value): (usize, &Node<'_>)| if column < 2 { name(value) } else { value.cell() };
        let cells: Vec<String> = values.iter().enumerate().map(cell).collect::<Result<_>>()?;
        rows.push(Row { is_edge: has_attributes || cells.len() == 2, ..row(item, cells) });
    }
    if let Some(arcs) = as_neighbour_lists(&rows) {
        if options.is_open() {
            let cause = "these could be edges, or the neighbours of vertex 0, 1, 2 and so on";
            return Err(fault(rows[0].line, format!("{cause}; {EDGES_OR_ADJACENCY}")));
        } else if options.format == Some(GraphFormat::Adjacency) {
            check_size(rows[0].line, rows.len(), 0)?;
            builder.number_vertices(0, rows.len());
            for arc in arcs.into_iter().filter(|(from, to)| from < to) {
                builder.edge(rows[arc.0].line, arc, Way::Both)?;
            }
            return Ok("adjacency lists".to_owned());
        }
    }
    let odd = rows.iter().position(|row| row.cells.len() < 2 || row.cells.len() != rows[0].cells.len());
    if let Some(item) = odd.filter(|_| options.format.is_none()).map(|index| items[index]) {
        let remedy = "give each edge its two ends, or write neighbours as `{\"a\": [\"b\", \"c\"]}`";
        return Err(fault(
            item.line(),
            format!("{} is not an edge like the others; {remedy}", excerpt(item.text)),
        ));
    }
    table::read(rows, b',', options, builder)
}

/// Reads `{"a": ["b", "c"]}`, or `{"a": {"b": 3}, "b": {}}`.
fn read_neighbours(members: &Members<'_>, options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    if members.is_empty() {
        return Err(no_graph());
    }
    let are_groups = options.format == Some(GraphFormat::Groups);
    let heads: HashSet<&str> = members.iter().map(|(head, _)| head.as_str()).collect();
    if !are_groups {
        for (head, list) in members {
            builder.vertex(list.line(), head)?;
        }
    }
    for &(ref head, list) in members {
        let neighbours: Vec<String> = match (list.items(), list.members()) {
            (Some(items), _) => items.into_iter().map(name).collect::<Result<_>>()?,
            // Keys that are no vertices would be the fields of a record.
            (_, Some(inner)) if inner.iter().all(|(key, _)| heads.contains(key.as_str())) => {
                // pandas writes a matrix in this way, with 0 where there is no edge.
                let is_edge = |value: &Node<'_>| {
                    !matches!(value.text, "null" | "false") && value.text.parse() != Ok(0.0)
                };
                inner.into_iter().filter(|(_, value)| is_edge(value)).map(|(key, _)| key).collect()
            }
            _ => {
                return Err(fault(
                    list.line(),
                    format!("the value of {} is not a list of neighbours; {FORMS}", excerpt(head)),
                ));
            }
        };
        let neighbours = neighbours.iter().map(String::as_str);
        if are_groups {
            builder.clique(list.line(), neighbours)?;
        } else {
            builder.star(list.line(), [head.as_str()].into_iter().chain(neighbours), Way::Unstated)?;
        }
    }
    Ok(if are_groups { "groups" } else { "adjacency lists" }.to_owned())
}
