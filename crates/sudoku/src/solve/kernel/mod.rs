//! The 9x9 kernel: one search state in each vector lane.

mod digits;
mod guess;
mod lanes;
mod layout;
mod round;
mod sharing;
mod stack;

use backtrail_engine::bits::Values;
use backtrail_engine::{Run, Stop};

use self::lanes::{Limits, Workspace};
use super::query::{Queries, SolutionTally};
use crate::geometry::Geometry;
use crate::{Grid, Shape};

/// The guesses after which a puzzle is taken for a trap. The hardest known puzzles need a few hundred.
const PATIENCE: u64 = 2048;

/// The guesses allowed for refuting one candidate of a trap.
const TRIAL_PATIENCE: u64 = 4;

/// One thread's kernel.
pub(super) struct ClassicKernel(Workspace);

impl ClassicKernel {
    pub(super) fn new() -> Self {
        Self(Workspace::new())
    }

    /// Counts the solutions of classic puzzles, each up to `limit`, into `tallies`. A long count of one
    /// puzzle uses every thread.
    pub(super) fn tally(
        &mut self,
        queries: Queries<'_>,
        limit: u64,
        run: &Run,
        tallies: &mut Vec<SolutionTally>,
    ) -> Result<(), Stop> {
        if queries.len() == 1 && run.threads.count() > 1 && limit > sharing::SHORTEST_STINT {
            tallies.clear();
            tallies.push(self.count_on_each_thread(queries.get(0).to_grid(), limit, run)?);
            return Ok(());
        }
        self.tally_alone(queries, limit, run, tallies)
    }

    /// [`tally`](Self::tally) on one thread, which also shows the solutions that it meets, each with its query's index.
    /// It shows all that it counts, except for the queries that it returns, which were traps.
    pub(super) fn tally_and_show(
        &mut self,
        queries: Queries<'_>,
        limit: u64,
        run: &Run,
        tallies: &mut Vec<SolutionTally>,
        show: &mut dyn FnMut(usize, &[u8]),
    ) -> Result<Vec<usize>, Stop> {
        self.0.search(queries, Limits { keeps_all: true, ..Limits::new(limit, PATIENCE) }, run, tallies)?;
        self.0.solutions.iter().for_each(|(index, solution)| show(*index, solution));
        let traps = (0..tallies.len()).filter(|&index| !tallies[index].is_settled).collect();
        self.settle_traps(queries, limit, run, tallies).map(|()| traps)
    }

    /// Each query that needs a guess: its index, and its grid as deduction leaves it.
    pub(super) fn narrow(&mut self, queries: Queries<'_>, run: &Run) -> Result<Vec<(usize, Grid)>, Stop> {
        self.0.search(queries, Limits { stint: 0, ..Limits::new(1, PATIENCE) }, run, &mut Vec::new())?;
        Ok(self.0.take_unfinished())
    }

    fn tally_alone(
        &mut self,
        queries: Queries<'_>,
        limit: u64,
        run: &Run,
        tallies: &mut Vec<SolutionTally>,
    ) -> Result<(), Stop> {
        self.0.search(queries, Limits::new(limit, PATIENCE), run, tallies)?;
        self.settle_traps(queries, limit, run, tallies)
    }

    fn settle_traps(
        &mut self,
        queries: Queries<'_>,
        limit: u64,
        run: &Run,
        tallies: &mut [SolutionTally],
    ) -> Result<(), Stop> {
        for (index, tally) in tallies.iter_mut().enumerate().filter(|(_, tally)| !tally.is_settled) {
            *tally = SolutionTally::NONE;
            for part in self.break_up_trap(queries.get(index).to_grid(), run)? {
                if tally.count < limit {
                    let mut of_part = Vec::new();
                    self.tally_alone(Queries::Grids(&[part]), limit - tally.count, run, &mut of_part)?;
                    tally.absorb(of_part.remove(0));
                }
            }
        }
        Ok(())
    }

    /// Shares out the solutions of a puzzle on which guessing got nowhere among parts, to be searched afresh.
    ///
    /// Such a puzzle is sparse, with a small contradiction that guesses elsewhere never reach. Trying every
    /// candidate on its own does reach it. What survives is split on its tightest cell.
    fn break_up_trap(&mut self, mut puzzle: Grid, run: &Run) -> Result<Vec<Grid>, Stop> {
        let geometry = Geometry::of(Shape::CLASSIC);
        let blanks: Vec<usize> = (0..81).filter(|&cell| puzzle.cells[cell] == 0).collect();
        let digits = |puzzle: &Grid, cell| puzzle.allowed(cell) & geometry.free_digits(&puzzle.cells, cell);
        loop {
            let candidates: Vec<(usize, usize)> = blanks
                .iter()
                .flat_map(|&cell| digits(&puzzle, cell).members().map(move |digit| (cell, digit)))
                .collect();
            let trials: Vec<Grid> =
                candidates.iter().map(|&(cell, digit)| puzzle.with(cell, digit)).collect();
            let mut tallies = Vec::new();
            self.0.search(Queries::Grids(&trials), Limits::new(1, TRIAL_PATIENCE), run, &mut tallies)?;
            let mut refuted = candidates
                .iter()
                .zip(tallies)
                .filter(|(_, tally)| tally.is_settled && tally.count == 0)
                .peekable();
            if refuted.peek().is_none() {
                break;
            }
            refuted.for_each(|(&(cell, digit), _)| puzzle.ban(cell, digit));
        }

        let options = |&&cell: &&usize| digits(&puzzle, cell).size().wrapping_sub(2);
        let cell = *blanks.iter().min_by_key(options).expect("a puzzle that needs guesses has a blank");
        Ok(digits(&puzzle, cell).members().map(|digit| puzzle.with(cell, digit)).collect())
    }
}
