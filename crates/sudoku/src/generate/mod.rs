//! Making puzzles.
//!
//! Candidate number `k` depends only on the seed and on `k`: a random full grid, whose clues are then removed
//! in a random order for as long as the solution stays unique. The output is the candidates that meet the
//! request, in order. So it is the same on any number of threads, and a longer run extends a shorter one.

mod candidate;
pub(super) mod conditions;
pub(super) mod fill;
mod symmetry;

use std::collections::HashSet;
use std::ops::{ControlFlow, Range, RangeInclusive};

use backtrail_engine::{Outcome, Run, Search, Stop, map_in_order};
use backtrail_jobs::Shard;
use backtrail_message::{Message, Remedy, message};

use self::candidate::Verdict;
use self::conditions::Conditions;
pub use self::symmetry::Symmetry;
use crate::solve::chunking::ChunkSize;
use crate::solve::solver::GridSolver;
use crate::{Difficulty, Grid, Shape, Technique};

/// A request that cannot be met, or was not met within the generator's limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(Message);

impl GenerateError {
    /// What it displays, with the remedies as data.
    pub fn to_message(&self) -> Message {
        self.0.clone()
    }
}

/// Makes puzzles that have exactly one solution. By default they are minimal: no clue, or with a symmetry no
/// group of clues, can be spared.
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    shape: Shape,
    symmetry: Symmetry,
    clues: Option<RangeInclusive<usize>>,
    conditions: Conditions,
    is_distinct: bool,
    shard: Shard,
}

type Callback<'a> = dyn FnMut(&Grid, &Grid) -> ControlFlow<()> + Send + 'a;

/// Each step of a chunk is one call to the kernel, with one puzzle from each candidate.
const CHUNK_MILLIS: u64 = 20;
/// The general engine gives up on one proof of uniqueness after this many nodes.
const PROOF_NODES: u64 = 1_000_000;

/// The same, on large grids that need not be minimal: the clue stays, and the next is tried.
const QUICK_PROOF_NODES: u64 = 2000;

