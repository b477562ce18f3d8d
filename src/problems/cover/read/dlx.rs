//! Knuth's DLX text format: a line of items, secondary ones after a `|`, then one option a line.
//!
//! Lines that start with `# ` are comments, unless `#` is an item.

use std::collections::HashSet;

use super::Statements;
use crate::problems::cover::{Cover, Error, MAX_OPTIONS};
use crate::text::InputError;
use crate::text::escape::excerpt;

fn is_comment(text: &str) -> bool {
    text.starts_with("# ")
}

/// Whether the first line lists the items even though it looks like a comment. It does if the whole file uses only
/// its words, and uses the `#` again.
fn starts_with_the_item_hash(statements: &mut Statements) -> Result<bool, InputError> {
    let Some(first) = statements.peek(0)?.filter(|text| is_comment(text)).map(str::to_owned) else {
        return Ok(false);
    };
    let (items, mut is_used) = (HashSet::<&str>::from_iter(first.split_whitespace()), false);
    for index in 1..=MAX_OPTIONS {
        let Some(text) = statements.peek(index)? else { return Ok(is_used) };
        if !text.split_whitespace().all(|word| items.contains(word)) {
            break;
        }
        is_used |= text.trim() != "#" && text.split_whitespace().any(|word| word == "#");
    }
    Ok(false)
}

/// The bounds and the name in a word such as `2|b` or `1:3|b`.
fn multiplicity(word: &str) -> Option<(&str, &str)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    word.split_once('|').filter(|(bounds, name)| !name.is_empty() && bounds.splitn(2, ':').all(is_number))
}

/// Whether a word such as `2|3` is two items, with the bar that starts the secondary ones between them. It is if
/// that is the only bar, and an option shows that `2` is an item.
fn has_a_bar_between_items(items: &str, statements: &mut Statements) -> Result<bool, InputError> {
    let Some((number, _)) = items.split_whitespace().find_map(multiplicity) else { return Ok(false) };
    if items.matches('|').count() > 1 || items.split_whitespace().any(|word| word == number) {
        return Ok(false);
    }
    for index in 0..MAX_OPTIONS {
        let Some(text) = statements.peek(index)? else { break };
        if !is_comment(text) && text.split_whitespace().any(|word| word == number) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn read_items(text: &str) -> Result<Cover, Error> {
    let (mut names, mut bounded) = (Vec::new(), Vec::new());
    for word in text.split_whitespace() {
        bounded.extend(multiplicity(word));
        names.push(multiplicity(word).map_or(word, |(_, name)| name));
    }
    let names = names.join(" ");
    let (primary, secondary) = names.split_once('|').unwrap_or((&names, ""));
    if secondary.contains('|') || primary.contains(':') {
        let form = "the first line lists the items, with one `|` before any secondary ones, and `:` only as in `1:3|name`";
        return Err(Error(format!("{form}; start a title with `|`")));
    }
    let mut cover = Cover::new(primary.split_whitespace(), secondary.split_whitespace())?;
    for (bounds, name) in bounded {
        let (least, most) = bounds.split_once(':').unwrap_or((bounds, bounds));
        let [least, most] = [least, most].map(|digits| digits.parse().unwrap_or(usize::MAX));
        cover
            .set_multiplicity(name, least..=most)
            .map_err(|Error(cause)| Error(format!("in {}, {cause}", excerpt(&format!("{bounds}|{name}")))))?;
    }
    Ok(cover)
}

/// The problem, and the line of the first option that can never be chosen.
pub(super) fn read(statements: &mut Statements) -> Result<(Cover, Option<u64>), InputError> {
    if !starts_with_the_item_hash(statements)? {
        while statements.peek(0)?.is_some_and(is_comment) {
            statements.next()?;
        }
    }
    let Some((line, mut items)) = statements.next()? else {
        let remedy = "list the items on one line, then each option on its own";
        return Err(statements.fault(None, Error(format!("there is no problem in it; {remedy}"))));
    };
    if has_a_bar_between_items(&items, statements)? {
        items = items.replace('|', " | ");
    }
    let mut cover = read_items(&items).map_err(|error| statements.fault(line, error))?;
    let (has_comments, mut line_never_chosen) = (!cover.marks.contains_key("#"), None);
    while let Some((line, text)) = statements.next()? {
        if !(has_comments && is_comment(&text)) {
            cover.add_option(text.split_whitespace()).map_err(|error| statements.fault(line, error))?;
            line_never_chosen =
                line_never_chosen.or((!cover.can_be_chosen(cover.options() - 1)).then_some(line));
        }
    }
    Ok((cover, line_never_chosen))
}
