//! The limits of a run, and the work that it has done.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Monitor, Stats, Stop, lock};

/// A run's clock, nodes and cancellation. Clones share the totals, but can have tighter limits.
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    /// The most nodes that one worker may visit in one search.
    pub(super) quota: u64,
    account: Arc<Account>,
}

/// What the clones of a budget share.
struct Account {
    started: Instant,
    node_limit: Option<u64>,
    monitor: Monitor,
    nodes: AtomicU64,
    is_abandoned: AtomicBool,
    /// The totals other than nodes.
    stats: Mutex<Stats>,
}

impl Budget {
    pub(super) fn start(timeout: Option<Duration>, node_limit: Option<u64>, monitor: Monitor) -> Self {
        let started = Instant::now();
        Self {
            deadline: timeout.and_then(|timeout| started.checked_add(timeout)),
            quota: u64::MAX,
            account: Arc::new(Account {
                started,
                node_limit,
                monitor,
                nodes: AtomicU64::new(0),
                is_abandoned: AtomicBool::new(false),
                stats: Mutex::default(),
            }),
        }
    }

    /// The same deadline and monitor, with totals of its own and no node limit.
    pub(super) fn without_node_limit(&self) -> Self {
        Self { deadline: self.deadline, ..Self::start(None, None, self.monitor().clone()) }
    }

    /// Brings the deadline forward to `timeout` from now, unless it is sooner already.
    pub(super) fn shorten(&mut self, timeout: Duration) {
        if let Some(own) = Instant::now().checked_add(timeout) {
            self.deadline = Some(self.deadline.map_or(own, |deadline| deadline.min(own)));
        }
    }

    pub(super) fn monitor(&self) -> &Monitor {
        &self.account.monitor
    }

    pub(super) fn check(&self) -> Result<(), Stop> {
        if self.nodes_left() == 0 && !self.is_cancelled() { Err(Stop::NodeLimit) } else { self.check_clock() }
    }

    /// Whether work may go on that visits no nodes, and that the node limit therefore leaves alone.
    pub(crate) fn check_clock(&self) -> Result<(), Stop> {
        if self.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Timeout)
        } else {
            Ok(())
        }
    }

    fn is_cancelled(&self) -> bool {
        self.account.monitor.is_cancelled() || self.account.is_abandoned.load(Relaxed)
    }

    /// Ends all work under way, because nobody wants its results any more.
    pub fn abandon(&self) {
        self.account.is_abandoned.store(true, Relaxed);
    }

    /// Books work. This writes to shared memory, so call it at most every few dozen microseconds.
    pub fn add_nodes(&self, nodes: u64) {
        self.account.nodes.fetch_add(nodes, Relaxed);
        self.account.monitor.add_nodes(nodes);
    }

    /// The nodes that have been booked.
    pub fn nodes(&self) -> u64 {
        self.account.nodes.load(Relaxed)
    }

    /// Books all that one search did but its nodes, which were booked as it went.
    pub(crate) fn add_stats(&self, stats: &Stats) {
        lock(&self.account.stats).absorb(stats);
    }

    pub(super) fn has_node_limit(&self) -> bool {
        self.account.node_limit.is_some()
    }

    pub(super) fn nodes_left(&self) -> u64 {
        self.account
            .node_limit
            .map_or(u64::MAX, |limit| limit.saturating_sub(self.account.nodes.load(Relaxed)))
    }

    /// All the work so far.
    pub(super) fn stats(&self) -> Stats {
        let totals = *lock(&self.account.stats);
        Stats { nodes: self.account.nodes.load(Relaxed), elapsed: self.account.started.elapsed(), ..totals }
    }
}
