//! Choosing, once, the columns that hold the ends of the edges.

use std::collections::HashSet;

use super::Row;
use crate::graph::read::headings::{self, Evidence};
use crate::graph::read::names::is_number;
use crate::graph::read::{Fault, Result, fault};
use crate::text::escape::excerpt;

/// The most headings that a message lists, and the most candidates that are compared.
const MAX_LISTED: usize = 12;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Columns {
    pub from: usize,
    /// Several for a header such as `state,neighbour1,neighbour2`.
    pub to: Vec<usize>,
}

pub(super) fn values(body: &[Row], column: usize) -> HashSet<&str> {
    body.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).collect()
}

/// The names in a column, whose cells may be lists.
fn mentions(body: &[Row], column: usize) -> HashSet<&str> {
    let mut mentions = values(body, column);
    let parts = body.iter().flat_map(|row| row.cell(column).split([',', ';', '|']));
    mentions.extend(parts.map(|part| part.trim_matches([' ', '[', ']', '\'', '"'])));
    mentions.extend(body.iter().flat_map(|row| row.cell(column).split(' ')));
    mentions
}

pub(super) fn listed(header: &Row) -> String {
    let headings: Vec<String> = header.filled().take(MAX_LISTED).map(excerpt).collect();
    headings.join(", ") + if header.filled().count() > MAX_LISTED { " ..." } else { "" }
}

pub(super) fn ask(header: &Row) -> Fault {
    let remedy = format!("name two of {} with `.columns(A,B)`", listed(header));
    fault(header.line, format!("it is not clear which columns hold the ends of an edge; {remedy}"))
}

/// Each column of neighbours, with the column that has a row for most of them.
fn neighbour_columns(header: &Row, body: &[Row]) -> Vec<Columns> {
    let (lists, others): (Vec<usize>, Vec<usize>) =
        (0..header.width()).partition(|&column| headings::names_neighbours(header.cell(column)));
    let stem = |column: usize| {
        Vec::from_iter(headings::words(header.cell(column)).into_iter().filter(|word| !is_number(word)))
    };
    let mut found = Vec::new();
    for &list in lists.iter().take(MAX_LISTED) {
        let to: Vec<usize> = lists.iter().copied().filter(|&other| stem(other) == stem(list)).collect();
        let named: HashSet<&str> = to.iter().flat_map(|&column| mentions(body, column)).collect();
        let shared = |column: usize| values(body, column).intersection(&named).count();
        let others: Vec<usize> =
            others.iter().copied().filter(|&column| !is_index(header.cell(column))).collect();
        let best = others
            .iter()
            .copied()
            .rev()
            .max_by_key(|&column| shared(column))
            .filter(|&column| shared(column) > 0);
        let before: Vec<usize> = others.into_iter().filter(|&column| column < to[0]).collect();
        let only = before.first().copied().filter(|_| before.len() == 1);
        let columns = only.or(best).map(|from| Columns { from, to });
        found.extend(columns.filter(|columns| !found.contains(columns)));
    }
    found
}

/// Whether a heading is that of the row numbers which pandas, R or a person adds.
fn is_index(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    ["", "#", "index"].contains(&heading.as_str()) || heading.starts_with("unnamed")
}

/// Whether each value of one column always goes with the same value of the other, as a code does with a name.
fn are_synonyms(body: &[Row], a: usize, b: usize) -> bool {
    let distinct = |column: usize| body.iter().map(|row| row.cell(column)).collect::<HashSet<_>>().len();
    let pairs = body.iter().map(|row| (row.cell(a), row.cell(b))).collect::<HashSet<_>>().len();
    pairs == distinct(a) && pairs == distinct(b)
}

/// With no pair of headings to go by, the first two columns, unless another could be an end as well.
fn first_two(header: &Row, body: &[Row]) -> Option<Columns> {
    let columns: Vec<usize> = (0..header.width()).filter(|&column| !is_index(header.cell(column))).collect();
    let [from, to, ref others @ ..] = columns[..] else { return None };
    let (firsts, seconds) = (values(body, from), values(body, to));
    let is_rival = |&other: &usize| {
        let names = values(body, other);
        headings::is_usual(header.cell(other))
            || firsts.is_disjoint(&seconds) && !(names.is_disjoint(&firsts) && names.is_disjoint(&seconds))
    };
    let is_numbered = headings::words(header.cell(from)) == ["id"];
    (others.is_empty() || !is_numbered && !others.iter().any(is_rival))
        .then(|| Columns { from, to: vec![to] })
}

pub(super) fn choose(header: &Row, body: &[Row]) -> Result<Columns> {
    let pairs = headings::pairs(&header.cells)
        .into_iter()
        .map(|pair| (pair.evidence, Columns { from: pair.from, to: vec![pair.to] }));
    let mut candidates: Vec<(Evidence, Columns)> = pairs.collect();
    candidates
        .extend(neighbour_columns(header, body).into_iter().map(|columns| (Evidence::Neighbours, columns)));
    let Some(best) = candidates.iter().map(|&(evidence, _)| evidence).min() else {
        return first_two(header, body).ok_or_else(|| ask(header));
    };
    let mut rivals: Vec<Columns> = candidates
        .into_iter()
        .filter(|&(evidence, _)| evidence == best)
        .map(|(_, columns)| columns)
        .take(MAX_LISTED)
        .collect();
    if rivals.len() > 1 {
        // Codes and names give the same graph, unless a name is spelt in two ways, which makes a vertex more.
        rivals.sort_by_cached_key(|rival| values(body, rival.from).union(&values(body, rival.to[0])).count());
        let is_same = |other: &Columns| {
            are_synonyms(body, rivals[0].from, other.from) && are_synonyms(body, rivals[0].to[0], other.to[0])
        };
        if !rivals[1..].iter().all(is_same) {
            return Err(ask(header));
        }
    }
    Ok(rivals.swap_remove(0))
}
