//! Rows with no header to explain them: edges, adjacency lists or groups.

use backtrail_io::text::fault;
use backtrail_io::text::table::Row;
use backtrail_message::{Message, message};

use super::{columns, fields, has_attributes, values};
use crate::graph::read::foreign::sif_remedy;
use crate::graph::read::names::{self, is_number};
use crate::graph::read::{Builder, GraphFormat, HashSet, Result, Way, excerpt, say_which};

/// Whether all that follows the first two cells is numbers that cannot be vertices, or gaps among such numbers.
fn has_weights(rows: &[Row<'_>]) -> bool {
    let extras = || rows.iter().flat_map(|row| row.cells.iter().skip(2)).filter(|cell| !cell.is_empty());
    let edges = || rows.iter().filter(|row| row.width() > 1);
    let has_names = |column| edges().any(|row| !row.cell(column).is_empty() && !is_number(row.cell(column)));
    let is_unlike_names = has_names(0) && (has_names(1) || edges().all(|row| row.width() == 3));
    let has_fractions = extras().any(|cell| cell.contains(['.', ',', '-']));
    extras().all(|cell| is_number(cell) || names::is_missing(cell) || cell == "inf")
        && extras().any(|cell| is_number(cell))
        && (is_unlike_names || has_fractions && edges().all(|row| row.width() <= 3))
}

/// Whether the rows are links such as `A-B`, several on a line or each with a weight. Names with hyphens, such as
/// `Saint-Malo`, come up again in other edges.
fn may_be_links(rows: &[Row<'_>]) -> bool {
    let is_link = |cell: &str| cell.trim_matches('-').matches('-').count() == 1;
    let words = || rows.iter().flat_map(Row::filled).filter(|cell| !is_number(cell));
    rows.iter().all(|row| is_link(row.cell(0)) && !row.is_quoted)
        && words().all(is_link)
        && (words().count() == rows.len() || words().collect::<HashSet<_>>().len() == words().count())
}

/// Why rows that are not all as short as an edge may be no adjacency lists, if they may not.
fn doubt(rows: &[Row<'_>], wide: &[&Row<'_>]) -> Option<Message> {
    let heads: HashSet<&str> = rows.iter().filter_map(|row| row.filled().next()).collect();
    let (first, mixing, has_one_row_each) = (wide[0], columns::mixing(rows), heads.len() == rows.len());
    let is_closed = has_one_row_each && rows.iter().flat_map(Row::filled).all(|name| heads.contains(name));
    // In a single row every column is unlike the others, which says something only of an index before a name.
    let edges = rows.iter().filter(|row| row.filled().count() > 1).count();
    let can_compare = edges > 1 || is_number(first.cell(0)) && !is_number(first.cell(1));
    // A list has no neighbour twice, and no fraction that is not a vertex.
    let has_fields = |row: &&Row<'_>| {
        row.filled().any(|cell| is_number(cell) && cell.contains(['.', ',']) && !heads.contains(cell))
            || row.filled().skip(1).collect::<HashSet<_>>().len() + 1 < row.filled().count()
    };
    if is_closed && wide.len() < rows.len() {
        None
    } else if is_number(first.cell(0)) && wide.iter().all(|row| row.width() == 3 && is_number(row.cell(2))) {
        Some("the third number could be a weight or a second neighbour".into())
    } else if !mixing.contains(&2) && values(rows, 1).len() < wide.len() {
        Some(message!["the second column could name neighbours, or relations as in SIF (", sif_remedy(), ")"])
    } else if can_compare
        && mixing.len() < first.width()
        && wide.iter().all(|row| row.width() == first.width())
    {
        Some("one column is unlike the others, so it may not hold vertices".into())
    } else {
        let cause =
            "this could be an edge with other fields, a vertex and its neighbours, or part of a matrix";
        (!has_one_row_each || wide.iter().any(has_fields)).then(|| cause.into())
    }
}

/// Whether the rows are edges or adjacency lists. It is an error if two readings are possible, and differ.
fn format(rows: &[Row<'_>], builder: &Builder<'_>) -> Result<GraphFormat> {
    let wide: Vec<&Row<'_>> = rows.iter().filter(|row| row.filled().count() > 2).collect();
    let either = say_which("edges", "adjacency");
    let has_marks = |row: &Row<'_>| !row.text().chars().all(char::is_alphanumeric);
    if rows.iter().all(|row| row.filled().count() == 1) && rows.iter().any(has_marks) || may_be_links(rows) {
        let remedy = message!["put each edge alone on a line, as in `a,b`, or for names, ", either];
        refuse!(rows[0].line, "{} could be a name or an edge; ", excerpt(rows[0].cell(0)); remedy);
    } else if wide.is_empty()
        || builder.options.weight.is_some()
        || rows.iter().any(has_attributes)
        || has_weights(rows)
    {
        return Ok(GraphFormat::Edges);
    }
    wide.iter().try_for_each(|row| row.filled().try_for_each(|name| names::check(row, name)))?;
    match doubt(rows, &wide) {
        Some(cause) => {
            let remedy = message!["pick two columns with ", columns::hint(rows), ", or ", either];
            Err(fault(wide[0].line, message![cause, "; ", remedy]))
        }
        None => Ok(GraphFormat::Adjacency),
    }
}

pub(super) fn read(rows: &[Row<'_>], builder: &mut Builder<'_>) -> Result<String> {
    let format = builder.options.format.map_or_else(|| format(rows, builder), Ok)?;
    let are_networkx = rows.iter().any(has_attributes);
    names::check_lone(rows)?;
    for row in rows {
        // The cells after the two ends of an edge are its fields. `Isle,,3` has only one end.
        let has_fields = row.filled().count() > 2 || row.width() == 3 && is_number(row.cell(2));
        let count = if format == GraphFormat::Edges && has_fields { 2 } else { usize::MAX };
        let mut names = row.cells.iter().take(count).map(|name| &**name).filter(|name| !name.is_empty());
        names.clone().try_for_each(|name| names::check(row, name))?;
        if are_networkx && row.width() > 1 && row.filled().count() != 2 + usize::from(has_attributes(row)) {
            let remedy = "if names hold spaces, write the file with another delimiter";
            refuse!(row.line, "expected two names and their attributes, as in `a b {{}}`; {remedy}");
        } else if names.clone().count() == count {
            let ends = (builder.vertex(row.line, row.cell(0))?, builder.vertex(row.line, row.cell(1))?);
            builder.edge(row.line, ends, Way::Unstated, fields(row))?;
        } else {
            builder.join(row.line, &mut names)?;
        }
    }
    Ok(if format == GraphFormat::Edges { "an edge list" } else { builder.options.lists() }.to_owned())
}
