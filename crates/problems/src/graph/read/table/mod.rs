//! What rows of cells mean: a matrix, a table with a header, edges under a line of counts, or bare rows.

mod bare;
mod columns;
mod counted;
mod matrix;
mod records;
pub(super) mod top;

use backtrail_io::text::table::Row;
use backtrail_io::text::table::cells::is_counting;
use backtrail_message::{Remedy, message};

use self::matrix::Matrix;
use super::{Builder, GraphFormat, HashSet, Result, headings, names};

fn values<'a>(rows: &'a [Row<'_>], column: usize) -> HashSet<&'a str> {
    rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).collect()
}

/// Whether the row ends in networkx's `{'weight': 3}` or `{}`, and so is one edge.
fn has_attributes(row: &Row<'_>) -> bool {
    row.cells.len() > 1 && row.cells.last().is_some_and(|last| last.starts_with('{') && last.ends_with('}'))
}

/// The cells after the two ends of an edge, each with the number of its column.
fn fields<'a>(row: &'a Row<'_>) -> impl Iterator<Item = (String, &'a str)> + Clone {
    (3..=row.width()).map(|column| (column.to_string(), row.cell(column - 1)))
}

/// Removes the empty columns to the left and to the right of a sheet's content.
fn trim_margins(rows: &mut [Row<'_>]) {
    let left =
        rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min().unwrap_or(0);
    let right = rows.iter().map(Row::width).max().unwrap_or(0);
    for row in rows {
        row.cells.truncate(right);
        row.cells.drain(..left);
    }
}

/// Removes empty cells if the rows then line up, as they do when several tabs align the names.
fn close_gaps(rows: &mut [Row<'_>]) {
    let mut counts = rows.iter().map(|row| row.filled().count()).filter(|&count| count > 1);
    let first = counts.next();
    let has_gap = |row: &Row<'_>| !row.cell(0).is_empty() && row.filled().count() < row.width();
    if counts.all(|count| Some(count) == first) && rows.iter().any(has_gap) {
        rows.iter_mut().for_each(|row| row.cells.retain(|cell| !cell.is_empty()));
    }
}

/// Reads rows that were parted by this `separator`, or came from JSON.
pub(super) fn read(
    mut rows: Vec<Row<'_>>,
    separator: Option<u8>,
    builder: &mut Builder<'_>,
) -> Result<String> {
    let options = builder.options;
    rows.retain(|row| row.width() > 0);
    if options.columns.is_none() && !rows.is_empty() {
        trim_margins(&mut rows);
        matrix::tidy(&mut rows);
        if let Some(matrix) = Matrix::find(&rows, builder) {
            return matrix.read(builder);
        } else if separator == Some(b'\t') {
            close_gaps(&mut rows);
        }
    }
    let (titles, has_header) = top::find(&rows, separator, builder)?;
    rows.drain(..titles);
    if options.columns.is_none() && titles > 0 {
        trim_margins(&mut rows);
    }
    let has_no_zero = || rows[1..].iter().all(|row| row.cell(0) != "0" && row.cell(1) != "0");
    let may_be_from_pandas = separator.is_some_and(|separator| separator != b' ') && options.header.is_none();
    if may_be_from_pandas && top::is_numbering(&rows[0]) && rows.len() > 1 && has_no_zero() {
        let verdict = if has_header {
            "`0,1` is skipped as a header".into()
        } else {
            message!["`0,1` is an edge; for a header, give ", Remedy::switch("header", true)]
        };
        builder.warn(rows[0].line, verdict);
    }
    if !has_header && options.is_open() && options.header.is_none() && separator.is_some() {
        counted::refuse_doubt(&rows, builder)?;
    }
    let header = has_header.then(|| rows.remove(0)).filter(|header| header.filled().count() > 1);
    read_body(header, &rows, builder)
}

pub(super) fn read_body(
    mut header: Option<Row<'_>>,
    body: &[Row<'_>],
    builder: &mut Builder<'_>,
) -> Result<String> {
    // R gives the column that numbers the rows no heading.
    if let Some(header) = &mut header
        && body.len() > 1
        && body.iter().all(|row| row.cells.len() == header.cells.len() + 1)
        && is_counting(body.iter().map(|row| row.cell(0)))
        && body.iter().any(|row| !names::is_number(row.cell(1)))
    {
        header.cells.insert(0, "".into());
    }
    let has_lists = header.iter().flat_map(Row::filled).any(headings::names_neighbours);
    match builder.options.format {
        _ if builder.options.columns.is_some() => records::read(header.as_ref(), body, builder),
        Some(GraphFormat::Counted) => counted::read(body, builder),
        None | Some(GraphFormat::Edges) if header.is_some() => records::read(header.as_ref(), body, builder),
        Some(GraphFormat::Adjacency) if has_lists => records::read(header.as_ref(), body, builder),
        _ => bare::read(body, builder),
    }
}
