//! Counting the ways to fill some rows, in batches.

use backtrail_engine::simd::prelude::*;
use backtrail_engine::{CheckIn, Isa, Stop};

use super::step::{OpenRow, QUEEN_WORDS, QueenStep, Rotation, RowStep, SUPERQUEEN_WORDS, SuperqueenStep};
use crate::kernel::levels::{BATCH, Level, Levels};
use crate::{Board, Variant};

/// Nodes between reports: a few milliseconds.
const CHECK_IN_EVERY: u64 = 1 << 21;

/// One thread's buffers. Those that the variant does not use stay empty.
pub(super) struct Batches {
    size: u32,
    variant: Variant,
    queens: Levels<QUEEN_WORDS>,
    superqueens: Levels<SUPERQUEEN_WORDS>,
}

impl Batches {
    pub(super) fn new(board: &Board) -> Self {
        Self {
            size: board.size() as u32,
            variant: board.variant(),
            queens: Levels::default(),
            superqueens: Levels::default(),
        }
    }

    /// Counts the ways to fill `rows`, of which there are at least two, and passes the count to `check_in` in parts.
    pub(super) fn count(&mut self, rows: &[OpenRow], isa: Isa, check_in: CheckIn<'_>) -> Result<(), Stop> {
        isa.dispatch(BatchSweep { batches: self, rows, check_in })
    }
}

struct BatchSweep<'a> {
    batches: &'a mut Batches,
    rows: &'a [OpenRow],
    check_in: CheckIn<'a>,
}

impl Kernel for BatchSweep<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Result<(), Stop> {
        let Self { batches: Batches { size, variant, queens, superqueens }, rows, check_in } = self;
        match variant {
            Variant::Standard => sweep::<S, QueenStep<S, Shift<S>>, _>(simd, queens, *size, rows, check_in),
            Variant::Toroidal => {
                sweep::<S, QueenStep<S, Rotation<S>>, _>(simd, queens, *size, rows, check_in)
            }
            Variant::Super => sweep::<S, SuperqueenStep<S>, _>(simd, superqueens, *size, rows, check_in),
        }
    }
}

#[inline(always)]
fn sweep<S: Lanes, T: RowStep<S, WORDS>, const WORDS: usize>(
    simd: S,
    levels: &mut Levels<WORDS>,
    size: u32,
    rows: &[OpenRow],
    check_in: CheckIn<'_>,
) -> Result<(), Stop> {
    let mut root = [0; WORDS];
    root[0] = rows[0].safe;
    levels.start(rows.len()).push(root);
    let (mut solutions, mut nodes) = (0, 0);
    while let Some((depth, level, below)) = levels.next_pass() {
        nodes += level.len.min(BATCH) as u64;
        if depth + 2 == rows.len() {
            solutions += pass::<S, WORDS, true>(simd, T::new(simd, size, rows, depth), level, below);
        } else {
            pass::<S, WORDS, false>(simd, T::new(simd, size, rows, depth), level, below);
        }
        if nodes >= CHECK_IN_EVERY {
            check_in(std::mem::take(&mut solutions), std::mem::take(&mut nodes))?;
        }
    }
    check_in(solutions, nodes)
}

/// Gives each of the newest states of `level` its next queen.
///
/// If `LAST`, only one row follows, so live children are solutions and are counted instead of stored.
#[inline(always)]
fn pass<S: Lanes, const WORDS: usize, const LAST: bool>(
    simd: S,
    step: impl RowStep<S, WORDS>,
    level: &mut Level<WORDS>,
    below: &mut Level<WORDS>,
) -> u64 {
    let batch = level.take::<S>();
    let (mut parents, mut children, mut solutions) = (level.len, below.len, 0);
    for at in batch.step_by(S::LANES) {
        let mut parent = level.load(simd, at);
        let untried = parent[0];
        let rest = untried & (untried - 1);
        let child = step.child(parent, untried ^ rest);
        let alive = untried.min(child[0]);
        if LAST {
            solutions += simd.count(alive.simd_ne(0));
        } else {
            below.pack(simd, child, step.look_ahead(child, alive).simd_ne(0), &mut children);
        }
        parent[0] = rest;
        level.pack(simd, parent, rest.simd_ne(0), &mut parents);
    }
    (level.len, below.len) = (parents, children);
    solutions as u64
}
