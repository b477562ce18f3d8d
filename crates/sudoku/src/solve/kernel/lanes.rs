//! The kernel's search loop: one state in each lane, from any puzzle.
//!
//! States go round: from the *ready* stack into a free lane; through rounds of deduction until they die,
//! are solved or stall; if stalled, onto the *stalled* stack; and once a whole vector of those has gathered,
//! back to the ready stack as two halves each. Guessing by the vectorful makes a careful guess affordable.

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::simd::prelude::*;
use backtrail_engine::{Run, Stop};

use super::digits::Digits;
use super::guess::Survey;
use super::layout::States;
use super::round::Rounds;
use super::stack::Stack;
use crate::Grid;
use crate::solve::query::{Queries, SolutionTally};

/// Turns of the loop between checks of the limits: under a fifth of a millisecond.
const CHECK_EVERY: u64 = 512;
/// No new puzzle starts while this many states are in reserve.
const RESERVE_LIMIT: usize = 1024;
/// The guesses that each solution adds to a puzzle's patience.
const PATIENCE_PER_SOLUTION: u64 = 64;

/// One thread's stacks. The odd capacity keeps the words of a state in different cache sets.
pub(super) struct Workspace {
    ready: Stack<{ 4096 + MAX_LANES }>,
    /// When one solution is enough, or a few of many, the other half of a guess waits here until there is nothing else to do.
    reserve: Stack<{ 4096 + MAX_LANES }>,
    stalled: Stack<{ 3 * MAX_LANES }>,
    books: Vec<Book>,
    /// What the last search left undone at the end of its [`Limits::stint`], each with the index of its puzzle.
    unfinished: Vec<(usize, Grid)>,
    /// Each solution of the last search and the index of its puzzle, if [`Limits::keeps_all`].
    pub solutions: Vec<(usize, [u8; 81])>,
}

/// What is known about one puzzle, besides its [`SolutionTally`].
#[derive(Clone, Copy)]
struct Book {
    /// It is given up at the guess that takes this to 0.
    patience: u64,
    /// Its states need no more work: it has reached the limit, or was given up.
    closed: bool,
}

/// When a search ends early.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The solutions that are enough for one puzzle.
    pub solutions: u64,
    /// The guesses after which a puzzle that finds no solutions is given up.
    pub patience: u64,
    /// After this many solutions of all puzzles together, stalled states are set aside instead of split.
    pub stint: u64,
    /// Whether every solution is kept, and not just each puzzle's first. Most puzzles are then expected to have many.
    pub keeps_all: bool,
}

impl Limits {
    pub(super) fn new(solutions: u64, patience: u64) -> Self {
        Self { solutions, patience, stint: u64::MAX, keeps_all: false }
    }
}

impl Workspace {
    pub(super) fn new() -> Self {
        Self {
            ready: Stack::new(),
            reserve: Stack::new(),
            stalled: Stack::new(),
            books: Vec::new(),
            unfinished: Vec::new(),
            solutions: Vec::new(),
        }
    }

    pub(super) fn take_unfinished(&mut self) -> Vec<(usize, Grid)> {
        std::mem::take(&mut self.unfinished)
    }

    /// Tallies classic puzzles into `tallies`. One that was given up is not [`SolutionTally::is_settled`].
    pub(super) fn search(
        &mut self,
        queries: Queries<'_>,
        limits: Limits,
        run: &Run,
        tallies: &mut Vec<SolutionTally>,
    ) -> Result<(), Stop> {
        run.check()?;
        (self.ready.len, self.reserve.len, self.stalled.len) = (0, 0, 0);
        self.unfinished.clear();
        self.solutions.clear();
        self.books.clear();
        self.books.resize(queries.len(), Book { patience: limits.patience + 1, closed: false });
        tallies.clear();
        tallies.resize_with(queries.len(), || SolutionTally::NONE);
        run.isa().dispatch(LaneSearch {
            space: self,
            queries,
            tallies,
            limits,
            run,
            digits: Digits::default(),
            started: 0,
            nodes: 0,
            solutions: 0,
        })
    }
}

