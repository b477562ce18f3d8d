//! Adjacency matrices: a square of numbers, perhaps with labels along its top, its side or both.

use std::collections::{HashMap, HashSet};

use super::{Row, is_counting};
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::names::{self, is_number};
use crate::graph::read::{Result, fault, no_graph};
use crate::text::escape::excerpt;

/// The most rows above a matrix, for titles and its size.
const MAX_PREAMBLE: usize = 3;
/// Two rows of two numbers are two edges.
const MIN_SIZE: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The rows of titles and sizes.
    preamble: usize,
    has_top: bool,
    has_side: bool,
}

impl Shape {
    fn body(self, rows: &[Row]) -> &[Row] {
        rows.get(self.preamble + usize::from(self.has_top)..).unwrap_or_default()
    }

    fn entries(self, row: &Row) -> &[String] {
        &row.cells[usize::from(self.has_side)..]
    }

    /// The labels along the top. The corner above the side's labels may be there or not.
    fn top(self, rows: &[Row]) -> &[String] {
        let Some(top) = rows.get(self.preamble).filter(|_| self.has_top) else { return &[] };
        let lacks_corner = !top.cell(0).is_empty()
            && self.body(rows).first().is_some_and(|row| row.cells.len() == top.cells.len() + 1);
        &top.cells[usize::from(self.has_side && !lacks_corner)..]
    }
}

fn entry(cell: &str) -> Option<f64> {
    match cell {
        "" | "-" | "False" | "FALSE" | "false" => Some(0.0),
        "True" | "TRUE" | "true" => Some(1.0),
        _ => names::number(cell),
    }
}

fn is_binary(cell: &str) -> bool {
    entry(cell).is_some_and(|value| value == 0.0 || value == 1.0)
}

fn is_size(row: &Row) -> bool {
    row.filled().count() <= 2 && row.filled().all(|cell| cell.parse::<usize>().is_ok())
}

/// Whether the body is square, and its numbers are like no list of edges or neighbours: all 0 or 1, or 0 on the
/// diagonal, or symmetric with fractions.
fn is_square(rows: &[Row], shape: Shape) -> bool {
    let (body, top) = (shape.body(rows), shape.top(rows));
    let size = body.len();
    let is_full = |row: &Row| {
        shape.entries(row).len() == size && shape.entries(row).iter().all(|cell| entry(cell).is_some())
    };
    let is_preamble = |row: &Row| {
        row.is_title_of(&[]) || is_size(row) && row.text().split(' ').next() == Some(&size.to_string())
    };
    if size < MIN_SIZE || !body.iter().all(is_full) || !rows[..shape.preamble].iter().all(is_preamble) {
        return false;
    }
    let cells = || body.iter().flat_map(|row| shape.entries(row));
    let at = |row: usize, column: usize| entry(&shape.entries(&body[row])[column]);
    let is_binary = cells().all(|cell| is_binary(cell));
    let are_labels = |labels: Vec<&str>| {
        labels.iter().filter(|label| !label.is_empty()).collect::<HashSet<_>>().len() == size
            && labels.len() == size
            && (is_binary
                || !labels.iter().any(|label| is_number(label))
                || !shape.has_side
                || is_counting(labels.into_iter()))
    };
    let is_symmetric = || (0..size).all(|row| (0..row).all(|column| at(row, column) == at(column, row)));
    (!shape.has_top || are_labels(top.iter().map(String::as_str).collect()))
        && (!shape.has_side || are_labels(body.iter().map(|row| row.cell(0)).collect()))
        && cells().any(|cell| !cell.is_empty())
        && (is_binary
            || (0..size).all(|index| at(index, index) == Some(0.0)) && !(shape.has_top && shape.has_side)
            || cells().any(|cell| cell.contains(['.', ','])) && is_symmetric())
}