impl Generator {
    /// A generator of minimal puzzles of this shape.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            symmetry: Symmetry::None,
            clues: None,
            conditions: Conditions::default(),
            is_distinct: false,
            shard: Shard::WHOLE,
        }
    }

    /// Makes the clues follow a pattern.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Leaves a number of clues that is in this range. Each puzzle aims at one that is drawn from it, minimal or not.
    /// As many as there are cells gives full grids.
    pub fn clues(self, clues: RangeInclusive<usize>) -> Self {
        Self { clues: Some(clues), ..self }
    }

    /// Makes only puzzles that have one of these difficulties.
    pub fn difficulty(mut self, difficulties: &[Difficulty]) -> Self {
        self.conditions.difficulties = difficulties.to_vec();
        self
    }

    /// Makes only puzzles whose hardest technique is one of these.
    pub fn techniques(mut self, techniques: &[Technique]) -> Self {
        self.conditions.techniques = techniques.to_vec();
        self
    }

    /// Makes no puzzle twice, or may. It then remembers each.
    pub fn distinct(self, is_distinct: bool) -> Self {
        Self { is_distinct, ..self }
    }

    /// Makes only this share of the puzzles, from tries that no other share makes. If there is no condition to meet, the
    /// shares in their order are the whole.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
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
        self.run(count, search, &mut callback)
    }

    /// It is not generic, so that it is built once, and with this crate's optimisation.
    fn run(
        &self,
        count: u64,
        search: &Search,
        callback: &mut Callback<'_>,
    ) -> Result<Outcome<u64>, GenerateError> {
        let orbits = self.symmetry.orbits(self.shape.size());
        self.check(&orbits).map_err(GenerateError)?;
        let run = Run::start(search);
        let share = self.shard.stretch(count);
        let count = share.end - share.start;
        run.monitor().plan(count);
        let can_keep_clues = self.clues.is_some() && self.shape.size() > 9;
        let quota = if can_keep_clues { QUICK_PROOF_NODES } else { PROOF_NODES };
        let each = run.with_solution_limit(None).with_quota(quota);
        let (chunk_size, orbits, each) = (&ChunkSize::new(CHUNK_MILLIS), &orbits, &each);
        let (mut next, mut made, mut misses, mut seen) = (0, 0, 0, HashSet::new());
        // Breaks with how the run ends: complete, stopped or failed.
        let mut accept = |verdict| {
            match verdict {
                Verdict::Accepted(puzzle, solution)
                    if !self.is_distinct || seen.insert(puzzle.cells.to_vec()) =>
                {
                    (made, misses) = (made + 1, 0);
                    run.monitor().advance(1);
                    if callback(&puzzle, &solution).is_break() || made == count {
                        return ControlFlow::Break(Ok((made < count).then_some(Stop::Cancelled)));
                    }
                }
                Verdict::TooHard => return ControlFlow::Break(Err(too_hard())),
                _ if misses + 1 < self.patience() => misses += 1,
                _ => return ControlFlow::Break(Err(self.out_of_patience())),
            }
            ControlFlow::Continue(())
        };
        // With no condition to meet, every candidate is a puzzle, and none beyond `count` is needed.
        let is_full = |clues: &RangeInclusive<usize>| *clues.start() == self.shape.cells();
        let accepts_all =
            self.conditions.is_empty() && !self.is_distinct && self.clues.as_ref().is_none_or(is_full);
        let number = |turn: u64| {
            if accepts_all { share.start + turn } else { self.shard.index() + turn * self.shard.count() }
        };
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
                let mut solver = GridSolver::new(None);
                move |numbers: Range<u64>| {
                    chunk_size.time(numbers.clone().count(), || {
                        self.make(numbers.map(number), orbits, &mut solver, each)
                    })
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
    fn check(&self, orbits: &[Vec<usize>]) -> Result<(), Message> {
        let (size, cells) = (self.shape.size(), self.shape.cells());
        self.conditions.check(self.shape)?;
        if self.is_distinct && self.shard.count() > 1 {
            let cause = "a shard cannot know the puzzles of the others; drop ";
            return Err(message![cause, Remedy::setting("distinct"), ", and remove repeats afterwards"]);
        }
        let Some(range) = &self.clues else {
            return if size > 16 && self.conditions.hardest() == Difficulty::Guessing {
                let (clues, singles) = (Remedy::number("clues", 300), Remedy::word("difficulty", "singles"));
                Err(message![
                    "a minimal 25x25 puzzle is out of reach; ask for ",
                    clues,
                    " or more, or for ",
                    singles
                ])
            } else {
                Ok(())
            };
        };
        let fewest = self.shape.fewest_clues();
        let mut is_reachable = vec![false; cells + 1];
        is_reachable[0] = true;
        for orbit in orbits {
            (orbit.len()..=cells).rev().for_each(|sum| is_reachable[sum] |= is_reachable[sum - orbit.len()]);
        }
        let (least, most) = (*range.start(), *range.end());
        let clues = if least == most { least.to_string() } else { format!("{least} to {most}") };
        if least > most {
            Err("the range of clues is empty; give the least first".into())
        } else if let Some(impossible) = [least, most].into_iter().find(|end| !(fewest..=cells).contains(end))
        {
            let cause = format!("no {size}x{size} puzzle with {impossible} clues has exactly one solution");
            Err(format!("{cause}; ask for {fewest} to {cells}").into())
        } else if !is_reachable[least..=most].contains(&true) {
            let symmetry = self.symmetry.name();
            Err(format!("{clues} clues cannot have the symmetry {symmetry}; change one of the two").into())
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

    fn out_of_patience(&self) -> GenerateError {
        let cause = format!("gave up: {} tries in a row fell short of the request; relax ", self.patience());
        let [clues, difficulty, techniques, symmetry] =
            ["clues", "difficulty", "techniques", "symmetry"].map(Remedy::setting);
        let fewer =
            if self.is_distinct { ", or ask for fewer, since there may be no more that differ" } else { "" };
        GenerateError(message![cause, clues, ", ", difficulty, ", ", techniques, " or ", symmetry, fewer])
    }
}

fn too_hard() -> GenerateError {
    let cause = format!("gave up: proving a puzzle unique took more than {PROOF_NODES} guesses");
    GenerateError(message![cause, "; ask for more ", Remedy::setting("clues")])
}
