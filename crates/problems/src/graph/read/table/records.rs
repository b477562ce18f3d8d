//! Reading the edges of a table from its chosen columns.

use backtrail_io::text::table::Row;
use backtrail_message::{Remedy, message};

use super::{columns, has_attributes, is_counting, values};
use crate::graph::read::headings::{self, is_index, stem};
use crate::graph::read::members::Members;
use crate::graph::read::names::{self, NOTHING, PERHAPS_NOTHING, is_number};
use crate::graph::read::{Builder, GraphFormat, Result, Way, excerpt};

/// The words such as `NA` that stand for no neighbour in this table, and are no names.
fn missing_words(
    body: &[Row<'_>],
    [from, to]: [usize; 2],
    builder: &Builder<'_>,
) -> Result<Vec<&'static str>> {
    let (mut missing, options) = (NOTHING.to_vec(), builder.options);
    let ends = || body.iter().flat_map(|row| [row.cell(from), row.cell(to)]).filter(|cell| !cell.is_empty());
    for word in PERHAPS_NOTHING {
        let Some(row) = body.iter().find(|row| row.cell(to) == word) else { continue };
        let is_name = builder.text.contains(&format!("\"{word}\""))
            || values(body, from).contains(word)
            || ends().all(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_uppercase()))
            || options.format == Some(GraphFormat::Edges);
        // R quotes every name, and a word among numbers is no name either.
        let stands_out =
            body.iter().all(|row| row.is_quoted) || ends().all(|end| is_number(end) || end == word);
        if options.ignores("missing") || stands_out && !is_name {
            missing.push(word);
        } else if !is_name {
            let (as_name, as_missing) = (Remedy::word("format", "edges"), Remedy::word("ignore", "missing"));
            let remedy = message!["for a name, quote it or give ", as_name, ", and else give ", as_missing];
            refuse!(row.line, "`{word}` could be a vertex or a missing value; "; remedy);
        }
    }
    Ok(missing)
}

/// Refuses a row with more or fewer cells than the `first`, since its cells may have moved to other columns.
/// If the ends come first, a row may leave off what follows them, or add weights.
fn check_widths<'a>(
    first: &Row<'_>,
    body: impl Iterator<Item = &'a Row<'a>> + Clone,
    [from, to]: [usize; 2],
    runs_on: bool,
) -> Result<()> {
    let (width, ends_lead) = (first.width(), from.max(to) == 1);
    let is_numbered = body.clone().count() > 1 && is_counting(body.clone().map(|row| row.cell(0)));
    for row in body {
        let (count, extra) = (row.cells.len(), row.cells.get(width..row.width()).unwrap_or_default());
        let adds_weights = has_attributes(row) || !is_numbered && extra.iter().all(|cell| is_number(cell));
        let is_short = count < width
            && !(ends_lead || runs_on && count == to && !headings::names_neighbours(first.cell(to - 1)));
        if is_short || !(extra.is_empty() || runs_on || ends_lead && adds_weights) {
            let remedy = "give each column a cell, and quote a name that holds the separator";
            refuse!(row.line, "the row has {count} cells, but the first has {width}; {remedy}");
        }
    }
    Ok(())
}

/// Whether a spreadsheet sums the weights in this row.
fn is_total(row: &Row<'_>, to: usize) -> bool {
    let mut cells = row.filled();
    cells.next().is_some_and(|label| label.eq_ignore_ascii_case("total"))
        && row.cell(to).is_empty()
        && cells.next().is_some_and(is_number)
}

pub(super) fn read(header: Option<&Row<'_>>, body: &[Row<'_>], builder: &mut Builder<'_>) -> Result<String> {
    let [from, to] = columns::choose(header, body, builder.options)?;
    let heading = |column: usize| header.map_or("", |header| header.cell(column));
    let widest = body.iter().max_by_key(|row| row.width()).unwrap_or(&body[0]);
    let (first, has_lists) = (header.unwrap_or(widest), headings::names_neighbours(heading(to)));
    // Under `neighbour1,neighbour2` the list has several columns, and under a last heading it has the rest of the row.
    let is_list =
        |column: usize| has_lists && stem(heading(column.min(first.width() - 1))) == stem(heading(to));
    let (ends, others): (Vec<usize>, Vec<usize>) = (0..widest.width())
        .filter(|&column| column != from && !(column < from && header.is_some() && is_index(heading(column))))
        .partition(|&column| column == to || is_list(column));
    // With no header, a name alone is a vertex.
    let full = body.iter().filter(|row| header.is_some() || from > 0 || row.cells.len() > 1);
    check_widths(first, full, [from, to], is_list(first.width()))?;
    let body = &body[..body.len() - usize::from(is_total(&body[body.len() - 1], to))];
    // A field is known by its heading, or by its number if it has none or the caller has numbered it.
    let name = |column: usize| match (column + 1).to_string() {
        number if heading(column).is_empty() || builder.options.weight.as_ref() == Some(&number) => number,
        _ => heading(column).to_owned(),
    };
    let layout = format!("a table, columns {} and {}", excerpt(&name(from)), excerpt(&name(to)));
    let end_columns = [name(from), name(to)];
    let others = Vec::from_iter(others.into_iter().map(|column| (name(column), column)));

    let heads = values(body, from);
    let members = Members::in_column(&heads, body, to, has_lists);
    let has_na = || values(body, to).contains("NA");
    let missing =
        if members.is_none() || has_na() { missing_words(body, [from, to], builder)? } else { Vec::new() };
    names::check_lone(body)?;
    for row in body.iter().filter(|row| header.is_none_or(|header| header.cells != row.cells)) {
        let (line, head, mut neighbours) = (row.line, row.cell(from), Vec::new());
        for cell in ends.iter().take(row.width()).map(|&column| row.cell(column)) {
            match &members {
                _ if cell.is_empty() || missing.contains(&cell) && !heads.contains(cell) => {}
                Some(members) => neighbours.extend(members.of(line, cell)?),
                None => neighbours.push(cell.to_owned()),
            }
        }
        neighbours.iter().map(String::as_str).chain([head]).try_for_each(|name| names::check(row, name))?;
        // Vertices are numbered as they appear, whichever end comes first.
        if let Some(first) = neighbours.first().filter(|_| to < from || head.is_empty()) {
            builder.vertex(line, first)?;
        }
        if head.is_empty() && neighbours.len() == 1 && !has_lists {
            continue;
        } else if head.is_empty() {
            refuse!(line, "the row has no vertex in column {}; fill it in, or remove the row", from + 1);
        }
        // One number cannot be the weight of several edges.
        let text = |column| if neighbours.len() > 1 { "a list" } else { row.cell(column) };
        let fields = others.iter().take(row.width()).map(|(name, column)| (name, text(*column)));
        let head = builder.vertex(line, head)?;
        for neighbour in &neighbours {
            let neighbour = builder.vertex(line, neighbour)?;
            builder.edge(line, (head, neighbour), Way::Unstated, fields.clone())?;
        }
    }
    builder.columns = Some(end_columns);
    Ok(layout)
}
