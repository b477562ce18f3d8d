//! A solver from outside, as a comparison sees it.

use std::time::Duration;

use backtrail_engine::Monitor;

use super::Finding;

/// Another program that solves the cases. It knows each by its index.
pub trait Baseline: Send + Sync {
    /// What tells it from another of the same name.
    fn command(&self) -> &str;

    /// One run, which ends at the `limit`, or when the `monitor` cancels.
    fn run(&self, case: usize, seed: u64, limit: Duration, monitor: &Monitor) -> Finding;

    /// How long our own program takes to start and to read a case, which the other's times include too.
    fn time_our_start(&self, case: usize, limit: Duration, monitor: &Monitor) -> Duration;
}
