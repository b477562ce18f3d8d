//! How a variable's values are divided among the branches of a node.

use backtrail_engine::bits::Values;
use backtrail_engine::{Claim, Comparison, Random};

use super::cuts::{Cut, Cuts, Kind};
use crate::store::{CellView, Domains};

/// Which of a variable's values to try first. Most make two branches: those values, and then the others.
///
/// Where a variable's range spans more than 4096 values, those that pick one from the middle take the lower half instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Split {
    /// A branch for each value, least first. A range of more than 64 is halved, and the half nearer to zero is first.
    #[default]
    Each,
    /// The least.
    Least,
    /// The greatest.
    Greatest,
    /// All but the least.
    AllButLeast,
    /// All but the greatest.
    AllButGreatest,
    /// The lower half of the range.
    LowerHalf,
    /// The upper half of the range.
    UpperHalf,
    /// The values before the first gap, or the lower half if there is no gap.
    FirstRun,
    /// The one nearest to the middle of the range.
    Middle,
    /// The middle one.
    Median,
    /// One drawn from the seed and the domain.
    Random,
}

impl Split {
    /// Whether the values come in the same order, whichever of them are left.
    pub(super) fn is_steady(self) -> bool {
        matches!(self, Self::Least | Self::Greatest | Self::LowerHalf | Self::UpperHalf | Self::FirstRun)
    }

    /// The split into halves that takes the values in much the same order.
    pub(crate) fn halving(self) -> Self {
        match self {
            Self::Each => self,
            Self::Greatest | Self::AllButLeast | Self::UpperHalf => Self::UpperHalf,
            _ => Self::LowerHalf,
        }
    }

    #[inline(always)]
    pub(super) fn cuts(self, store: &Domains, view: CellView, seed: u64) -> Cuts {
        let (domain, cell) = (store.domain(view.cell), view.cell.plus(0));
        let (lo, hi, middle) = (domain.lo(), domain.hi(), domain.lo() + domain.span() / 2);
        match self {
            Self::Each if domain.is_narrow() => Cuts::each(lo, store.bits(view)),
            Self::Each if store.lo(view) < 0 && store.hi(view) >= 0 => {
                Cuts::either(Kind::Above, -1 - view.offset)
            }
            Self::Each if store.lo(view) < 0 => Cuts::either(Kind::Above, middle),
            Self::Least => Cuts::either(Kind::AtMost, lo),
            Self::Greatest => Cuts::either(Kind::Above, hi - 1),
            Self::AllButLeast => Cuts::either(Kind::Above, lo),
            Self::AllButGreatest => Cuts::either(Kind::AtMost, hi - 1),
            Self::UpperHalf => Cuts::either(Kind::Above, middle),
            Self::FirstRun if store.may_have_holes(view) => {
                let gap = (lo..hi).find(|&value| !store.contains(cell, value));
                Cuts::either(Kind::AtMost, gap.unwrap_or(middle))
            }
            Self::Middle | Self::Median | Self::Random if store.takes_holes(view) => {
                Cuts::either(Kind::Is, self.inner_value(store, cell, seed))
            }
            _ => Cuts::either(Kind::AtMost, middle),
        }
    }

    /// The first branch of an open view, as a claim about its cell.
    pub(crate) fn first_claim(self, store: &Domains, view: CellView, seed: u64) -> Claim {
        let cut = Cut::from_number(self.cuts(store, view, seed).pop_first().expect("there are two branches"));
        let domain = store.domain(view.cell);
        match cut.kind {
            Kind::Is if cut.value == domain.lo() => view.cell.claim(Comparison::AtMost, cut.value),
            Kind::Is if cut.value == domain.hi() => view.cell.claim(Comparison::AtLeast, cut.value),
            _ => cut.claim(view.cell),
        }
    }

    fn inner_value(self, store: &Domains, view: CellView, seed: u64) -> i64 {
        let (mut values, size, ends) =
            (store.values(view), store.size(view) as usize, store.lo(view) + store.hi(view));
        let value = match self {
            Self::Middle => values.min_by_key(|value| (2 * value - ends).abs()),
            Self::Median => values.nth((size - 1) / 2),
            _ => values.nth(Random::new(seed).fork(view.cell.0.into()).fork(ends as u64).below(size)),
        };
        value.expect("no domain is empty")
    }
}
