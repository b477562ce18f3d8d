//! Counts in which each subproblem is counted once.
//!
//! There are two ways. A `sweep` keeps all the subproblems of one level, and makes the next level of them. It is
//! the faster where a problem is long and narrow. `parts` goes depth first with a table of counts, so that it can
//! also multiply parts that have come apart.

mod links;
mod parts;
mod sweep;

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;

pub use self::links::{Burden, Links};
pub use self::parts::{by_keys, by_nogoods, has_keys};
pub use self::sweep::{Frontier, Heirs, Slots, suits_a_sweep, sweep};
use super::run::{Run, Stop};
use crate::number::Count;

/// A count under way, which can pause. Its work is in the *steps* of a [`race`](super::race).
pub trait CachedCount {
    /// Goes on for about this many `steps`, and returns the count if that finishes it.
    fn advance(&mut self, run: &Run, steps: u64) -> Result<Option<Count>, Stop>;

    /// The work so far, on all threads.
    fn steps(&self) -> u64;

    /// A rough guess at the work that is left, if it can make one.
    fn steps_left(&self) -> Option<f64>;

    /// Whether it looks set to beat a plain search that has this many steps left.
    fn pays(&self, plain_steps: f64) -> bool;

    /// A lower bound on the count.
    fn at_least(&self) -> Count;

    /// Whether it expects the rest of the count to fit its memory.
    fn will_fit(&self) -> bool {
        true
    }

    /// Whether it has run out of memory, and so does work more than once.
    fn is_full(&self) -> bool;
}

/// What a cache may use.
#[derive(Clone, Copy)]
pub struct Room {
    /// The most memory, for all threads together.
    pub bytes: usize,
    /// For tests: all keys hash alike, and the threads share any count.
    pub is_stressed: bool,
}

impl Room {
    pub(crate) fn of(run: &Run) -> Self {
        Self {
            bytes: run.threads.memory().saturating_mul(run.threads.count()),
            is_stressed: run.stresses_caches(),
        }
    }

    #[inline]
    fn hash(self, key: &[u8]) -> u64 {
        if self.is_stressed { 0 } else { FixedState::default().hash_one(key) }
    }

    #[inline]
    fn hash_words(self, key: &[u64]) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        key.iter().for_each(|&word| hasher.write_u64(word));
        if self.is_stressed { 0 } else { hasher.finish() }
    }
}

/// Which of a power of two of tables has a key. It goes by bits of the `hash` that the tables do not use.
#[inline]
fn table_of(hash: u64, tables: usize) -> usize {
    (hash >> 40) as usize & (tables - 1)
}

/// A count that has been set up, or `None` if the problem turns out to be too large or too wide for a cache.
pub type Started<'a> = Result<Option<Box<dyn CachedCount + 'a>>, Stop>;

type Starter<'a> = dyn Fn(&Run, Room) -> Started<'a> + Sync + 'a;

/// How to count something with a cache. Nothing is set up until a count has taken long enough to need it.
pub struct Shortcut<'a> {
    /// The steps of one node of the plain search for the same count.
    pub node_steps: u64,
    /// About the steps that setting it up takes.
    pub setup_steps: u64,
    /// Sets it up.
    pub start: Box<Starter<'a>>,
}
