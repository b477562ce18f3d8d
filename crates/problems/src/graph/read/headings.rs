//! The words that headers are made of.

use crate::graph::read::names::is_number;

/// The columns that are compared with each other. A row wider than this is no header.
pub(crate) const MAX_COLUMNS: usize = 256;

const FROM: &str = "from source src origin parent u";
const TO: &str = "to target dst dest destination child v";
const NEIGHBOUR: &str = "neighbor neighbour adjacent adjacency adjacencies border conflict clash";
const VERTEX: &str = "start end node vertex name id state country region city exam course student person friend \
                      team player user";
/// Words that may join those above in a heading.
const FILLER: &str = "code codes ids iso list with of land countries";
/// Words for kinds of things, which head columns more often than they name vertices.
const KIND: &str = "actor airport arrival author away boss buyer character company customer departure employee \
                    enemy first follower gene group guest head hero home host item left loser manager member \
                    mentor owner partner place product receiver recipient right second seller sender station \
                    stop subject tail task teacher town winner word worker";
/// Words that mark a column as a property of the edge, such as `start_time` or `border_length`.
const MEASURE: &str = "time date year weight length km count lat lon lng latitude longitude";

/// The words of a heading in lower case: `FromNode_2` has `from`, `node` and `2`.
pub(crate) fn words(heading: &str) -> Vec<String> {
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
fn is_among(word: &str, list: &str) -> bool {
    const ENDINGS: [&str; 6] = ["s", "es", "ing", "id", "name", "node"];
    // `US` is no plural of `u`.
    let has_ending =
        |stem: &str| stem.len() > 2 && word.strip_prefix(stem).is_some_and(|rest| ENDINGS.contains(&rest));
    list.split(' ').any(|stem| word == stem || has_ending(stem))
}

fn is_usual_word(word: &str) -> bool {
    [FROM, TO, NEIGHBOUR, VERTEX].iter().any(|list| is_among(word, list))
}

fn is_measure(words: &[String]) -> bool {
    words.iter().any(|word| is_among(word, MEASURE))
}

/// Whether the word is a number or a letter that tells one of a series from the next.
pub(crate) fn is_suffix(word: &str) -> bool {
    word.len() == 1 || is_number(word)
}

/// Whether the heading starts with a word that columns of vertices often have.
pub(crate) fn is_usual(heading: &str) -> bool {
    words(heading).first().is_some_and(|word| is_usual_word(word))
}

/// Whether the heading has only the words of headings, so that it could hardly be a name, as `City Hall` could.
fn is_known(heading: &str) -> bool {
    let words = words(heading);
    words.iter().any(|word| is_usual_word(word))
        && words.iter().all(|word| is_usual_word(word) || is_among(word, FILLER) || is_suffix(word))
}

/// Whether the cell is the word for a kind of thing, or starts as a heading does.
pub(crate) fn is_kind(cell: &str) -> bool {
    is_usual(cell) && cell.len() > 1 || is_among(&cell.to_lowercase(), KIND)
}

/// Whether the heading mentions neighbours, as `country_border_code` does.
pub(crate) fn names_neighbours(heading: &str) -> bool {
    let words = words(heading);
    words.iter().any(|word| is_among(word, NEIGHBOUR)) && !is_measure(&words)
}

/// Whether a heading is that of the row numbers which pandas, R or a person adds.
pub(crate) fn is_index(heading: &str) -> bool {
    matches!(heading, "" | "#" | "index" | "Index") || heading.starts_with("Unnamed")
}

/// The heading without its number in a series.
pub(crate) fn stem(heading: &str) -> &str {
    heading.trim_end_matches(char::is_numeric)
}

/// Whether these could hardly be anything but headings. `Room 1,Room 2` and `State Street,City Hall` could.
pub(crate) fn is_sure(cells: &[impl AsRef<str>]) -> bool {
    let known = Vec::from_iter(cells.iter().map(AsRef::as_ref).filter(|cell| is_known(cell)));
    let is_plain = |&(evidence, [from, _]): &(_, [usize; 2])| {
        evidence != Evidence::Series || is_usual(cells[from].as_ref())
    };
    known.len() > 1
        || known.into_iter().any(names_neighbours) && cells.len() > 1
        || pairs(cells).iter().any(is_plain)
}

pub(crate) fn is_from_and_to(headings: &[impl AsRef<str>]) -> bool {
    pairs(headings).iter().any(|&(evidence, _)| evidence == Evidence::Plain)
}

/// Why two headings belong together, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// `source` and `target`.
    Plain,
    /// `from_city` and `to_city`.
    Compound,
    /// `country` and `neighbour`.
    Neighbours,
    /// `team1` and `team2`, `node_a` and `node_b`, or `start` and `end`.
    Series,
}

/// The evidence for two headings that differ in one word.
fn evidence(from: &[String], to: &[String]) -> Option<Evidence> {
    let mut differences = from.iter().zip(to).filter(|(a, b)| a != b).map(|(a, b)| (a.as_str(), b.as_str()));
    let (a, b) = differences.next().filter(|_| from.len() == to.len() && differences.next().is_none())?;
    match (a, b) {
        _ if is_measure(from) || from.iter().any(|word| is_among(word, NEIGHBOUR)) => None,
        _ if is_among(a, FROM) && is_among(b, TO) => {
            Some(if from.len() == 1 { Evidence::Plain } else { Evidence::Compound })
        }
        ("start", "end") => Some(Evidence::Series),
        ("1", "2") | ("0", "1") if !from.iter().all(|word| is_number(word)) => Some(Evidence::Series),
        ("a", "b") if !from.iter().all(|word| is_suffix(word)) => Some(Evidence::Series),
        _ => None,
    }
}

/// The pairs of columns whose headings name the two ends of an edge.
pub(crate) fn pairs(headings: &[impl AsRef<str>]) -> Vec<(Evidence, [usize; 2])> {
    pairs_by_words(&Vec::from_iter(headings.iter().take(MAX_COLUMNS).map(|heading| words(heading.as_ref()))))
}

fn pairs_by_words(headings: &[Vec<String>]) -> Vec<(Evidence, [usize; 2])> {
    let mut pairs = Vec::new();
    for (from, one) in headings.iter().enumerate() {
        for (to, other) in headings.iter().enumerate() {
            pairs.extend(evidence(one, other).map(|evidence| (evidence, [from, to])));
        }
    }
    pairs
}
