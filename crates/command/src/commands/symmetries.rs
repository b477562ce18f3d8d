//! The total and the unique count of N-Queens, from a count of either.

use anyhow::Result;
use backtrail_engine::{Count, Search};
use backtrail_jobs::Gathering;
use backtrail_queens::{Queens, Symmetries};

use crate::terminal::messages;

/// From this size on, the symmetric solutions take long enough to say so.
const SLOW_FROM: usize = 24;

/// Those that a finished `count` holds, as one with `--unique` does.
pub fn stored(count: &Gathering) -> Option<Symmetries> {
    Queens::named(count.instance())?
        .symmetries_in(&Vec::from_iter(count.terms().into_iter().map(|(_, sum)| sum)))
}

/// Those of a finished `count` of an empty board, which came to this `total`. What it does not hold is counted now.
pub fn of(count: &Gathering, total: &Count, is_quiet: bool) -> Result<Option<Symmetries>> {
    let Some(queens) = Queens::named(count.instance()).filter(Queens::has_symmetries) else {
        return Ok(None);
    };
    if let Some(symmetries) = stored(count) {
        return Ok(Some(symmetries));
    }
    if queens.given().size() >= SLOW_FROM && !is_quiet {
        messages::note("counting the symmetric solutions, which a run with --unique would have saved");
    }
    Ok(Some(queens.count_symmetries(total, &Search::new())?))
}

/// What to say if they do not fit together.
pub fn misfit(Symmetries { all, half_turn, quarter_turns, .. }: Symmetries) -> String {
    format!(
        "the total {all} cannot be right: with {half_turn} solutions that a half turn leaves unchanged, and \
         {quarter_turns} for the quarter turns, it must make a multiple of 8; find the wrong unit with `backtrail audit`"
    )
}
