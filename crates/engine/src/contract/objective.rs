//! What an optimisation is after, and what it finds.

use std::ops::RangeInclusive;

/// Which way an objective is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Less is better.
    Minimise,
    /// More is better.
    Maximise,
}

impl Sense {
    /// The objectives that are at least `margin` better than `objective`.
    pub(crate) fn better_by(self, margin: i64, objective: i64) -> RangeInclusive<i64> {
        match self {
            Self::Minimise => i64::MIN..=objective.saturating_sub(margin),
            Self::Maximise => objective.saturating_add(margin)..=i64::MAX,
        }
    }

    pub(crate) fn prefers(self, objective: i64, other: i64) -> bool {
        match self {
            Self::Minimise => objective < other,
            Self::Maximise => objective > other,
        }
    }
}

/// A solution and its objective.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scored<S> {
    /// What [`Problem::objective`](super::Problem::objective) says of it.
    pub objective: i64,
    /// The solution.
    pub solution: S,
}

impl<S> Scored<S> {
    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Scored<T> {
        Scored { objective: self.objective, solution: convert(self.solution) }
    }
}
