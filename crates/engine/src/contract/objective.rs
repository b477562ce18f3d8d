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
    #[doc(hidden)]
    pub fn better_by(self, margin: i64, objective: i64) -> RangeInclusive<i64> {
        match self {
            Self::Minimise => i64::MIN..=objective.saturating_sub(margin),
            Self::Maximise => objective.saturating_add(margin)..=i64::MAX,
        }
    }

    /// The better end of a range.
    pub(crate) fn best_of(self, range: RangeInclusive<i64>) -> i64 {
        if self == Self::Minimise { *range.start() } else { *range.end() }
    }

    /// Whether an objective is better than an `other`.
    #[doc(hidden)]
    pub fn prefers(self, objective: i64, other: i64) -> bool {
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
    /// No solution has a better objective than this. It equals `objective` once that is proved to be the best.
    pub bound: i64,
    /// The solution.
    pub solution: S,
}

impl<S> Scored<S> {
    #[doc(hidden)]
    pub fn new(objective: i64, bound: i64, solution: S) -> Self {
        Self { objective, bound, solution }
    }

    /// The distance from the objective to the bound, as a share of the objective's size, or of 1 if that is 0.
    pub fn gap(&self) -> f64 {
        self.objective.abs_diff(self.bound) as f64 / self.objective.unsigned_abs().max(1) as f64
    }

    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Scored<T> {
        Scored::new(self.objective, self.bound, convert(self.solution))
    }
}
