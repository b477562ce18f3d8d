//! Making puzzles.
//!
//! Candidate number `k` depends only on the seed and on `k`: a random full grid, whose clues are then removed
//! in a random order for as long as the solution stays unique. The output is the candidates that meet the
//! request, in order. So it is the same on any number of threads, and a longer run extends a shorter one.

mod fill;
mod symmetry;

use std::ops::{ControlFlow, Range};

use self::fill::random_solution;
pub use self::symmetry::Symmetry;
use crate::engine::{Outcome, Run, Search, Stop, map_in_order};
use crate::number::Random;
use crate::problems::sudoku::solve::chunking::ChunkSize;
use crate::problems::sudoku::solve::geometry::Geometry;
use crate::problems::sudoku::solve::query::Query;
use crate::problems::sudoku::solve::solver::Solver;
use crate::problems::sudoku::{Difficulty, Grid, Shape};

/// A request that cannot be met, or was not met within the generator's limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(String);

/// Makes puzzles that have exactly one solution. By default they are minimal: no clue, or with a symmetry no
/// group of clues, can be spared.
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    shape: Shape,
    symmetry: Symmetry,
    clues: Option<usize>,
    difficulty: Option<Difficulty>,
}

/// Each step of a chunk is one call to the kernel, with one puzzle from each candidate.
const CHUNK_MILLIS: u64 = 20;
/// The general engine gives up on one proof of uniqueness after this many nodes.
const PROOF_NODES: u64 = 1_000_000;

/// The same, on large grids that need not be minimal: the clue stays, and the next is tried.
const QUICK_PROOF_NODES: u64 = 2000;

/// A puzzle that is losing its clues.
struct Candidate {
    puzzle: Grid,
    solution: Grid,
    clues: usize,
    /// The orbits still to be tried, last first.
    untried: Vec<u16>,
    /// Whether a proof of uniqueness ran out of nodes.
    is_too_hard: bool,
}

/// What became of a candidate.
#[expect(clippy::large_enum_variant, reason = "most candidates are accepted")]
enum Verdict {
    /// The puzzle and its solution.
    Accepted(Grid, Grid),
    FellShort,
    TooHard,
}

impl Generator {
    /// A generator of minimal puzzles of this shape.
    pub fn new(shape: Shape) -> Self {
        Self { shape, symmetry: Symmetry::None, clues: None, difficulty: None }
    }

    /// Makes the clues follow a pattern.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Leaves exactly this many clues, minimal or not. As many as there are cells gives full grids.
    pub fn clues(self, clues: usize) -> Self {
        Self { clues: Some(clues), ..self }
    }

    /// Makes only puzzles of this difficulty.
    pub fn difficulty(self, difficulty: Difficulty) -> Self {
        Self { difficulty: Some(difficulty), ..self }
    }

