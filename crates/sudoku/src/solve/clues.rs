//! Which clues a puzzle with one solution can spare. Many puzzles go side by side, to share the kernel's lanes.

use backtrail_engine::{Random, Run, Stop};

use super::query::{Queries, Query};
use super::solver::GridSolver;
use crate::Grid;

impl GridSolver {
    /// For each puzzle and one of its clues, whether the solution stays the only one without that clue.
    fn can_spare<'a>(
        &mut self,
        clues: impl Iterator<Item = (&'a Grid, usize)>,
        run: &Run,
    ) -> Result<Vec<bool>, Stop> {
        let without = |(puzzle, cell): (&Grid, usize)| {
            let mut grid = puzzle.clone();
            let digit = usize::from(std::mem::take(&mut grid.cells[cell])) - 1;
            (grid, (cell, digit))
        };
        let trials: Vec<(Grid, (usize, usize))> = clues.map(without).collect();
        // A second solution must have another digit in that cell.
        let queries: Vec<Query<'_>> =
            trials.iter().map(|(grid, ban)| Query { grid, ban: Some(*ban) }).collect();
        Ok(self.tally(Queries::WithBans(&queries), 1, run)?.iter().map(|tally| tally.count == 0).collect())
    }

    /// Each puzzle's clues that could be spared, one at a time.
    pub(crate) fn spare_clues(&mut self, puzzles: &[&Grid], run: &Run) -> Result<Vec<Vec<usize>>, Stop> {
        let all = puzzles
            .iter()
            .flat_map(|&puzzle| puzzle.clue_cells().into_iter().map(move |cell| (puzzle, cell)));
        let mut verdicts = self.can_spare(all, run)?.into_iter();
        let mut spare: Vec<Vec<usize>> = puzzles.iter().map(|puzzle| puzzle.clue_cells()).collect();
        spare.iter_mut().for_each(|cells| cells.retain(|_| verdicts.next() == Some(true)));
        Ok(spare)
    }

    /// Each puzzle without the clues that it can spare, tried in an order that is drawn from the seed.
    pub(crate) fn minimise(&mut self, puzzles: &[&Grid], run: &Run) -> Result<Vec<Grid>, Stop> {
        let untried = |puzzle: &Grid| {
            let mut cells: Vec<usize> = (0..puzzle.cells.len()).collect();
            Random::new(run.heuristics().seed).shuffle(&mut cells);
            cells.retain(|&cell| puzzle.cells[cell] != 0);
            cells
        };
        let mut work: Vec<(Grid, Vec<usize>)> =
            puzzles.iter().map(|&puzzle| (puzzle.clone(), untried(puzzle))).collect();
        loop {
            let mut round: Vec<(&mut Grid, usize)> =
                work.iter_mut().filter_map(|(puzzle, untried)| Some((puzzle, untried.pop()?))).collect();
            if round.is_empty() {
                return Ok(work.into_iter().map(|(puzzle, _)| puzzle).collect());
            }
            let verdicts = self.can_spare(round.iter().map(|(puzzle, cell)| (&**puzzle, *cell)), run)?;
            for ((puzzle, cell), _) in round.iter_mut().zip(verdicts).filter(|&(_, can_spare)| can_spare) {
                puzzle.cells[*cell] = 0;
            }
        }
    }
}
