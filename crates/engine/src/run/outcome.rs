//! What a search returns.

use std::time::Duration;

/// Why a search ended before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It found as many solutions as [`Search::limit`](super::Search::limit) asked for.
    #[error("the solution limit was reached")]
    SolutionLimit,
    /// It used up its [`Search::node_limit`](super::Search::node_limit).
    #[error("the node limit was reached")]
    NodeLimit,
    /// It used up its [`Search::timeout`](super::Search::timeout).
    #[error("the time limit was reached")]
    Timeout,
    /// A [`Monitor`](super::Monitor) or a callback ended it.
    #[error("the search was cancelled")]
    Cancelled,
    /// A variable of a file has no usable bounds, and values that are too large to try might change the answer.
    #[error("a variable may have values that are too large to try")]
    Unbounded,
    /// Its best solution is within the [`Search::gap`](super::Search::gap) of the bound, but is not proved to be the best.
    #[error("the best solution is within the gap, but is not proved")]
    Gap,
    /// A search by chance has long found nothing new, though there may be more.
    #[error("many tries in a row brought nothing new")]
    GaveUp,
}

/// Where a search for one solution stands when it pauses.
pub enum Standing<S> {
    /// It has this solution.
    Solved(S),
    /// There is no solution.
    Refuted,
    /// It does not know yet.
    Open,
}

impl<S> Standing<S> {
    /// Lets a search `go_on` until it has a solution, or knows that there is none.
    pub fn wait_for(mut go_on: impl FnMut() -> Result<Self, Stop>) -> Result<Option<S>, Stop> {
        loop {
            match go_on()? {
                Self::Solved(solution) => return Ok(Some(solution)),
                Self::Refuted => return Ok(None),
                Self::Open => {}
            }
        }
    }

    pub(crate) fn solution(self) -> Option<S> {
        if let Self::Solved(solution) = self { Some(solution) } else { None }
    }

    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Standing<T> {
        match self {
            Self::Solved(solution) => Standing::Solved(convert(solution)),
            Self::Refuted => Standing::Refuted,
            Self::Open => Standing::Open,
        }
    }
}

/// How much work a search did.
///
/// A kernel reports only `nodes`, and its nodes are not comparable with the general engine's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Assignments tried.
    pub nodes: u64,
    /// Dead ends met.
    pub backtracks: u64,
    /// The most assignments that were in force at once.
    pub depth: usize,
    /// Branches that one worker took from another.
    pub steals: u64,
    /// Subproblems whose count a cache had already.
    pub cache_hits: u64,
    /// About the most memory that a cache took.
    pub cache_bytes: usize,
    /// Wall-clock time.
    pub elapsed: Duration,
}

impl Stats {
    /// Adds the work of another worker or of another part of the search.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.nodes += other.nodes;
        self.backtracks += other.backtracks;
        self.depth = self.depth.max(other.depth);
        self.steals += other.steals;
        self.cache_hits += other.cache_hits;
        self.cache_bytes = self.cache_bytes.max(other.cache_bytes);
    }
}

/// What a search found, whether it was complete, and what it cost.
#[derive(Clone, Debug)]
#[must_use = "a search may have stopped early"]
pub struct Outcome<T> {
    #[doc(hidden)]
    pub found: T,
    #[doc(hidden)]
    pub stop: Option<Stop>,
    #[doc(hidden)]
    pub stats: Stats,
}

impl<T> Outcome<T> {
    /// The answer of a complete search.
    ///
    /// # Errors
    ///
    /// Why the search stopped early, if it did.
    pub fn answer(self) -> Result<T, Stop> {
        self.stop.map_or(Ok(self.found), Err)
    }

    /// [`answer`](Self::answer), for a search that is content with reaching its solution limit.
    #[doc(hidden)]
    pub fn up_to_limit(self) -> Result<T, Stop> {
        Self { stop: self.stop.filter(|&stop| stop != Stop::SolutionLimit), ..self }.answer()
    }

    /// What was found, complete or not: after a stop, a count is a lower bound and `None` proves nothing.
    pub fn so_far(&self) -> &T {
        &self.found
    }

    /// [`so_far`](Self::so_far), by value.
    pub fn into_so_far(self) -> T {
        self.found
    }

    /// Why the search stopped early, if it did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// Whether the search ran until it had its answer.
    pub fn is_complete(&self) -> bool {
        self.stop.is_none()
    }

    /// The work done.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Converts what was found, and keeps the rest.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { found: convert(self.found), stop: self.stop, stats: self.stats }
    }
}