    /// Passes `count` puzzles to `callback`, each with its solution, and returns how many it passed.
    /// They depend on the [`Search::seed`], and not on the threads or the instruction set.
    ///
    /// # Errors
    ///
    /// At once if the request is impossible, and otherwise when too many candidates in a row fall short of it.
    pub fn generate(
        &self,
        count: u64,
        search: &Search,
        mut callback: impl FnMut(&Grid, &Grid) -> ControlFlow<()> + Send,
    ) -> Result<Outcome<u64>, GenerateError> {
        let orbits = self.symmetry.orbits(self.shape.size());
        self.check(&orbits).map_err(GenerateError)?;
        let run = Run::start(search);
        run.monitor().plan(count);
        let can_keep_clues = self.clues.is_some() && self.shape.size() > 9;
        let each = run.with_solution_limit(None).with_quota(if can_keep_clues {
            QUICK_PROOF_NODES
        } else {
            PROOF_NODES
        });
        let (chunk_size, orbits, each) = (&ChunkSize::new(CHUNK_MILLIS), &orbits, &each);
        let (mut next, mut made, mut misses) = (0, 0, 0);
        // Breaks with how the run ends: complete, stopped or failed.
        let mut accept = |verdict| {
            match verdict {
                Verdict::Accepted(puzzle, solution) => {
                    (made, misses) = (made + 1, 0);
                    run.monitor().advance(1);
                    if callback(&puzzle, &solution).is_break() || made == count {
                        return ControlFlow::Break(Ok((made < count).then_some(Stop::Cancelled)));
                    }
                }
                Verdict::FellShort if misses + 1 < self.patience() => misses += 1,
                Verdict::FellShort => return ControlFlow::Break(Err(self.failure(false))),
                Verdict::TooHard => return ControlFlow::Break(Err(self.failure(true))),
            }
            ControlFlow::Continue(())
        };
        // With no condition to meet, every candidate is a puzzle, and none beyond `count` is needed.
        let accepts_all =
            self.difficulty.is_none() && self.clues.is_none_or(|clues| clues == self.shape.cells());
        let last = if accepts_all || count == 0 { count } else { u64::MAX };
        let mut end = Ok(None);
        map_in_order(
            &run,
            || {
                let numbers = next..last.min(next + chunk_size.get() as u64);
                next = numbers.end;
                (!numbers.is_empty()).then_some(numbers)
            },
            || {
                let mut solver = Solver::new(None);
                move |numbers: Range<u64>| {
                    chunk_size.time(numbers.clone().count(), || self.make(numbers, orbits, &mut solver, each))
                }
            },
            |verdicts| {
                let flow = match verdicts {
                    Ok(verdicts) => verdicts.into_iter().try_for_each(&mut accept),
                    Err(stop) => ControlFlow::Break(Ok(Some(stop))),
                };
                flow.map_break(|how| end = how)
            },
        );
        end.map(|stop| run.finish(made, stop))
    }

    /// Refuses what is known to be impossible.
    fn check(&self, orbits: &[Vec<usize>]) -> Result<(), String> {
        let (size, cells) = (self.shape.size(), self.shape.cells());
        let Some(clues) = self.clues else {
            return if size > 16 && self.difficulty.is_none_or(|difficulty| difficulty == Difficulty::Guessing)
            {
                Err("a minimal 25x25 puzzle is out of reach; ask for `.clues(300)` or more, \
                     or for `.difficulty(singles)`"
                    .to_owned())
            } else {
                Ok(())
            };
        };
        // Two digits that are both missing could be swapped; the larger bounds have been proved by exhaustion.
        let fewest = match size {
            _ if self.shape.has_diagonals() => size - 1,
            4 => 4,
            6 => 8,
            9 => 17,
            _ => size - 1,
        };
        let mut is_reachable = vec![false; cells + 1];
        is_reachable[0] = true;
        for orbit in orbits {
            (orbit.len()..=cells).rev().for_each(|sum| is_reachable[sum] |= is_reachable[sum - orbit.len()]);
        }
        if !(fewest..=cells).contains(&clues) {
            Err(format!(
                "no {size}x{size} puzzle with {clues} clues has exactly one solution; ask for {fewest} to {cells}"
            ))
        } else if !is_reachable[clues] {
            Err(format!(
                "{clues} clues cannot have the symmetry {}; change one of the two",
                self.symmetry.name()
            ))
        } else {
            Ok(())
        }
    }

    /// The number of candidates in a row that may fall short: some seconds' worth.
    fn patience(&self) -> u64 {
        match self.shape.size() {
            _ if self.shape == Shape::CLASSIC => 300_000,
            ..=6 => 20_000,
            7..=9 => 2_000,
            10..=12 => 200,
            _ => 10,
        }
    }

    fn failure(&self, is_too_hard: bool) -> GenerateError {
        GenerateError(if is_too_hard {
            format!(
                "gave up: proving a puzzle unique took more than {PROOF_NODES} guesses; ask for more `.clues()`"
            )
        } else {
            format!(
                "gave up: {} tries in a row fell short of the request; relax `.clues()`, `.difficulty()` or `.symmetry()`",
                self.patience()
            )
        })
    }

