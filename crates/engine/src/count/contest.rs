//! A plain count and one with a cache, taking turns until one of them is done.
//!
//! Random probes tell how large the plain tree is. While its end is out of sight, the cache gets nearly all the
//! work. Once it is in sight, the cache keeps a fair share only if it shows that it pays.

use super::forecast::Forecast;
use crate::cache::{CachedCount, Room, Shortcut};
use crate::contract::Switch;
use crate::number::Count;
use crate::run::{Run, Stop};
use crate::schedule::PausingCount;
use crate::tree::Root;

/// The steps for which the tree is searched alone, so that an easy count sets up nothing else.
const OPENING: u64 = 100_000;
/// Each round is half as long as all before it, but no longer than this.
const LONGEST_ROUND: u64 = 200_000_000;
/// The tree's end is in sight if it needs no more than this many times the steps so far.
const HORIZON: f64 = 64.0;
/// The favourite gets this many times the steps of the other.
const ODDS: u64 = 100;
/// Probes visit the dearest nodes, those near the root. So once there is a first forecast, they get a smaller share.
const LATE_PROBE_ODDS: u64 = 1000;
/// A tree is overdue when it has taken this many times its forecast. The cache's odds are then better.
const OVERDUE: f64 = 4.0;
const OVERDUE_ODDS: u64 = 8;

/// Steps for each of the two.
#[derive(Clone, Copy, Default)]
struct Shares {
    tree: u64,
    cache: u64,
}

impl Shares {
    fn total(self) -> u64 {
        self.tree + self.cache
    }
}

enum Cache<'a> {
    /// It has not been worth setting up yet.
    Waiting,
    Counting(Box<dyn CachedCount + 'a>),
    Unsuited,
}

/// One count, by a tree and by a cache in turns.
pub struct Contest<'s, 'a> {
    /// `None` if the cache is the only way.
    tree: Option<&'s dyn Root>,
    plain: PausingCount,
    forecast: Forecast,
    shortcut: &'s Shortcut<'a>,
    cache: Cache<'a>,
    granted: Shares,
}

impl<'s, 'a> Contest<'s, 'a> {
    /// The `tree` must have been prepared for a count.
    pub fn new(tree: Option<&'s dyn Root>, shortcut: &'s Shortcut<'a>) -> Self {
        let (plain, forecast) = (PausingCount::new(), Forecast::new(shortcut.node_steps));
        Self { tree, plain, forecast, shortcut, cache: Cache::Waiting, granted: Shares::default() }
    }

    /// Takes turns until the count is known. One that reaches the run's solution limit stops there.
    pub fn finish(&mut self, run: &Run) -> Result<Count, Stop> {
        loop {
            run.check()?;
            let counted = self.round(run);
            if self.cache().is_some_and(|cache| cache.is_full()) && self.likely_winner(run).is_some() {
                run.monitor().note_a_full_cache();
            }
            if let Some(count) = counted? {
                return Ok(count);
            }
            if run.solution_limit().is_some_and(|limit| self.at_least() >= limit.into()) {
                return Err(Stop::SolutionLimit);
            }
        }
    }

    /// A lower bound on the count.
    pub fn at_least(&self) -> Count {
        self.cache().map(CachedCount::at_least).unwrap_or_default().max(self.plain.found.clone())
    }

    fn cache(&self) -> Option<&dyn CachedCount> {
        if let Cache::Counting(cache) = &self.cache { Some(&**cache) } else { None }
    }

    /// The cache, if it is the one that is expected to finish.
    pub fn likely_winner(&self, run: &Run) -> Option<&dyn CachedCount> {
        self.cache().filter(|cache| self.is_forced(run) || cache.pays(self.tree_steps_left()))
    }

    /// Whether it was stopped before the cache had had a fair try.
    pub fn is_undecided(&self) -> bool {
        match &self.cache {
            Cache::Waiting => true,
            Cache::Counting(cache) => cache.steps() < OPENING,
            Cache::Unsuited => false,
        }
    }

    fn is_forced(&self, run: &Run) -> bool {
        self.tree.is_none() || run.caching() == Switch::On
    }

    fn tree_steps(&self) -> u64 {
        self.plain.nodes.saturating_mul(self.shortcut.node_steps)
    }

    /// Probes can miss most of a tree, and then nothing tells its size.
    fn is_overdue(&self) -> bool {
        self.tree_steps() as f64 > OVERDUE * self.forecast.steps()
    }

    fn tree_steps_left(&self) -> f64 {
        let done = self.tree_steps() as f64;
        if self.is_overdue() { OVERDUE * done } else { (self.forecast.steps() - done).max(done / OVERDUE) }
    }

    fn next_shares(&self, run: &Run) -> Shares {
        let spent = self.granted.total();
        let length = (spent / 2).clamp(OPENING, LONGEST_ROUND * run.threads.count() as u64);
        let shares = |tree: u64, cache: u64| Shares { tree, cache };
        if matches!(self.cache, Cache::Unsuited) {
            shares(u64::MAX / 2, 0)
        } else if self.is_forced(run) {
            shares(0, length)
        } else if spent == 0 {
            shares(length, 0)
        } else if run.solution_limit().is_some() {
            // The tree may reach the limit long before its end.
            shares(length / 2, length / 2)
        } else if self.tree_steps_left() > HORIZON * spent as f64 {
            shares(length / ODDS, length)
        } else if self.likely_winner(run).is_some() {
            shares(length / 2, length / 2)
        } else if self.is_overdue() {
            shares(length, length / OVERDUE_ODDS)
        } else {
            // Each pause costs the threads some time, so the tree runs to its expected end.
            shares(length.max(self.tree_steps_left() as u64), length / ODDS)
        }
    }

    fn round(&mut self, run: &Run) -> Result<Option<Count>, Stop> {
        if let Some(tree) = self.tree.filter(|_| !self.is_forced(run)) {
            let spent = self.granted.total();
            self.forecast.refine(tree, (spent / ODDS).min(OPENING / 2 + spent / LATE_PROBE_ODDS), run)?;
        }
        let shares = self.next_shares(run);
        self.granted =
            Shares { tree: self.granted.tree + shares.tree, cache: self.granted.cache + shares.cache };
        // A short turn is not worth waking the threads for.
        let alone = &run.on_one_thread();
        let run_for = |share: u64| if 2 * share >= shares.total() { run } else { alone };

        let nodes = self.granted.tree.saturating_sub(self.tree_steps()) / self.shortcut.node_steps;
        if let Some(tree) = self.tree.filter(|_| nodes > 0)
            && self.plain.advance(run_for(shares.tree), tree, nodes)?
        {
            return Ok(Some(self.plain.found.clone()));
        }
        let Some(granted) = self.granted.cache.checked_sub(self.shortcut.setup_steps) else {
            return Ok(None);
        };
        if let Cache::Waiting = self.cache {
            self.cache = (self.shortcut.start)(run, Room::of(run))?.map_or(Cache::Unsuited, Cache::Counting);
        }
        match &mut self.cache {
            Cache::Counting(cache) if granted > cache.steps() => {
                cache.advance(run_for(shares.cache), granted - cache.steps())
            }
            _ => Ok(None),
        }
    }
}