/// Whether the first rows have labels from the top and numbers beside them, whatever is wrong further down.
fn starts_with_labels(rows: &[Row], shape: Shape) -> bool {
    let (body @ [first, second, ..], top) = (shape.body(rows), shape.top(rows)) else { return false };
    let heading = &rows[shape.preamble];
    // An entry in the corner would be the first vertex of adjacency lists, or a part of the matrix.
    let is_labelled = if top.len() < heading.cells.len() {
        matches!(heading.cell(0), "" | "-") || entry(heading.cell(0)).is_none()
    } else {
        top.len() >= MIN_SIZE && top[0] == first.cell(0)
    };
    // pandas heads a table of pairs `,0,1`.
    let is_pairs = top == ["0", "1"] && (body.len() > 2 || entry(second.cell(2)) != Some(0.0));
    // A symmetric matrix with an empty diagonal has the same numbers along its top and its side.
    let are_entries = first.cell(1).is_empty()
        && top.iter().all(|label| entry(label).is_some())
        && !is_counting(top.iter().map(String::as_str));
    let has_numbers =
        |row: &&Row| row.width() > 1 && shape.entries(row).iter().all(|cell| entry(cell).is_some());
    is_labelled
        && !is_pairs
        && !are_entries
        && rows[..shape.preamble]
            .iter()
            .all(|row| row.filled().count() == 1 || row.is_title_of(&[]) && row.width() != heading.width())
        && first.cell(0) != second.cell(0)
        && [first, second].iter().all(|row| top.iter().any(|label| label == row.cell(0)))
        && ([first, second].iter().any(has_numbers) || heading.cell(0).is_empty() && top.len() == body.len())
}

/// Whether the first rows have only 0 and 1, and too many of them for edges, whatever is wrong further down.
fn starts_with_bits(rows: &[Row], shape: Shape) -> bool {
    let body @ [first, ..] = shape.body(rows) else { return false };
    let has_bits = |row: &Row, least: usize| row.filled().count() >= least && row.filled().all(is_binary);
    rows[..shape.preamble].iter().all(|row| row.filled().count() == 1)
        && (first.filled().all(is_binary) || !first.is_title_of(&[]))
        && (body.iter().take(2).any(|row| has_bits(row, MIN_SIZE + 1))
            || body.len() > 1 && body.iter().take(MIN_SIZE).all(|row| has_bits(row, MIN_SIZE)))
}

/// Gives each digit a cell, if the rows are a square of 0 and 1 with no separators.
pub(super) fn spread_bits(rows: &mut [Row]) {
    let size = rows.len();
    let is_packed = |row: &Row| {
        row.cells.len() == 1
            && row.cell(0).len() == size
            && row.cell(0).bytes().all(|bit| matches!(bit, b'0' | b'1'))
    };
    if size >= MIN_SIZE && rows.iter().all(is_packed) {
        rows.iter_mut().for_each(|row| row.cells = row.cell(0).chars().map(String::from).collect());
    }
}

fn shapes() -> impl Iterator<Item = Shape> + Clone {
    let labels = [(false, false), (true, true), (true, false), (false, true)];
    (0..=MAX_PREAMBLE)
        .flat_map(move |preamble| labels.map(|(has_top, has_side)| Shape { preamble, has_top, has_side }))
}

/// The shape of the matrix that the rows are, if they are one.
pub(super) fn shape(rows: &[Row]) -> Option<Shape> {
    // Labels that are numbers make a larger square, so they are looked for first.
    let labelled = shapes().find(|&shape| shape.has_top && shape.has_side && starts_with_labels(rows, shape));
    labelled.or_else(|| shapes().find(|&shape| is_square(rows, shape))).or_else(|| {
        shapes().find(|&shape| !shape.has_top && !shape.has_side && starts_with_bits(rows, shape))
    })
}