    /// Makes candidates side by side, so that their proofs share the kernel's lanes.
    fn make(
        &self,
        numbers: Range<u64>,
        orbits: &[Vec<usize>],
        solver: &mut Solver,
        run: &Run,
    ) -> Result<Vec<Verdict>, Stop> {
        let start = |number| {
            let mut random = Random::new(run.heuristics().seed).fork(number);
            let solution = random_solution(self.shape, &mut random, run)?;
            let mut untried: Vec<u16> = (0..orbits.len() as u16).collect();
            random.shuffle(&mut untried);
            Ok(Candidate {
                puzzle: solution.clone(),
                solution,
                clues: self.shape.cells(),
                untried,
                is_too_hard: false,
            })
        };
        let mut candidates = numbers.map(start).collect::<Result<Vec<_>, Stop>>()?;
        loop {
            let mut doubts: Vec<(&mut Candidate, &[usize])> = candidates
                .iter_mut()
                .filter_map(|candidate| {
                    self.remove_until_in_doubt(candidate, orbits).map(|orbit| (candidate, orbit))
                })
                .collect();
            if doubts.is_empty() {
                break;
            }
            // A second solution must differ from the first in a cell that was just removed.
            let queries: Vec<Query<'_>> = doubts
                .iter()
                .flat_map(|(candidate, orbit)| {
                    orbit.iter().map(|&cell| Query {
                        grid: &candidate.puzzle,
                        ban: Some((cell, usize::from(candidate.solution.cells[cell]) - 1)),
                    })
                })
                .collect();
            let mut verdicts = solver.has_solutions(&queries, run)?.into_iter();
            for (candidate, orbit) in &mut doubts {
                for verdict in verdicts.by_ref().take(orbit.len()) {
                    if verdict != Some(false) {
                        candidate.restore(orbit);
                    }
                    candidate.is_too_hard |= verdict.is_none() && self.clues.is_none();
                }
            }
        }
        let judge = |candidate: Candidate| {
            let has_clues = self.clues.is_none_or(|clues| clues == candidate.clues);
            let is_accepted = has_clues
                && !candidate.is_too_hard
                && self.difficulty.is_none_or(|wanted| wanted == Difficulty::of(&candidate.puzzle));
            if is_accepted {
                Verdict::Accepted(candidate.puzzle, candidate.solution)
            } else if candidate.is_too_hard {
                Verdict::TooHard
            } else {
                Verdict::FellShort
            }
        };
        Ok(candidates.into_iter().map(judge).collect())
    }

    /// Removes orbits that the rest plainly implies, up to and including one that takes a search to be sure of.
    fn remove_until_in_doubt<'a>(
        &self,
        candidate: &mut Candidate,
        orbits: &'a [Vec<usize>],
    ) -> Option<&'a [usize]> {
        let geometry = Geometry::of(self.shape);
        // On large grids, minimal puzzles that need no guessing are too rare to wait for.
        let ceiling =
            self.difficulty.filter(|&difficulty| difficulty < Difficulty::Guessing && self.shape.size() > 9);
        while !candidate.is_too_hard
            && let Some(orbit) = candidate.untried.pop().map(|index| &orbits[usize::from(index)][..])
        {
            if candidate.clues < self.clues.unwrap_or(0) + orbit.len() {
                continue;
            }
            orbit.iter().for_each(|&cell| candidate.puzzle.cells[cell] = 0);
            candidate.clues -= orbit.len();
            if orbit.iter().all(|&cell| geometry.free_digits(&candidate.puzzle.cells, cell).is_power_of_two())
            {
                continue;
            }
            match ceiling {
                Some(ceiling) if ceiling.is_enough_for(&candidate.puzzle) => {}
                Some(_) => candidate.restore(orbit),
                None => return Some(orbit),
            }
        }
        None
    }
}

impl Candidate {
    fn restore(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            self.clues += usize::from(self.puzzle.cells[cell] == 0);
            self.puzzle.cells[cell] = self.solution.cells[cell];
        }
    }
}
