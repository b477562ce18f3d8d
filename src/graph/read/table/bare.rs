//! Rows with no header to explain them: edges, adjacency lists or groups.

use std::collections::HashSet;

use super::columns::{self, values};
use super::header::{is_from_and_to, is_stranger};
use super::{Row, is_counting};
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::foreign::SIF_REMEDY;
use crate::graph::read::typed::names::{self, is_number};
use crate::graph::read::{GraphFormat, Result, fault};
use crate::text::escape::excerpt;

/// Whether the first row has no heading above a column of row labels, as pandas and R write it.
fn has_index(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    first.cell(0).is_empty()
        && first.width() > 2
        && !rest.is_empty()
        && rest.iter().all(|row| !row.cell(0).is_empty() && row.cells.len() == first.cells.len())
}

/// Whether the first row is a header in unknown words: it has a word above a column of numbers.
pub(super) fn has_unknown_header(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let is_word_above_numbers = |column: usize| {
        let mut below = rest.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).peekable();
        !is_number(first.cell(column)) && below.peek().is_some() && below.all(is_number)
    };
    // pandas numbers the columns that have no headings.
    let is_numbering = first.cell(0) == "0"
        && first.width() > 1
        && is_counting(first.filled())
        && !rest.is_empty()
        && rest.iter().all(|row| !is_number(row.cell(0)) && !is_number(row.cell(1)));
    let has_headings = first.has_words() && (0..first.width().min(8)).any(is_word_above_numbers);
    has_index(rows) || is_numbering || has_headings && is_stranger(first, rest)
}

/// Whether the first row is a title: words that never come up again, in a shape that no other row has.
fn has_title(rows: &[Row]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let count = first.filled().count();
    let is_phrase = |row: &Row| row.filled().count() == 1 && row.text().contains(' ');
    let has_comma = |row: &Row| row.filled().any(|cell| cell.ends_with(','));
    let is_above_numbers = !first.filled().all(is_number) && rest.iter().flat_map(Row::filled).all(is_number);
    let is_sentence = count > 2
        && rest.iter().filter(|row| row.filled().count() > 1).count() > 2
        && rest.iter().all(|row| row.filled().count() <= 2);
    let is_odd = is_phrase(first) && !rest.iter().any(is_phrase)
        || is_sentence
        || has_comma(first) && !first.is_quoted && !rest.iter().any(has_comma);
    // A sentence may well hold a number that is also a vertex.
    let is_prose = count > 2 && first.filled().take(2).all(|word| !is_number(word));
    !rest.is_empty()
        && !first.is_edge
        && first.has_words()
        && !has_index(rows)
        && ((is_odd || is_above_numbers) && is_stranger(first, rest) || is_above_numbers && is_prose)
}

/// The rows below a title and a header in unknown words, without a column of row labels.
pub(super) fn without_heading<'a>(mut rows: &'a mut [Row], builder: &mut Builder) -> Result<&'a [Row]> {
    if has_title(rows) {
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

/// A column that may well not hold vertices: it shares no value with the others, or has numbers beside names.
fn foreign_column(rows: &[Row], mut columns: std::ops::Range<usize>) -> Option<usize> {
    columns.find(|&column| {
        let own = values(rows, column);
        let mut cells = rows.iter().flat_map(|row| row.cells.iter().enumerate());
        cells.all(|(other, cell)| other == column || !own.contains(cell.as_str()))
            || own.iter().all(|cell| is_number(cell)) && rows.iter().all(|row| !row.filled().all(is_number))
    })
}

/// Whether the rows are edges or adjacency lists. It is an error if they could be either, with different results.
pub(super) fn format(rows: &[Row]) -> Result<GraphFormat> {
    const EITHER: &str = "say which with --input-format edges or --input-format adjacency";
    let wide: Vec<&Row> = rows.iter().filter(|row| row.filled().count() > 2).collect();
    let Some(first) = wide.first().filter(|_| rows.iter().all(|row| !row.is_edge) && !has_weights(rows))
    else {
        return Ok(GraphFormat::Edges);
    };
    wide.iter().try_for_each(|row| row.filled().try_for_each(|name| row.check_name(name)))?;
    let heads: HashSet<&str> = rows.iter().filter_map(|row| row.filled().next()).collect();
    let has_one_row_each = heads.len() == rows.len();
    let are_all_wide = rows.iter().all(|row| row.filled().count() != 2);
    let are_alike = are_all_wide && wide.iter().all(|row| row.width() == first.width());
    let is_closed = has_one_row_each && rows.iter().flat_map(Row::filled).all(|name| heads.contains(name));
    let is_fraction = |cell: &str| names::number(cell).is_some_and(|value| value.fract() != 0.0);
    let has_fraction = |row: &&&Row| row.filled().any(|cell| is_fraction(cell) && !heads.contains(cell));
    let has_repeat =
        |row: &&&Row| row.filled().skip(1).collect::<HashSet<_>>().len() + 1 < row.filled().count();

    if is_closed && wide.len() < rows.len() {
        return Ok(GraphFormat::Adjacency);
    }
    let (line, doubt) = if are_alike
        && first.width() == 3
        && wide.iter().all(|row| is_number(row.cell(2)))
        && is_number(first.cell(0))
    {
        (
            first.line,
            format!(
                "the third number could be a weight or a second neighbour; {EITHER}, or pick two columns with --columns"
            ),
        )
    } else if are_all_wide && values(rows, 1).len() < wide.len() && foreign_column(rows, 1..2).is_some() {
        let cause = "the second column could name relations, as in SIF, or neighbours";
        (
            first.line,
            format!("{cause}; for relations, {SIF_REMEDY}, and for neighbours, --input-format adjacency"),
        )
    } else if are_alike
        && (wide.len() > 1 || is_number(first.cell(0)) && !is_number(first.cell(1)))
        && let Some(column) = foreign_column(rows, 0..first.width().min(8))
    {
        let cause = format!("column {} is unlike the others, so it may not hold vertices", column + 1);
        (
            first.line,
            format!(
                "{cause}; pick two columns with --columns 1,2 or the like, or give --input-format adjacency"
            ),
        )
    } else if let Some(row) =
        wide.iter().find(|row| has_repeat(row) || has_fraction(row)).or((!has_one_row_each).then_some(first))
    {
        let cause = "this could be an edge with other fields, or a vertex with several neighbours";
        (row.line, format!("{cause}; {EITHER}, or else give matrix, metis or groups"))
    } else {
        return Ok(GraphFormat::Adjacency);
    };
    Err(fault(line, doubt))
}

/// Points out readings that are possible, but perhaps not what was meant.
pub(super) fn warn_of_doubts(rows: &[Row], builder: &mut Builder) {
    let [first, rest @ ..] = rows else { return };
    if rows.iter().all(|row| row.filled().count() == 1) {
        builder
            .warn(first.line, "the graph has no edges; put a space or a comma between the two ends of each");
    } else if rest.len() > 2 && is_stranger(first, rest) && !is_stranger(&rest[0], &rest[1..])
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
