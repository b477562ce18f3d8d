//! A 0/1 matrix, with a row for each option and a column for each item. A header may name the columns, and a first
//! column the rows.

use super::Statements;
use crate::problems::cover::{Cover, Error};
use crate::text::InputError;
use crate::text::escape::excerpt;

/// The lines that are looked at for a first row. Those above it are titles, and the last of them may be a header.
const HEAD: usize = 20;

/// The cells of a line, between its commas, semicolons or tabs, or else its spaces. Brackets and quotes are dropped.
fn cells(text: &str) -> Vec<String> {
    let text = text.trim_matches([' ', '[', ']']);
    let text = text.strip_suffix("],").map_or(text, |row| row.trim_end_matches(']'));
    let Some(separator) =
        [b'\t', b';', b','].into_iter().find(|&separator| text.as_bytes().contains(&separator))
    else {
        return text.split_whitespace().map(str::to_owned).collect();
    };
    let mut is_quoted = false;
    let fields = text.split(|letter| {
        is_quoted ^= letter == '"';
        letter == char::from(separator) && !is_quoted
    });
    fields.map(|field| field.trim().trim_matches('"').to_owned()).collect()
}

/// An empty cell is a 0.
fn bit(cell: &str) -> Option<bool> {
    let words = [("", false), ("false", false), ("true", true)];
    let number = || cell.replace(',', ".").parse::<f64>().ok().filter(|value| [0.0, 1.0].contains(value));
    let word = words.into_iter().find(|(word, _)| cell.eq_ignore_ascii_case(word));
    word.map(|(_, bit)| bit).or_else(|| number().map(|value| value == 1.0))
}

/// [`cells`], where a word of only 0s and 1s has a cell in each digit.
fn row(text: &str) -> Vec<String> {
    match &cells(text)[..] {
        [digits] if digits.bytes().all(|digit| matches!(digit, b'0' | b'1')) => {
            digits.chars().map(String::from).collect()
        }
        cells => cells.to_vec(),
    }
}

fn is_blank(text: &str) -> bool {
    text.starts_with('#') || cells(text).iter().all(String::is_empty)
}

/// Whether it has two bits or more, and nothing else but a label.
fn is_row(text: &str) -> bool {
    let cells = row(text);
    let bits = &cells[usize::from(cells.first().is_some_and(|first| bit(first).is_none()))..];
    bits.len() >= 2 && bits.iter().all(|cell| bit(cell).is_some()) && bits.iter().any(|cell| !cell.is_empty())
}

/// Whether the head has a row of bits, and cannot be DLX, in which options have only the words of the first line,
/// each at most once.
pub(super) fn is_one(statements: &mut Statements) -> Result<bool, InputError> {
    let mut head = Vec::new();
    for index in 0..HEAD {
        head.extend(statements.peek(index)?.filter(|text| !text.starts_with("# ")).map(str::to_owned));
    }
    let Some(first) = head.first() else { return Ok(false) };
    let items: Vec<&str> = first.split([' ', '\t', '|']).collect();
    let is_option = |text: &String| {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        words.sort_unstable();
        words.windows(2).all(|pair| pair[0] != pair[1]) && words.iter().all(|word| items.contains(word))
    };
    let has_separators = |text: &String| text.contains([',', ';']);
    let mut rows = head.iter().filter(|text| is_row(text));
    Ok(head.last().is_some_and(|last| is_row(last) || is_blank(last) || cells(last).len() < 2)
        && rows.any(|text| !is_option(text) || has_separators(text)))
}

/// The problem, and the line of the first option that can never be chosen.
pub(super) fn read(statements: &mut Statements) -> Result<(Cover, Option<u64>), InputError> {
    let mut above = None;
    while statements.peek(0)?.is_some_and(|text| !is_row(text) || text.starts_with('#')) {
        above = statements.next()?.filter(|(_, text)| !is_blank(text)).or(above);
    }
    let Some(first) = statements.peek(0)?.map(row) else {
        return Err(statements.fault(
            None,
            Error("no line is a row of two or more 0s and 1s; write one for each option".to_owned()),
        ));
    };
    let (mut cover, has_labels) = match columns(above.as_ref().map(|(_, text)| text.as_str()), &first) {
        Ok(found) => found,
        Err(error) => {
            return Err(statements.fault(above.map_or(statements.ahead[0].0, |(line, _)| line), error));
        }
    };
    let mut line_never_chosen = None;
    while let Some((line, text)) = statements.next()? {
        if !is_blank(&text) {
            add_row(&mut cover, row(&text), has_labels).map_err(|error| statements.fault(line, error))?;
            line_never_chosen =
                line_never_chosen.or((!cover.can_be_chosen(cover.options() - 1)).then_some(line));
        }
    }
    Ok((cover, line_never_chosen))
}

/// The items, and whether the rows have labels, by the line `above` the `first` row.
fn columns(above: Option<&str>, first: &[String]) -> Result<(Cover, bool), Error> {
    let mut names = above.map(cells).unwrap_or_default();
    let bars = names.iter().filter(|name| *name == "|").count();
    // An index column, as pandas writes it, has an empty heading and may look like bits.
    let has_index = names.len() - bars == first.len() && names[0].is_empty();
    let has_labels = has_index || bit(&first[0]).is_none();
    let width = first.len() - usize::from(has_labels);
    if has_labels && names.len() - bars == first.len() {
        names.remove(0);
    }
    let is_header = names.iter().filter(|name| !name.is_empty()).count() - bars == width;
    let has_bits = names.iter().skip(1).any(|cell| !cell.is_empty() && bit(cell).is_some());
    if !is_header {
        names = (1..=width).map(|number| number.to_string()).collect();
    }
    let mut groups = names.splitn(2, |name| name == "|");
    match Cover::new(groups.next().unwrap_or_default(), groups.next().unwrap_or_default()) {
        cover if has_bits && !(is_header && cover.is_ok()) => {
            let remedy = "write only 0s and 1s in a row, and start a title with `#`";
            Err(Error(format!("this is neither a row nor a header of {width} columns; {remedy}")))
        }
        cover => Ok((cover?, has_labels)),
    }
}

fn add_row(cover: &mut Cover, mut cells: Vec<String>, has_labels: bool) -> Result<(), Error> {
    let label =
        if has_labels && !cells.is_empty() { cells.remove(0) } else { (cover.options() + 1).to_string() };
    if cells.len() != cover.items() {
        let (own, wanted) = (cells.len(), cover.items());
        return Err(Error(format!(
            "this row has {own} cells, but the matrix has {wanted} columns; give each row a cell for each"
        )));
    }
    let mut items = Vec::new();
    for (item, cell) in cells.iter().enumerate() {
        let is_set =
            bit(cell).ok_or_else(|| Error(format!("{} is not 0 or 1; correct it", excerpt(cell))))?;
        items.extend(is_set.then(|| cover.names[item].clone()));
    }
    cover.add_option(items)?;
    cover.row_labels.push(label);
    Ok(())
}
