//! Counting the ways to fill some rows, in batches.

use crate::engine::{Report, Stop};
use crate::problems::queens::kernel::levels::{BATCH, Level, Levels};
use crate::simd::Isa;
use crate::simd::prelude::*;

/// A child is kept only if this many rows after its next one still have a safe square.
const LOOKAHEAD: usize = 2;
/// Nodes between reports: a few milliseconds.
const REPORT_EVERY: u64 = 1 << 21;

/// A row that still needs a queen.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// Its distance from the edge where the search starts.
    pub height: u32,
    /// The columns that no fixed queen attacks.
    pub safe: u32,
}

/// A state is its untried columns, its columns, and its two sets of diagonals where they cross its row.
const WORDS: usize = 4;

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Batches(Levels<WORDS>);

impl Batches {
    /// Counts the ways to fill `rows`, of which there are at least two, and passes the count to `report` in parts.
    pub(super) fn count(&mut self, rows: &[Row], isa: Isa, report: Report<'_>) -> Result<(), Stop> {
        self.0.start(rows.len()).push([rows[0].safe, 0, 0, 0]);
        isa.dispatch(Sweep { levels: &mut self.0, rows, report })
    }
}

struct Sweep<'a> {
    levels: &'a mut Levels<WORDS>,
    rows: &'a [Row],
    report: Report<'a>,
}

impl Kernel for Sweep<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Result<(), Stop> {
        let Self { levels, rows, report } = self;
        let (mut solutions, mut nodes) = (0, 0);
        while let Some((depth, level, below)) = levels.next_pass() {
            nodes += level.len.min(BATCH) as u64;
            if depth + 2 == rows.len() {
                solutions += pass::<S, true>(simd, level, below, &rows[depth..]);
            } else {
                pass::<S, false>(simd, level, below, &rows[depth..]);
            }
            if nodes >= REPORT_EVERY {
                report(std::mem::take(&mut solutions), std::mem::take(&mut nodes))?;
            }
        }
        report(solutions, nodes)
    }
}

/// Gives each of the newest states of `level` its next queen in `rows[0]`.
///
/// If `LAST`, only one row follows, so live children are solutions and are counted instead of stored.
#[inline(always)]
fn pass<S: Lanes, const LAST: bool>(
    simd: S,
    level: &mut Level<WORDS>,
    below: &mut Level<WORDS>,
    rows: &[Row],
) -> u64 {
    let gap = Shift::new(simd, rows[1].height - rows[0].height);
    let safe = simd.splat(rows[1].safe);
    let mut ahead = [(gap, safe); LOOKAHEAD];
    for (step, ahead) in ahead.iter_mut().enumerate() {
        let row = rows[(2 + step).min(rows.len() - 1)];
        *ahead = (Shift::new(simd, row.height - rows[1].height), simd.splat(row.safe));
    }

    let batch = level.take::<S>();
    let (mut parents, mut children, mut solutions) = (level.len, below.len, 0);
    for at in batch.step_by(S::LANES) {
        let [untried, columns, left, right] = level.load(simd, at);
        let rest = untried & (untried - 1);
        let queen = untried ^ rest;
        let next_columns = columns | queen;
        let next_left = gap.left(left | queen);
        let next_right = gap.right(right | queen);
        let next_untried = safe & !(next_columns | next_left | next_right);
        let mut scarcest = untried.min(next_untried);
        if LAST {
            solutions += simd.count(scarcest.simd_ne(0));
        } else {
            for (distance, safe) in ahead {
                scarcest = scarcest
                    .min(safe & !(next_columns | distance.left(next_left) | distance.right(next_right)));
            }
            below.pack(
                simd,
                [next_untried, next_columns, next_left, next_right],
                scarcest.simd_ne(0),
                &mut children,
            );
        }
        level.pack(simd, [rest, columns, left, right], rest.simd_ne(0), &mut parents);
    }
    (level.len, below.len) = (parents, children);
    solutions as u64
}