struct LaneSearch<'a> {
    space: &'a mut Workspace,
    queries: Queries<'a>,
    tallies: &'a mut [SolutionTally],
    limits: Limits,
    run: &'a Run,
    digits: Digits,
    /// The number of queries that have been started.
    started: usize,
    /// States made since the last check.
    nodes: u64,
    /// Of all puzzles together.
    solutions: u64,
}

impl Kernel for LaneSearch<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<S: Lanes>(mut self, simd: S) -> Self::Output {
        let mut lanes = States { cells: [[[simd.splat(0); 3]; 3]; 3], puzzle: simd.splat(0) };
        let mut spare = [lanes; 2];
        let mut rounds = Rounds::new(simd);
        let mut busy = 0_u64;
        for turns in 1.. {
            let mut idle = busy ^ u64::below(S::LANES);
            self.make_ready(simd, idle.size(), &mut spare);
            for _ in self.space.ready.len..idle.size() {
                idle.pop_first();
            }
            busy |= idle;
            if busy == 0 {
                break;
            }
            self.space.ready.pop(simd, &mut lanes, Mask::<S>::from_bitmask(simd, idle));

            let verdicts = rounds.deduce(&mut lanes.cells);
            let stalled = verdicts.stalled & Mask::<S>::from_bitmask(simd, busy);
            busy &= !(verdicts.dead | stalled).to_bitmask();
            if stalled.any_true() {
                self.space.stalled.push(simd, &lanes, stalled);
            }
            if turns % CHECK_EVERY == 0 {
                self.run.budget.add_nodes(std::mem::take(&mut self.nodes));
                self.run.check()?;
            }
        }
        self.run.budget.add_nodes(self.nodes);
        Ok(())
    }
}

