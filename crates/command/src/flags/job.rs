//! The flags of long runs: estimates, checkpoints and shards.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
pub use backtrail_jobs::PLACEHOLDER;
use backtrail_jobs::{Audit, Job, Shard};
use clap::Args;

use super::values;
use crate::invocation;
use crate::session::Mode;

// What counts and batches both take.
#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct ShareFlags {
    /// Save to FILE every few seconds; the same command goes on from there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between saves [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = values::duration, hide_short_help = true)]
    checkpoint_every: Option<Duration>,
    /// Do share I, from 0, of K; `auto` or `auto/K` asks Slurm, MPI or Kubernetes. I replaces {shard} in file names
    #[arg(long, value_name = "I/K", hide_short_help = true)]
    pub shard: Option<Shard>,
}

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct JobFlags {
    /// Do not count, but sample for a few seconds, or for TIME, and estimate solutions, nodes and time
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "3s")]
    #[arg(value_parser = values::duration, conflicts_with_all = ["checkpoint", "shard", "unit"], hide_short_help = true)]
    estimate: Option<Duration>,
    /// Count only this unit; with --engine generic, by independent code
    #[arg(long, value_name = "ID", conflicts_with = "shard", hide_short_help = true)]
    unit: Option<u64>,
    /// Count only this small part of the unit, which --engine generic can check even on the largest boards
    #[arg(long, value_name = "ID", requires = "unit", conflicts_with_all = ["checkpoint", "shard", "estimate"], hide_short_help = true)]
    part: Option<u64>,
    /// Do not count again the units that are finished in these checkpoints, or in those under a folder; it can be repeated
    #[arg(long, value_name = "PATH", conflicts_with_all = ["estimate", "unit"], hide_short_help = true)]
    reuse: Vec<PathBuf>,
    // `backtrail audit` passes these three.
    #[arg(long, hide = true, requires = "audit_for", conflicts_with_all = ["estimate", "unit", "checkpoint", "shard", "reuse"])]
    audit: Option<PathBuf>,
    #[arg(long, hide = true, requires = "audit", value_parser = values::duration)]
    audit_for: Option<Duration>,
    #[arg(long, hide = true, requires = "audit")]
    audit_seed: Option<u64>,
    #[command(flatten)]
    pub share: ShareFlags,
}

/// The flags that turn a search into a count, for `conflicts_with_all`.
pub const JOB_FLAGS: [&str; 6] = ["estimate", "unit", "checkpoint", "shard", "reuse", "audit"];

impl ShareFlags {
    /// For a command that has shards but no checkpoint.
    pub fn of(shard: Option<Shard>) -> Self {
        Self { checkpoint: None, checkpoint_every: None, shard }
    }

    pub fn is_set(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some()
    }

    /// The job that the flags describe.
    pub fn to_job(&self) -> Result<Job> {
        let mut job = Job::new();
        if let Some(shard) = self.shard {
            job = job.shard(shard);
        }
        if let Some(path) = self.checkpoint()? {
            job = job.checkpoint(path);
        }
        if let Some(interval) = self.checkpoint_every {
            job = job.save_every(interval);
        }
        Ok(job)
    }

    pub(super) fn checkpoint(&self) -> Result<Option<PathBuf>> {
        self.expand(self.checkpoint.as_deref())
    }

    /// `path`, with the shard's number in its name.
    pub(super) fn expand(&self, path: Option<&Path>) -> Result<Option<PathBuf>> {
        let Some(name) = path.and_then(Path::to_str).filter(|name| name.contains(PLACEHOLDER)) else {
            return Ok(path.map(Path::to_owned));
        };
        let shard = self.shard.with_context(|| format!("{name} has {PLACEHOLDER} in it; add --shard I/K"))?;
        Ok(Some(name.replace(PLACEHOLDER, &shard.index().to_string()).into()))
    }
}

impl JobFlags {
    pub fn is_set(&self) -> bool {
        self.estimate.is_some()
            || self.unit.is_some()
            || self.share.is_set()
            || !self.reuse.is_empty()
            || self.audit.is_some()
    }

    /// The long run that the flags ask for, if they ask for one.
    pub(super) fn mode(&self) -> Result<Option<Mode>> {
        if let Some(duration) = self.estimate {
            return Ok(Some(Mode::Estimate(duration)));
        }
        if let Some((folder, duration)) = self.audit.clone().zip(self.audit_for) {
            return Ok(Some(Mode::Audit(Job::new(), Audit { folder, duration, seed: self.audit_seed })));
        }
        if !self.is_set() {
            return Ok(None);
        }
        let mut job = self.share.to_job()?.asked_by(invocation::question());
        for path in &self.reuse {
            job = job.reuse(path);
        }
        Ok(Some(Mode::Job(match (self.unit, self.part) {
            (Some(unit), Some(part)) => job.part(unit, part),
            (Some(unit), None) => job.unit(unit),
            (None, _) => job,
        })))
    }
}
