//! Reading the edges of a table from its chosen columns.

use std::collections::HashSet;

use super::columns::{self, Columns};
use super::{Row, bare, header, is_counting};
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::cells::{cut, inside_brackets};
use crate::graph::read::{ReadOptions, Result, fault, headings, names, no_graph};
use crate::text::escape::excerpt;

/// What programs and people write in place of a missing neighbour. Case matters: `Nan` is a province.
const MISSING: [&str; 13] =
    ["-", "–", "—", "N/A", "n/a", "#N/A", "None", "none", "NULL", "null", "NaN", "nan", "\\N"];

/// Turns a cell of the second column into neighbours.
struct Neighbours<'a> {
    /// The names in the first column.
    heads: HashSet<&'a str>,
    /// The separator inside the cells, if they are lists.
    separator: Option<u8>,
    /// R writes `NA` for a missing value, but beside a two-letter code that has other neighbours, it is Namibia.
    is_na_missing: bool,
}

impl<'a> Neighbours<'a> {
    fn new(body: &'a [Row], columns: &Columns, may_be_lists: bool) -> Self {
        let heads = columns::values(body, columns.from);
        let cells = || body.iter().map(|row| row.cell(columns.to[0])).filter(|cell| !heads.contains(cell));
        let separator = ['|', ';', ',']
            .into_iter()
            .find(|&separator| cells().any(|cell| cell.contains(separator)))
            .unwrap_or(',');
        let lists_heads = |cell: &str| {
            cell.contains(separator) && cell.split(separator).all(|part| heads.contains(part.trim()))
        };
        let has_one_row_each = heads.len() == body.len();
        let has_brackets = || cells().any(|cell| inside_brackets(cell).is_some());
        let has_lists = may_be_lists && (has_one_row_each || has_brackets()) || cells().any(lists_heads);
        let has_codes =
            heads.iter().any(|head| head.len() == 2 && head.bytes().all(|byte| byte.is_ascii_uppercase()));
        let is_na = |row: &&Row| row.cell(columns.to[0]) == "NA";
        let joined: HashSet<&str> = body
            .iter()
            .filter(|row| !is_na(row))
            .flat_map(|row| [row.cell(columns.from), row.cell(columns.to[0])])
            .collect();
        let is_na_missing =
            !has_codes || body.iter().filter(is_na).all(|row| !joined.contains(row.cell(columns.from)));
        Self { separator: has_lists.then_some(separator as u8), heads, is_na_missing }
    }

    fn of(&self, line: u64, cell: &str, builder: &mut Builder) -> Result<Vec<String>> {
        let is_vertex =
            |word: &str| self.heads.contains(word) || names::is_number(word) && !word.contains(',');
        let mut neighbours = match self.separator {
            _ if self.heads.contains(cell) => vec![cell.to_owned()],
            _ if MISSING.contains(&cell) || cell == "NA" && self.is_na_missing => {
                let remedy = "if it is a name, give it a row in which it is the first end";
                builder.warn_once(line, cell, "is read as no neighbour", remedy);
                Vec::new()
            }
            Some(_) if cell.split(' ').all(is_vertex) => cut(line, cell, b' ')?,
            Some(separator) => cut(line, cell, separator)?,
            None => vec![cell.to_owned()],
        };
        neighbours.retain(|name| !name.is_empty());
        Ok(neighbours)
    }
}

/// Refuses a row with more or fewer cells than the header, since its cells may have moved to other columns.
fn check_widths(header: &Row, body: &[Row], columns: &Columns, runs_on: bool) -> Result<()> {
    let width = header.width();
    // A row may leave off what follows its ends, or add weights, if the ends come first.
    let ends_lead = columns.from.max(columns.to[0]) == 1;
    let are_all_alike = body.iter().all(|row| row.width() == body[0].width());
    let is_numbered = are_all_alike && body.len() > 1 && is_counting(body.iter().map(|row| row.cell(0)));
    for row in body {
        let fits = if row.width() > width {
            let adds_weights =
                row.cells[width..].iter().all(|cell| cell.is_empty() || names::is_number(cell));
            runs_on || ends_lead && !is_numbered && (are_all_alike || adds_weights && width == 2)
        } else {
            row.cells.len() + usize::from(row.is_edge) >= width
                || ends_lead
                || runs_on && row.cells.len() >= columns.to[0]
        };
        if !fits {
            let remedy = "give each column a heading and a cell, and quote a name that holds the separator";
            let count = if row.width() > width { row.width() } else { row.cells.len() };
            return Err(fault(
                row.line,
                format!("the row has {count} cells, but the header has {width}; {remedy}"),
            ));
        }
    }
    Ok(())
}

/// The rows above the one in which a spreadsheet sums the weights.
fn without_total<'a>(body: &'a [Row], columns: &Columns, builder: &mut Builder) -> &'a [Row] {
    let [above @ .., last] = body else { return body };
    let mut cells = last.filled();
    let is_total = cells.next().is_some_and(|label| label.eq_ignore_ascii_case("total"))
        && last.cell(columns.to[0]).is_empty()
        && cells.next().is_some_and(names::is_number);
    if !is_total {
        return body;
    }
    builder.warn(last.line, "skipped this row as a total");
    above
}

