//! Telling which character parts a table's cells.

use super::{Row, rows};
use crate::text::Scan;

/// What may part cells, other than spaces. On a tie the first wins, since names and numbers often hold commas.
pub const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
/// The rows that the choice is made from.
const SAMPLED_ROWS: usize = 1000;

/// The one of the [`SEPARATORS`] that divides most rows, or else a space. Titles that have commas do not outvote
/// the rows below them.
pub fn separator(head: Scan<'_>, is_comment: impl Fn(&[u8]) -> bool) -> u8 {
    let sample = |separator: u8| rows(head, separator, &is_comment).take(SAMPLED_ROWS).flatten();
    let uses = |separator: u8| sample(separator).filter(|row| is_divided(row, separator)).count();
    let mut ranked = SEPARATORS.map(|separator| (separator as u8, uses(separator as u8)));
    ranked.sort_by_key(|&(_, divided)| std::cmp::Reverse(divided));
    let (best, divided) = ranked[0];
    let at_the_top = sample(best).take_while(|row| is_divided(row, best)).count();
    let spaced_below = sample(best).skip(at_the_top).filter(|row| row.text().contains(' ')).count();
    let is_only_in_titles = at_the_top == divided && (at_the_top == 0 || spaced_below > at_the_top);
    if is_only_in_titles { b' ' } else { best }
}

/// Whether the separator stands between two things, and not inside quotes or as padding after a comma.
fn is_divided(row: &Row<'_>, separator: u8) -> bool {
    let torn_quotes = row.filled().filter(|cell| cell.matches('"').count() % 2 == 1).count();
    // A sparse matrix may have one thing in each row, as in `,1,`.
    let is_sparse = row.cells.len() > 2 && !row.text().contains(|letter: char| !letter.is_alphanumeric());
    (row.filled().count() > 1 || is_sparse)
        && torn_quotes < 2
        && !(separator == b'\t' && row.cell(0).ends_with(','))
}
