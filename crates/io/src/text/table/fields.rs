//! The fields of one row, from text that may be in memory only in part.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::text::Scan;

/// The fields of a row, as bytes.
pub type Fields<'a> = Vec<Cow<'a, [u8]>>;

/// The longest row that may run over several lines: 64 KiB. A quote that is still open by then is a stray.
const MAX_QUOTED: usize = 1 << 16;

thread_local! {
    /// The latest separator's parser. Building one fills its tables, which is too much to do for each row.
    static PARSER: RefCell<(u8, Reader)> = RefCell::new((b',', Reader::new()));
}

/// Why there is no row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoRow {
    /// The text ends before the row does.
    Unfinished,
    /// A quote opens a field that is not properly closed.
    StrayQuote,
}

/// Puts the fields of the next row in `fields`, without the spaces and quotes around them, and moves past it.
///
/// Fields with nothing to unescape are borrowed from the text. The CSV parser copies each byte, which takes as long as
/// solving an easy Sudoku, so it gets only the rest. A run of spaces is one separator.
#[inline]
pub fn next_fields<'a>(scan: &mut Scan<'a>, separator: u8, fields: &mut Fields<'a>) -> Result<(), NoRow> {
    fields.clear();
    let mut after = *scan;
    let (_, line) = after.next().ok_or(NoRow::Unfinished)?;
    let mut start = 0;
    for end in memchr::memchr_iter(separator, line).chain([line.len()]) {
        match line[start..end].trim_ascii() {
            [b'"', inner @ .., b'"'] if memchr::memchr(b'"', inner).is_none() => fields.push(inner.into()),
            [b'"', ..] => return quoted_fields(scan, &line[start..], separator, fields),
            [] if separator == b' ' => {}
            plain => fields.push(plain.into()),
        }
        start = end + 1;
    }
    *scan = after;
    Ok(())
}

/// The rest of a row, `from` a field that has separators, quotes or line breaks inside its quotes.
fn quoted_fields<'a>(
    scan: &mut Scan<'a>,
    from: &[u8],
    separator: u8,
    fields: &mut Fields<'a>,
) -> Result<(), NoRow> {
    let mut at = from.as_ptr().addr() - scan.rest.as_ptr().addr();
    let text = &scan.rest[..scan.rest.len().min(at + from.len() + MAX_QUOTED)];
    PARSER.with_borrow_mut(|(own_separator, parser)| {
        if std::mem::replace(own_separator, separator) != separator {
            *parser = ReaderBuilder::new().delimiter(separator).build();
        }
        parser.reset();
        let (mut field, mut piece, mut start) = (Vec::new(), [0; 256], at);
        loop {
            if at == start {
                let is_padding = |&&byte: &&u8| byte == b' ' || byte == b'\t' && separator != b'\t';
                at += text[at..].iter().take_while(is_padding).count();
            }
            if at == text.len() {
                return Err(if at == scan.rest.len() { NoRow::Unfinished } else { NoRow::StrayQuote });
            }
            let (result, read, written) = parser.read_field(&text[at..], &mut piece);
            field.extend(&piece[..written]);
            at += read;
            let ReadFieldResult::Field { record_end } = result else { continue };
            let source = text[start..at - 1].trim_ascii();
            // The parser forgives text after a closing quote. Across lines, that is another row's opening quote.
            let is_well_formed = source.ends_with(b"\"") && quotes(source) == 2 + 2 * quotes(&field);
            // So is a quote with a word right after it, as in `"a,b,"c,d"`.
            let closing = source.iter().skip(1).skip_while(|&&byte| byte != b'"');
            let runs_on = source.starts_with(b"\"") && closing.skip(1).take(1).any(u8::is_ascii_alphanumeric);
            if !is_well_formed && (runs_on || memchr::memchr2(b'\n', b'\r', source).is_some()) {
                return Err(NoRow::StrayQuote);
            }
            let is_quoted = source.starts_with(b"\"");
            if separator != b' ' || !source.is_empty() {
                fields.push(if is_quoted { with_plain_breaks(&field).into() } else { source.into() });
            }
            field.clear();
            start = at;
            if record_end {
                scan.advance(at - 1);
                scan.next();
                return Ok(());
            }
        }
    })
}

fn quotes(text: &[u8]) -> usize {
    memchr::memchr_iter(b'"', text).count()
}

/// The text with LF for each CRLF or CR.
fn with_plain_breaks(text: &[u8]) -> Vec<u8> {
    let is_kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || text.get(at + 1) != Some(&b'\n');
    text.iter()
        .enumerate()
        .filter(is_kept)
        .map(|(_, &byte)| if byte == b'\r' { b'\n' } else { byte })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(text: &str) -> Result<(Vec<String>, u64), NoRow> {
        let (mut scan, mut fields) = (Scan::new(text.as_bytes()), Vec::new());
        next_fields(&mut scan, b',', &mut fields)?;
        Ok((fields.iter().map(|field| String::from_utf8_lossy(field).into_owned()).collect(), scan.line))
    }

    #[test]
    fn quotes_protect_separators_quotes_and_line_breaks() {
        let (fields, line) = row("a, \"b,\"\"c\"\"\",,5\" disk,\"d\r\ne\",\r\nnext\n").unwrap();
        assert_eq!(fields, ["a", "b,\"c\"", "", "5\" disk", "d\ne", ""]);
        assert_eq!(line, 3);
    }

    #[test]
    fn an_open_quote_waits_for_more_or_is_a_stray() {
        assert_eq!(row("a,\"b\nc,d\n"), Err(NoRow::Unfinished));
        assert_eq!(row("\"a,b,\"c,d\"\n"), Err(NoRow::StrayQuote));
        assert_eq!(row("a,\"b\n\"c\",d\n"), Err(NoRow::StrayQuote));
        assert_eq!(row(&format!("a,\"b\n{}", "c,d\n".repeat(MAX_QUOTED))), Err(NoRow::StrayQuote));
    }
}