pub(super) fn read(
    header: Option<&Row>,
    body: &[Row],
    columns: &Columns,
    builder: &mut Builder,
) -> Result<String> {
    let has_lists = header.is_some_and(|header| headings::names_neighbours(header.cell(columns.to[0])));
    // Under a last heading such as `neighbours`, the rest of each row is the list.
    let run_on_from = header.map(Row::width).filter(|&width| has_lists && columns.to.contains(&(width - 1)));
    if let Some(header) = header {
        check_widths(header, body, columns, run_on_from.is_some())?;
    }
    let body = without_total(body, columns, builder);
    let neighbours = Neighbours::new(body, columns, has_lists);
    let targets = columns::values(body, columns.to[0]);
    for row in body.iter().filter(|row| header.is_none_or(|header| header.cells != row.cells)) {
        let cells =
            columns.to.iter().copied().chain(run_on_from.into_iter().flat_map(|start| start..row.width()));
        let mut others = Vec::new();
        for column in cells {
            others.extend(neighbours.of(row.line, row.cell(column), builder)?);
        }
        let head = row.cell(columns.from);
        let all =
            || [head].into_iter().filter(|head| !head.is_empty()).chain(others.iter().map(String::as_str));
        all().try_for_each(|name| row.check_name(name))?;
        if head.is_empty() && (others.len() != 1 || has_lists) {
            let remedy = "fill it in, or start the row with `#`";
            return Err(fault(
                row.line,
                format!("the row has no vertex in column {}; {remedy}", columns.from + 1),
            ));
        }
        if row.cells.len() == 1 && !row.is_quoted {
            let is_vertex =
                |name: &str| name != head && neighbours.heads.contains(name) || targets.contains(name);
            names::check_lone(row.line, head, is_vertex)?;
        }
        // Vertices are numbered as they appear, whichever end comes first.
        if let Some(first) = others.first().filter(|_| columns.to[0] < columns.from) {
            builder.vertex(row.line, first)?;
        }
        builder.star(row.line, all(), Way::Unstated)?;
    }
    let name = |column: usize| header.map_or((column + 1).to_string(), |header| excerpt(header.cell(column)));
    let more = if columns.to.len() > 1 { " and those like it" } else { "" };
    Ok(format!("a table, columns {} and {}{more}", name(columns.from), name(columns.to[0])))
}

/// Reads the columns that the caller has named or numbered.
pub(super) fn read_chosen(
    rows: &[Row],
    separator: u8,
    wanted: &[String; 2],
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<String> {
    let (header, from, to) = match wanted.each_ref().map(|column| column.trim().parse::<usize>()) {
        [Ok(from @ 1..), Ok(to @ 1..)] => {
            let header = header::settle(rows, separator, options, builder)?
                .or(bare::has_unknown_header(rows).then_some(0));
            (header, from - 1, to - 1)
        }
        _ => {
            let (index, from, to) = find_headings(rows, separator, wanted)?;
            (Some(index), from, to)
        }
    };
    if from == to {
        return Err(fault(None, "`.columns()` names one column twice; name two"));
    }
    let (titles, body) = rows.split_at(header.map_or(0, |index| index + 1));
    let header = titles.split_last().map(|(header, titles)| {
        titles.iter().for_each(|title| builder.skip_title(title.line, &title.text()));
        header
    });
    let Some(first) = header.or(body.first()).filter(|_| !body.is_empty()) else { return Err(no_graph()) };
    let widest = rows.iter().map(Row::width).max().unwrap_or(0);
    if from.max(to) >= widest {
        return Err(fault(first.line, format!("there are only {widest} columns; correct `.columns()`")));
    }
    let columns = Columns { from, to: vec![to] };
    if header.is_none() {
        bare::warn_of_doubts(body, separator, builder);
        // A name alone is a vertex, and all other rows are alike.
        let mut full = body.iter().filter(|row| row.cells.len() > 1 || from > 0);
        let width = full.next().map_or(0, |row| row.cells.len());
        if let Some(odd) = full.find(|row| row.cells.len() != width && from.max(to) > 1) {
            let cause = format!("the row has {} cells, but the first has {width}", odd.cells.len());
            return Err(fault(odd.line, format!("{cause}; give each edge a row with all its cells")));
        }
    }
    read(header, body, &columns, builder)
}

/// The row that has both headings, and their columns.
fn find_headings(rows: &[Row], separator: u8, wanted: &[String; 2]) -> Result<(usize, usize, usize)> {
    let column = |row: &Row, name: &str| {
        let name = names::normalised(name.trim().to_owned());
        let exact = row.cells.iter().position(|cell| *cell == name);
        exact.or_else(|| row.cells.iter().position(|cell| cell.to_lowercase() == name.to_lowercase()))
    };
    let mut head = rows.iter().take(header::HEAD_ROWS).enumerate();
    head.find_map(|(index, row)| Some((index, column(row, &wanted[0])?, column(row, &wanted[1])?)))
        .ok_or_else(|| {
            let likely =
                header::find(rows, separator).or(rows.iter().position(|row| row.filled().count() > 1));
            let row = &rows[likely.unwrap_or(0)];
            let missing = excerpt(if column(row, &wanted[0]).is_none() { &wanted[0] } else { &wanted[1] });
            let remedy =
                format!("give `.columns()` two of {}, or two numbers counted from 1", columns::listed(row));
            fault(row.line, format!("there is no column {missing}; {remedy}"))
        })
}
