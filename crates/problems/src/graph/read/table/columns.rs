//! Choosing, once, the two columns that hold the ends of the edges.

use backtrail_engine::sort_by_number;
use backtrail_io::text::fault;
use backtrail_io::text::table::Row;
use backtrail_io::text::table::cells::{MAX_LISTED, column_named, column_numbered, listed};
use backtrail_message::{Remedy, message};

use super::values;
use crate::graph::read::headings::{self, Evidence, is_index};
use crate::graph::read::names::{is_number, normalised};
use crate::graph::read::{HashMap, HashSet, ReadOptions, Result, excerpt};

/// The columns, counted from 1, that look like vertices: they share a value with another, and are not numbers beside names.
pub(super) fn mixing(rows: &[Row<'_>]) -> Vec<usize> {
    let widest = rows.iter().map(Row::width).max().unwrap_or(0);
    let (mut is_shared, mut has_names, mut firsts) =
        (vec![false; widest], vec![false; widest], HashMap::default());
    let cells = rows.iter().flat_map(|row| row.cells.iter().enumerate());
    for (column, cell) in cells.filter(|(_, cell)| !cell.is_empty()) {
        let first = *firsts.entry(cell).or_insert(column);
        is_shared[first] |= first != column;
        is_shared[column] |= first != column;
        has_names[column] |= !is_number(cell);
    }
    let are_named = rows.iter().all(|row| !row.filled().all(is_number));
    (1..=widest).filter(|column| is_shared[column - 1] && (!are_named || has_names[column - 1])).collect()
}

/// The setting that picks the two [`mixing`] columns, or if there are not two, its general form.
pub(super) fn hint(rows: &[Row<'_>]) -> Remedy {
    match mixing(rows)[..] {
        [from, to] => Remedy::pair("columns", from, to),
        _ => Remedy::pair("columns", "A", "B"),
    }
}

/// Whose neighbours are in this column: those of the only one before it, or else of the one that has most of them.
fn owner(header: &Row<'_>, body: &[Row<'_>], list: usize) -> Option<usize> {
    let is_other = |heading| !is_index(heading) && !headings::names_neighbours(heading);
    let others = Vec::from_iter((0..header.width()).filter(|&column| is_other(header.cell(column))));
    let mut named = values(body, list);
    for cell in values(body, list) {
        let parts = cell.split([',', ';', '|']).chain(cell.split(' '));
        named.extend(parts.map(|part| part.trim_matches([' ', '[', ']', '\'', '"'])));
    }
    let shared = |column: &usize| values(body, *column).intersection(&named).count();
    match others.partition_point(|&column| column < list) {
        1 => Some(others[0]),
        _ => others.into_iter().rev().max_by_key(shared).filter(|best| shared(best) > 0),
    }
}

/// With no pair of headings to go by, the first two columns, unless another could be an end as well.
fn first_two(header: &Row<'_>, body: &[Row<'_>]) -> Option<[usize; 2]> {
    let columns: Vec<usize> = (0..header.width()).filter(|&column| !is_index(header.cell(column))).collect();
    let [from, to, ref others @ ..] = columns[..] else { return None };
    let is_numeric = |column| values(body, column).into_iter().all(is_number);
    let mix = |a, b| !values(body, a).is_disjoint(&values(body, b));
    // One column of numbers beside two that mix is taken for weights.
    let is_weights = |other| others.len() == 1 && is_numeric(other) && mix(from, to);
    let is_rival = |&other: &usize| {
        headings::is_usual(header.cell(other)) || (mix(other, from) || mix(other, to)) && !is_weights(other)
    };
    let is_numbered = header.cell(from).eq_ignore_ascii_case("id") || is_numeric(from) && !mix(from, to);
    (others.is_empty() || !is_numbered && !others.iter().any(is_rival)).then_some([from, to])
}

/// The columns that the header's words point to.
fn by_meaning(header: &Row<'_>, body: &[Row<'_>]) -> Option<[usize; 2]> {
    let mut lists =
        Vec::from_iter((0..header.width()).filter(|&column| headings::names_neighbours(header.cell(column))));
    lists.dedup_by_key(|column| headings::stem(header.cell(*column)));
    let mut rivals = headings::pairs(&header.cells);
    for &list in lists.iter().take(MAX_LISTED) {
        rivals.extend(owner(header, body, list).map(|owner| (Evidence::Neighbours, [owner, list])));
    }
    let Some(&(best, _)) = rivals.iter().min() else { return first_two(header, body) };
    rivals.retain(|&(evidence, _)| evidence == best);
    rivals.truncate(MAX_LISTED);
    // Codes and names give the same graph, unless a name is spelt in two ways, which makes a vertex more.
    sort_by_number(&mut rivals, |&(_, [from, to])| {
        values(body, from).union(&values(body, to)).count() as i64
    });
    let distinct = |a, b| body.iter().map(|row| (row.cell(a), row.cell(b))).collect::<HashSet<_>>().len();
    let are_synonyms = |a, b| distinct(a, b) == distinct(a, a) && distinct(a, b) == distinct(b, b);
    let [from, to] = rivals[0].1;
    // `score1` and `score2` make a series too, and may stand beside the names.
    let has_names = |&column: &usize| !values(body, column).into_iter().all(is_number);
    let may_be_scores = best == Evidence::Series
        && !has_names(&from)
        && !headings::is_usual(header.cell(from))
        && (0..header.width()).filter(has_names).count() > 1;
    let are_same = rivals[1..].iter().all(|&(_, [a, b])| are_synonyms(from, a) && are_synonyms(to, b));
    (are_same && !may_be_scores).then_some([from, to])
}

fn by_heading(header: &Row<'_>, name: &str) -> Option<usize> {
    column_named(&header.cells, &normalised(name.trim()))
}

/// The columns that the caller has named, if the row has both headings.
pub(super) fn by_headings(row: &Row<'_>, options: &ReadOptions) -> Option<[usize; 2]> {
    let [from, to] = options.columns.as_ref().filter(|_| by_numbers(options).is_none())?;
    Some([by_heading(row, from)?, by_heading(row, to)?])
}

fn by_numbers(options: &ReadOptions) -> Option<[usize; 2]> {
    let [from, to] = options.columns.as_ref()?;
    Some([column_numbered(from)?, column_numbered(to)?])
}

pub(super) fn choose(
    header: Option<&Row<'_>>,
    body: &[Row<'_>],
    options: &ReadOptions,
) -> Result<[usize; 2]> {
    let first = header.unwrap_or(&body[0]);
    let (line, listed) = (first.line, listed(first.filled(), ", "));
    let Some([from, to]) = &options.columns else {
        let Some(columns) = by_meaning(first, body) else {
            let remedy = message!["pick two of ", listed, " with ", hint(body)];
            refuse!(line, "it is not clear which columns hold the ends of an edge; "; remedy);
        };
        return Ok(columns);
    };
    let missing = excerpt(if header.is_some() && by_heading(first, from).is_some() { to } else { from });
    let widest = body.iter().chain(header).map(Row::width).max().unwrap_or(0);
    let setting = Remedy::setting("columns");
    match by_numbers(options).or_else(|| by_headings(header?, options)) {
        None => {
            let remedy = message!["give ", setting, " two of ", listed, ", or numbers"];
            refuse!(line, "there is no column {missing}; "; remedy)
        }
        Some([from, to]) if from == to => {
            Err(fault(None, message![setting, " names one column twice; name two"]))
        }
        Some([from, to]) if from.max(to) < widest => Ok([from, to]),
        Some(_) => refuse!(line, "there are only {widest} columns; correct "; setting),
    }
}
