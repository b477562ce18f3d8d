//! Small pieces of text: words for a shell, rows, and counts with their nouns.

use std::borrow::Cow;

use backtrail_engine::Scored;

/// One word of a shell command, quoted if it needs to be.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.,/=:".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''")).into()
    }
}

/// Words of a shell command, each quoted if it needs to be.
pub fn shell_words(words: &[String]) -> String {
    Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ")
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

/// How an optimisation stands.
pub fn standing(best: &Scored<()>) -> String {
    format!("best {}, bound {}, gap {:.2}%", best.objective, best.bound, 100.0 * best.gap())
}
