//! All the puzzles that are a few clues away from a given one.

use std::ops::Range;

use backtrail_engine::bits::Values;
use backtrail_engine::{Digest, Run, Stop};
use backtrail_message::{Message, Remedy, message};

use super::crew::{Sink, in_order};
use super::find::{Find, Sieve};
use super::survey::{Base, complete};
use crate::Grid;
use crate::solve::query::Queries;
use crate::solve::solver::GridSolver;

const MOST_REMOVED: usize = 4;
const MOST_ADDED: usize = 3;
/// So many bases are surveyed side by side.
const BASES: usize = 512;

/// The cells of some clues.
pub(super) type Removal = Vec<usize>;

/// The number of ways to choose `count` things out of `all`.
fn choices(all: usize, count: usize) -> usize {
    (0..count).fold(1, |ways, chosen| ways * all.saturating_sub(chosen) / (chosen + 1))
}

/// The ways to choose `count` of a puzzle's clues that have these `numbers`. All the ways among the first few clues are
/// numbered before any that has a later one.
pub(super) fn removals(puzzle: &Grid, count: usize, numbers: Range<usize>) -> Vec<Removal> {
    let clues = puzzle.clue_cells();
    let removal = |mut number: usize| {
        let mut cells = Vec::new();
        for left in (1..=count).rev() {
            let place = (0..).take_while(|&place| choices(place + 1, left) <= number).count();
            number -= choices(place, left);
            cells.push(clues[place]);
        }
        cells
    };
    (numbers.start..numbers.end.min(choices(clues.len(), count))).map(removal).collect()
}

pub(super) fn without(puzzle: &Grid, cells: &[usize]) -> Grid {
    let mut grid = puzzle.clone();
    cells.iter().for_each(|&cell| grid.cells[cell] = 0);
    grid
}

/// What is known of a puzzle without each one of its clues.
pub(super) struct SingleRemovals<'a> {
    puzzle: &'a Grid,
    clues: Vec<usize>,
    bases: Vec<Base>,
    /// The puzzles that have one clue in place of another.
    pub swaps: Vec<Find>,
}

impl<'a> SingleRemovals<'a> {
    pub fn of(puzzle: &'a Grid, solver: &mut GridSolver, run: &Run) -> Result<Self, Stop> {
        let clues = puzzle.clue_cells();
        let mut bases = Vec::from_iter(clues.iter().map(|&cell| Base::new(without(puzzle, &[cell]), 0)));
        let swaps = complete(&mut bases, solver, run)?;
        Ok(Self { puzzle, clues, bases, swaps })
    }

    /// The puzzles that have one clue in place of those of one of the `removals`.
    pub fn one_for(
        &self,
        removals: &[Removal],
        solver: &mut GridSolver,
        run: &Run,
    ) -> Result<Vec<Find>, Stop> {
        let base = |removal: &Removal| {
            let mut base = Base::new(without(self.puzzle, removal), 0);
            let narrower = self.clues.iter().zip(&self.bases).filter(|(cell, _)| removal.contains(cell));
            narrower.for_each(|(_, narrower)| base.inherit(narrower));
            base
        };
        complete(&mut Vec::from_iter(removals.iter().map(base)), solver, run)
    }
}

/// Adds to `finds` the puzzles that are `grid` with so many more clues, at least two, from the `first_cell` on.
fn add_several(
    (grid, first_cell): (&Grid, usize),
    count: usize,
    finds: &mut Vec<Find>,
    solver: &mut GridSolver,
    run: &Run,
) -> Result<(), Stop> {
    let mut bases = Vec::new();
    for cell in (first_cell..grid.cells.len()).filter(|&cell| grid.cells[cell] == 0) {
        for digit in grid.plausible(cell).members() {
            if count == 2 {
                bases.push(Base::new(grid.with(cell, digit), cell + 1));
            } else {
                add_several((&grid.with(cell, digit), cell + 1), count - 1, finds, solver, run)?;
            }
        }
    }
    finds.extend(complete(&mut bases, solver, run)?);
    Ok(())
}

#[derive(Clone, Debug)]
pub(super) struct Vicinity {
    pub remove: usize,
    pub add: usize,
}

impl Vicinity {
    pub fn check(&self) -> Result<(), Message> {
        for (setting, count, most) in [("remove", self.remove, MOST_REMOVED), ("add", self.add, MOST_ADDED)] {
            if count > most {
                return Err(message![Remedy::setting(setting), format!(" must be at most {most}")]);
            }
        }
        Ok(())
    }

    pub fn digest(&self) -> Digest {
        Digest::default().with_all([self.remove as u64, self.add as u64])
    }

    /// How many removals make one stretch of work. Checkpoints count stretches.
    fn stretch_length(&self) -> usize {
        if self.add > 1 { 1 } else { BASES }
    }

    fn neighbours(
        &self,
        puzzle: &Grid,
        removals: &[Removal],
        solver: &mut GridSolver,
        run: &Run,
    ) -> Result<Vec<Find>, Stop> {
        let grids = || removals.iter().map(|removal| without(puzzle, removal));
        match (self.remove, self.add) {
            (_, 0) => {
                let grids = Vec::from_iter(grids());
                let tallies = solver.tally(Queries::Grids(&grids), 2, run)?;
                let tallied = grids.into_iter().zip(tallies);
                Ok(tallied
                    .filter_map(|(grid, tally)| Some(Find::new(grid, tally.only_solution()?)))
                    .collect())
            }
            (0 | 1, 1) => complete(&mut Vec::from_iter(grids().map(|grid| Base::new(grid, 0))), solver, run),
            (_, 1) => SingleRemovals::of(puzzle, solver, run)?.one_for(removals, solver, run),
            _ => {
                let mut finds = Vec::new();
                grids().try_for_each(|grid| add_several((&grid, 0), self.add, &mut finds, solver, run))?;
                Ok(finds)
            }
        }
    }

    /// Its `state` is the number of stretches that are done.
    pub fn run(
        &self,
        puzzles: &[Grid],
        sieve: &Sieve,
        state: &[u64],
        run: &Run,
        sink: &mut Sink<'_>,
    ) -> Result<(), Stop> {
        // The number of each puzzle's first stretch, and then of all.
        let mut starts = vec![0];
        for puzzle in puzzles {
            starts.push(
                starts[starts.len() - 1]
                    + choices(puzzle.clues(), self.remove).div_ceil(self.stretch_length()),
            );
        }
        let (mut done, all) = (state.first().copied().unwrap_or(0), starts[puzzles.len()]);
        run.monitor().plan(all as u64);
        run.monitor().advance(done);
        let work = |number: usize, solver: &mut GridSolver, run: &Run| {
            let place = starts.partition_point(|&start| start <= number) - 1;
            let (puzzle, first) = (&puzzles[place], (number - starts[place]) * self.stretch_length());
            let removals = removals(puzzle, self.remove, first..first + self.stretch_length());
            sieve.apply(self.neighbours(puzzle, &removals, solver, run)?, solver, run)
        };
        in_order(done as usize..all, run, &work, &mut |finds| {
            done += 1;
            run.monitor().advance(1);
            sink(finds, &|| vec![done])
        })
    }
}
