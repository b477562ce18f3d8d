//! Delimited fields, as in CSV.

use std::borrow::Cow;
use std::ops::Range;

/// Text that is UTF-8, or else Latin-1, as older spreadsheets save it.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::Borrowed)
}

/// Finds the fields of `row`, with their quotes. Returns `false` if the row ends inside quotes.
#[inline]
pub(crate) fn split(row: &[u8], delimiter: u8, fields: &mut Vec<Range<usize>>) -> bool {
    fields.clear();
    let mut start = 0;
    loop {
        let mut at = start + row[start..].iter().take_while(|&&byte| byte == b' ').count();
        // A doubled quote closes the quotes and at once opens them again.
        while row.get(at) == Some(&b'"') {
            let Some(length) = memchr::memchr(b'"', &row[at + 1..]) else {
                fields.push(start..row.len());
                return false;
            };
            at += length + 2;
        }
        let end = memchr::memchr(delimiter, &row[at..]).map_or(row.len(), |length| at + length);
        fields.push(start..end);
        if end == row.len() {
            return true;
        }
        start = end + 1;
    }
}

/// A field without the spaces and quotes around it. Quotes inside it are still doubled.
#[inline]
pub(crate) fn bare(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner,
        plain => plain,
    }
}

/// The text that a field stands for.
pub(crate) fn unquote(field: &[u8]) -> String {
    let text = decode(bare(field));
    if field.trim_ascii().starts_with(b"\"") { text.replace("\"\"", "\"") } else { text.into_owned() }
}

/// The text of each field of `row`.
pub(crate) fn parse(row: &[u8], delimiter: u8) -> Vec<String> {
    let mut fields = Vec::new();
    split(row, delimiter, &mut fields);
    fields.into_iter().map(|field| unquote(&row[field])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_protect_delimiters_and_quotes() {
        assert_eq!(parse(br#"a, "b,""c""" ,,5" disk,"#, b','), ["a", r#"b,"c""#, "", r#"5" disk"#, ""]);
        assert!(!split(br#"a,"b"#, b',', &mut Vec::new()));
    }
}
