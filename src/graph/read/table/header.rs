//! The words that headers are made of, and finding the row that is one.

use super::{Row, is_counting};
use crate::graph::read::typed::names::is_number;

/// The rows at the top among which a header is looked for.
pub(super) const HEAD_ROWS: usize = 10;
/// The columns that are compared with each other. A row wider than this is no header.
const MAX_COLUMNS: usize = 256;

const FROM: [&str; 6] = ["from", "source", "src", "origin", "parent", "u"];
const TO: [&str; 7] = ["to", "target", "dst", "dest", "destination", "child", "v"];
/// These also match longer words, such as `neighbours` and `bordering`.
const NEIGHBOUR: [&str; 5] = ["neighbo", "adjacen", "border", "conflict", "clash"];
const VERTEX: [&str; 15] = [
    "start", "end", "node", "vertex", "name", "id", "state", "country", "region", "city", "exam", "course",
    "student", "person", "friend",
];
/// Words that may join those above in the heading of a column of neighbours.
const FILLER: [&str; 9] = ["code", "codes", "ids", "iso", "list", "with", "of", "land", "countries"];
/// Words that mark a column as a property of the edge, such as `start_time` or `border_length`.
const MEASURE: [&str; 12] =
    ["time", "date", "year", "weight", "length", "km", "count", "lat", "lon", "lng", "latitude", "longitude"];

/// The words of a heading in lower case: `FromNode_2` has `from`, `node` and `2`.
pub(super) fn words(heading: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in heading.chars() {
        if letter.is_alphanumeric() {
            let goes_on = previous.is_alphanumeric()
                && previous.is_numeric() == letter.is_numeric()
                && !(previous.is_lowercase() && letter.is_uppercase());
            match words.last_mut().filter(|_| goes_on) {
                Some(word) => word.extend(letter.to_lowercase()),
                None => words.push(letter.to_lowercase().collect()),
            }
        }
        previous = letter;
    }
    words
}

fn is_neighbour_word(word: &str) -> bool {
    NEIGHBOUR.iter().any(|start| word.starts_with(start))
}

fn is_measure(words: &[String]) -> bool {
    words.iter().any(|word| MEASURE.contains(&word.as_str()))
}

/// Whether the heading mentions neighbours, as `country_border_code` does.
pub(super) fn names_neighbours(heading: &str) -> bool {
    let words = words(heading);
    words.iter().any(|word| is_neighbour_word(word)) && !is_measure(&words)
}

/// Whether the heading mentions neighbours and could hardly be a name, as `Border Town` could.
pub(crate) fn is_neighbour_heading(heading: &str) -> bool {
    let is_known = |word: &String| is_usual(word) || FILLER.contains(&word.as_str()) || is_number(word);
    names_neighbours(heading) && words(heading).iter().all(is_known)
}

/// Whether the heading starts with a word that columns of vertices often have.
pub(crate) fn is_usual(heading: &str) -> bool {
    let first = words(heading).into_iter().next().unwrap_or_default();
    let mut known = FROM.iter().chain(&TO).chain(&NEIGHBOUR).chain(&VERTEX);
    known.any(|word| first == *word || word.len() > 3 && first.starts_with(word))
}

pub(crate) fn is_from_and_to(headings: &[&str]) -> bool {
    pairs(headings).iter().any(|pair| pair.evidence == Evidence::Plain)
}

/// Why two headings belong together, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// `source` and `target`.
    Plain,
    /// `from_city` and `to_city`.
    Compound,
    /// `country` and `neighbour`.
    Neighbours,
    /// `team1` and `team2`, `node_a` and `node_b`, or `start` and `end`.
    Series,
}

pub(super) struct Pair {
    pub from: usize,
    pub to: usize,
    pub evidence: Evidence,
}

/// The evidence for two headings that differ in one word.
fn evidence(from: &[String], to: &[String]) -> Option<Evidence> {
    let mut differences = from.iter().zip(to).filter(|(a, b)| a != b).map(|(a, b)| (a.as_str(), b.as_str()));
    let (a, b) = differences.next().filter(|_| from.len() == to.len() && differences.next().is_none())?;
    match (a, b) {
        _ if is_measure(from) || from.iter().any(|word| is_neighbour_word(word)) => None,
        _ if FROM.contains(&a) && TO.contains(&b) => {
            Some(if from.len() == 1 { Evidence::Plain } else { Evidence::Compound })
        }
        ("start", "end") => Some(Evidence::Series),
        ("1", "2") | ("a", "b") if from.iter().any(|word| word != a && !is_number(word)) => {
            Some(Evidence::Series)
        }
        _ => None,
    }
}

/// The pairs of columns whose headings name the two ends of an edge.
pub(super) fn pairs(headings: &[impl AsRef<str>]) -> Vec<Pair> {
    let headings: Vec<Vec<String>> =
        headings.iter().take(MAX_COLUMNS).map(|heading| words(heading.as_ref())).collect();
    let columns = || 0..headings.len();
    let pair =
        |from: usize, to: usize| Some(Pair { from, to, evidence: evidence(&headings[from], &headings[to])? });
    columns().flat_map(|from| columns().filter_map(move |to| pair(from, to))).collect()
}

/// The cells that make a row look like a header.
fn telling_cells(row: &Row) -> Vec<&str> {
    let mut cells: Vec<&str> =
        pairs(&row.cells).iter().flat_map(|pair| [row.cell(pair.from), row.cell(pair.to)]).collect();
    let first_two: Vec<&str> = row.filled().take(2).collect();
    if first_two.len() == 2
        && (first_two.iter().all(|cell| is_usual(cell)) || row.filled().skip(1).any(is_neighbour_heading))
    {
        cells.extend(first_two);
    }
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// Whether two names are numbered alike, as `exam1` and `exam3` are.
fn is_sibling(name: &[String], other: &str) -> bool {
    let is_suffix = |word: &String| word.len() == 1 || is_number(word);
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
    let is_series = |row: &Row| pairs(&row.cells).iter().any(|pair| pair.evidence == Evidence::Series);
    let is_sentence =
        separator == b' ' && row.width() > 2 && below().all(|other| other.width() < row.width());
    let is_data = below().flat_map(Row::filled).any(|cell| telling.contains(&cell))
        || below().take(HEAD_ROWS).flat_map(Row::filled).any(|cell| is_sibling(&first, cell))
        || is_series(row)
            && !telling.iter().all(|cell| is_usual(cell))
            && (below().next().is_none() || below().take(HEAD_ROWS).any(is_series));
    !is_sentence && !is_data
}

/// Whether none of a row's first cells comes up again.
pub(super) fn is_stranger(row: &Row, below: &[Row]) -> bool {
    let cells: Vec<&str> = row.filled().take(8).collect();
    below.iter().flat_map(Row::filled).all(|cell| !cells.contains(&cell))
}

/// The place of the header. Only titles can be above it, and they share no cell with the rows below.
pub(super) fn find(rows: &[Row], separator: u8) -> Option<usize> {
    for (index, row) in rows.iter().enumerate().take(HEAD_ROWS) {
        // Far down, or under rows of its own width, only `from` and `to` are proof enough.
        let is_plain = || pairs(&row.cells).iter().any(|pair| pair.evidence == Evidence::Plain);
        let is_under_titles =
            rows[..index].iter().all(|title| title.filled().count() != row.filled().count());
        if (index < 3 && is_under_titles || is_plain()) && is_header(row, &rows[index + 1..], separator) {
            return Some(index);
        }
        if !is_stranger(row, &rows[index + 1..]) {
            break;
        }
    }
    None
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