impl LaneSearch<'_> {
    /// Brings the ready stack up to `wanted` states, if there are so many, and the stalled stack below a vector.
    ///
    /// A new puzzle is preferred to a guess for less than a whole vector, and such a guess to a state in reserve.
    #[inline(always)]
    fn make_ready<S: Lanes>(&mut self, simd: S, wanted: usize, spare: &mut [States<S>; 2]) {
        loop {
            let Workspace { ready, reserve, stalled, .. } = &self.space;
            let is_short = ready.len < wanted;
            let may_start =
                stalled.len < S::LANES && reserve.len < RESERVE_LIMIT && self.started < self.queries.len();
            if is_short && may_start {
                self.start_puzzles(simd, &mut spare[0]);
            } else if stalled.len >= S::LANES || is_short && stalled.len > 0 {
                self.guess(simd, spare);
            } else if is_short && reserve.len > 0 {
                self.recall(simd, &mut spare[0]);
            } else {
                return;
            }
        }
    }

    /// Pushes up to a vector of new puzzles.
    #[inline(always)]
    fn start_puzzles<S: Lanes>(&mut self, simd: S, states: &mut States<S>) {
        let first = self.started;
        let count = S::LANES.min(self.queries.len() - first);
        for lane in 0..count {
            let cells = self.queries.get(first + lane).grid.cells();
            self.digits.write_lane(lane, cells.try_into().expect("a classic grid has 81 cells"));
        }
        self.digits.to_states(simd, states);
        states.puzzle = simd.lane_numbers() + first as u32;
        let ready = &mut self.space.ready;
        let bottom = ready.len;
        ready.push(simd, states, simd.lane_numbers().simd_lt(count as u32));
        for lane in 0..count {
            self.queries
                .get(first + lane)
                .for_each_ban(|cell, digit| ready.strike(bottom + lane, cell, digit));
        }
        self.nodes += count as u64;
        self.started += count;
    }

    /// Takes up to a vector of stalled states. It records the solved ones, and splits the rest unless their
    /// puzzle is closed.
    #[inline(always)]
    fn guess<S: Lanes>(&mut self, simd: S, [states, others]: &mut [States<S>; 2]) {
        let count = self.space.stalled.len.min(S::LANES);
        self.space.stalled.pop_all(simd, states, count);
        let survey = Survey::of(simd, &states.cells);
        let solved = survey.solved(simd).to_bitmask() & u64::below(count);
        if solved != 0 {
            self.record_solutions(simd, states, solved);
        }
        if self.solutions >= self.limits.stint {
            return self.set_aside(states, u64::below(count) ^ solved);
        }

        let Workspace { ready, reserve, books, .. } = self.space;
        let mut wanted = 0;
        // The third vector is the slack that a push writes over.
        let has_room = ready.has_room(3) && reserve.has_room(2);
        for lane in (u64::below(count) ^ solved).members() {
            let puzzle = states.puzzle[lane] as usize;
            let book = &mut books[puzzle];
            book.patience = book.patience.saturating_sub(1);
            if !book.closed && (book.patience == 0 || !has_room) {
                (book.closed, self.tallies[puzzle].is_settled) = (true, false);
            }
            wanted |= u64::from(!book.closed) << lane;
        }
        if wanted != 0 {
            self.nodes += 2 * u64::from(wanted.count_ones());
            survey.guess(simd, &states.cells).split(states, others);
            let wanted = Mask::<S>::from_bitmask(simd, wanted);
            let goes_deep = self.limits.solutions == 1 || self.limits.keeps_all;
            if goes_deep { &mut *reserve } else { &mut *ready }.push(simd, others, wanted);
            ready.push(simd, states, wanted);
        }
    }

    #[cold]
    fn set_aside<S: Lanes>(&mut self, states: &States<S>, lanes: u64) {
        let Workspace { books, unfinished, .. } = self.space;
        let open = lanes.members().filter(|&lane| !books[states.puzzle[lane] as usize].closed);
        unfinished.extend(open.map(|lane| (states.puzzle[lane] as usize, states.grid_in_lane(lane))));
    }

    /// Moves up to a vector of states out of reserve, and drops those whose puzzle is closed.
    #[inline(always)]
    fn recall<S: Lanes>(&mut self, simd: S, states: &mut States<S>) {
        let Workspace { ready, reserve, books, .. } = self.space;
        let count = reserve.len.min(S::LANES);
        reserve.pop_all(simd, states, count);
        let mut wanted = 0;
        for (lane, &puzzle) in states.puzzle.as_slice()[..count].iter().enumerate() {
            wanted |= u64::from(!books[puzzle as usize].closed) << lane;
        }
        ready.push(simd, states, Mask::<S>::from_bitmask(simd, wanted));
    }

    #[inline(always)]
    fn record_solutions<S: Lanes>(&mut self, simd: S, states: &States<S>, mut solved: u64) {
        // As a rule only a puzzle's first solution is kept, so a long count reads no digits.
        if self.limits.keeps_all
            || solved.members().any(|lane| self.tallies[states.puzzle[lane] as usize].count == 0)
        {
            self.digits.set_from_states(simd, states);
        }
        while let Some(lane) = solved.pop_first() {
            let puzzle = states.puzzle[lane] as usize;
            let (book, tally) = (&mut self.space.books[puzzle], &mut self.tallies[puzzle]);
            if !book.closed {
                if tally.count == 0 {
                    // The digits go straight to their place: copying a grid that was just written in pieces is slow.
                    let solution = tally.solution.insert(Grid::classic([0; 81]));
                    self.digits
                        .read_lane(lane, (&mut solution.cells[..]).try_into().expect("it has 81 cells"));
                }
                if self.limits.keeps_all {
                    self.space.solutions.push((puzzle, [0; 81]));
                    self.digits
                        .read_lane(lane, &mut self.space.solutions.last_mut().expect("it was just pushed").1);
                }
                tally.count += 1;
                self.solutions += 1;
                book.patience = book.patience.saturating_add(PATIENCE_PER_SOLUTION);
                book.closed = tally.count >= self.limits.solutions;
            }
        }
    }
}
