//! Rows with no header to explain them: edges, adjacency lists or groups.

use std::collections::{HashMap, HashSet};

use super::columns::{self, values};
use super::header::{heads_numbers, is_stranger};
use super::{Row, is_counting};
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::foreign::SIF_REMEDY;
use crate::graph::read::headings::is_from_and_to;
use crate::graph::read::names::{self, is_number};
use crate::graph::read::{EDGES_OR_ADJACENCY, GraphFormat, Result, fault};
use crate::text::escape::excerpt;

/// Whether the first row has no heading above a column of row labels, as pandas and R write it.
fn has_index(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    first.cell(0).is_empty()
        && first.width() > 2
        && !rest.is_empty()
        && rest.iter().all(|row| !row.cell(0).is_empty() && row.cells.len() == first.cells.len())
}

/// Whether the row is `0,1` or `0,1,2`, which pandas writes above columns that have no headings.
fn is_numbering(row: &Row) -> bool {
    row.cell(0) == "0" && row.width() > 1 && is_counting(row.filled())
}

/// Whether the first row is a header in unknown words: it has a word above numbers, or numbers above words.
pub(super) fn has_unknown_header(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let has_words = first.filled().any(|cell| cell.contains(char::is_alphabetic) && !is_number(cell))
        && !first.cell(0).starts_with('`');
    let has_names = |row: &Row| !is_number(row.cell(0)) && !is_number(row.cell(1));
    has_index(rows)
        || is_numbering(first) && !rest.is_empty() && rest.iter().all(has_names)
        || has_words && heads_numbers(first, rest) && is_stranger(first, rest)
}

/// Whether the first row has a shape that no other row has.
fn stands_out(first: &Row, rest: &[Row]) -> bool {
    let is_phrase = |row: &Row| row.filled().count() == 1 && row.text().contains(' ');
    let is_wide = |row: &Row| row.filled().count() > 2;
    let has_comma = |row: &Row| !row.is_quoted && row.filled().any(|cell| cell.ends_with(','));
    let has_names = |row: &Row| !row.filled().all(is_number);
    let only_first = |has: fn(&Row) -> bool| has(first) && !rest.iter().any(has);
    // Above one or two edges, a wide row is as likely to be a vertex and its neighbours.
    let is_sentence = only_first(is_wide) && rest.iter().filter(|row| row.filled().count() == 2).count() > 2;
    is_sentence || only_first(is_phrase) || only_first(has_comma) || only_first(has_names)
}

/// The rows below a title and a header in unknown words, without a column of row labels.
pub(super) fn without_heading<'a>(mut rows: &'a mut [Row], builder: &mut Builder) -> Result<&'a [Row]> {
    if let [first, rest @ ..] = &*rows
        && !rest.is_empty()
        && !first.is_edge
        && !has_index(rows)
        && stands_out(first, rest)
        && first.is_title_of(rest)
    {
        builder.skip_title(rows[0].line, &rows[0].text());
        rows = &mut rows[1..];
    }
    if has_unknown_header(rows) {
        builder.warn(rows[0].line, format!("skipped {} as a header", excerpt(&rows[0].text())));
        if has_index(rows) {
            rows.iter_mut().for_each(|row| drop(row.cells.remove(0)));
            if rows[0].width() > 2 && !has_weights(&rows[1..]) {
                return Err(columns::ask(&rows[0]));
            }
        }
        rows = &mut rows[1..];
    }
    Ok(rows)
}

/// Whether all that follows the first two cells is numbers that cannot be vertices.
fn has_weights(rows: &[Row]) -> bool {
    let extras = || rows.iter().flat_map(|row| row.cells.iter().skip(2)).filter(|cell| !cell.is_empty());
    let edges = || rows.iter().filter(|row| row.width() > 1);
    let has_names =
        |column: usize| edges().any(|row| !row.cell(column).is_empty() && !is_number(row.cell(column)));
    let has_fractions = extras().any(|cell| cell.contains(['.', ',', '-']));
    let are_triples = edges().all(|row| row.width() == 3);
    extras().all(|cell| is_number(cell))
        && (has_names(0) && (has_names(1) || are_triples)
            || has_fractions && edges().all(|row| row.width() <= 3))
}

