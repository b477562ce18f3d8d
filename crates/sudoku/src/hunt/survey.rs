//! Which one further clue gives a grid, called a *base*, exactly one solution.
//!
//! Asking the solver about each candidate would take hundreds of searches. But a candidate that is in two solutions of the
//! base is no such clue, and each solution that turns up has a candidate in every cell. Two that differ only in a small
//! unavoidable set thus settle nearly every cell at once. So every solution is noted, and the solver is only asked about
//! the candidates that have not been seen twice.

use backtrail_engine::bits::Values;
use backtrail_engine::{Run, Stop};

use super::Find;
use crate::Grid;
use crate::geometry::Geometry;
use crate::solve::query::Queries;
use crate::solve::solver::GridSolver;

/// Before any question, so many solutions of each base are looked at. For many, that is all there are.
const FIRST_LOOK: u64 = 32;

/// What has been seen of a candidate: one of these, or the tag of the one solution that it is in. Two solutions may have
/// the same tag, which only costs a question.
type Sighting = u16;
const UNSEEN: Sighting = 0;
const SEEN_TWICE: Sighting = 1;

/// A grid that is to get one more clue.
pub(super) struct Base {
    grid: Grid,
    /// By cell, and then by digit.
    sightings: Vec<Sighting>,
    /// For each cell, the digits that are still in question, as bits from 0.
    open: Vec<u32>,
    /// No cell before this is in question.
    next_cell: usize,
}

impl Base {
    /// The clue may go in the `first_cell` or a later one.
    pub fn new(grid: Grid, first_cell: usize) -> Self {
        let sightings = vec![UNSEEN; grid.cells.len() * grid.shape.size()];
        Self {
            open: Geometry::of(grid.shape).all_free_digits(&grid.cells),
            grid,
            sightings,
            next_cell: first_cell,
        }
    }

    /// Takes over what is known of a base that has all of this one's clues, since its solutions are this one's too.
    pub fn inherit(&mut self, other: &Self) {
        for (own, &its) in self.sightings.iter_mut().zip(&other.sightings) {
            let one = if *own == UNSEEN { its } else { *own };
            *own = if its == UNSEEN || its == one { one } else { SEEN_TWICE };
        }
    }

    fn note(&mut self, solution: &[u8]) {
        let words = solution.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let hash = words
            .fold(0, |hash: u64, word| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let tag = ((hash >> 48) as Sighting).max(SEEN_TWICE + 1);
        for (of_cell, &digit) in self.sightings.chunks_exact_mut(self.grid.shape.size()).zip(solution) {
            let sighting = &mut of_cell[usize::from(digit) - 1];
            *sighting = if *sighting == UNSEEN || *sighting == tag { tag } else { SEEN_TWICE };
        }
    }

    /// Once all the solutions have been seen, a candidate that is in none needs no question.
    fn close_unseen(&mut self) {
        for (open, of_cell) in self.open.iter_mut().zip(self.sightings.chunks(self.grid.shape.size())) {
            *open &= of_cell.iter().rfold(0, |seen, &sighting| seen << 1 | u32::from(sighting != UNSEEN));
        }
    }

    /// Nor does one that is missing from a `narrowed` grid, which has the same solutions.
    fn close_all_but(&mut self, narrowed: &Grid) {
        self.open.iter_mut().enumerate().for_each(|(cell, open)| *open &= narrowed.allowed(cell));
    }

    /// The grid with the next candidate that has not been seen twice.
    fn next_question(&mut self) -> Option<Grid> {
        loop {
            let cell = self.next_cell;
            match self.open.get_mut(cell)?.pop_first() {
                Some(digit) if self.sightings[cell * self.grid.shape.size() + digit] != SEEN_TWICE => {
                    return Some(self.grid.with(cell, digit));
                }
                Some(_) => {}
                None => self.next_cell += 1,
            }
        }
    }
}

/// Every puzzle with one solution that is one of the `bases` with one more clue: base by base, and then cell by cell.
pub(super) fn complete(bases: &mut [Base], solver: &mut GridSolver, run: &Run) -> Result<Vec<Find>, Stop> {
    let mut grids = Vec::from_iter(bases.iter().map(|base| base.grid.clone()));
    let mut note = |number: usize, solution: &[u8]| bases[number].note(solution);
    let glimpses = solver.show_solutions(Queries::Grids(&grids), FIRST_LOOK, run, &mut note)?;
    for (base, _) in bases.iter_mut().zip(glimpses).filter(|(_, glimpse)| glimpse.has_shown_all) {
        base.close_unseen();
    }
    for (number, narrowed) in solver.narrow(Queries::Grids(&grids), run)? {
        bases[number].close_all_but(&narrowed);
    }

    let (mut finds, mut owners) = (vec![Vec::new(); bases.len()], Vec::new());
    // Early answers settle many candidates, and late ones few, so later passes ask more at a time.
    for pass in 0.. {
        owners.clear();
        grids.clear();
        for (owner, base) in bases.iter_mut().enumerate() {
            grids.extend(std::iter::from_fn(|| base.next_question()).take(1 + pass / 4));
            owners.resize(grids.len(), owner);
        }
        if grids.is_empty() {
            break;
        }
        let mut note = |number: usize, solution: &[u8]| bases[owners[number]].note(solution);
        let glimpses = solver.show_solutions(Queries::Grids(&grids), 2, run, &mut note)?;
        for ((&owner, puzzle), glimpse) in owners.iter().zip(&grids).zip(glimpses) {
            finds[owner].extend(glimpse.only_solution.map(|solution| Find::new(puzzle.clone(), solution)));
        }
    }
    Ok(finds.into_iter().flatten().collect())
}
