//! What may be the name of a vertex.

use unicode_normalization::UnicodeNormalization;

use super::cells::SEPARATORS;
use super::{Result, fault};
use crate::text::escape::excerpt;

const ARROWS: [&str; 7] = ["->", "<-", "=>", "<=", "→", "←", "↔"];

/// The text with one spelling for each accented letter, and ordinary spaces.
pub(super) fn normalised(text: String) -> String {
    if text.is_ascii() { text } else { text.replace('\u{a0}', " ").nfc().collect() }
}

/// The value of a weight or a matrix entry, which may have a decimal comma.
pub(super) fn number(cell: &str) -> Option<f64> {
    let value = if cell.contains(',') { cell.replace(',', ".").parse() } else { cell.parse::<f64>() };
    value.ok().filter(|value| value.is_finite())
}

pub(super) fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

fn has_stray_bracket(name: &str) -> bool {
    let is_unbalanced = |[open, close]: [char; 2]| {
        name.matches(open).count() != name.matches(close).count() || name.find(close) < name.find(open)
    };
    name.starts_with('{')
        || name.contains(['(', ')', '[', ']', '{', '}'])
            && [['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(is_unbalanced)
}

/// Refuses an unquoted name that is really a piece of some other notation.
pub(super) fn check(line: u64, name: &str) -> Result<()> {
    // Control characters are the builder's to refuse, in quoted names too.
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) || name.contains('\u{1b}') {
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
    Err(fault(line, format!("{} {cause}, or quote it if it is a name", excerpt(name))))
}

/// Refuses a name alone on its line that is really an edge, written in another way than the others are.
pub(super) fn check_lone(line: u64, name: &str, is_vertex: impl Fn(&str) -> bool) -> Result<()> {
    let has_separator =
        name.contains(SEPARATORS) && name.split(SEPARATORS).any(|part| is_vertex(part.trim()));
    let mut words = name.split([' ', '-', ':']).filter(|word| !word.is_empty());
    let is_edge = words.next().zip(words.next()).is_some_and(|(from, to)| is_vertex(from) && is_vertex(to));
    if !is_vertex(name) && (has_separator || is_edge) {
        let remedy = "write it as the other lines are written, or quote it if it is one name";
        return Err(fault(line, format!("{} names other vertices; {remedy}", excerpt(name))));
    }
    Ok(())
}
