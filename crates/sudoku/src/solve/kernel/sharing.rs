//! Counting the solutions of one puzzle on every thread.
//!
//! Nobody can tell in advance which parts of a search are large, so the work is cut as it goes. A thread counts for
//! one *stint*, and then hands back the states that it has not finished, as puzzles of their own. These *pieces* wait
//! in a bank for whichever thread is free. No solution is in two pieces, so the counts just add up.

use std::sync::{Condvar, Mutex, PoisonError};

use backtrail_engine::{Run, Stop, lock, unlocked};

use super::lanes::Limits;
use super::{ClassicKernel, PATIENCE};
use crate::Grid;
use crate::solve::query::{Queries, SolutionTally};

/// In solutions: about a millisecond of work. The calling thread does one such stint before it wakes the others.
pub(super) const SHORTEST_STINT: u64 = 1 << 13;
/// Long enough that handing back a few hundred pieces costs little beside them.
const LONGEST_STINT: u64 = 1 << 17;
/// Most pieces are too small to fill the lanes, so a thread takes up to this many.
const PIECES_PER_STINT: usize = 32;

/// What a stint has counted, and the pieces that it leaves, the smallest last.
struct StintResult {
    tally: SolutionTally,
    pieces: Vec<Grid>,
}

impl ClassicKernel {
    /// Counts up to `limit` solutions on all of the run's threads.
    pub(super) fn count_on_each_thread(
        &mut self,
        puzzle: Grid,
        limit: u64,
        run: &Run,
    ) -> Result<SolutionTally, Stop> {
        let progress = self.stint(&[puzzle], SHORTEST_STINT, run)?;
        let bank = Bank {
            state: Mutex::new(PoolState { progress, stints_under_way: 0, stop: None }),
            changed: Condvar::new(),
            limit,
            threads: run.threads.count(),
        };
        if !lock(&bank.state).is_over(limit) {
            run.threads.on_each_thread(&|| {
                let mut kernel = None;
                while let Some(loan) = bank.lend() {
                    let result =
                        kernel.get_or_insert_with(Self::new).stint(&loan.pieces, loan.solutions, run);
                    lock(&bank.state).absorb(result);
                }
            });
        }
        let PoolState { progress: StintResult { tally, .. }, stop, .. } = unlocked(bank.state);
        match stop {
            Some(stop) if tally.count < limit => Err(stop),
            _ => Ok(SolutionTally { count: tally.count.min(limit), ..tally }),
        }
    }

    /// Searches `pieces` until they are finished or have given about this many `solutions`.
    fn stint(&mut self, pieces: &[Grid], solutions: u64, run: &Run) -> Result<StintResult, Stop> {
        let limits = Limits { stint: solutions, ..Limits::new(u64::MAX, PATIENCE) };
        let mut tallies = Vec::new();
        self.0.search(Queries::Grids(pieces), limits, run, &mut tallies)?;
        // The states that were deepest in the search came back first.
        let unfinished = self.0.take_unfinished().into_iter().rev().map(|(_, piece)| piece).collect();
        let mut progress = StintResult { tally: SolutionTally::NONE, pieces: unfinished };
        for (piece, tally) in pieces.iter().zip(tallies) {
            if tally.is_settled {
                progress.tally.absorb(tally);
            } else {
                progress.pieces.extend(self.break_up_trap(piece.clone(), run)?);
            }
        }
        Ok(progress)
    }
}

struct Bank {
    state: Mutex<PoolState>,
    changed: Condvar,
    limit: u64,
    threads: usize,
}

struct PoolState {
    progress: StintResult,
    stints_under_way: usize,
    stop: Option<Stop>,
}

impl PoolState {
    fn is_over(&self, limit: u64) -> bool {
        let is_finished = self.progress.pieces.is_empty() && self.stints_under_way == 0;
        is_finished || self.progress.tally.count >= limit || self.stop.is_some()
    }

    fn absorb(&mut self, stint: Result<StintResult, Stop>) {
        match stint {
            Ok(StintResult { tally, pieces }) => {
                self.progress.tally.absorb(tally);
                self.progress.pieces.extend(pieces);
            }
            Err(stop) => self.stop = self.stop.or(Some(stop)),
        }
    }
}

impl Bank {
    /// Waits for the work of one stint, or for the count to end. Taking the newest pieces keeps the bank small.
    fn lend(&self) -> Option<Loan<'_>> {
        let must_wait =
            |state: &mut PoolState| state.progress.pieces.is_empty() && !state.is_over(self.limit);
        let mut state =
            self.changed.wait_while(lock(&self.state), must_wait).unwrap_or_else(PoisonError::into_inner);
        if state.is_over(self.limit) {
            return None;
        }
        state.stints_under_way += 1;
        let StintResult { tally, pieces } = &mut state.progress;
        let share = pieces.len().div_ceil(self.threads).min(PIECES_PER_STINT);
        // Threads may have to wait for the last stint, so it must be a small part of the count, and of what is missing.
        let solutions = tally.count.min(self.limit - tally.count) / (8 * self.threads as u64);
        let solutions = solutions.clamp(SHORTEST_STINT, LONGEST_STINT);
        Some(Loan { bank: self, pieces: pieces.split_off(pieces.len() - share), solutions })
    }
}

/// The work of one stint. Dropping it wakes the waiting threads, so not even a panic leaves them stuck.
struct Loan<'a> {
    bank: &'a Bank,
    pieces: Vec<Grid>,
    solutions: u64,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        lock(&self.bank.state).stints_under_way -= 1;
        self.bank.changed.notify_all();
    }
}
