//! What a run is to do with its instance.

use std::time::Duration;

use backtrail_engine::Goal;
use backtrail_jobs::{Audit, Job};

pub enum Mode {
    /// One solution, by [`Goal::First`] or [`Goal::Any`].
    One(Goal),
    List {
        limit: Option<u64>,
    },
    Count {
        limit: Option<u64>,
    },
    /// Samples of the count, for about this long.
    Estimate(Duration),
    /// A count in units, which may be saved or be only a share of the whole.
    Job(Job),
    /// Recounting a sample of what such jobs have saved.
    Audit(Job, Audit),
}

impl Mode {
    pub fn goal(&self) -> Goal {
        match self {
            Self::One(goal) => *goal,
            Self::List { .. } => Goal::All,
            Self::Count { .. } | Self::Estimate(_) | Self::Job(_) | Self::Audit(..) => Goal::Count,
        }
    }

    /// The same, with this `name` for the instance in checkpoints.
    pub fn naming(self, name: &str) -> Self {
        match self {
            Self::Job(job) => Self::Job(job.name(name)),
            Self::Audit(job, audit) => Self::Audit(job.name(name), audit),
            other => other,
        }
    }

    /// Whether it counts every solution, in one go or in units.
    pub fn is_whole_count(&self) -> bool {
        matches!(self, Self::Count { limit: None } | Self::Job(_))
    }
}
