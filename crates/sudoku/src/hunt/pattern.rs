//! Puzzles whose clues lie on given cells.
//!
//! A random full grid, cut down to a sparse pattern, has thousands of solutions. So each *walk* starts from one, and
//! changes one clue at a time towards fewer solutions. It often accepts a few more, or it would stay in the first hollow.

use backtrail_engine::bits::Values;
use backtrail_engine::{Random, Run, Stop};
use backtrail_message::Message;

use super::crew::{Sink, in_order};
use super::find::{Find, Sieve};
use crate::Grid;
use crate::solve::query::Queries;
use crate::solve::solver::GridSolver;

/// Solutions are counted up to this many.
const MOST_COUNTED: u64 = 4096;
/// A walk that has reached no puzzle ends after so many steps for each clue.
const STEPS_PER_CLUE: usize = 200;
/// The search gives up after this many walks in a row that reach no puzzle.
const MOST_DEAD_ENDS: u64 = 100;

/// Refuses a pattern that is known to have no puzzle.
pub(super) fn check(pattern: &Grid) -> Result<(), Message> {
    let (size, clues, fewest) = (pattern.shape.size(), pattern.clues(), pattern.shape.fewest_clues());
    if clues < fewest {
        let cause = format!(
            "the pattern has {clues} cells, but a {size}x{size} puzzle needs at least {fewest} clues"
        );
        return Err(format!("{cause}; mark each clue with x, and each blank with a dot").into());
    }
    let (box_rows, box_columns) = pattern.shape.boxes();
    for (lines, width, down, across) in [("rows", box_rows, size, 1), ("columns", box_columns, 1, size)] {
        let is_blank = |line: &usize| (0..size).all(|place| pattern.cells[line * down + place * across] == 0);
        let blank = Vec::from_iter((0..size).filter(is_blank));
        if let Some(pair) = blank.windows(2).find(|pair| pair[0] / width == pair[1] / width) {
            let (one, other) = (pair[0] + 1, pair[1] + 1);
            let cause = format!(
                "the pattern has no cell in {lines} {one} and {other}, so a solution could swap them"
            );
            return Err(format!("{cause}; add a cell to one of them").into());
        }
    }
    Ok(())
}

fn walk(
    pattern: &Grid,
    mut random: Random,
    solver: &mut GridSolver,
    run: &Run,
) -> Result<Option<Find>, Stop> {
    let (cells, mut puzzle) =
        (pattern.clue_cells(), Find::full_grid(pattern.shape, &mut random, run)?.puzzle);
    puzzle.cells.iter_mut().zip(&pattern.cells).filter(|&(_, &own)| own == 0).for_each(|(cell, _)| *cell = 0);
    let mut solutions = solver.tally(Queries::GridRefs(&[&puzzle]), MOST_COUNTED, run)?[0].count;
    for _ in 0..STEPS_PER_CLUE * cells.len() {
        if solutions == 1 {
            let solution = solver.tally(Queries::GridRefs(&[&puzzle]), 1, run)?.remove(0).solution;
            return Ok(solution.map(|solution| Find::new(puzzle, solution)));
        }
        let cell = cells[random.below(cells.len())];
        let mut base = puzzle.clone();
        let own = std::mem::take(&mut base.cells[cell]) - 1;
        let others = base.plausible(cell) & !(1 << own);
        let mut changed = Vec::from_iter(others.members().map(|digit| base.with(cell, digit)));
        random.shuffle(&mut changed);
        // Twice the solutions are tolerated in one step of four, three times in one of nine, and so on.
        let tolerated = (solutions * solutions * 1024 / (1 + random.below(1024) as u64)).isqrt();
        let tallies = solver.tally(Queries::Grids(&changed), MOST_COUNTED.min(tolerated + 1), run)?;
        let counted = changed.into_iter().zip(tallies).map(|(grid, tally)| (grid, tally.count));
        if let Some(best) =
            counted.filter(|(_, count)| (1..=tolerated).contains(count)).min_by_key(|&(_, count)| count)
        {
            (puzzle, solutions) = best;
        }
    }
    Ok(None)
}

/// Walk number `k` depends only on the seed and on `k`. The `state` is the number of walks that are done,
/// and of the dead ends at their end.
pub(super) fn run(
    pattern: &Grid,
    sieve: &Sieve,
    state: &[u64],
    run: &Run,
    sink: &mut Sink<'_>,
) -> Result<(), Stop> {
    let (mut done, mut dead_ends) = if let [done, dead_ends] = *state { (done, dead_ends) } else { (0, 0) };
    let work = |number: usize, solver: &mut GridSolver, run: &Run| {
        let find = walk(pattern, Random::new(run.heuristics().seed).fork(number as u64), solver, run)?;
        find.map(|find| sieve.apply(vec![find], solver, run)).transpose()
    };
    in_order(done as usize..usize::MAX, run, &work, &mut |sifted| {
        (done, dead_ends) = (done + 1, if sifted.is_none() { dead_ends + 1 } else { 0 });
        if dead_ends == MOST_DEAD_ENDS {
            return Err(Stop::GaveUp);
        }
        sink(sifted.unwrap_or_default(), &|| vec![done, dead_ends])
    })
}
