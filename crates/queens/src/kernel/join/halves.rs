//! Listing the ways to fill half a board with queens in given columns.
//!
//! The search runs from the edge to the middle, so the diagonals that it ends with are those that matter.
//!
//! It also drops halves whose pattern is below the split's. A state that is still level with that pattern
//! carries its *home*: the columns on the side of its first queen. A state that is above it has no home.

use backtrail_engine::simd::prelude::*;
use backtrail_engine::{CheckIn, Stop};

use super::list::Buffer;
use super::split::Half;
use crate::kernel::levels::{BATCH, Level, Levels};

/// Nodes between check-ins: about a millisecond.
pub(super) const CHECK_IN_EVERY: u64 = 1 << 19;

/// A child is kept only if this many rows after its next one still have a safe square.
const LOOKAHEAD: usize = 2;

/// A state is its untried columns, its free columns, its two sets of diagonals and its home.
const WORDS: usize = 5;

/// One thread's memory for listing one half.
#[derive(Default)]
pub(super) struct Lister {
    levels: Levels<WORDS>,
    /// The halves whose pattern is above the split's.
    pub above: Buffer,
    /// The halves whose pattern equals it.
    pub level: Buffer,
}

impl Lister {
    /// Lists the halves unless there are more than `capacity`. Returns whether they fit.
    #[inline(never)]
    pub(super) fn list<S: Lanes>(
        &mut self,
        simd: S,
        half: &Half,
        capacity: usize,
        check_in: CheckIn<'_>,
    ) -> Result<bool, Stop> {
        (self.above.len, self.level.len) = (0, 0);
        let roots = self.levels.start(half.rows);
        for home in half.sides() {
            roots.push([half.safe[0] & home, half.columns, 0, 0, home]);
        }
        simd.vectorize(
            #[inline(always)]
            || {
                let mut nodes = 0;
                while let Some((row, level, below)) = self.levels.next_pass() {
                    nodes += level.len.min(BATCH) as u64;
                    if nodes >= CHECK_IN_EVERY {
                        check_in(0, std::mem::take(&mut nodes))?;
                    }
                    if row + 2 < half.rows {
                        pass(simd, level, below, half, row);
                        continue;
                    }
                    last_pass(simd, level, [&mut self.above, &mut self.level], half);
                    if self.above.len > capacity || self.level.len > capacity.div_ceil(8) {
                        return check_in(0, nodes).map(|()| false);
                    }
                }
                check_in(0, nodes).map(|()| true)
            },
        )
    }
}

/// What a row asks of a state, in every lane.
#[derive(Clone, Copy)]
struct Rule<S: Lanes> {
    safe: Vector<S>,
    /// All ones if the split's pattern is away from home in this row, so that a level state must be too.
    away: Vector<S>,
}

impl<S: Lanes> Rule<S> {
    #[inline(always)]
    fn new(simd: S, half: &Half, row: usize) -> Self {
        Self {
            safe: simd.splat(half.safe[row]),
            away: simd.splat(if half.is_away(row) { u32::MAX } else { 0 }),
        }
    }

    /// Puts `queen` in this row, and returns the state in the `next`.
    #[inline(always)]
    fn place(self, simd: S, queen: Vector<S>, state: [Vector<S>; WORDS], next: Self) -> [Vector<S>; WORDS] {
        let [_, free, higher, lower, home] = state;
        let (free, higher, lower) = (free ^ queen, (higher | queen) << 1, (lower | queen) >> 1);
        let home = (queen & home | self.away).simd_ne(0).select(home, simd.splat(0));
        [free & next.safe & !(higher | lower | home & next.away), free, higher, lower, home]
    }
}

/// Gives each of the newest states of `level` its next queen in `row`.
#[inline(always)]
fn pass<S: Lanes>(simd: S, level: &mut Level<WORDS>, below: &mut Level<WORDS>, half: &Half, row: usize) {
    let (rule, next) = (Rule::new(simd, half, row), Rule::new(simd, half, row + 1));
    let mut ahead = [(Shift::new(simd, 0), rule.safe); LOOKAHEAD];
    for (step, ahead) in ahead.iter_mut().enumerate() {
        let later = (row + 2 + step).min(half.rows - 1);
        *ahead = (Shift::new(simd, (later - row - 1) as u32), simd.splat(half.safe[later]));
    }
    // Once all the rows that are left are in sight, each free column needs a safe square too.
    let out_of_sight = simd.splat(if row + 2 + LOOKAHEAD < half.rows { u32::MAX } else { 0 });
    let batch = level.take::<S>();
    let (mut parents, mut children) = (level.len, below.len);
    for at in batch.step_by(S::LANES) {
        let mut state = level.load(simd, at);
        let untried = state[0];
        state[0] &= untried - 1;
        let child = rule.place(simd, untried ^ state[0], state, next);
        let [candidates, free, higher, lower, _] = child;
        let (mut scarcest, mut reachable) = (untried.min(candidates), candidates | out_of_sight);
        for (distance, safe) in ahead {
            let squares = free & safe & !(distance.left(higher) | distance.right(lower));
            (scarcest, reachable) = (scarcest.min(squares), reachable | squares);
        }
        below.pack(simd, child, scarcest.simd_ne(0) & (free & !reachable).simd_eq(0), &mut children);
        level.pack(simd, state, state[0].simd_ne(0), &mut parents);
    }
    (level.len, below.len) = (parents, children);
}

/// Finishes the newest states of `level` in both the ways that two columns can fill two rows.
#[inline(always)]
fn last_pass<S: Lanes>(simd: S, level: &mut Level<WORDS>, classes: [&mut Buffer; 2], half: &Half) {
    let (rule, next) = (Rule::new(simd, half, half.rows - 2), Rule::new(simd, half, half.rows - 1));
    let [above, even] = classes;
    above.reserve(2 * BATCH);
    even.reserve(2 * BATCH);
    let (mut above_list, mut even_list) = (above.list(), even.list());
    for at in level.take::<S>().step_by(S::LANES) {
        let state = level.load(simd, at);
        let second = state[0] & (state[0] - 1);
        for queen in [state[0] ^ second, second] {
            let child = rule.place(simd, queen, state, next);
            let is_half = queen.min(child[0]).simd_ne(0);
            let [.., home] = next.place(simd, child[0], child, next);
            let diagonals = [(child[2] | child[0]) & half.crossing, (child[3] | child[0]) >> half.gap];
            let is_level = is_half & home.simd_ne(0);
            above_list.push(simd, diagonals, is_half & !is_level);
            if is_level.any_true() {
                even_list.push(simd, diagonals, is_level);
            }
        }
    }
    (above.len, even.len) = (above_list.len, even_list.len);
}