/// Whether the rows are links such as `A-B`, several on a line or each with a weight. Names with hyphens, such as
/// `Saint-Malo`, come up again in other edges.
fn may_be_links(rows: &[Row]) -> bool {
    let is_link = |cell: &str| match cell.splitn(3, '-').map(str::trim).collect::<Vec<_>>()[..] {
        [from, to] => !from.is_empty() && !to.is_empty() && is_number(from) == is_number(to),
        _ => false,
    };
    let words = || rows.iter().flat_map(Row::filled).filter(|cell| !is_number(cell));
    rows.iter().all(|row| is_link(row.cell(0)) && !row.is_quoted)
        && words().all(is_link)
        && (words().count() == rows.len() || words().collect::<HashSet<_>>().len() == words().count())
}

/// The columns that may well not hold vertices: they share no value with another, or have numbers beside names.
fn foreign_columns(rows: &[Row]) -> Vec<bool> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let (mut is_shared, mut has_names) = (vec![false; width], vec![false; width]);
    let mut first_columns = HashMap::new();
    for (column, cell) in rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
        if !cell.is_empty() {
            has_names[column] |= !is_number(cell);
            let first = *first_columns.entry(cell).or_insert(column);
            if first != column {
                (is_shared[first], is_shared[column]) = (true, true);
            }
        }
    }
    let are_named = rows.iter().all(|row| !row.filled().all(is_number));
    (0..width).map(|column| !is_shared[column] || are_named && !has_names[column]).collect()
}

/// Whether a row cannot be a list of neighbours: it has one twice, or has a fraction that is no vertex.
fn has_fields(row: &Row, heads: &HashSet<&str>) -> bool {
    let is_fraction = |cell: &str| names::number(cell).is_some_and(|value| value.fract() != 0.0);
    row.filled().any(|cell| is_fraction(cell) && !heads.contains(cell))
        || row.filled().skip(1).collect::<HashSet<_>>().len() + 1 < row.filled().count()
}

/// Refuses rows that could be edges with other fields as well as adjacency lists. `wide` has those with three
/// cells or more, and is not empty.
fn refuse_doubt(rows: &[Row], wide: &[&Row]) -> Result<()> {
    let heads: HashSet<&str> = rows.iter().filter_map(|row| row.filled().next()).collect();
    let has_one_row_each = heads.len() == rows.len();
    let is_closed = has_one_row_each && rows.iter().flat_map(Row::filled).all(|name| heads.contains(name));
    if is_closed && wide.len() < rows.len() {
        return Ok(());
    }
    let first = wide[0];
    if is_number(first.cell(0)) && wide.iter().all(|row| row.width() == 3 && is_number(row.cell(2))) {
        let cause = "the third number could be a weight or a second neighbour";
        return Err(fault(
            first.line,
            format!("{cause}; {EDGES_OR_ADJACENCY}, or pick two columns with `.columns()`"),
        ));
    }
    let is_foreign = foreign_columns(rows);
    if is_foreign[1] && values(rows, 1).len() < wide.len() {
        let cause = "the second column could name relations, as in SIF, or neighbours";
        let remedy = format!("for relations, {SIF_REMEDY}, and for neighbours, `.format(adjacency)`");
        return Err(fault(first.line, format!("{cause}; {remedy}")));
    }
    // In a single row every column is unlike the others, which says something only of an index before a name.
    let can_compare = rows.iter().filter(|row| row.filled().count() > 1).count() > 1
        || is_number(first.cell(0)) && !is_number(first.cell(1));
    if can_compare
        && wide.iter().all(|row| row.width() == first.width())
        && let Some(column) = is_foreign.iter().position(|&is_foreign| is_foreign)
    {
        let cause = format!("column {} is unlike the others, so it may not hold vertices", column + 1);
        let remedy = "pick two columns with `.columns(1,2)` or the like, or give `.format(adjacency)`";
        return Err(fault(first.line, format!("{cause}; {remedy}")));
    }
    if let Some(row) = wide.iter().find(|row| !has_one_row_each || has_fields(row, &heads)) {
        let cause = "this could be an edge with other fields, or a vertex with several neighbours";
        return Err(fault(
            row.line,
            format!("{cause}; {EDGES_OR_ADJACENCY}, or else give matrix, metis or groups"),
        ));
    }
    Ok(())
}

