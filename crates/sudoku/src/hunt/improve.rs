//! Searching for the hardest puzzles, or those with the fewest clues, from neighbour to neighbour.
//!
//! Each *round* takes the best few puzzles out of the pool, finds their neighbours, judges those that are new, and puts in
//! the ones that beat the pool's worst. The threads share each of those steps, so their number changes nothing.

use std::collections::HashSet;

use backtrail_engine::bits::Values;
use backtrail_engine::{Digest, Random, Run, Stop};
use backtrail_message::{Message, Remedy, message};

use super::crew::{Sink, Work, in_order};
use super::pool::{LEVEL, Merit, Pool};
use super::survey::{Base, complete};
use super::vicinity::{SingleRemovals, removals, without};
use super::{Aim, Find};
use crate::reasoning::trials::Trier;
use crate::solve::query::Queries;
use crate::solve::solver::GridSolver;
use crate::{Grid, Shape, TrialNeed, reasoning};

const MOST_IN_A_POOL: usize = 100_000;
const HIGHEST_RATING: f64 = 18.99;
/// The pool is this many times as large as the part that one round takes.
const POOL_TO_ROUND: usize = 16;
/// The random [jumps](jump) that are made from each puzzle in a search for the hardest.
const JUMPS: usize = 18;
/// How often a search asks whether to [begin again](Improvement::should_begin_again).
const ROUNDS_PER_ATTEMPT: u64 = 100;
/// An attempt goes on if half its pool has this rating.
const PROMISING_RATING: f64 = 17.3;
/// So many of the given puzzles come in with each of the first rounds.
const GIVEN_AT_ONCE: usize = 256;
/// The search gives up after this many rounds in a row with an empty pool, which happens only on the smallest grids.
const MOST_EMPTY_ROUNDS: u64 = 100;

#[derive(Clone, Debug)]
pub(super) struct Improvement {
    pub aim: Aim,
    pub pool_size: usize,
    /// What a puzzle needs to be reported. Without it, that is the best level so far.
    pub wanted: Option<Merit>,
}

pub(super) fn merit_of_rating(number: f64) -> Merit {
    // A number with two decimals may be a hair above them as a float.
    (LEVEL as f64 * number - 1e-6).ceil() as Merit
}

pub(super) fn merit_of_clues(clues: usize, shape: Shape) -> Merit {
    LEVEL * shape.cells().saturating_sub(clues) as Merit
}

/// What the `work` makes of each number below `count`, in their order, on all threads.
fn share(count: usize, run: &Run, work: &Work<'_>) -> Result<Vec<Find>, Stop> {
    let mut all = Vec::new();
    in_order(0..count, run, work, &mut |finds| {
        all.extend(finds);
        Ok(())
    })?;
    Ok(all)
}

impl Improvement {
    pub fn new(aim: Aim) -> Self {
        // A rating is dear, so a search for the hardest gets through far fewer puzzles.
        let pool_size = if aim == Aim::Hardest { 400 } else { 4000 };
        Self { aim, pool_size, wanted: None }
    }

    /// Refuses what is known to be impossible.
    pub fn check(&self, shape: Shape) -> Result<(), Message> {
        let fewest = shape.fewest_clues();
        if !(1..=MOST_IN_A_POOL).contains(&self.pool_size) {
            Err(message![Remedy::setting("pool"), format!(" must be from 1 to {MOST_IN_A_POOL}")])
        } else if self.aim == Aim::Hardest && self.wanted > Some(merit_of_rating(HIGHEST_RATING)) {
            Err(message![
                format!("no rating is above {HIGHEST_RATING}; lower "),
                Remedy::setting("min_rating")
            ])
        } else if self.aim == Aim::FewestClues && self.wanted > Some(merit_of_clues(fewest, shape)) {
            let cause = format!("no puzzle of this size has fewer than {fewest} clues; raise ");
            Err(message![cause, Remedy::setting("max_clues")])
        } else {
            Ok(())
        }
    }

    pub fn digest(&self) -> Digest {
        Digest::default().with_text(self.aim.name()).with(self.pool_size as u64).with_all(self.wanted)
    }

    /// Its `state` is the [`Pool`].
    pub fn run(
        &self,
        shape: Shape,
        given: &[Grid],
        state: &[u64],
        run: &Run,
        sink: &mut Sink<'_>,
    ) -> Result<(), Stop> {
        let mut pool = Pool::from_numbers(state, shape);
        while pool.empty_rounds < MOST_EMPTY_ROUNDS {
            let finds = self.round(&mut pool, shape, given, run)?;
            pool.empty_rounds = if pool.bar(1) == 0 { pool.empty_rounds + 1 } else { 0 };
            sink(finds, &|| pool.to_numbers())?;
        }
        Err(Stop::GaveUp)
    }

    /// A search for the hardest can wander for ever through a vast family of middling puzzles, and a fresh start seldom does.
    fn should_begin_again(&self, pool: &Pool) -> bool {
        self.aim == Aim::Hardest
            && pool.rounds.is_multiple_of(ROUNDS_PER_ATTEMPT)
            && pool.bar(self.pool_size.div_ceil(2)) <= merit_of_rating(PROMISING_RATING)
    }

