//! What rows of cells mean: a matrix, a table with a header, edges under a line of counts, or bare rows.

mod bare;
mod columns;
mod counted;
mod header;
mod matrix;
mod records;

use super::builder::Builder;
use super::{GraphFormat, ReadOptions, Result, headings, names, no_graph};

#[derive(Clone)]
pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
    /// Whether it has quotes, which vouch for its names.
    pub is_quoted: bool,
    /// Whether its notation says that it is one edge.
    pub is_edge: bool,
}

impl Row {
    /// A cell past the end is empty.
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells that are not empty.
    fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last one that is filled.
    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn text(&self) -> String {
        self.filled().collect::<Vec<_>>().join(" ")
    }

    fn is_title_of(&self, below: &[Self]) -> bool {
        headings::is_title(&Vec::from_iter(self.filled()), below.iter().flat_map(Self::filled))
    }

    fn check_name(&self, name: &str) -> Result<()> {
        if self.is_quoted { Ok(()) } else { names::check(self.line, name) }
    }
}

/// Whether a column numbers the rows, from 0 or from 1.
fn is_counting<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    [0, 1]
        .into_iter()
        .any(|first: usize| cells.clone().zip(first..).all(|(cell, number)| cell.parse() == Ok(number)))
}

/// Removes the empty columns to the left and to the right of a sheet's content.
fn trim_margins(rows: &mut [Row]) {
    let left =
        rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min().unwrap_or(0);
    let right = rows.iter().map(Row::width).max().unwrap_or(0);
    for row in rows {
        row.cells.truncate(right);
        row.cells.drain(..left);
    }
}

/// Removes empty cells if the rows then line up, as they do when several tabs align the names.
fn close_gaps(rows: &mut [Row]) {
    let mut counts = rows.iter().map(|row| row.filled().count()).filter(|&count| count > 1);
    let first = counts.next();
    let has_gap = |row: &Row| !row.cell(0).is_empty() && row.filled().count() < row.width();
    if counts.all(|count| Some(count) == first) && rows.iter().any(has_gap) {
        rows.iter_mut().for_each(|row| row.cells.retain(|cell| !cell.is_empty()));
    }
}

pub(super) fn read(
    mut rows: Vec<Row>,
    separator: u8,
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<String> {
    rows.retain(|row| row.width() > 0);
    if rows.is_empty() {
        return Err(no_graph());
    }
    if let Some(wanted) = &options.columns {
        return records::read_chosen(&rows, separator, wanted, options, builder);
    }
    trim_margins(&mut rows);
    matrix::spread_bits(&mut rows);
    let shape = match options.format {
        Some(GraphFormat::Matrix) => Some(matrix::forced_shape(&rows)),
        None | Some(GraphFormat::Adjacency) if !rows[0].is_edge => matrix::shape(&rows),
        _ => None,
    };
    if let Some(shape) = shape {
        return matrix::read(&rows, shape, builder);
    }
    close_gaps(&mut rows);

    if let Some(index) = header::settle(&rows, separator, options, builder)? {
        rows[..index].iter().for_each(|title| builder.skip_title(title.line, &title.text()));
        return read_under_header(&rows[index], &rows[index + 1..], options, builder);
    }
    let rows = bare::without_heading(&mut rows, builder)?;
    match options.format {
        Some(GraphFormat::Counted) => counted::read(rows, builder),
        Some(format) => bare::read(rows, format, builder),
        None => {
            counted::refuse_doubt(rows, builder)?;
            let format = bare::format(rows)?;
            bare::warn_of_doubts(rows, separator, builder);
            bare::read(rows, format, builder)
        }
    }
}

/// Reads the rows of a table whose header is known.
pub(super) fn read_under_header(
    header: &Row,
    body: &[Row],
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<String> {
    if body.is_empty() {
        return Err(no_graph());
    }
    let has_lists = header.filled().any(headings::names_neighbours);
    match options.format {
        Some(format @ GraphFormat::Groups) => bare::read(body, format, builder),
        Some(format @ GraphFormat::Adjacency) if !has_lists => bare::read(body, format, builder),
        _ => {
            let header = header::with_row_names(header, body);
            records::read(Some(&header), body, &columns::choose(&header, body)?, builder)
        }
    }
}
