//! The digits that each cell has in some solution.

use backtrail_engine::bits::Values;
use backtrail_engine::{Run, Stop};

use super::query::Queries;
use super::solver::GridSolver;
use crate::Grid;

/// Adds a solution's digits, as bits from 0, to those that each cell has been seen with.
pub(super) fn note(seen: &mut [u32], solution: &Grid) {
    seen.iter_mut().zip(&solution.cells).for_each(|(seen, digit)| *seen |= 1 << (digit - 1));
}

impl GridSolver {
    /// Completes what has been `seen` of each puzzle, cell by cell. One solution shows a digit for every cell, so most
    /// are never asked about.
    pub(super) fn complete_candidates(
        &mut self,
        puzzles: &mut [(&Grid, &mut Vec<u32>)],
        run: &Run,
    ) -> Result<(), Stop> {
        for cell in 0..puzzles.iter().map(|(puzzle, _)| puzzle.cells.len()).max().unwrap_or(0) {
            let (mut owners, mut trials) = (Vec::new(), Vec::new());
            for (owner, (puzzle, seen)) in
                puzzles.iter().enumerate().filter(|(_, (puzzle, _))| puzzle.cells.get(cell) == Some(&0))
            {
                for digit in (puzzle.plausible(cell) & !seen[cell]).members() {
                    owners.push(owner);
                    trials.push(puzzle.with(cell, digit));
                }
            }
            for (owner, tally) in owners.into_iter().zip(self.tally(Queries::Grids(&trials), 1, run)?) {
                tally.solution.inspect(|solution| note(puzzles[owner].1, solution));
            }
        }
        Ok(())
    }
}