    /// Returns the puzzles to report.
    fn round(&self, pool: &mut Pool, shape: Shape, given: &[Grid], run: &Run) -> Result<Vec<Find>, Stop> {
        if given.is_empty() && self.should_begin_again(pool) {
            pool.drop_waiting();
        }
        let (width, bar) = (self.pool_size.div_ceil(POOL_TO_ROUND), pool.bar(self.pool_size));
        let arriving = given.chunks(GIVEN_AT_ONCE).nth(pool.rounds as usize);
        let parents = pool.take_best(if arriving.is_some() { 0 } else { width });
        let random = |number: usize| Random::new(run.heuristics().seed).fork(pool.rounds).fork(number as u64);
        let mut met = match arriving {
            Some(arriving) => share_and_minimise(arriving.len(), run, &|number, solver, run| {
                solved(&arriving[number], solver, run)
            }),
            None if parents.is_empty() => share_and_minimise(width, run, &|number, _, run| {
                Ok(vec![Find::full_grid(shape, &mut random(number), run)?])
            }),
            None => share_and_minimise(parents.len(), run, &|number, solver, run| {
                self.neighbours(&parents[number], bar, random(number), solver, run)
            }),
        }?;
        let mut in_this_round = HashSet::new();
        met.retain(|find| !pool.has_met(find.fingerprint()) && in_this_round.insert(find.fingerprint()));

        // A quick look is a guess, and must not lose a puzzle that was given.
        let quick_bar = if arriving.is_some() { 0 } else { bar };
        let mut judged = share(met.len(), run, &|number, _, run| {
            Ok(Vec::from_iter(self.judge(&met[number], quick_bar, run)?))
        })?;
        judged.iter().for_each(|find| pool.meet(find.fingerprint()));
        judged.retain(|find| merit(find) >= bar);
        pool.add(judged.iter().map(|find| (merit(find), find.puzzle.clone())), self.pool_size);
        pool.rounds += 1;
        let wanted = self.wanted.unwrap_or(pool.record / LEVEL * LEVEL);
        judged.retain(|find| merit(find) >= wanted);
        Ok(judged)
    }

    fn neighbours(
        &self,
        parent: &Grid,
        bar: Merit,
        mut random: Random,
        solver: &mut GridSolver,
        run: &Run,
    ) -> Result<Vec<Find>, Stop> {
        let singly = SingleRemovals::of(parent, solver, run)?;
        let mut finds = match self.aim {
            Aim::FewestClues => singly.one_for(&removals(parent, 2, 0..usize::MAX), solver, run)?,
            Aim::Hardest => {
                // One jump in three leads to more clues, without which the pool would sink to the sparse and barren.
                let removed = [1, 2, 2].into_iter().cycle().take(JUMPS);
                let mut bases = Vec::from_iter(removed.map(|count| jump(parent, count, &mut random)));
                complete(&mut bases, solver, run)?
            }
        };
        finds.extend(singly.swaps);
        finds.retain(|find| find.puzzle != *parent);
        if let Some(need) = TrialNeed::rated(bar).filter(|_| self.aim == Aim::Hardest) {
            let trier = &mut Trier::new(run);
            finds.retain(|find| trier.withstands(&find.puzzle, need));
        }
        Ok(finds)
    }

    /// The puzzle with its rating, if the aim needs one; or `None` if a quick look says that it falls short of the `bar`.
    fn judge(&self, find: &Find, bar: Merit, run: &Run) -> Result<Option<Find>, Stop> {
        if self.aim == Aim::FewestClues {
            return Ok((merit(find) >= bar).then(|| find.clone()));
        }
        let trier = &mut Trier::new(run);
        if TrialNeed::rated(bar).is_some_and(|need| !trier.may_need(&find.puzzle, &find.solution, need)) {
            return Ok(None);
        }
        Ok(Some(Find { rating: Some(reasoning::rate(&find.puzzle, &find.solution, trier)?), ..find.clone() }))
    }
}

fn merit(find: &Find) -> Merit {
    match find.rating {
        Some(rating) => merit_of_rating(rating.number()),
        None => merit_of_clues(find.puzzle.clues(), find.puzzle.shape),
    }
}

/// The `parent` with one clue at random in place of so many of its own.
fn jump(parent: &Grid, count: usize, random: &mut Random) -> Base {
    let mut clues = parent.clue_cells();
    random.shuffle(&mut clues);
    let grid = without(parent, &clues[..count]);
    let blanks = Vec::from_iter((0..grid.cells.len()).filter(|&cell| grid.cells[cell] == 0));
    let cell = blanks[random.below(blanks.len())];
    let digits = Vec::from_iter(grid.plausible(cell).members());
    Base::new(grid.with(cell, digits[random.below(digits.len())]), 0)
}

/// The puzzle, if it has one solution.
fn solved(puzzle: &Grid, solver: &mut GridSolver, run: &Run) -> Result<Vec<Find>, Stop> {
    let tally = solver.tally(Queries::GridRefs(&[puzzle]), 2, run)?.remove(0);
    Ok(Vec::from_iter(tally.only_solution().map(|solution| Find::new(puzzle.clone(), solution))))
}

/// [`share`], with the finds made minimal, which serves either aim, and classified.
fn share_and_minimise(count: usize, run: &Run, work: &Work<'_>) -> Result<Vec<Find>, Stop> {
    share(count, run, &|number, solver, run| {
        let mut finds = work(number, solver, run)?;
        let minimal = solver.minimise(&Vec::from_iter(finds.iter().map(|find| &find.puzzle)), run)?;
        for (find, puzzle) in finds.iter_mut().zip(minimal) {
            find.puzzle = puzzle;
            find.classify(run)?;
        }
        Ok(finds)
    })
}
