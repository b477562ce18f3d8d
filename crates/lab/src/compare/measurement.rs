//! One run of one strategy on one case.

use std::sync::Arc;
use std::time::Duration;

use backtrail_engine::{Count, Stats, Stop};

/// One run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The case's index, in the order in which they were added.
    pub case: usize,
    /// The strategy's index, likewise.
    pub strategy: usize,
    /// The seed.
    pub seed: u64,
    /// Which repeat this is, from 0.
    pub repeat: usize,
    /// The number of solutions (0 or 1 if one was wanted), or the limit that the run hit.
    pub answer: Result<Count, Stop>,
    /// The work done, up to the limit if it hit one.
    pub stats: Stats,
    /// For a case with a [`sense`](super::Case::sense), each solution that beat those before it.
    pub improvements: Option<Vec<Improvement>>,
    pub(crate) fault: Option<RunFault>,
    /// Whether another program made it, so that its nodes are unknown.
    pub(crate) is_outside: bool,
    /// Unknown for the rows of early releases.
    pub(crate) conditions: Option<Arc<Conditions>>,
    /// Tells it from the runs of any other case, strategy or setting.
    pub(crate) id: String,
}

/// A better solution, and when it was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// Its objective.
    pub objective: i64,
    /// The time since the run began.
    pub elapsed: Duration,
    /// The nodes until then.
    pub nodes: u64,
}

impl Improvement {
    #[doc(hidden)]
    pub fn new(objective: i64, elapsed: Duration, nodes: u64) -> Self {
        Self { objective, elapsed, nodes }
    }
}

/// Why a run of another program counts as one that timed out.
#[derive(Clone, Debug)]
pub enum RunFault {
    /// It ended, in this way, with no answer.
    Failed(String),
    /// Its answer fails our check, for this reason.
    Wrong(String),
}

/// What a run gave. The fields are those of a [`Measurement`].
#[expect(missing_docs, reason = "a measurement has them")]
pub struct Finding {
    pub answer: Result<Count, Stop>,
    pub stats: Stats,
    pub improvements: Option<Vec<Improvement>>,
    pub fault: Option<RunFault>,
}

/// Where a run was made, and what it was asked.
#[derive(Debug)]
pub(crate) struct Conditions {
    pub setting: Setting,
    /// A digest, which does not give away the machine's name.
    pub machine: String,
}

/// Runs can be compared only if they share this.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setting {
    pub goal: String,
    pub timeout: Option<Duration>,
    pub node_limit: Option<u64>,
    /// Whether times include starting a process and reading the case.
    pub whole_process: bool,
}

impl Measurement {
    /// An `amount` of its work, which is infinite if it hit a limit.
    pub(crate) fn if_finished(&self, amount: f64) -> f64 {
        if self.answer.is_ok() { amount } else { f64::INFINITY }
    }

    /// Whether the run of an optimiser has a record of what it found.
    pub(crate) fn has_its_objectives(&self) -> bool {
        self.improvements.is_some() || self.fault.is_some()
    }

    pub(crate) fn found(&self) -> &[Improvement] {
        self.improvements.as_deref().unwrap_or_default()
    }

    /// The best objective that it found.
    pub fn objective(&self) -> Option<i64> {
        self.found().last().map(|best| best.objective)
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.stats.elapsed.as_secs_f64()
    }
}
