//! Checking the limits often enough, and no more often.

use std::time::{Duration, Instant};

use super::{Run, Stop};

/// Paces one thread's checks of the limits, so that they cost little however long a node takes.
///
/// Its methods take the number of nodes that the thread has visited in all.
pub(super) struct Meter<'a> {
    run: &'a Run,
    /// Nodes from one check to the next.
    stride: u64,
    next_check: u64,
    checked_at: Instant,
    reported: u64,
    reported_at: Instant,
}

impl<'a> Meter<'a> {
    const CHECK_EVERY: Duration = Duration::from_micros(40);
    const REPORT_EVERY: Duration = Duration::from_millis(1);
    /// Bounds the delay when nodes suddenly become slow.
    const MAX_STRIDE: u64 = 1024;

    pub(super) fn new(run: &'a Run) -> Self {
        let now = Instant::now();
        Self { run, stride: 1, next_check: 0, checked_at: now, reported: 0, reported_at: now }
    }

    /// The nodes that may be visited before the next [`refuel`](Self::refuel).
    #[inline]
    pub(super) fn fuel(&self, nodes: u64) -> u64 {
        self.next_check.saturating_sub(nodes)
    }

    /// Checks the limits, and grants at least one more node.
    pub(super) fn refuel(&mut self, nodes: u64) -> Result<(), Stop> {
        let now = Instant::now();
        if self.run.settings.node_limit.is_some() || now - self.reported_at >= Self::REPORT_EVERY {
            self.report(nodes);
            self.reported_at = now;
        }
        self.run.check()?;
        let allowed = self.run.quota.checked_sub(nodes).filter(|&left| left > 0).ok_or(Stop::NodeLimit)?;
        let lateness = (now - self.checked_at).as_nanos() / Self::CHECK_EVERY.as_nanos();
        self.stride = match lateness as u64 {
            0 => (2 * self.stride).min(Self::MAX_STRIDE),
            late => (self.stride / late).max(1),
        };
        self.checked_at = now;
        self.next_check = nodes + self.stride.min(allowed).min(self.run.nodes_left()).max(1);
        Ok(())
    }

    /// Books the nodes that the run has not heard of yet.
    pub(super) fn report(&mut self, nodes: u64) {
        self.run.add_nodes(nodes - std::mem::replace(&mut self.reported, nodes));
    }
}

/// The limits and the node count, for a search that has a loop of its own.
pub(crate) struct Ticker<'a> {
    meter: Meter<'a>,
    nodes: u64,
}

impl<'a> Ticker<'a> {
    pub(crate) fn new(run: &'a Run) -> Self {
        Self { meter: Meter::new(run), nodes: 0 }
    }

    /// Counts one node, unless a limit forbids it.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), Stop> {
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
