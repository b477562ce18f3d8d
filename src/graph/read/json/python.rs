//! Respelling Python's lists, tuples and dictionaries as JSON, line for line.

use std::iter::Peekable;
use std::str::Chars;

/// The text after `edges =`, if it starts with an assignment.
pub(super) fn without_assignment(text: &str) -> &str {
    let is_name = |name: &str| name.trim().chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    text.split_once('=').filter(|(name, _)| is_name(name)).map_or(text, |(_, value)| value)
}

/// Copies a string whose opening `quote` has been read.
fn copy_string(letters: &mut Peekable<Chars<'_>>, quote: char, json: &mut String) {
    json.push('"');
    while let Some(letter) = letters.next() {
        match letter {
            _ if letter == quote => return json.push('"'),
            '\\' if letters.next_if_eq(&'\'').is_some() => json.push('\''),
            '\\' => json.extend([letter].into_iter().chain(letters.next())),
            '"' => json.push_str("\\\""),
            _ => json.push(letter),
        }
    }
}

/// JSON itself comes through unchanged, and so does whatever is neither, for the JSON parser to refuse.
pub(super) fn to_json(text: &str) -> String {
    let is_in_word = |letter: &char| letter.is_alphanumeric() || "+-._".contains(*letter);
    let (mut json, mut letters) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '"' | '\'' => copy_string(&mut letters, letter, &mut json),
            '#' => while letters.next_if(|&next| next != '\n').is_some() {},
            '(' => json.push('['),
            ')' | ']' | '}' => {
                let end = json.trim_end().len();
                if json[..end].ends_with(',') {
                    json.remove(end - 1);
                }
                json.push(if letter == '}' { '}' } else { ']' });
            }
            _ if is_in_word(&letter) => {
                let mut word = String::from(letter);
                word.extend(std::iter::from_fn(|| letters.next_if(is_in_word)));
                match word.as_str() {
                    _ if letters.peek() == Some(&':') => json.extend(["\"", &word, "\""]),
                    "True" | "False" => json += &word.to_lowercase(),
                    "None" | "NaN" | "nan" => json += "null",
                    _ => json += &word,
                }
            }
            _ => json.push(letter),
        }
    }
    json
}
