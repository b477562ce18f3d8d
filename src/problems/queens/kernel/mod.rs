//! The counting kernels. Each cuts a count into numbered pieces, and counts one piece at a time.

mod join;
mod levels;
mod search;

use super::{Board, MAX_COUNT_SIZE, Method, Variant};
use crate::engine::{Pieces, Search};

/// From this size on, the join is the faster method on every instruction set. Stored files depend on it.
const JOIN_FROM: usize = 17;
/// Up to this solution limit the general engine finishes first, since it goes straight to the bottom.
const SMALL_LIMIT: u64 = 100_000;

/// The pieces of the count of the completions of `given`, if a kernel can and should count them.
pub(super) fn pieces(given: &Board, method: Option<Method>, search: &Search) -> Option<Box<dyn Pieces>> {
    let (size, placed) = (given.size(), given.queens().count());
    if !search.kernels || size > MAX_COUNT_SIZE || search.limit.is_some_and(|limit| limit <= SMALL_LIMIT) {
        return None;
    }
    let is_plain = placed == 0 && given.variant() == Variant::Standard;
    match method.unwrap_or(if is_plain && size >= JOIN_FROM { Method::Join } else { Method::Search }) {
        Method::Join => (size >= join::MIN_SIZE).then(|| Box::new(join::Splits::new(size)) as _),
        Method::Search => {
            (size - placed >= search::MIN_OPEN_ROWS).then(|| Box::new(search::Strips::new(given)) as _)
        }
    }
}
