//! Counting by joining half boards.
//!
//! Once the columns are split between the top and the bottom half, the halves only meet on diagonals.
//! So each half is listed on its own, and the solutions are the pairs with no diagonal in common.

mod block;
mod halves;
mod list;
mod numbering;
mod pairs;
mod split;

use std::mem::take;

use self::halves::Lister;
pub(super) use self::numbering::Splits;
use self::pairs::Matcher;
use self::split::Split;
use crate::engine::{PieceCounter, Pieces, Report, Run, Stop, Tree};
use crate::problems::queens::confined::Confined;
use crate::simd::prelude::*;

/// A half needs two rows.
pub(super) const MIN_SIZE: usize = 4;
/// Nodes between reports: about a millisecond.
const REPORT_EVERY: u64 = 1 << 19;

/// The memory that each half of one side calls for: in both sides' lists, and in the copies that matching makes.
const BYTES_PER_HALF: usize = 72;

impl Pieces for Splits {
    fn plan(&self) -> &'static str {
        "join-1"
    }

    fn len(&self) -> u64 {
        self.len()
    }

    fn counter(&self, run: &Run) -> PieceCounter<'_> {
        let mut joiner = Joiner {
            tops: Lister::default(),
            bottoms: Lister::default(),
            matcher: Matcher::new((self.size - 1 - self.size % 2) as u32),
            capacity: (run.settings.memory / BYTES_PER_HALF).max(1),
        };
        let isa = run.settings.isa;
        Box::new(move |piece, report| {
            isa.dispatch(Join { joiner: &mut joiner, split: &self.get(piece), report })
        })
    }

    fn piece(&self, piece: u64) -> Box<dyn Tree + '_> {
        let split = self.get(piece);
        Box::new(Confined::new(self.size, split.rows(), move |columns| split.weigh(columns)))
    }

    fn whole(&self) -> Box<dyn Tree + '_> {
        Box::new(Confined::new(self.size, [], |_| 1))
    }
}

/// One thread's memory.
struct Joiner {
    tops: Lister,
    bottoms: Lister,
    matcher: Matcher,
    /// The most halves of each side that are held at once.
    capacity: usize,
}

struct Join<'a> {
    joiner: &'a mut Joiner,
    split: &'a Split,
    report: Report<'a>,
}

impl Kernel for Join<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Result<(), Stop> {
        let Self { joiner, split, report } = self;
        let Joiner { tops, bottoms, matcher, capacity } = joiner;
        let [top, bottom] = split.halves();
        let (mut solutions, mut nodes) = (0, 0);
        tops.start(&top);
        while let Some(listed) = tops.refill(simd, &top, *capacity) {
            nodes += listed;
            bottoms.start(&bottom);
            while let Some(listed) = bottoms.refill(simd, &bottom, *capacity) {
                nodes += listed;
                let (top_above, top_level) = (tops.above.view(), tops.level.view());
                // A diagonal that runs up to higher columns runs down to lower ones.
                let (above, level) = (bottoms.above.view().turned(), bottoms.level.view().turned());
                // Only a pair whose patterns are both above the split's counts twice.
                for (weight, tops, bottoms) in
                    [(2, top_above, &[above][..]), (1, top_above, &[level]), (1, top_level, &[above, level])]
                {
                    matcher.count(simd, &[tops], bottoms, &mut |pairs, lookups| {
                        solutions += weight * split.weight * pairs;
                        nodes += lookups;
                        if nodes < REPORT_EVERY {
                            return Ok(());
                        }
                        report(take(&mut solutions), take(&mut nodes))
                    })?;
                }
                report(take(&mut solutions), take(&mut nodes))?;
            }
        }
        Ok(())
    }
}
