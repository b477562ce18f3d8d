//! Checking the limits often enough, and no more often.

use std::time::{Duration, Instant};

use super::budget::Budget;
use super::{Run, Stop};

/// The nodes from one look at the clock to the next: as many as take a few dozen microseconds.
pub struct Stride {
    nodes: u64,
    began: Instant,
}

impl Stride {
    const LENGTH: Duration = Duration::from_micros(40);
    /// Bounds the delay when nodes suddenly become slow.
    const MAX_NODES: u64 = 1024;

    pub(crate) fn new() -> Self {
        Self { nodes: 1, began: Instant::now() }
    }

    /// Ends a stride, and returns the nodes of the next.
    pub(crate) fn next(&mut self, now: Instant) -> u64 {
        let lateness = (now - self.began).as_nanos() / Self::LENGTH.as_nanos();
        self.nodes = match lateness as u64 {
            0 => (2 * self.nodes).min(Self::MAX_NODES),
            late => (self.nodes / late).max(1),
        };
        self.began = now;
        self.nodes
    }
}

/// Paces one thread's checks of the limits, so that they cost little however long a node takes.
///
/// Its methods take the number of nodes that the thread has visited in all.
pub struct Meter<'a> {
    budget: &'a Budget,
    stride: Stride,
    next_check: u64,
    reported: u64,
    reported_at: Instant,
}

impl<'a> Meter<'a> {
    const REPORT_EVERY: Duration = Duration::from_millis(1);

    /// A meter with no fuel yet.
    pub fn new(run: &'a Run) -> Self {
        Self {
            budget: &run.budget,
            stride: Stride::new(),
            next_check: 0,
            reported: 0,
            reported_at: Instant::now(),
        }
    }

    /// The nodes that may be visited before the next [`refuel`](Self::refuel).
    #[inline]
    pub fn fuel(&self, nodes: u64) -> u64 {
        self.next_check.saturating_sub(nodes)
    }

    /// Checks the limits, and grants at least one more node.
    pub fn refuel(&mut self, nodes: u64) -> Result<(), Stop> {
        let now = Instant::now();
        if self.budget.has_node_limit() || now - self.reported_at >= Self::REPORT_EVERY {
            self.report(nodes);
            self.reported_at = now;
        }
        self.budget.check()?;
        let allowed = self.budget.quota.checked_sub(nodes).filter(|&left| left > 0).ok_or(Stop::NodeLimit)?;
        self.next_check = nodes + self.stride.next(now).min(allowed).min(self.budget.nodes_left()).max(1);
        Ok(())
    }

    /// Books the nodes that the run has not heard of yet.
    pub fn report(&mut self, nodes: u64) {
        self.budget.add_nodes(nodes - std::mem::replace(&mut self.reported, nodes));
    }
}

/// The limits and the node count, for a search that has a loop of its own.
pub struct Ticker<'a> {
    meter: Meter<'a>,
    nodes: u64,
}

impl<'a> Ticker<'a> {
    /// A ticker for one thread. It books its last nodes when it is dropped.
    pub fn new(run: &'a Run) -> Self {
        Self { meter: Meter::new(run), nodes: 0 }
    }

    /// Counts one node, unless a limit forbids it.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        if self.meter.fuel(self.nodes) == 0 {
            self.meter.refuel(self.nodes)?;
        }
        self.nodes += 1;
        Ok(())
    }
}

impl Drop for Ticker<'_> {
    fn drop(&mut self) {
        self.meter.report(self.nodes);
    }
}

/// The clock and cancellation, for long work that is not a search, such as taking a large graph apart.
pub struct Pulse<'a> {
    budget: &'a Budget,
    steps: usize,
}

impl<'a> Pulse<'a> {
    /// Even if each step misses the cache, so many take only a few milliseconds. Smaller jobs always finish.
    const STEPS_PER_CHECK: usize = 1 << 15;

    /// A pulse for one thread.
    pub fn new(run: &'a Run) -> Self {
        Self { budget: &run.budget, steps: 0 }
    }

    /// Books work that is about as long as looking at one vertex and this many edges.
    #[inline]
    pub fn beat(&mut self, edges: usize) -> Result<(), Stop> {
        self.steps += 1 + edges;
        if self.steps < Self::STEPS_PER_CHECK {
            return Ok(());
        }
        self.steps = 0;
        self.budget.check_clock()
    }
}
