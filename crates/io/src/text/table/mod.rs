//! Tables: CSV, TSV, Markdown, and words between spaces. Every reader of one follows the same rules.
//!
//! - [`separator()`] is the one that most rows use.
//! - [`rows`] leaves out comments, and rows with nothing in them.
//! - [`heading()`] parts the titles and the header from the data.

pub mod cells;
mod fields;
mod heading;
mod separator;

use std::borrow::Cow;

pub use self::fields::{Fields, NoRow, next_fields};
pub use self::heading::{Heading, RowRole, heading};
pub use self::separator::{SEPARATORS, separator};
use super::{Fault, Scan, fault};

/// The fault of a [`NoRow::StrayQuote`].
pub const STRAY_QUOTE: &str = "a quoted field is never closed; add the missing `\"`";

/// The cells of a row, without the spaces and quotes around them.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The line that it starts on.
    pub line: u64,
    /// Its cells, empty ones included.
    pub cells: Vec<Cow<'a, str>>,
    /// Whether it has quotes, which vouch for its text.
    pub is_quoted: bool,
}

impl Row<'_> {
    /// A cell past the end is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// The cells that are not empty.
    #[inline]
    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to the last one that is filled.
    #[inline]
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether it is bits with no separators, such as `0110`.
    pub fn is_packed(&self) -> bool {
        self.width() == 1 && self.cell(0).bytes().all(|bit| b"01".contains(&bit))
    }

    /// Gives each bit of a [packed](Self::is_packed) row a cell.
    pub fn spread_bits(&mut self) {
        self.cells = self.cell(0).bytes().map(|bit| if bit == b'1' { "1" } else { "0" }.into()).collect();
    }

    /// Its cells in one line, for a message.
    pub fn text(&self) -> String {
        self.filled().collect::<Vec<_>>().join(" ")
    }
}

/// Whether a row has nothing in any field, is a rule such as Markdown's `|---|---|`, or is Excel's `sep=;`.
#[inline]
pub fn is_empty(fields: &[Cow<'_, [u8]>]) -> bool {
    let is_drawn = |field: &Cow<'_, [u8]>| field.iter().all(|byte| b"-=+: ".contains(byte));
    let is_rule = |field: &Cow<'_, [u8]>| field.windows(3).any(|part| part == b"---" || part == b"===");
    fields.iter().all(|field| field.is_empty())
        || fields.len() > 1 && fields.iter().all(is_drawn) && fields.iter().any(is_rule) && !is_lone(fields)
        || fields[0].starts_with(b"sep=") && fields.concat().len() <= "sep=;".len()
}

/// One long run of dashes beside empty fields is a value, such as an empty Sudoku, and no rule.
fn is_lone(fields: &[Cow<'_, [u8]>]) -> bool {
    fields.iter().filter(|field| !field.is_empty()).count() == 1
}

/// The rows that are not [empty](is_empty), and do not start on a line that `is_comment`. A stray quote costs only
/// its own line. Rows that the text ends in are faults, so the last line needs its ending.
pub fn rows<'a>(
    mut scan: Scan<'a>,
    separator: u8,
    mut is_comment: impl FnMut(&[u8]) -> bool,
) -> impl Iterator<Item = Result<Row<'a>, Fault>> {
    let mut fields = Fields::new();
    std::iter::from_fn(move || {
        loop {
            let mut below = scan;
            let (line, text) = below.next()?;
            if is_comment(text) {
                scan = below;
            } else if next_fields(&mut scan, separator, &mut fields).is_err() {
                scan = below;
                return Some(Err(fault(line, STRAY_QUOTE)));
            } else if !is_empty(&fields) {
                let cells = fields.drain(..).map(decoded).collect();
                return Some(Ok(Row { line, cells, is_quoted: text.contains(&b'"') }));
            }
        }
    })
}

