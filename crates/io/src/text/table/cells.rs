//! What the cells of tables often hold: numbers, row numbers, sizes and headings.

use crate::text::escape::excerpt;

/// The most headings that a message lists.
pub const MAX_LISTED: usize = 12;

/// The value of a cell, which may have a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let value = if cell.contains(',') { cell.replace(',', ".").parse() } else { cell.parse::<f64>() };
    value.ok().filter(|value| value.is_finite())
}

/// The value of an entry of a matrix, where an empty cell is a 0.
#[inline]
pub fn entry(cell: &str) -> Option<f64> {
    match cell {
        "" | "0" | "false" | "False" | "FALSE" => Some(0.0),
        "1" | "true" | "True" | "TRUE" => Some(1.0),
        _ => number(cell),
    }
}

/// Whether the cells count up from 0 or from 1.
pub fn is_counting<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let does_from = |first: usize| cells.clone().zip(first..).all(|(cell, own)| cell.parse() == Ok(own));
    does_from(0) || does_from(1)
}

/// The numbers of a line such as `5`, `5 7` or `5x7`.
pub fn sizes(text: &str) -> Option<Vec<usize>> {
    let words = text.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let sizes: Vec<usize> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (1..=2).contains(&sizes.len()).then_some(sizes)
}

/// Whether such `sizes` are both sides of a rectangle, in either order, or one of them.
pub fn are_sides(sizes: &[usize], (one, other): (usize, usize)) -> bool {
    [&[one, other][..], &[other, one], &[one], &[other]].contains(&sizes)
}

/// The place of the column that a user has given by its number, counted from 1.
pub fn column_numbered(number: &str) -> Option<usize> {
    number.trim().parse::<usize>().ok()?.checked_sub(1)
}

/// The place of this heading, or else of one that differs from it only in case.
pub fn column_named(headings: &[impl AsRef<str>], name: &str) -> Option<usize> {
    let exact = headings.iter().position(|own| own.as_ref() == name);
    exact.or_else(|| headings.iter().position(|own| own.as_ref().to_lowercase() == name.to_lowercase()))
}

/// The first few headings, for a message.
pub fn listed<'a>(mut headings: impl Iterator<Item = &'a str>, joint: &str) -> String {
    let first = Vec::from_iter(headings.by_ref().take(MAX_LISTED).map(excerpt));
    first.join(joint) + headings.next().map_or("", |_| " ...")
}
