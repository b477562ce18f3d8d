//! Adjacency matrices: a square of numbers, perhaps with labels along its top, its side or both.

use backtrail_io::text::table::{Row, cells};
use backtrail_message::{Remedy, message};

use super::is_counting;
use super::top::is_word;
use crate::graph::read::headings::is_from_and_to;
use crate::graph::read::{Builder, GraphFormat, HashSet, Result, Way, excerpt, names};

/// Two rows of two numbers are two edges.
const MIN_SIZE: usize = 3;

pub(super) struct Matrix<'a> {
    /// Titles and sizes.
    preamble: &'a [Row<'a>],
    /// The labels of the columns, if they have any.
    top: Vec<&'a str>,
    /// The cells before the entries of each row: 1 if the rows have labels.
    side: usize,
    body: &'a [Row<'a>],
}

fn entry(cell: &str) -> Option<f64> {
    if cell == "-" { Some(0.0) } else { cells::entry(cell) }
}

/// The first number of a row that could give the size, such as `6` or `6 6`.
fn size(row: &Row<'_>) -> Option<usize> {
    Some(cells::sizes(&row.text())?[0])
}

/// Spreads out rows that are 0 and 1 with no separators, and moves a square's labels to its first column.
pub(super) fn tidy(rows: &mut [Row<'_>]) {
    let is_square = rows.len() > MIN_SIZE && rows.iter().all(|row| row.cells.len() == rows.len());
    if rows.iter().all(Row::is_packed) && rows[0].cell(0).len() >= MIN_SIZE {
        rows.iter_mut().for_each(Row::spread_bits);
    } else if is_square
        && let Some(side) = rows[1].cells.iter().position(|cell| entry(cell).is_none())
        && rows[1..].iter().all(|row| rows[0].cells.contains(&row.cells[side]))
    {
        rows.iter_mut().for_each(|row| row.cells[..=side].rotate_right(1));
    }
}

/// Whether `first` has the labels that the next rows start with, and those go on with numbers.
fn has_both_labels(first: &Row<'_>, body: &[Row<'_>]) -> bool {
    let [second, ..] = body else { return false };
    let (corner, top) = (first.cell(0), Vec::from_iter(first.filled()));
    let side: HashSet<&str> = body.iter().take(2).map(|row| row.cell(0)).collect();
    // pandas heads a table of pairs `,0,1`. A matrix with an empty diagonal has the same entries along both edges.
    let is_pairs = top == ["0", "1"] && (body.len() != 2 || entry(body[1].cell(2)) != Some(0.0));
    let are_entries = second.cell(1).is_empty() && entry(top[0]).is_some() && !is_counting(first.filled());
    let has_numbers =
        |row: &Row<'_>| row.width() > 2 && row.filled().skip(1).all(|cell| entry(cell).is_some());
    (matches!(corner, "" | "-") || entry(corner).is_none())
        && !(is_pairs || are_entries)
        && side.len() == body.len().min(2)
        && side.iter().all(|label| top.contains(label))
        && second.cells.len() >= MIN_SIZE
        && (corner.is_empty() && top.len() == body.len() || body.iter().take(2).any(has_numbers))
}

