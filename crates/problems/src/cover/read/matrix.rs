//! A 0/1 matrix, with a row for each option and a column for each item.

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::table::{self, Heading, Row};
use backtrail_io::text::{Fault, Scan, check_decoded, fault};
use backtrail_message::{Remedy, message};

use super::columns::ColumnKind::{Gap, Ignored, Label, Primary, Secondary};
use super::columns::{Column, columns, role, size};
use super::rows::{self, HEAD_ROWS, bit};
use crate::cover::Cover;

/// The problem, and the line of each option.
pub(super) fn read(
    scan: Scan<'_>,
    has_header: Option<bool>,
    ignored: &[String],
) -> Result<(Cover, Vec<u64>), Fault> {
    let (separator, mut rows) = rows::all(scan)?;
    let head = rows.by_ref().take(HEAD_ROWS).collect::<Result<Vec<_>, _>>()?;
    let Heading { titles, header, body } =
        table::heading(&head, has_header, |row, below| role(row, below, separator))?;
    if body.is_empty() {
        refuse!(None, "there is no row of two or more 0s and 1s; write one for each option");
    }
    let stated = titles.iter().find_map(|row| Some((row.line, size(row)?)));
    // With no size above the matrix, `count` can only be a column.
    let (counts, ignored): (Vec<&str>, Vec<&str>) =
        ignored.iter().map(String::as_str).partition(|&what| what == "count" && stated.is_some());

    let line = header.map(|header| header.line);
    let columns = columns(header, body, &ignored).map_err(|cause| fault(line, cause))?;
    let names = |kind| columns.iter().filter(move |column| column.kind == kind).map(|column| &column.name);
    let mut cover = Cover::new(names(Primary), names(Secondary)).map_err(|error| error.at(line))?;
    cover.names.iter().try_for_each(|name| check_decoded(line.unwrap_or(1), name))?;

    let (mut lines, mut is_filled) = (Vec::new(), vec![false; columns.len()]);
    for row in body.iter().cloned().map(Ok).chain(rows) {
        let row = row?;
        let doubt =
            if header.is_none() && lines.is_empty() { "this is neither a row nor a header: " } else { "" };
        add_row(&mut cover, &row, &columns).map_err(|own| fault(own.line, message![doubt, own.message]))?;
        is_filled.iter_mut().zip(&row.cells).for_each(|(is_filled, cell)| *is_filled |= !cell.is_empty());
        lines.push(row.line);
    }

    let is_unused = |&number: &usize| columns[number - 1].kind == Primary && !is_filled[number - 1];
    if let Some(number) = (1..=columns.len()).find(is_unused).filter(|_| header.is_none()) {
        let cause =
            format!("column {number} is empty; write 0s in it if it is an item, or leave it out with ");
        return Err(fault(None, message![cause, Remedy::word("ignore", number)]));
    }
    let (options, items) = (cover.options(), cover.items());
    if let Some((line, size)) = stated.filter(|_| counts.is_empty())
        && !table::cells::are_sides(&size, (options, items))
    {
        let cause =
            format!("this is not the size of the matrix, which has {options} rows and {items} columns");
        let remedy = Remedy::word("ignore", "count");
        return Err(fault(line, message![cause, "; check that the file is whole, or give ", remedy]));
    }
    Ok((cover, lines))
}

fn add_row(cover: &mut Cover, row: &Row<'_>, columns: &[Column]) -> Result<(), Fault> {
    let needed = columns.iter().rposition(|column| column.kind != Gap).map_or(0, |last| last + 1);
    if row.cells.len() < needed || row.width() > columns.len() {
        let cause = format!("it has {} cells, but the matrix has {} columns", row.cells.len(), columns.len());
        return Err(fault(row.line, cause + "; give each row a cell for each, and start a title with `# `"));
    }
    let (mut items, mut label) = (Vec::new(), (cover.options() + 1).to_string());
    for ((cell, column), number) in row.cells.iter().zip(columns).zip(1_usize..) {
        match (column.kind, bit(cell)) {
            (Primary | Secondary, Some(is_one)) => items.extend(is_one.then_some(&column.name)),
            (Label, _) => label = cell.to_string(),
            (Ignored, _) => {}
            (Gap, _) if cell.is_empty() => {}
            (kind, _) => {
                let cause = if kind == Gap { "is in a column that has no name" } else { "is not 0 or 1" };
                let is_plain = column.name.starts_with(char::is_alphabetic)
                    && column.name.chars().all(char::is_alphanumeric);
                let what = if is_plain { column.name.clone() } else { number.to_string() };
                let remedy = "correct it, put any names in the first column, or leave this one out with";
                let text = format!("{} {cause}; {remedy} ", excerpt(cell));
                return Err(fault(row.line, message![text, Remedy::word("ignore", what)]));
            }
        }
    }
    check_decoded(row.line, &label)?;
    cover.add_option(items).map_err(|error| error.at(row.line))?;
    cover.row_labels.push(label);
    Ok(())
}