/// Whether the rows are edges or adjacency lists. It is an error if two readings are possible, and differ.
pub(super) fn format(rows: &[Row]) -> Result<GraphFormat> {
    if let Some(first) = rows.first().filter(|_| may_be_links(rows)) {
        let cause = format!("{} could be a name or an edge", excerpt(first.cell(0)));
        let remedy =
            format!("put each edge alone on a line, or if the rows hold names, {EDGES_OR_ADJACENCY}");
        return Err(fault(first.line, format!("{cause}; {remedy}")));
    }
    let wide: Vec<&Row> = rows.iter().filter(|row| row.filled().count() > 2).collect();
    if wide.is_empty() || rows.iter().any(|row| row.is_edge) || has_weights(rows) {
        return Ok(GraphFormat::Edges);
    }
    wide.iter().try_for_each(|row| row.filled().try_for_each(|name| row.check_name(name)))?;
    refuse_doubt(rows, &wide)?;
    Ok(GraphFormat::Adjacency)
}

/// Points out readings that are possible, but perhaps not what was meant.
pub(super) fn warn_of_doubts(rows: &[Row], separator: u8, builder: &mut Builder) {
    let [first, rest @ ..] = rows else { return };
    let has_no_zero = || rest.iter().all(|row| row.cell(0) != "0" && row.cell(1) != "0");
    let may_be_from_pandas = separator != b' ' && !first.is_edge && is_numbering(first) && has_no_zero();
    if rows.iter().all(|row| row.filled().count() == 1) {
        builder
            .warn(first.line, "the graph has no edges; put a space or a comma between the two ends of each");
    } else if !rest.is_empty() && (may_be_from_pandas || is_stranger(first, rest))
        || is_from_and_to(&[first.cell(0), first.cell(1)])
    {
        let remedy = "if it is a title, a header or a count, start it with `#`";
        builder
            .warn(first.line, format!("{} is read as part of the graph; {remedy}", excerpt(&first.text())));
    }
}

pub(super) fn read(rows: &[Row], format: GraphFormat, builder: &mut Builder) -> Result<String> {
    let joined: HashSet<&str> = if rows.iter().any(|row| row.cells.len() == 1) {
        rows.iter().filter(|row| row.cells.len() > 1).flat_map(Row::filled).collect()
    } else {
        HashSet::new()
    };
    let has_attributes = rows.iter().any(|row| row.is_edge);
    for row in rows {
        let is_pair = format == GraphFormat::Edges
            && (row.filled().count() > 2 || row.width() == 3 && is_number(row.cell(2)));
        let members = || {
            row.cells
                .iter()
                .take(if is_pair { 2 } else { usize::MAX })
                .map(String::as_str)
                .filter(|cell| !cell.is_empty())
        };
        members().try_for_each(|name| row.check_name(name))?;
        if has_attributes && row.filled().count() != 2 && (row.is_edge || row.width() > 1) {
            let remedy = "if names hold spaces, write the file with another delimiter";
            return Err(fault(
                row.line,
                format!("expected two names and their attributes, as in `a b {{}}`; {remedy}"),
            ));
        }
        if row.cells.len() == 1 && !row.is_quoted {
            names::check_lone(row.line, row.cell(0), |name| joined.contains(name))?;
        }
        match format {
            GraphFormat::Groups => builder.clique(row.line, members())?,
            _ => builder.star(row.line, members(), Way::Unstated)?,
        }
    }
    Ok(match format {
        GraphFormat::Groups => "groups",
        GraphFormat::Adjacency => "adjacency lists",
        _ => "an edge list",
    }
    .to_owned())
}
