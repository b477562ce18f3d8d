//! The counting kernel: border units, each searched in vector batches.

mod batch;
mod units;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use self::batch::Batches;
use super::{Board, MAX_COUNT_SIZE};
use crate::engine::{Count, Outcome, Random, Run, Search, Stop};

/// Below this many open rows, a unit has too few rows left to batch.
const MIN_OPEN_ROWS: usize = 8;
/// Up to this solution limit the general engine finishes first, since it goes straight to the bottom.
const SMALL_LIMIT: u64 = 100_000;

/// Whether the kernel can and should count the completions of `given`.
pub(super) fn suits(given: &Board, search: &Search) -> bool {
    search.kernels
        && given.size() <= MAX_COUNT_SIZE
        && given.size() - given.queens().count() >= MIN_OPEN_ROWS
        && search.limit.is_none_or(|limit| limit > SMALL_LIMIT)
}

/// Counts the completions of a board that [`suits`] the kernel.
pub(super) fn count(given: &Board, run: &Run) -> Outcome<Count> {
    let mut units = units::split(given);
    // In a random order, the share of units done is a fair measure of the share of time.
    Random::new(0).shuffle(&mut units);
    run.settings.monitor.plan(units.len() as u64);

    let next = AtomicUsize::new(0);
    let total = Mutex::new((0_u128, None));
    run.on_each_thread(|| {
        let mut batches = Batches::new();
        while let Some(unit) = units.get(next.fetch_add(1, Relaxed)) {
            let mut report = |solutions: u64, nodes: u64| {
                run.add_nodes(nodes);
                let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
                total.0 += u128::from(solutions) * u128::from(unit.weight);
                match run.settings.limit {
                    Some(limit) if total.0 >= limit.into() => Err(Stop::SolutionLimit),
                    _ => run.check(),
                }
            };
            if let Err(stop) = batches.count(&unit.rows(given), run.settings.isa, &mut report) {
                total.lock().unwrap_or_else(PoisonError::into_inner).1 = Some(stop);
                return;
            }
            run.settings.monitor.advance(1);
        }
    });
    let (solutions, stop) = total.into_inner().unwrap_or_else(PoisonError::into_inner);
    run.capped(run.finish(Count::new(solutions), stop))
}
