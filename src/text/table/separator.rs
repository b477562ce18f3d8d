//! Telling which character parts a table's cells.

use super::{Row, rows};
use crate::text::Scan;

/// On a tie the first wins, because names and numbers hold commas more often than they hold the others.
pub(crate) const SEPARATORS: [u8; 4] = *b"\t;|,";
/// The rows that the choice is made from.
const SAMPLED_ROWS: usize = 1000;

/// The one of the [`SEPARATORS`] that divides most rows, or else a space. A title that has a comma does not outvote
/// the rows below it.
pub(crate) fn separator(head: Scan<'_>, is_comment: impl Fn(&[u8]) -> bool) -> u8 {
    let divided = |separator: u8| {
        let sample = rows(head, separator, &is_comment).take(SAMPLED_ROWS).flatten();
        sample.map(|row| is_divided(&row, separator)).collect::<Vec<bool>>()
    };
    let count = |divided: &[bool]| divided.iter().filter(|&&is_divided| is_divided).count();
    let uses = SEPARATORS.into_iter().rev().map(|separator| (separator, divided(separator)));
    match uses.max_by_key(|(_, divided)| count(divided)) {
        Some((best, divided)) if divided.iter().skip(1).any(|&is_divided| is_divided) => best,
        Some((best, first)) if count(&first) == 1 && count(&divided(b' ')) <= 2 => best,
        _ => b' ',
    }
}

/// Whether the separator stands between two things, and not inside quotes or as padding after a comma.
fn is_divided(row: &Row<'_>, separator: u8) -> bool {
    let torn_quotes = row.filled().filter(|cell| cell.matches('"').count() % 2 == 1).count();
    row.filled().count() > 1 && torn_quotes < 2 && !(separator == b'\t' && row.cell(0).ends_with(','))
}
