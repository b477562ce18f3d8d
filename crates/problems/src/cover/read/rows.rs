//! The rows of a 0/1 matrix, from a table or from lists in brackets.

use backtrail_io::text::lists::{self, Parser};
use backtrail_io::text::table::{self, Row, cells};
use backtrail_io::text::{Fault, Scan};

use crate::cover::MAX_ITEMS;

/// The rows from which the layout is told.
pub(super) const HEAD_ROWS: usize = 100;

/// An empty cell is a 0.
pub(super) fn bit(cell: &str) -> Option<bool> {
    cells::entry(cell).filter(|own| [0.0, 1.0].contains(own)).map(|own| own == 1.0)
}

pub(super) fn is_written_bit(cell: &str) -> bool {
    !cell.is_empty() && bit(cell).is_some()
}

/// Whether it has two bits or more, and they are at least half of its cells after any label.
pub(super) fn is_mostly_bits(row: &Row<'_>) -> bool {
    let cells = row.cells.get(usize::from(bit(row.cell(0)).is_none())..).unwrap_or_default();
    let bits = cells.iter().filter(|cell| bit(cell).is_some()).count();
    bits >= 2 && 2 * bits >= cells.len() && row.filled().any(is_written_bit)
}

/// Whether the text is more like a matrix than like DLX.
pub(super) fn are_mostly_bits(scan: Scan<'_>) -> bool {
    let head = from_table(scan, table::separator(scan, is_comment))
        .take(HEAD_ROWS)
        .flatten()
        .map(|row| is_mostly_bits(&row));
    let body = Vec::from_iter(head.skip_while(|&is_row| !is_row));
    !body.is_empty() && 2 * body.iter().filter(|&&is_row| is_row).count() >= body.len()
        || start_of_lists(scan).is_some()
}

/// The separator unless the rows are lists, and every row, titles and header included.
pub(super) fn all<'a>(
    scan: Scan<'a>,
) -> Result<(Option<u8>, impl Iterator<Item = Result<Row<'a>, Fault>>), Fault> {
    let lists = start_of_lists(scan).unwrap_or(Scan { rest: &[], ..scan });
    let above = Scan { rest: &scan.rest[..scan.rest.len() - lists.rest.len()], ..scan };
    let separator = table::separator(above, is_comment);
    Ok((lists.rest.is_empty().then_some(separator), from_table(above, separator).chain(from_lists(lists)?)))
}

/// A row of a Markdown table starts with a bar too.
fn is_comment(text: &[u8]) -> bool {
    match text.trim_ascii() {
        [b'|', .., last] => *last != b'|',
        [b'#', b' ', ..] | [b'/', b'/', ..] => true,
        _ => false,
    }
}

fn from_table(scan: Scan<'_>, separator: u8) -> impl Iterator<Item = Result<Row<'_>, Fault>> {
    // A word such as `#rust` may start the header. Below that, it starts a comment, unless it labels some bits.
    let mut is_in_body = false;
    let is_no_comment = move |row: &Result<Row<'_>, Fault>| {
        let Ok(row) = row else { return true };
        is_in_body = is_in_body || is_mostly_bits(row);
        !is_in_body || !row.cell(0).starts_with('#') || row.filled().any(is_written_bit)
    };
    let rows = table::rows(scan, separator, is_comment).map(|row| {
        let mut row = row?;
        if row.cells.len() == 1 && row.is_packed() {
            row.spread_bits();
        }
        if row.cells.len() > 2 * MAX_ITEMS {
            refuse!(row.line, "there are too many columns: the limit is {MAX_ITEMS} items");
        }
        Ok(row)
    });
    rows.filter(is_no_comment)
}

/// Whether the text opens a list of bits, as `[1, 0],` and `array([` do, and a name such as `(0,1)` does not.
fn opens_a_list(text: &[u8]) -> bool {
    let mut parser = Parser::new(text);
    parser.open_call();
    let Some(closer) = parser.open() else { return false };
    let rest = String::from_utf8_lossy(parser.rest);
    let has_only_bits = rest.split(|letter| "[]{},; \t".contains(letter)).all(|word| bit(word).is_some());
    closer != b')' && has_only_bits || lists::opens(parser.rest) || rest.contains("[[")
}

/// The text from the first list on, without any `name =` before it.
fn start_of_lists(scan: Scan<'_>) -> Option<Scan<'_>> {
    let (line, part) = scan.take(HEAD_ROWS).find_map(|(line, text)| {
        let value = text.splitn(2, |&byte| byte == b'=').last()?;
        Some((line, [text, value].into_iter().find(|part| opens_a_list(part))?))
    })?;
    Some(Scan { rest: &scan.rest[part.as_ptr().addr() - scan.rest.as_ptr().addr()..], line })
}

fn from_lists<'a>(mut scan: Scan<'a>) -> Result<impl Iterator<Item = Result<Row<'a>, Fault>>, Fault> {
    let mut rows = lists::document(scan)?;
    while let [only] = rows[..]
        && only.members().iter().any(|member| member.is_bracket())
    {
        rows = only.members();
    }
    Ok(rows.into_iter().map(move |row| {
        scan.advance(row.text.as_ptr().addr() - scan.rest.as_ptr().addr());
        let cells = row.members();
        if !row.is_bracket() || row.key.is_some() || cells.iter().any(|cell| cell.key.is_some()) {
            refuse!(scan.line, "this is not a row; write only lists such as `[1, 0, 1]`");
        }
        let cells = cells.into_iter().map(|cell| cell.string().into()).collect();
        Ok(Row { line: scan.line, cells, is_quoted: false })
    }))
}
