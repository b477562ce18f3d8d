//! Finding the row that is a table's header.

use std::collections::HashSet;

use super::{Row, is_counting};
use crate::graph::read::builder::Builder;
use crate::graph::read::headings::{self, Evidence, MAX_COLUMNS, is_suffix, is_usual, pairs, words};
use crate::graph::read::names::is_number;
use crate::graph::read::{GraphFormat, ReadOptions, Result, fault};
use crate::text::escape::excerpt;

/// The rows at the top among which a header is looked for.
pub(super) const HEAD_ROWS: usize = 10;
/// A title and a subtitle. Below more than that, a row needs `from` and `to` to count as a header.
const MAX_TITLES: usize = 2;

/// The cells that make a row look like a header.
fn telling_cells(row: &Row) -> Vec<&str> {
    let mut cells: Vec<&str> =
        pairs(&row.cells).iter().flat_map(|pair| [row.cell(pair.from), row.cell(pair.to)]).collect();
    let first_two: Vec<&str> = row.filled().take(2).collect();
    if first_two.len() == 2
        && (first_two.iter().all(|cell| is_usual(cell))
            || row.filled().skip(1).any(headings::is_neighbour_heading))
    {
        cells.extend(first_two);
    }
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// Whether two names are numbered alike, as `exam1` and `exam3` are.
fn is_sibling(name: &[String], other: &str) -> bool {
    match (name.split_last(), words(other).split_last()) {
        (Some((suffix, stem)), Some((other_suffix, other_stem))) => {
            !stem.is_empty() && stem == other_stem && is_suffix(suffix) && is_suffix(other_suffix)
        }
        _ => false,
    }
}

/// Whether a row has a header's words, and the rows below show that they are not the names of vertices.
fn is_header(row: &Row, below: &[Row], separator: u8) -> bool {
    if row.cells.len() > MAX_COLUMNS || row.is_edge {
        return false;
    }
    let telling = telling_cells(row);
    let Some(first) = telling.first().map(|cell| words(cell)) else { return false };
    // Files that were joined repeat their header.
    let below = || below.iter().filter(|other| other.cells != row.cells);
    let is_sentence =
        separator == b' ' && row.width() > 2 && below().all(|other| other.width() < row.width());
    let is_data = below().flat_map(Row::filled).any(|cell| telling.contains(&cell))
        || below().take(HEAD_ROWS).flat_map(Row::filled).any(|cell| is_sibling(&first, cell));
    !is_sentence && !is_data
}

/// Whether none of a row's cells comes up again.
pub(super) fn is_stranger(row: &Row, below: &[Row]) -> bool {
    let cells: HashSet<&str> = row.filled().collect();
    below.iter().flat_map(Row::filled).all(|cell| !cells.contains(cell))
}

/// The place of the header. Only titles can be above it, and they share no cell with the rows below.
pub(super) fn find(rows: &[Row], separator: u8) -> Option<usize> {
    for (index, row) in rows.iter().enumerate().take(HEAD_ROWS) {
        let is_under_titles =
            rows[..index].iter().all(|title| title.filled().count() != row.filled().count());
        let may_be_header = index <= MAX_TITLES && is_under_titles || headings::is_from_and_to(&row.cells);
        if may_be_header && is_header(row, &rows[index + 1..], separator) {
            return Some(index);
        }
        if !is_stranger(row, &rows[index + 1..]) {
            break;
        }
    }
    None
}

/// Whether a cell of the row is no number, though all those below it are.
pub(super) fn heads_numbers(row: &Row, below: &[Row]) -> bool {
    (0..row.width().min(MAX_COLUMNS)).any(|column| {
        let mut cells = below.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).peekable();
        !is_number(row.cell(column)) && cells.peek().is_some() && cells.all(is_number)
    })
}

/// Whether a header could not be an edge, as `Room 1,Room 2` and `State Street,City Hall` could.
fn is_certain(row: &Row, below: &[Row]) -> bool {
    row.filled().filter(|cell| headings::is_known(cell)).count() > 1
        || row.filled().any(headings::is_neighbour_heading)
        || pairs(&row.cells)
            .iter()
            .any(|pair| pair.evidence == Evidence::Compound || is_usual(row.cell(pair.from)))
        || heads_numbers(row, below)
}

/// As [`find`], but the options have to decide a header that could be an edge.
pub(super) fn settle(
    rows: &[Row],
    separator: u8,
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<Option<usize>> {
    let Some(index) = find(rows, separator) else { return Ok(None) };
    let (row, below) = (&rows[index], &rows[index + 1..]);
    if !is_certain(row, below) {
        let text = excerpt(&row.text());
        if options.is_open() {
            let remedy = "name two of its columns with `.columns(A,B)`, or give `.format(edges)`";
            return Err(fault(row.line, format!("{text} could be a header or an edge; {remedy}")));
        } else if options.format == Some(GraphFormat::Edges) {
            return Ok(None);
        }
        builder.warn(row.line, format!("skipped {text} as a header"));
    }
    Ok(Some(index))
}

/// The header, with an empty heading in front if the rows are numbered and it has none for that, as R writes it.
pub(super) fn with_row_names(header: &Row, body: &[Row]) -> Row {
    let mut header = header.clone();
    let is_one_longer = |row: &Row| row.cells.len() == header.cells.len() + 1;
    if body.len() > 1
        && body.iter().all(is_one_longer)
        && is_counting(body.iter().map(|row| row.cell(0)))
        && body.iter().any(|row| !is_number(row.cell(1)))
    {
        header.cells.insert(0, String::new());
    }
    header
}
