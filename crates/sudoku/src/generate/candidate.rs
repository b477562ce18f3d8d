//! Taking clues from full grids for as long as their solutions stay unique.

use backtrail_engine::{Random, Run, Stop};

use super::Generator;
use super::fill::random_solution;
use crate::geometry::Geometry;
use crate::solve::query::Query;
use crate::solve::solver::GridSolver;
use crate::{Difficulty, Grid, reasoning};

/// A puzzle that is losing its clues.
struct Candidate {
    puzzle: Grid,
    solution: Grid,
    clues: usize,
    /// It stops at this many clues.
    fewest_clues: usize,
    /// The orbits still to be tried, last first.
    untried: Vec<u16>,
    /// Whether a proof of uniqueness ran out of nodes.
    is_too_hard: bool,
}

/// What became of a candidate.
#[expect(clippy::large_enum_variant, reason = "most candidates are accepted")]
pub(super) enum Verdict {
    /// The puzzle and its solution.
    Accepted(Grid, Grid),
    FellShort,
    TooHard,
}

impl Generator {
    fn accepts(&self, Candidate { puzzle, solution, clues, .. }: &Candidate) -> bool {
        let needs = |technique| self.techniques.contains(&technique);
        self.clues.as_ref().is_none_or(|wanted| wanted.contains(clues))
            && (self.difficulties.is_empty() || self.difficulties.contains(&Difficulty::of(puzzle)))
            && (self.techniques.is_empty() || reasoning::rate(puzzle, solution).technique.is_some_and(needs))
    }

    /// Makes candidates side by side, so that their proofs share the kernel's lanes.
    pub(super) fn make(
        &self,
        numbers: impl Iterator<Item = u64>,
        orbits: &[Vec<usize>],
        solver: &mut GridSolver,
        run: &Run,
    ) -> Result<Vec<Verdict>, Stop> {
        let start = |number| {
            let mut random = Random::new(run.heuristics().seed).fork(number);
            let solution = random_solution(self.shape, &mut random, run)?;
            let mut untried: Vec<u16> = (0..orbits.len() as u16).collect();
            random.shuffle(&mut untried);
            let fewest_clues = self
                .clues
                .as_ref()
                .map_or(0, |range| range.start() + random.below(range.end() - range.start() + 1));
            Ok(Candidate {
                fewest_clues,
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
            if candidate.is_too_hard {
                Verdict::TooHard
            } else if self.accepts(&candidate) {
                Verdict::Accepted(candidate.puzzle, candidate.solution)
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
        let ceiling = Some(self.hardest())
            .filter(|&difficulty| difficulty < Difficulty::Guessing && self.shape.size() > 9);
        while !candidate.is_too_hard
            && let Some(orbit) = candidate.untried.pop().map(|index| &orbits[usize::from(index)][..])
        {
            if candidate.clues < candidate.fewest_clues + orbit.len() {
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
