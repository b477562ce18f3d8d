//! Users' text, written so that no terminal acts on it.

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
