//! Knuth's DLX text format: a line of items, secondary ones after a `|`, then one option a line.

use std::collections::HashSet;

use super::{Cover, Error, MAX_OPTIONS};
use crate::text::escape::excerpt;
use crate::text::{Input, InputError, Lines};

/// A line's number and text.
type Statement = (u64, String);

const MATRIX: &str = "this is a row of a 0/1 matrix, which is not read; name the columns on the first line, \
                      then write each row as the names of the columns where it has a 1, with spaces between them";

/// The next line that is not blank or a `|` comment.
fn next_statement(lines: &mut Lines) -> Result<Option<Statement>, InputError> {
    while let Some((number, text)) = lines.next_whole(b"|")? {
        if !text.trim().is_empty() {
            return Ok(Some((number, text)));
        }
    }
    Ok(None)
}

/// The first lines, and whether the very first lists the items even though it starts with `#`. It does if the
/// whole file uses only its words, and uses the `#` again.
fn opening(lines: &mut Lines) -> Result<(Vec<Statement>, bool), InputError> {
    let mut held = Vec::from_iter(next_statement(lines)?);
    let Some((_, first)) = held.first().filter(|(_, text)| text.starts_with("# ")).cloned() else {
        return Ok((held, false));
    };
    let items: HashSet<&str> = first.split_whitespace().collect();
    let mut is_used = false;
    while let Some((number, text)) = next_statement(lines)? {
        let fits = text.split_whitespace().all(|word| items.contains(word));
        is_used |= text.trim() != "#" && text.split_whitespace().any(|word| word == "#");
        held.push((number, text));
        if !fits || held.len() > MAX_OPTIONS {
            return Ok((held, false));
        }
    }
    Ok((held, is_used))
}

/// Whether a line is all 0s and 1s, but for a label in front.
fn is_matrix_row(text: &str) -> bool {
    let cells: Vec<&str> =
        text.split([' ', '\t', ',', ';', '[', ']']).filter(|cell| !cell.is_empty()).collect();
    let is_bit = |cell: &&str| cell.parse::<f64>().is_ok_and(|value| value == 0.0 || value == 1.0);
    match cells[..] {
        [bits] => bits.len() > 1 && bits.bytes().all(|bit| matches!(bit, b'0' | b'1')),
        [first, second] => is_bit(&first) && is_bit(&second),
        _ => cells.len() > 2 && cells[1..].iter().all(is_bit),
    }
}

/// A word such as `2|b` or `1:3|b`, and its part before the bar.
fn multiplicity(items: &str) -> Option<(&str, &str)> {
    items.split_whitespace().find_map(|word| {
        let (bounds, name) = word.split_once('|')?;
        (!name.is_empty() && bounds.split(':').all(|bound| bound.parse::<u64>().is_ok()))
            .then_some((word, bounds))
    })
}

fn refuse_multiplicity(word: &str) -> Error {
    let remedy = "cover each item once, or if the `|` starts the secondary items, put spaces around it";
    Error(format!("{} gives an item a multiplicity, which is not supported; {remedy}", excerpt(word)))
}

fn read_items(text: &str) -> Result<Cover, Error> {
    let (primary, secondary) = text.split_once('|').unwrap_or((text, ""));
    let cover = if secondary.contains('|') || primary.contains(':') {
        Err(Error(
            "the first line lists the items, with at most one `|` and no `:`; start a title with `|`"
                .to_owned(),
        ))
    } else {
        Cover::new(primary.split_whitespace(), secondary.split_whitespace())
    };
    match (cover, multiplicity(text)) {
        (Err(_), Some((word, _))) => Err(refuse_multiplicity(word)),
        (cover, _) if is_matrix_row(text) && (cover.is_err() || text.contains([',', ';'])) => {
            Err(Error(MATRIX.to_owned()))
        }
        (cover, _) => cover,
    }
}

impl Cover {
    /// Reads the DLX format, and returns the problem with any warnings. Lines that start with `|` are comments,
    /// and so are those that start with `# `, unless `#` is an item.
    ///
    /// # Errors
    ///
    /// If the input is malformed, has colours or multiplicities, or is past the limits.
    pub fn read(input: Input) -> Result<(Self, Vec<InputError>), InputError> {
        let file = input.name().to_owned();
        let fault = |line: u64, Error(message)| InputError::new(&file, line, message);
        let mut lines = Lines::new(input)?;
        let (held, starts_with_items) = opening(&mut lines)?;
        let mut statements =
            held.into_iter().map(Ok).chain(std::iter::from_fn(|| next_statement(&mut lines).transpose()));

        let is_comment = |text: &str| text.starts_with("# ");
        let first = statements
            .find(|next| starts_with_items || !next.as_ref().is_ok_and(|(_, text)| is_comment(text)));
        let (items_line, items) = first.unwrap_or_else(|| {
            let remedy = "list the items on one line, then each option on its own";
            Err(InputError::new(&file, None, format!("there is no problem in it; {remedy}")))
        })?;
        let mut cover = read_items(&items).map_err(|error| fault(items_line, error))?;
        let (has_comments, mut warnings) = (!cover.numbers.contains_key("#"), Vec::new());
        for statement in statements {
            let (line, text) = statement?;
            if has_comments && is_comment(&text) {
                continue;
            }
            if let Err(error) = cover.add_option(text.split_whitespace()) {
                return Err(fault(line, if is_matrix_row(&text) { Error(MATRIX.to_owned()) } else { error }));
            }
            if warnings.is_empty()
                && cover.options.last().into_iter().flatten().all(|&item| usize::from(item) >= cover.primary)
            {
                warnings.push(InputError::new(
                    &file,
                    line,
                    "this option has no primary item, so it is never chosen",
                ));
            }
        }
        // In `1 2|3` the bar starts the secondary items only if an option shows that `2` is an item.
        if let Some((word, bounds)) = multiplicity(&items)
            && !cover
                .numbers
                .get(bounds)
                .is_some_and(|item| cover.options.iter().any(|option| option.contains(item)))
        {
            return Err(fault(items_line, refuse_multiplicity(word)));
        }
        Ok((cover, warnings))
    }
}
