//! Knuth's DLX text format: a line of items, secondary ones after a `|`, then one option a line.

use std::collections::HashSet;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Fault, Scan, check_decoded, fault};

use crate::cover::{Cover, Error};

/// The words of a line before any comment. The word `#` starts one too, unless it is an item.
fn words(text: &str, hash_is_item: bool) -> impl Iterator<Item = &str> {
    let text = if text.trim_start().starts_with('|') { "" } else { text };
    text.split_whitespace().take_while(move |&word| word != "//" && (hash_is_item || word != "#"))
}

/// Whether the `#` on the line of items is one of them. It is if it stands last, or an option has it. A line that
/// starts with it is more likely a comment, so then every line `below` must be an option too.
fn has_the_item_hash(items: &[&str], below: Scan<'_>) -> bool {
    let Some(place) = items.iter().position(|&word| word == "#") else { return false };
    let names: HashSet<&str> = items.iter().flat_map(|word| word.split('|')).collect();
    let mut is_used = place > 0 && place + 1 == items.len();
    for (_, text) in below.texts() {
        let words = Vec::from_iter(words(&text, true));
        if words.iter().all(|word| names.contains(word.split_once(':').map_or(*word, |(item, _)| item))) {
            is_used |= words.contains(&"#") && (place > 0 || words.len() > 1);
        } else if place == 0 {
            return false;
        }
    }
    is_used
}

/// The bounds and the name in a word such as `2|b` or `1:3|b`.
fn multiplicity(word: &str) -> Option<(&str, &str)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    word.split_once('|').filter(|(bounds, name)| !name.is_empty() && bounds.splitn(2, ':').all(is_number))
}

/// Whether a word such as `2|3` is two items, with the bar that starts the secondary ones between them. It is if
/// that is the only bar, and an option `below` shows that `2` is an item.
fn has_a_bar_between_items(items: &str, below: Scan<'_>) -> bool {
    let Some((number, _)) = items.split(' ').find_map(multiplicity) else { return false };
    items.matches('|').count() == 1
        && items.split(' ').all(|word| word != number)
        && below.texts().any(|(_, text)| words(&text, false).any(|word| word == number))
}

fn read_items(text: &str) -> Result<Cover, Error> {
    let names = text.split_whitespace().map(|word| multiplicity(word).map_or(word, |(_, name)| name));
    let names = Vec::from_iter(names).join(" ");
    let (primary, secondary) = names.split_once('|').unwrap_or((&names, ""));
    if secondary.contains('|') || primary.contains(':') {
        let form = "the first line lists the items, with one `|` before any secondary ones, and `:` only as in `1:3|name`";
        return Err(Error(format!("{form}; start a title with `|`")));
    }
    let mut cover = Cover::new(primary.split_whitespace(), secondary.split_whitespace())?;
    for (bounds, name) in text.split_whitespace().filter_map(multiplicity) {
        let (least, most) = bounds.split_once(':').unwrap_or((bounds, bounds));
        let [least, most] = [least, most].map(|digits| digits.parse().unwrap_or(usize::MAX));
        cover
            .set_multiplicity(name, least..=most)
            .map_err(|Error(cause)| Error(format!("in {}, {cause}", excerpt(&format!("{bounds}|{name}")))))?;
    }
    Ok(cover)
}

/// The problem, and the line of each option.
pub(super) fn read(mut scan: Scan<'_>) -> Result<(Cover, Vec<u64>), Fault> {
    let mut is_first = true;
    let (line, mut items) = loop {
        let remedy = "list the items on one line, then each option on its own";
        let (line, text) =
            scan.next().ok_or_else(|| fault(None, format!("there is no problem in it; {remedy}")))?;
        let text = String::from_utf8_lossy(text);
        let all = Vec::from_iter(words(&text, true));
        let is_comment = all.first().is_none_or(|word| word.starts_with("//") || *word == "#" && !is_first);
        let items =
            if is_comment { Vec::new() } else { words(&text, has_the_item_hash(&all, scan)).collect() };
        if !items.is_empty() {
            break (line, items.join(" "));
        }
        is_first &= is_comment;
    };
    check_decoded(line, &items)?;
    if has_a_bar_between_items(&items, scan) {
        items = items.replace('|', " | ");
    }
    let (mut cover, mut lines) = (read_items(&items).map_err(|error| error.at(line))?, Vec::new());
    let (hash_is_item, slashes_start_an_item) = (cover.marks.contains_key("#"), items.contains(" //"));
    for (line, text) in scan.texts() {
        let mut option = words(&text, hash_is_item).peekable();
        if option.peek().is_some_and(|word| slashes_start_an_item || !word.starts_with("//")) {
            if !text.is_ascii() {
                words(&text, hash_is_item).try_for_each(|word| check_decoded(line, word))?;
            }
            cover.add_option(option).map_err(|error| error.at(line))?;
            lines.push(line);
        }
    }
    Ok((cover, lines))
}
