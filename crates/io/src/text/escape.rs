//! Writing users' text so that it stays text.

use std::borrow::Cow;

/// A CSV field. Text that a spreadsheet would run as a formula gets a leading apostrophe; numbers do not.
pub fn csv(text: &str) -> Cow<'_, str> {
    let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number();
    let text: Cow<'_, str> = if is_formula { format!("'{text}").into() } else { text.into() };
    if text.contains([',', ';', '"', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

/// A JSON string, with its quotes. With `<` escaped, it is safe inside a `<script>` too.
pub fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('<', "\\u003c")
}

/// A Graphviz string, with its quotes.
pub fn dot(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
    )
}

/// Text for an HTML or SVG element or attribute.
pub fn markup(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
    .replace('&', "&amp;")
    .replace('<', "&lt;")
    .replace('>', "&gt;")
    .replace('"', "&quot;")
    .replace('\'', "&#39;")
}

/// Text for a Markdown paragraph or a cell of a table.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.replace(char::is_control, " ").chars() {
        if "\\`*_[]<>|&#!~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A short, printable quotation for an error message.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.chars();
    let start: String =
        characters.by_ref().take(24).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{start}{}`", if characters.next().is_some() { "..." } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let cases =
            [("=1+1", "'=1+1"), (" @x", "' @x"), ("-2+3", "'-2+3"), ("-2.5", "-2.5"), ("a\"b", "\"a\"\"b\"")];
        for (text, field) in cases {
            assert_eq!(csv(text), field);
        }
    }

    #[test]
    fn json_strings_read_back() {
        let text = "a\"b\\c\n\u{1}\u{e9}";
        assert_eq!(serde_json::from_str::<String>(&json(text)).unwrap(), text);
    }
}
