//! The counting kernels. Each cuts a count into numbered pieces, and counts one piece at a time.

mod colours;
mod join;
mod levels;
mod search;

use super::{Board, MAX_COUNT_SIZE, Method, Variant};
use crate::engine::{Pieces, Search};

/// Up to this solution limit the general engine finishes first, since it goes straight to the bottom.
const SMALL_LIMIT: u64 = 100_000;

/// The pieces of the count of the completions of `given`, if a kernel can and should count them.
pub(super) fn pieces(given: &Board, method: Option<Method>, search: &Search) -> Option<Box<dyn Pieces>> {
    let (size, open_rows) = (given.size(), given.size() - given.queens().count());
    if !search.kernels || size > MAX_COUNT_SIZE || search.limit.is_some_and(|limit| limit <= SMALL_LIMIT) {
        return None;
    }
    match method.unwrap_or_else(|| fastest_method(given)) {
        Method::Search => {
            (open_rows >= search::MIN_OPEN_ROWS).then(|| Box::new(search::Strips::new(given)) as _)
        }
        Method::Join => (size >= join::MIN_SIZE).then(|| Box::new(join::Splits::new(size)) as _),
        method @ (Method::Colours | Method::ColoursTwin) => {
            Some(Box::new(colours::Colours::new(given, method == Method::ColoursTwin)))
        }
    }
}

/// Unit numbers depend on this choice, so it never depends on the machine.
fn fastest_method(given: &Board) -> Method {
    // Given queens thin out the solutions, which helps the search far more than it helps the colours.
    let colours_win_from = 15 + 2 * given.queens().count().max(1);
    if given.variant() == Variant::Standard && given.size() >= colours_win_from {
        Method::Colours
    } else {
        Method::Search
    }
}
