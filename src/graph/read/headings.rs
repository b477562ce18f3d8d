//! The words that titles and headers are made of.

use super::names::is_number;

/// The columns that are compared with each other. A row wider than this is no header.
pub(super) const MAX_COLUMNS: usize = 256;

const FROM: [&str; 6] = ["from", "source", "src", "origin", "parent", "u"];
const TO: [&str; 7] = ["to", "target", "dst", "dest", "destination", "child", "v"];
const NEIGHBOUR: [&str; 8] =
    ["neighbor", "neighbour", "adjacent", "adjacency", "adjacencies", "border", "conflict", "clash"];
const VERTEX: [&str; 18] = [
    "start", "end", "node", "vertex", "name", "id", "state", "country", "region", "city", "exam", "course",
    "student", "person", "friend", "team", "player", "user",
];
/// Words that may join those above in a heading.
const FILLER: [&str; 9] = ["code", "codes", "ids", "iso", "list", "with", "of", "land", "countries"];
/// Words that mark a column as a property of the edge, such as `start_time` or `border_length`.
const MEASURE: [&str; 12] =
    ["time", "date", "year", "weight", "length", "km", "count", "lat", "lon", "lng", "latitude", "longitude"];

/// Whether a line that is not written as its layout's records are is a title, and not a part of the graph.
/// It must be mostly words that are not among the `names` below. One word alone stands out only above numbers.
pub(super) fn is_title<'a>(cells: &[&str], mut names: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_word = |text: &&str| text.contains(char::is_alphabetic) && !is_number(text);
    let is_name = |text: &&str| names.clone().any(|name| name == *text);
    let parts = cells.iter().flat_map(|cell| cell.split([' ', '\t', ',']));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    cells.len() <= MAX_COLUMNS
        && 2 * parts.iter().copied().filter(is_word).count() >= parts.len()
        && !cells.iter().copied().filter(is_word).any(|cell| is_name(&cell))
        && !parts.iter().take(2).all(is_name)
        && !parts[0].starts_with('`')
        && (parts.len() > 1 || names.all(is_number))
}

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

/// Whether a word is in the list, perhaps with an ending, as `borders` and `nodeid` are and `Cityview` is not.
fn is_among(word: &str, list: &[&str]) -> bool {
    const ENDINGS: [&str; 6] = ["s", "es", "ing", "id", "name", "node"];
    // `US` is no plural of `u`.
    let has_ending =
        |stem: &str| stem.len() > 2 && word.strip_prefix(stem).is_some_and(|rest| ENDINGS.contains(&rest));
    list.iter().any(|&stem| word == stem || has_ending(stem))
}

fn is_usual_word(word: &str) -> bool {
    [&FROM[..], &TO, &NEIGHBOUR, &VERTEX].iter().any(|list| is_among(word, list))
}

fn is_measure(words: &[String]) -> bool {
    words.iter().any(|word| MEASURE.contains(&word.as_str()))
}

/// Whether the word is a number or a letter that tells one of a series from the next.
pub(super) fn is_suffix(word: &str) -> bool {
    word.len() == 1 || is_number(word)
}

/// Whether the heading starts with a word that columns of vertices often have.
pub(super) fn is_usual(heading: &str) -> bool {
    words(heading).first().is_some_and(|word| is_usual_word(word))
}

/// Whether the heading has only the words of headings, so that it could hardly be a name, as `City Hall` could.
pub(super) fn is_known(heading: &str) -> bool {
    let words = words(heading);
    words.iter().any(|word| is_usual_word(word))
        && words.iter().all(|word| is_usual_word(word) || FILLER.contains(&word.as_str()) || is_suffix(word))
}

/// Whether the heading mentions neighbours, as `country_border_code` does.
pub(super) fn names_neighbours(heading: &str) -> bool {
    let words = words(heading);
    words.iter().any(|word| is_among(word, &NEIGHBOUR)) && !is_measure(&words)
}

pub(super) fn is_neighbour_heading(heading: &str) -> bool {
    names_neighbours(heading) && is_known(heading)
}

pub(super) fn is_from_and_to(headings: &[impl AsRef<str>]) -> bool {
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
        _ if is_measure(from) || from.iter().any(|word| is_among(word, &NEIGHBOUR)) => None,
        _ if FROM.contains(&a) && TO.contains(&b) => {
            Some(if from.len() == 1 { Evidence::Plain } else { Evidence::Compound })
        }
        ("start", "end") => Some(Evidence::Series),
        ("1", "2") if !from.iter().all(|word| is_number(word)) => Some(Evidence::Series),
        ("a", "b") if !from.iter().all(|word| is_suffix(word)) => Some(Evidence::Series),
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
