//! Users' text, written so that neither a terminal nor a shell acts on it.

use std::borrow::Cow;

/// `text` with its control characters spelled out, but for tabs and line feeds. JSON means the same after it.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |letter: char| letter.is_control() && !matches!(letter, '\t' | '\n');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |letter: char| {
        if is_unsafe(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.to_string() }
    };
    text.chars().map(spell).collect::<String>().into()
}

/// One word of a shell command, quoted if it needs to be.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.,/=:".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''")).into()
    }
}

/// The command as a shell would take it, for pages that record how they were made.
pub fn command_line() -> String {
    let arguments =
        crate::invocation::words().skip(1).map(|word| format!(" {}", shell_word(&word.to_string_lossy())));
    "backtrail".to_owned() + &arguments.collect::<String>()
}

/// A row of numbers or plain words, which need no quotes.
pub fn csv_row(fields: impl IntoIterator<Item: ToString>) -> String {
    fields.into_iter().map(|field| field.to_string()).collect::<Vec<_>>().join(",")
}

/// `1 puzzle`, `2 puzzles`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
