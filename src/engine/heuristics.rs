//! The built-in orders for aspects and values.

use super::{Problem, Random};

/// Which open aspect to branch on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// The first that the problem lists.
    Static,
    /// The one with the fewest values left; the problem may break ties.
    #[default]
    Mrv,
    /// One drawn from the seed and the path.
    Random,
}

impl Order {
    /// Every order.
    pub const ALL: &[Self] = &[Self::Static, Self::Mrv, Self::Random];

    /// The name that `--order` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Mrv => "mrv",
            Self::Random => "random",
        }
    }

    pub(super) fn choose<P: Problem>(self, problem: &P, random: &mut Random) -> Option<usize> {
        match self {
            Self::Static => problem.open_aspects().next(),
            Self::Mrv => problem.most_constrained(),
            Self::Random => problem.open_aspects().nth(random.below(problem.open_aspects().count())),
        }
    }
}

/// The order in which an aspect's values are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueOrder {
    /// Least first.
    Ascending,
    /// Greatest first.
    Descending,
    /// The median of the values left, then outwards on alternate sides.
    MiddleOut,
    /// By [`Problem::value_cost`], lowest first.
    LeastConstraining,
    /// Shuffled by the seed and the path.
    Random,
}

impl ValueOrder {
    /// Every order.
    pub const ALL: &[Self] =
        &[Self::Ascending, Self::Descending, Self::MiddleOut, Self::LeastConstraining, Self::Random];

    /// The name that `--values` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::MiddleOut => "middle-out",
            Self::LeastConstraining => "least-constraining",
            Self::Random => "random",
        }
    }

    /// The sort key of `value`, which is at `place` among `size` values in ascending order.
    pub(super) fn key<P: Problem>(
        self,
        problem: &mut P,
        (aspect, value): (usize, usize),
        (place, size): (usize, usize),
        random: &mut Random,
    ) -> u64 {
        match self {
            Self::Ascending => place as u64,
            Self::Descending => (size - place) as u64,
            Self::MiddleOut => (2 * place + 1).abs_diff(size) as u64,
            Self::LeastConstraining if size == 1 => 0,
            Self::LeastConstraining => problem.value_cost(aspect, value),
            Self::Random => random.next(),
        }
    }
}

/// When a search for one solution gives up on its path and starts again from the root.
///
/// Attempts after the first try a random value first at the root and at a few other nodes. Their length
/// grows without bound, so the search stays complete. It runs on one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restarts {
    /// After 1, 1, 2, 1, 1, 2, 4, ... times 100 dead ends.
    Luby,
    /// After 100 dead ends, and half as many again each time.
    Geometric,
}

impl Restarts {
    /// Every schedule.
    pub const ALL: &[Self] = &[Self::Luby, Self::Geometric];

    /// The name that `--restarts` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Luby => "luby",
            Self::Geometric => "geometric",
        }
    }

    /// The dead ends allowed to each attempt.
    pub(super) fn cutoffs(self) -> impl Iterator<Item = u64> {
        const FIRST: u64 = 100;
        let (mut round, mut cutoff) = (1_u64, FIRST);
        std::iter::repeat_with(move || {
            let next = match self {
                Self::Geometric => cutoff.saturating_add(cutoff / 2),
                // Round r doubles its way up to the largest power of two that divides r.
                Self::Luby if cutoff < FIRST << round.trailing_zeros() => 2 * cutoff,
                Self::Luby => {
                    round += 1;
                    FIRST
                }
            };
            std::mem::replace(&mut cutoff, next)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restart_schedules_follow_their_definitions() {
        let luby: Vec<u64> = Restarts::Luby.cutoffs().take(15).map(|cutoff| cutoff / 100).collect();
        assert_eq!(luby, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
        assert_eq!(Restarts::Geometric.cutoffs().take(4).collect::<Vec<_>>(), [100, 150, 225, 337]);
    }
}
