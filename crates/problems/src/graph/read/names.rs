//! What may be the name of a vertex.

use std::borrow::Cow;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::table::cells::number;
use backtrail_io::text::table::{Row, SEPARATORS, mask_quoted};
use unicode_normalization::UnicodeNormalization;

use super::{HashMap, HashSet, Result};

/// What stands for a missing value, and could hardly be a name.
pub(super) const NOTHING: [&str; 7] = ["-", "–", "—", "N/A", "n/a", "#N/A", "\\N"];
/// What stands for a missing value, or is a name. Case matters: `Nan` is a province.
pub(super) const PERHAPS_NOTHING: [&str; 7] = ["NA", "None", "none", "NULL", "null", "NaN", "nan"];
const BRACKETS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['{', '}']];
const ARROWS: [&str; 7] = ["->", "<-", "=>", "<=", "→", "←", "↔"];

/// The text with one spelling for each accented letter, and ordinary spaces.
pub(super) fn normalised(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.replace('\u{a0}', " ").nfc().collect() }
}

pub(super) fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

pub(super) fn is_missing(cell: &str) -> bool {
    NOTHING.contains(&cell) || PERHAPS_NOTHING.contains(&cell)
}

/// The inside of `(a, b)`, `[a, b]` or `{a, b}`. Brackets that are part of a name, as in `Paris (TX)`, are none.
pub(super) fn inside_brackets(text: &str) -> Option<&str> {
    let text = text.trim().trim_end_matches(',');
    let inside = |[open, close]: [char; 2]| text.strip_prefix(open)?.strip_suffix(close);
    BRACKETS.into_iter().find_map(|pair| inside(pair).filter(|inner| !mask_quoted(inner).contains(pair)))
}

/// Two words that differ only in case, width, punctuation or spacing. Single letters and codes with digits may.
pub(super) fn alike(names: &[String]) -> Option<[&str; 2]> {
    let mut seen = HashMap::default();
    names.iter().filter(|name| !name.contains(|letter: char| letter.is_ascii_digit())).find_map(|name| {
        let letters = name.nfkc().filter(|letter| letter.is_alphanumeric());
        let folded = Vec::from_iter(letters.flat_map(char::to_lowercase));
        if folded.len() > 1 { Some([seen.insert(folded, name.as_str())?, name]) } else { None }
    })
}

fn has_stray_bracket(name: &str) -> bool {
    let is_unbalanced = |[open, close]: [char; 2]| {
        name.matches(open).count() != name.matches(close).count() || name.find(close) < name.find(open)
    };
    name.starts_with('{') || name.contains(BRACKETS.as_flattened()) && BRACKETS.into_iter().any(is_unbalanced)
}

/// Refuses an unquoted name that is really a piece of some other notation.
pub(super) fn check(row: &Row<'_>, name: &str) -> Result<()> {
    // Control characters are the builder's to refuse, in quoted names too.
    if row.is_quoted || name.bytes().all(|byte| byte.is_ascii_alphanumeric()) || name.contains('\u{1b}') {
        return Ok(());
    }
    let cause = if ARROWS.iter().any(|arrow| name.contains(arrow))
        || name.chars().all(|letter| "<>-=".contains(letter))
    {
        "is or holds an arrow; write each line as `a -> b`, or none"
    } else if has_stray_bracket(name) {
        "holds a stray bracket; give the vertices plain names"
    } else if name.starts_with('`') || name.starts_with("~~~") || name.starts_with("- ") {
        "looks like Markdown or YAML; keep only the graph's own lines"
    } else if name.contains(' ') && name.split_whitespace().all(is_number) {
        "is several numbers; use one separator throughout"
    } else {
        return Ok(());
    };
    refuse!(row.line, "{} {cause}, or quote it if it is a name", excerpt(name))
}

/// Refuses a name alone on its line that is really an edge, written in another way than the others are.
pub(super) fn check_lone(rows: &[Row<'_>]) -> Result<()> {
    let mut joined = HashSet::default();
    for row in rows.iter().filter(|row| row.cells.len() == 1 && !row.is_quoted) {
        if joined.is_empty() {
            joined.extend(rows.iter().filter(|row| row.cells.len() > 1).flat_map(Row::filled).chain([""]));
        }
        let (name, is_vertex) = (row.cell(0), |name: &str| !name.is_empty() && joined.contains(name));
        let has_separator = name.split(SEPARATORS).any(|part| is_vertex(part.trim()));
        let words = name.split([' ', '-', ':']).filter(|word| !word.is_empty());
        if !is_vertex(name) && (has_separator || words.take(2).filter(|word| is_vertex(word)).count() == 2) {
            let remedy = "write it as the other lines are written, or quote it if it is one name";
            refuse!(row.line, "{} names other vertices; {remedy}", excerpt(name));
        }
    }
    Ok(())
}

/// A name without the single quotes that Python prints around it.
pub(super) fn without_apostrophes(name: &str) -> &str {
    name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(name)
}
