//! The counting kernels. Each cuts a count into numbered pieces, and counts one piece at a time.

mod colours;
mod join;
mod levels;
mod search;

use backtrail_engine::{Pieces, Run};

use super::{Board, MAX_COUNT_SIZE, Method, Variant, torus};

/// From this size on, counting by colours is fastest.
const COLOURS_FROM: usize = 17;
/// Up to this solution limit the general engine finishes first, since it goes straight to the bottom.
const SMALL_LIMIT: u64 = 100_000;

/// The pieces of the count of the completions of `given`, if a kernel can and should count them.
pub(super) fn pieces(given: &Board, method: Option<Method>, run: &Run) -> Option<Box<dyn Pieces>> {
    let (size, open_rows) = (given.size(), given.size() - given.queens().count());
    if !run.uses_kernels()
        || torus::is_ruled_out(given)
        || size > MAX_COUNT_SIZE
        || run.solution_limit().is_some_and(|limit| limit <= SMALL_LIMIT)
    {
        return None;
    }
    match method.unwrap_or_else(|| fastest_method(given, run)) {
        Method::Search => {
            (open_rows >= search::MIN_OPEN_ROWS).then(|| Box::new(search::Strips::new(given)) as _)
        }
        Method::Join => (size >= join::MIN_SIZE).then(|| Box::new(join::Splits::new(size)) as _),
        method @ (Method::Colours | Method::ColoursTwin) => {
            let is_twin = method == Method::ColoursTwin;
            (size >= colours::MIN_SIZE).then(|| Box::new(colours::Colours::new(given, is_twin)) as _)
        }
    }
}

/// Unit numbers depend on this choice, so it never depends on the machine.
pub(super) fn default_method(given: &Board) -> Method {
    // Each further given queen thins out the solutions, which helps the search far more than the colours.
    let is_large = given.size() >= COLOURS_FROM + 2 * given.queens().count().saturating_sub(1);
    if given.variant() == Variant::Standard && is_large { Method::Colours } else { Method::Search }
}

/// The default method, unless a limit ends the count early. A count in units has no limit.
fn fastest_method(given: &Board, run: &Run) -> Method {
    // The search finds about this many solutions while the colours are still on their first piece.
    let is_soon_over = run.solution_limit().is_some_and(|limit| limit < (1 << given.size()) / 16);
    if is_soon_over { Method::Search } else { default_method(given) }
}