impl<'a> Matrix<'a> {
    /// The matrix that the rows are, if they are one or the caller says so.
    pub(super) fn find(rows: &'a [Row<'a>], builder: &Builder<'_>) -> Option<Self> {
        let last_width = rows.last()?.width();
        let is_above = |pair: &&[Row<'_>]| {
            let (row, is_narrow) = (&pair[0], pair[0].width() < pair[1].width().min(MIN_SIZE));
            let is_text =
                is_word(row.cell(0)) && row.width() != last_width && (is_narrow || is_word(row.cell(1)));
            is_narrow && size(row).is_some() || is_text && !has_both_labels(row, &pair[1..])
        };
        let (preamble, rows) = rows.split_at(rows.windows(2).take(MIN_SIZE).take_while(is_above).count());
        let (first, below) = rows.split_first()?;
        let is_labelled = has_both_labels(first, below);
        let has_words = first.cells[1..].iter().any(|cell| entry(cell).is_none());
        // Labels that only count show in a row or a column more than the square has.
        let has_numbers = is_counting(first.filled()) && below.len() == first.width();
        let has_top = builder.options.header.unwrap_or(is_labelled || has_words || has_numbers);
        let body = if has_top { below } else { rows };
        let (start, labels) = (body.first()?, body.iter().map(|row| row.cell(0)));
        let is_numbered = start.cells.len() == body.len() + 1 && is_counting(labels);
        let has_corner = has_top && first.cell(0).is_empty();
        let side = usize::from(is_labelled || is_numbered || has_corner || entry(start.cell(0)).is_none());
        // The corner above the side's labels may be there or not.
        let corner = if first.cells.len() < start.cells.len() { 0 } else { side };
        let top = Vec::from_iter(first.cells[corner..].iter().filter(|_| has_top).map(|label| &**label));
        let matrix = Self { preamble, top, side, body };
        match builder.options.format {
            Some(GraphFormat::Matrix) => Some(matrix),
            None | Some(GraphFormat::Adjacency) if is_labelled || matrix.has_entries() => Some(matrix),
            _ => None,
        }
    }

    /// Whether the numbers are like no list of edges or neighbours: all 0 or 1, or a square with 0 on its diagonal,
    /// or a symmetric one with fractions.
    fn has_entries(&self) -> bool {
        let (Self { side, body, .. }, size) = (self, self.body.len());
        let mut cells = body.iter().flat_map(|row| &row.cells[*side..]);
        if body[0].cells.len() < side + MIN_SIZE || is_from_and_to(&self.top) {
            return false;
        }
        let at = |row: usize, column: usize| entry(body[row].cell(side + column));
        let is_square = body.iter().all(|row| row.cells.len() == side + size);
        let is_symmetric = || (0..size).all(|row| (0..row).all(|column| at(row, column) == at(column, row)));
        size > 1 && cells.clone().all(|cell| matches!(entry(cell), Some(0.0 | 1.0)))
            || is_square && (0..size).all(|index| at(index, index) == Some(0.0))
            || is_square
                && cells.any(|cell| names::is_number(cell) && cell.contains(['.', ',']))
                && is_symmetric()
    }

    pub(super) fn read(self, builder: &mut Builder<'_>) -> Result<String> {
        let is_from_pandas = self.top.starts_with(&["0", "1", "2"]) && builder.options.format.is_none();
        if is_from_pandas && !self.has_entries() {
            let remedy = message![Remedy::word("format", "matrix"), " or ", Remedy::pair("columns", 2, 3)];
            let cause = "this could be a matrix, or edges after their row numbers";
            refuse!(self.body[0].line, "{cause}; say which with "; remedy);
        }
        let Self { preamble, top, side, body } = self;
        let (rows, line) = (body.len(), body[0].line);
        let odd =
            body.iter().find(|row| row.cells.len() != side + rows || !top.is_empty() && top.len() != rows);
        if let Some(Row { line, cells, .. }) = odd {
            let cause =
                format!("the matrix has {rows} rows, but this one has {} entries", cells.len() - side);
            let remedy = "make it square, with a label for each column or for none";
            let settings = message![Remedy::setting("format"), " or ", Remedy::setting("columns")];
            refuse!(*line, "{cause}; {remedy}, or if it is no matrix, give "; settings);
        }
        for row in preamble {
            match size(row) {
                Some(claimed) => builder.check_count(row.line, claimed, rows, "vertices")?,
                None => builder.skip_title(row.line, &row.text()),
            }
        }
        for (index, row) in body.iter().enumerate() {
            let number = (index + 1).to_string();
            let label = if side > 0 { row.cell(0) } else { top.get(index).copied().unwrap_or(&number) };
            names::check(row, label)?;
            if label.is_empty() || builder.vertex(row.line, label)? != index {
                refuse!(row.line, "the label {} is empty or used twice; correct it", excerpt(label));
            }
        }
        // A column is the vertex of the row with the same label. Labels that only count, as R's do, say nothing.
        let mut columns: Vec<usize> = top.iter().filter_map(|label| builder.find(label)).collect();
        if columns.iter().collect::<HashSet<_>>().len() != rows {
            let only_count = is_counting(top.iter().map(|label| label.trim_start_matches(['V', 'X'])))
                || is_counting(body.iter().map(|row| row.cell(0)));
            if !(columns.is_empty() && only_count || builder.options.ignores("labels")) {
                let remedy = message![Remedy::word("ignore", "labels"), " if they are in the same order"];
                refuse!(line, "the columns are not labelled as the rows are; label them alike, or give "; remedy);
            }
            columns = (0..rows).collect();
        }
        for (from, row) in body.iter().enumerate() {
            for (cell, &to) in row.cells[side..].iter().zip(&columns) {
                let weight = [("weight", if cell.eq_ignore_ascii_case("true") { "1" } else { cell })];
                match entry(cell) {
                    None => refuse!(row.line, "{} is not a number; write 0 for no edge", excerpt(cell)),
                    Some(0.0) => {}
                    Some(_) => builder.edge(row.line, (from, to), Way::Unstated, weight)?,
                }
            }
        }
        Ok(if side > 0 || !top.is_empty() { "a matrix with labels" } else { "a matrix" }.to_owned())
    }
}
