//! An array of arrays or of objects, which is a table.

use std::collections::BTreeSet;

use backtrail_io::text::lists::RawValue;
use backtrail_io::text::table::Row;

use super::{Document, cell, is_object};
use crate::graph::read::headings::{MAX_COLUMNS, is_usual};
use crate::graph::read::{
    Builder, GraphFormat, NO_FIELDS, Result, Way, check_size, excerpt, no_graph, say_which, table,
};

fn row(line: u64, cells: Vec<String>) -> Row<'static> {
    Row { line, cells: cells.into_iter().map(Into::into).collect(), is_quoted: true }
}

pub(super) fn read(json: &Document<'_>, items: &[RawValue<'_>], builder: &mut Builder<'_>) -> Result<String> {
    if is_object(*items.first().ok_or_else(no_graph)?) {
        read_records(json, items, builder)
    } else {
        read_rows(json, items, builder)
    }
}

/// Reads objects whose keys are the header.
fn read_records(json: &Document<'_>, items: &[RawValue<'_>], builder: &mut Builder<'_>) -> Result<String> {
    let (mut keys, mut rows, mut needed) = (Vec::<String>::new(), Vec::new(), None);
    for &item in items {
        let (mut cells, members) = (vec![None; keys.len()], item.members());
        if !is_object(item) || members.iter().any(|member| member.key.is_none()) {
            return json.expected("an object like the first", item);
        }
        for member in members {
            let key = member.name();
            match keys.iter().position(|own| *own == key) {
                Some(column) if cells[column].is_none() => cells[column] = Some(cell(member)),
                None if keys.len() < MAX_COLUMNS => {
                    keys.push(key);
                    cells.push(Some(cell(member)));
                }
                _ => refuse!(
                    json.line(item),
                    "the key {} is repeated, or past the limit of {MAX_COLUMNS}; remove it",
                    excerpt(&key)
                ),
            }
        }
        // A key that is left out is an empty cell, but the two ends are never left out.
        let is_end = |key: &String| {
            is_usual(key) && key != "name" && key != "id"
                || builder.options.columns.iter().flatten().any(|column| column == key)
        };
        let needed = needed
            .get_or_insert_with(|| Vec::from_iter((0..keys.len()).filter(|&column| is_end(&keys[column]))));
        if let Some(&column) = needed.iter().find(|&&column| cells[column].is_none()) {
            refuse!(json.line(item), "this record has no {}; add it", excerpt(&keys[column]));
        }
        rows.push(row(json.line(item), cells.into_iter().map(Option::unwrap_or_default).collect()));
    }
    rows.iter_mut().for_each(|row| row.cells.resize(keys.len(), "".into()));
    table::read_body(Some(row(rows[0].line, keys)), &rows, builder)
}

/// The arcs, if the rows can be the neighbours of vertex 0, 1, 2 and so on, with each edge at both its ends.
fn as_neighbour_lists(rows: &[Row<'_>]) -> Option<BTreeSet<(usize, usize)>> {
    let mut arcs = BTreeSet::new();
    for (from, row) in rows.iter().enumerate() {
        for cell in &row.cells {
            arcs.insert((from, cell.parse().ok().filter(|&to| to != from && to < rows.len())?));
        }
    }
    arcs.iter().all(|&(from, to)| arcs.contains(&(to, from))).then_some(arcs)
}

/// Reads rows such as `["a", "b"]`, `["a", "b", 3]` or `["a", "b", {"weight": 3}]`, or those of a matrix.
fn read_rows(json: &Document<'_>, items: &[RawValue<'_>], builder: &mut Builder<'_>) -> Result<String> {
    let mut rows = Vec::new();
    for &item in items {
        let members = item.members();
        if !item.is_bracket()
            || members.iter().any(|member| member.key.is_some())
            || members.iter().take(2).any(|end| end.is_bracket())
        {
            return json.expected("an edge such as `[\"a\", \"b\"]`", item);
        }
        let cells = members
            .into_iter()
            .enumerate()
            .map(|(column, value)| if column < 2 { json.name(value) } else { Ok(cell(value)) });
        rows.push(row(json.line(item), cells.collect::<Result<_>>()?));
    }
    match (as_neighbour_lists(&rows), builder.options.format) {
        (Some(_), None) if builder.options.is_open() => {
            let cause = "these could be edges, or the neighbours of vertex 0, 1, 2 and so on";
            refuse!(rows[0].line, "{cause}; "; say_which("edges", "adjacency"))
        }
        (Some(arcs), Some(GraphFormat::Adjacency)) => {
            check_size(rows[0].line, rows.len(), 0)?;
            builder.number_vertices(0, rows.len());
            arcs.into_iter().try_for_each(|arc| builder.edge(rows[arc.0].line, arc, Way::Both, NO_FIELDS))?;
            return Ok("adjacency lists".to_owned());
        }
        _ => {}
    }
    let width = |row: &Row<'_>| row.cells.iter().filter(|cell| !cell.starts_with('{')).count();
    let odd = rows.iter().position(|row| width(row) < 2 || width(row) != width(&rows[0]));
    match odd.filter(|_| builder.options.format.is_none()) {
        Some(index) => {
            json.expected("an edge like the others, or neighbours as `{\"a\": [\"b\", \"c\"]}`", items[index])
        }
        None => table::read(rows, None, builder),
    }
}