/// The cells of a piece of text, such as a list of names inside one cell of a table.
pub fn split(line: u64, text: &str, separator: u8) -> Result<Vec<String>, Fault> {
    let (text, mut fields) = (format!("{text}\n"), Fields::new());
    let mut scan = Scan::new(text.as_bytes());
    if next_fields(&mut scan, separator, &mut fields).is_err() || !scan.rest.is_empty() {
        return Err(fault(line, STRAY_QUOTE));
    }
    Ok(fields.into_iter().map(|field| decoded(field).into_owned()).collect())
}

/// The text with `_` for each byte between two quotes, so that a search for a mark finds only those outside them.
pub fn mask_quoted(text: &str) -> Cow<'_, str> {
    if !text.contains('"') {
        return text.into();
    }
    let parts: Vec<&str> = text.split('"').collect();
    let mask = |(index, part): (usize, &&str)| {
        if index % 2 == 1 && index + 1 < parts.len() { "_".repeat(part.len()) } else { (*part).to_owned() }
    };
    Vec::from_iter(parts.iter().enumerate().map(mask)).join("\"").into()
}

#[inline]
fn decoded(field: Cow<'_, [u8]>) -> Cow<'_, str> {
    match field {
        Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_comment(line: &[u8]) -> bool {
        line.starts_with(b"# ")
    }

    /// Each row as `line:cell/cell`.
    fn outline(text: &str) -> Vec<String> {
        let scan = Scan::new(text.as_bytes());
        let spell = |row: Result<Row<'_>, Fault>| match row {
            Ok(row) => format!("{}:{}", row.line, row.cells.join("/")),
            Err(fault) => format!("{}!", fault.line.unwrap()),
        };
        rows(scan, separator(scan, is_comment), is_comment).map(spell).collect()
    }

    #[test]
    fn the_separator_is_that_of_most_rows() {
        for (text, expected) in [
            ("a,b\n", b','),
            ("a b\nc d\n", b' '),
            ("a;1,5\nb;2,5\n", b';'),
            ("a,\tb\nc,\td\n", b','),
            ("\"a,b\" c\n\"d,e\" f\n", b' '),
            ("# x; y\n# x; y\na|b\n", b'|'),
            ("Roads; all\na,b\nc,d\n", b','),
            ("Roads, all\nMay, 2020\na b\nc d\ne f\n", b' '),
            ("New York,Hull\nIsle\nOld Isle\n", b','),
        ] {
            assert_eq!(separator(Scan::new(text.as_bytes()), is_comment), expected, "{text:?}");
        }
    }

    #[test]
    fn rows_keep_their_lines_and_leave_out_what_is_empty() {
        assert_eq!(outline("sep=;\r\na; \"b;\nc\"\r\n;\r\n\r\n# x\r\nd;\r\n"), ["2:a/b;\nc", "7:d/"]);
        assert_eq!(outline("| a | b |\n|---|:-:|\n| - | c |\n"), ["1:/a/b/", "3:/-/c/"]);
        assert_eq!(outline("a,b\n\"c,d\ne,f\n"), ["1:a/b", "2!", "3:e/f"]);
    }

    #[test]
    fn the_caller_decides_a_doubtful_header_but_not_a_title() {
        let all: Vec<Row<'_>> = rows(Scan::new(b"title\nx,y\na,b\n"), b',', is_comment).flatten().collect();
        let part = |has_header| {
            let role = |row: &Row<'_>, _: &[Row<'_>]| {
                if row.width() == 1 { RowRole::Title } else { RowRole::HeaderOrData }
            };
            heading(&all, has_header, role).map(|parts| (parts.header.map(|row| row.line), parts.body.len()))
        };
        assert_eq!((part(Some(true)).unwrap(), part(Some(false)).unwrap()), ((Some(2), 1), (None, 2)));
        assert_eq!(part(None).unwrap_err().line, Some(2));
    }

    #[test]
    fn a_mask_hides_only_what_is_between_two_quotes() {
        assert_eq!(mask_quoted("\"a:\u{e9}\": \"b\"\"c\" 5\" #"), "\"____\": \"_\"\"_\" 5\" #");
    }
}