/// The shape of rows that the caller says are a matrix.
pub(super) fn forced_shape(rows: &[Row]) -> Shape {
    shape(rows).unwrap_or_else(|| {
        let preamble = rows.iter().take(rows.len() - 1).take_while(|row| row.filled().count() == 1).count();
        let (first, last) = (&rows[preamble], &rows[rows.len() - 1]);
        let has_top = first.cell(0).is_empty() || first.cells[1..].iter().any(|cell| entry(cell).is_none());
        Shape { preamble, has_top, has_side: first.cell(0).is_empty() || entry(last.cell(0)).is_none() }
    })
}

/// The vertex of each column: that of the row with the same label, or if the labels differ, in the same place.
fn column_vertices(
    rows: &[Row],
    shape: Shape,
    labels: &[String],
    builder: &mut Builder,
) -> Result<Vec<usize>> {
    let (top, in_place) = (shape.top(rows), Vec::from_iter(0..labels.len()));
    let places: HashMap<&String, usize> = labels.iter().zip(0..).collect();
    let matched: Vec<Option<usize>> = top.iter().map(|label| places.get(label).copied()).collect();
    if top.is_empty() || top == labels {
        return Ok(in_place);
    } else if matched.iter().flatten().collect::<HashSet<_>>().len() == labels.len() {
        return Ok(matched.into_iter().flatten().collect());
    }
    let (line, cause) = (rows[shape.preamble].line, "the columns are not labelled as the rows are");
    if matched.iter().zip(0..).any(|(place, column)| place.is_some_and(|place| place != column)) {
        return Err(fault(line, format!("{cause}; give both the same labels")));
    }
    builder.warn(line, format!("{cause}; they are taken to be the same vertices, in the same order"));
    Ok(in_place)
}

pub(super) fn read(rows: &[Row], shape: Shape, builder: &mut Builder) -> Result<String> {
    const OTHERWISE: &str = "or if it is no matrix, give `.format()` or `.columns()`";
    let (body, top) = (shape.body(rows), shape.top(rows));
    let first = body.first().ok_or_else(no_graph)?;
    let size = if shape.has_top { top.len() } else { shape.entries(first).len() };
    if let Some(row) = body.iter().find(|row| shape.entries(row).len() != size) {
        let cause =
            format!("the row has {} entries, but the matrix has {size} columns", shape.entries(row).len());
        return Err(fault(row.line, format!("{cause}; correct it, {OTHERWISE}")));
    }
    if body.len() != size {
        let cause = format!("the matrix has {size} columns, but {} rows", body.len());
        return Err(fault(
            body[size.min(body.len() - 1)].line,
            format!("{cause}; make it square, {OTHERWISE}"),
        ));
    }
    for row in &rows[..shape.preamble] {
        if !is_size(row) {
            builder.skip_title(row.line, &row.text());
        } else if row.filled().next() != Some(&size.to_string()) {
            return Err(fault(
                row.line,
                format!("this is not the size of the matrix, which is {size}; correct it"),
            ));
        }
    }

    let label = |index: usize| match (shape.has_side, top.get(index)) {
        (true, _) => body[index].cell(0).to_owned(),
        (false, Some(label)) => label.clone(),
        (false, None) => (index + 1).to_string(),
    };
    let labels: Vec<String> = (0..size).map(label).collect();
    for (index, (row, label)) in body.iter().zip(&labels).enumerate() {
        if shape.has_side {
            row.check_name(label)?;
        }
        if label.is_empty() || builder.vertex(row.line, label)? != index {
            return Err(fault(
                row.line,
                format!("the label {} is empty or used twice; correct it", excerpt(label)),
            ));
        }
    }
    let columns = column_vertices(rows, shape, &labels, builder)?;
    for (from, row) in body.iter().enumerate() {
        for (cell, &to) in shape.entries(row).iter().zip(&columns) {
            let value = entry(cell).ok_or_else(|| {
                fault(row.line, format!("{} is not a number; write 0 where there is no edge", excerpt(cell)))
            })?;
            if value != 0.0 {
                builder.edge(row.line, (from, to), Way::Unstated)?;
            }
        }
    }
    Ok(if shape.has_top || shape.has_side { "a matrix with labels" } else { "a matrix" }.to_owned())
}
