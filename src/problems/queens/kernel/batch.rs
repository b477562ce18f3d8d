//! Depth-first search in batches.
//!
//! A scalar search spends its time on mispredicted branches. Here each depth keeps a buffer of states,
//! and one branch-free pass gives every state its next queen: live children are packed into the buffer
//! below, and parents with candidates left are packed back. The search descends when a buffer fills.

use crate::engine::Stop;
use crate::simd::Isa;
use crate::simd::prelude::*;

/// The most states in one pass. The buffers that are busy at one time should fit in the L1 cache.
const BATCH: usize = 256;
/// A buffer is passed over once it holds a batch, and gains at most a batch at a time.
const CAPACITY: usize = 2 * BATCH + MAX_LANES;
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

/// Takes the solutions and nodes since the last report, and says whether to go on.
pub(super) type Report<'a> = &'a mut dyn FnMut(u64, u64) -> Result<(), Stop>;

/// The states at one depth, field by field. Diagonals are shifted to where they cross that depth's row.
#[derive(Clone)]
#[repr(align(64))]
struct Level {
    columns: [u32; CAPACITY],
    left: [u32; CAPACITY],
    right: [u32; CAPACITY],
    untried: [u32; CAPACITY],
    len: usize,
}

/// One thread's buffers.
pub(super) struct Batches(Vec<Level>);

impl Batches {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// Counts the ways to fill `rows`, of which there are at least two, and passes the count to `report` in parts.
    pub(super) fn count(&mut self, rows: &[Row], isa: Isa, report: Report<'_>) -> Result<(), Stop> {
        let blank = [0; CAPACITY];
        self.0.resize(
            rows.len().max(self.0.len()),
            Level { columns: blank, left: blank, right: blank, untried: blank, len: 0 },
        );
        self.0.iter_mut().for_each(|level| level.len = 0);
        let root = &mut self.0[0];
        (root.columns[0], root.left[0], root.right[0], root.untried[0], root.len) =
            (0, 0, 0, rows[0].safe, 1);
        isa.dispatch(Sweep { levels: &mut self.0, rows, report })
    }
}

struct Sweep<'a> {
    levels: &'a mut [Level],
    rows: &'a [Row],
    report: Report<'a>,
}

impl Kernel for Sweep<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Result<(), Stop> {
        let Self { levels, rows, report } = self;
        let deepest = rows.len() - 2;
        let (mut solutions, mut nodes) = (0, 0);
        // Levels above `shallowest` are empty for good. Those below it wait until a pass is worth making.
        let (mut shallowest, mut depth) = (0, 0);
        while shallowest <= deepest {
            let [level, below, ..] = &mut levels[depth..] else {
                unreachable!("there is a level for each row")
            };
            if depth == shallowest && level.len == 0 {
                shallowest += 1;
                depth += 1;
            } else if depth > shallowest && level.len <= BATCH / 2 {
                depth -= 1;
            } else {
                nodes += level.len.min(BATCH) as u64;
                if depth == deepest {
                    solutions += pass::<S, true>(simd, level, below, &rows[depth..]);
                } else {
                    pass::<S, false>(simd, level, below, &rows[depth..]);
                    depth += usize::from(below.len >= BATCH);
                }
                if nodes >= REPORT_EVERY {
                    report(std::mem::take(&mut solutions), std::mem::take(&mut nodes))?;
                }
            }
        }
        report(solutions, nodes)
    }
}

/// Gives each of the newest states of `level` its next queen in `rows[0]`.
///
/// If `LAST`, only one row follows, so live children are solutions and are counted instead of stored.
#[inline(always)]
fn pass<S: Lanes, const LAST: bool>(simd: S, level: &mut Level, below: &mut Level, rows: &[Row]) -> u64 {
    let gap = Shift::new(simd, rows[1].height - rows[0].height);
    let safe = simd.splat(rows[1].safe);
    let mut ahead = [(gap, safe); LOOKAHEAD];
    for (step, ahead) in ahead.iter_mut().enumerate() {
        let row = rows[(2 + step).min(rows.len() - 1)];
        *ahead = (Shift::new(simd, row.height - rows[1].height), simd.splat(row.safe));
    }

    let (start, end) = (level.len.saturating_sub(BATCH), level.len);
    // Lanes past the end get no candidates, which makes them inert.
    level.untried[end..end + S::LANES].fill(0);
    let (mut parents, mut children, mut solutions) = (start, below.len, 0);
    let mut at = start;
    while at < end {
        let columns = simd.load(&level.columns, at);
        let left = simd.load(&level.left, at);
        let right = simd.load(&level.right, at);
        let untried = simd.load(&level.untried, at);
        at += S::LANES;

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
            let alive = scarcest.simd_ne(0);
            simd.pack(next_columns, alive, &mut below.columns, children);
            simd.pack(next_left, alive, &mut below.left, children);
            simd.pack(next_right, alive, &mut below.right, children);
            simd.pack(next_untried, alive, &mut below.untried, children);
            children += simd.count(alive);
        }

        let unfinished = rest.simd_ne(0);
        simd.pack(columns, unfinished, &mut level.columns, parents);
        simd.pack(left, unfinished, &mut level.left, parents);
        simd.pack(right, unfinished, &mut level.right, parents);
        simd.pack(rest, unfinished, &mut level.untried, parents);
        parents += simd.count(unfinished);
    }
    (level.len, below.len) = (parents, children);
    solutions as u64
}
