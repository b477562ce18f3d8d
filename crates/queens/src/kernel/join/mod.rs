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

use backtrail_engine::bits::Values;
use backtrail_engine::simd::prelude::*;
use backtrail_engine::{CheckIn, Isa, PieceCounter, Pieces, Root, Run, Stop, root_of};

use self::halves::{CHECK_IN_EVERY, Lister};
pub(super) use self::numbering::Splits;
use self::pairs::Matcher;
use self::split::Split;
use crate::Method;
use crate::confined::Confined;

/// A half needs two rows.
pub(super) const MIN_SIZE: usize = 4;

/// The memory that each half of one side calls for: in both sides' lists, and in the copies that matching makes.
const BYTES_PER_HALF: usize = 72;

impl Pieces for Splits {
    fn plan(&self) -> &'static str {
        Method::Join.plan()
    }

    fn len(&self) -> u64 {
        self.len()
    }

    fn counter(&self, run: &Run) -> PieceCounter<'_> {
        let mut joiner = Joiner {
            tops: Lister::default(),
            bottoms: Lister::default(),
            matcher: Matcher::new((self.size - 1 - self.size % 2) as u32),
            capacity: (run.threads.memory() / BYTES_PER_HALF).max(1),
        };
        let isa = run.isa();
        Box::new(move |piece, check_in| joiner.count(&self.get(piece), isa, check_in))
    }

    fn piece(&self, piece: u64) -> Box<dyn Root + '_> {
        let split = self.get(piece);
        root_of(Confined::new(self.size, split.limits(), move |columns| split.weigh(columns)))
    }

    fn whole(&self) -> Box<dyn Root + '_> {
        root_of(Confined::new(self.size, [], |_| 1))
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

impl Joiner {
    /// Where a list does not fit, one more queen by the middle is fixed, in each of its columns in turn.
    /// That shortens both lists, since its diagonals are barred from the other half.
    fn count(&mut self, split: &Split, isa: Isa, check_in: CheckIn<'_>) -> Result<(), Stop> {
        if isa.dispatch(Join { joiner: self, split, check_in })? == Joined::TooLarge {
            for column in split.next_inner_columns().members() {
                self.count(&split.with_inner(column), isa, check_in)?;
            }
        }
        Ok(())
    }
}

#[derive(PartialEq, Eq)]
enum Joined {
    Counted,
    TooLarge,
}

struct Join<'a> {
    joiner: &'a mut Joiner,
    split: &'a Split,
    check_in: CheckIn<'a>,
}

impl Kernel for Join<'_> {
    type Output = Result<Joined, Stop>;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Self::Output {
        let Self { joiner: Joiner { tops, bottoms, matcher, capacity }, split, check_in } = self;
        let Some([top, bottom]) = split.halves() else { return check_in(0, 1).map(|()| Joined::Counted) };
        if !tops.list(simd, &top, *capacity, check_in)?
            || !bottoms.list(simd, &bottom, *capacity, check_in)?
        {
            return Ok(Joined::TooLarge);
        }
        let (mut solutions, mut nodes) = (0, 0);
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
                if nodes < CHECK_IN_EVERY { Ok(()) } else { check_in(take(&mut solutions), take(&mut nodes)) }
            })?;
        }
        check_in(solutions, nodes).map(|()| Joined::Counted)
    }
}

#[cfg(test)]
mod tests {
    use backtrail_engine::{Branch, Count, Explorer, Search, Tactics};

    use super::*;

    fn count_all(mut explorer: Box<dyn Explorer + '_>) -> Count {
        let mut solutions = Count::ZERO;
        explorer.enter(&Branch::default());
        assert!(explorer.count(u64::MAX / 2, &mut solutions));
        solutions
    }

    /// Only boards far too large to count have inner queens in their plan.
    #[test]
    fn pieces_with_inner_queens_match_the_general_engine_and_add_up() {
        let run = Run::start(&Search::new().threads(1));
        for (size, inner_queens, expected) in [(8, 4, 92), (9, 3, 352), (10, 2, 724), (11, 1, 2680)] {
            let splits = Splits::with_inner_queens(size, inner_queens);
            let (mut count, mut total) = (splits.counter(&run), 0);
            for piece in 0..splits.len() {
                let before = total;
                let mut check_in = |solutions, _| {
                    total += solutions;
                    Ok(())
                };
                count(piece, &mut check_in).unwrap();
                assert_eq!(
                    count_all(splits.piece(piece).explorer(&Tactics::ascending(&run))),
                    total - before
                );
            }
            assert_eq!(total, expected);
        }
    }
}
