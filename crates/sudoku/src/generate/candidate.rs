//! Taking clues from full grids for as long as their solutions stay unique.

use backtrail_engine::{Order, Random, Run, Stop};

use super::Generator;
use super::fill::random_solution;
use crate::geometry::Geometry;
use crate::solve::query::{Queries, Query};
use crate::solve::solver::GridSolver;
use crate::{Difficulty, Grid};

/// A puzzle that is losing its clues.
struct Candidate {
    puzzle: Grid,
    solution: Grid,
    clues: usize,
    geometry: &'static Geometry,
    /// For each unit, the digits that it has lost, as bits from 1.
    lost: Vec<u32>,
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
        self.clues.as_ref().is_none_or(|wanted| wanted.contains(clues))
            && self.conditions.are_met_by(puzzle, solution)
    }

    /// Makes candidates side by side, so that their proofs share the kernel's lanes.
    pub(super) fn make(
        &self,
        numbers: impl Iterator<Item = u64>,
        orbits: &[Vec<usize>],
        solver: &mut GridSolver,
        run: &Run,
    ) -> Result<Vec<Verdict>, Stop> {
        let geometry = Geometry::of(self.shape);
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
                geometry,
                lost: vec![0; geometry.units.len()],
                untried,
                is_too_hard: false,
            })
        };
        let mut candidates = numbers.map(start).collect::<Result<Vec<_>, Stop>>()?;
        // The last proofs of a large minimal puzzle are long, and far shorter by this order. Under `clues`, a short
        // quota decides which clues stay, so another order would change the puzzles that a seed gives.
        let is_long = self.shape.size() > 9 && self.clues.is_none() && run.heuristics().are_default();
        let run =
            &if is_long { run.with_heuristics(|own| own.order = Some(Order::DomWdeg)) } else { run.clone() };
        loop {
            let mut doubts = Vec::with_capacity(candidates.len());
            for candidate in &mut candidates {
                if let Some(orbit) = self.remove_until_in_doubt(candidate, orbits) {
                    doubts.push((candidate, orbit));
                }
            }
            if doubts.is_empty() {
                break;
            }
            // A second solution must differ from the first in a cell that was just removed.
            let mut queries = Vec::with_capacity(doubts.len());
            for (candidate, orbit) in &doubts {
                for &cell in *orbit {
                    let digit = usize::from(candidate.solution.cells[cell]) - 1;
                    queries.push(Query { grid: &candidate.puzzle, ban: Some((cell, digit)) });
                }
            }
            let mut verdicts = solver.has_solutions(Queries::WithBans(&queries), run)?.into_iter();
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
        // On large grids, minimal puzzles that need no guessing are too rare to wait for.
        let ceiling = Some(self.conditions.hardest())
            .filter(|&difficulty| difficulty < Difficulty::Guessing && self.shape.size() > 9);
        while !candidate.is_too_hard
            && let Some(orbit) = candidate.untried.pop().map(|index| &orbits[usize::from(index)][..])
        {
            if candidate.clues < candidate.fewest_clues + orbit.len() {
                continue;
            }
            candidate.remove(orbit);
            if orbit.iter().all(|&cell| candidate.has_one_option(cell)) {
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
    fn remove(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            let digit = std::mem::take(&mut self.puzzle.cells[cell]);
            self.clues -= 1;
            for &unit in &self.geometry.units_of[cell] {
                self.lost[usize::from(unit)] |= 1 << digit;
            }
        }
    }

    fn restore(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            let digit = self.solution.cells[cell];
            self.clues += usize::from(self.puzzle.cells[cell] == 0);
            self.puzzle.cells[cell] = digit;
            for &unit in &self.geometry.units_of[cell] {
                self.lost[usize::from(unit)] &= !(1 << digit);
            }
        }
    }

    /// Whether only one digit is missing from all the units of a blank cell.
    fn has_one_option(&self, cell: usize) -> bool {
        let units = self.geometry.units_of[cell].iter();
        units.fold(u32::MAX, |options, &unit| options & self.lost[usize::from(unit)]).is_power_of_two()
    }
}
