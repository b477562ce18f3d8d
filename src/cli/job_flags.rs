//! The flags of long runs: estimates, checkpoints and shards.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use backtrail::Goal;
use backtrail::jobs::{Job, Shard};
use clap::Args;

use super::flags::{self, CommonFlags, GoalFlags};

const PLACEHOLDER: &str = "{shard}";
const NO_VIEWS: &str = "a long run cannot be drawn or watched; drop --tree, --trace and --watch";

// What counts and batches both take.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Long runs")]
pub struct ShareFlags {
    /// Save to FILE every few seconds; the same command goes on from there
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// The time between saves [default: 3s]
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = flags::duration)]
    checkpoint_every: Option<Duration>,
    /// Do share I, from 0, of K; `auto` or `auto/K` asks Slurm, MPI or Kubernetes. I replaces {shard} in file names
    #[arg(long, value_name = "I/K")]
    pub shard: Option<Shard>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Long runs")]
pub struct JobFlags {
    /// Do not count, but sample for a few seconds, or for TIME, and estimate solutions, nodes and time
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "3s")]
    #[arg(value_parser = flags::duration, conflicts_with_all = ["checkpoint", "shard", "unit"])]
    pub estimate: Option<Duration>,
    /// Count only this unit; with --engine generic, by independent code
    #[arg(long, value_name = "ID", conflicts_with = "shard")]
    pub unit: Option<u64>,
    /// Count only this small part of the unit, which --engine generic can check even on the largest boards
    #[arg(long, value_name = "ID", requires = "unit", conflicts_with_all = ["checkpoint", "shard", "estimate"])]
    pub part: Option<u64>,
    #[command(flatten)]
    pub share: ShareFlags,
}

/// The flags that turn a search into a count, for `conflicts_with_all`.
pub const IDS: [&str; 4] = ["estimate", "unit", "checkpoint", "shard"];

impl ShareFlags {
    pub fn is_set(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some()
    }

    /// The job that the flags describe.
    pub fn to_job(&self) -> Result<Job> {
        let job = self.shard.into_iter().fold(Job::new(), Job::shard);
        let job = self.checkpoint_every.into_iter().fold(job, Job::save_every);
        Ok(self.expand(self.checkpoint.as_deref())?.into_iter().fold(job, Job::checkpoint))
    }

    /// `common`, with the shard's number in the name of its output.
    pub fn apply(&self, common: &CommonFlags) -> Result<CommonFlags> {
        let mut common = common.clone();
        if !self.is_set() {
            return Ok(common);
        }
        ensure!(!common.views.is_set(), NO_VIEWS);
        common.output.output = self.expand(common.output.output.as_deref())?;
        if let (Some(output), Some(checkpoint)) =
            (&common.output.output, self.expand(self.checkpoint.as_deref())?)
        {
            ensure!(
                resolved(output) != resolved(&checkpoint),
                "-o names the checkpoint; give it another file"
            );
        }
        Ok(common)
    }

    fn expand(&self, path: Option<&Path>) -> Result<Option<PathBuf>> {
        let Some(name) = path.and_then(Path::to_str).filter(|name| name.contains(PLACEHOLDER)) else {
            return Ok(path.map(Path::to_owned));
        };
        let shard = self.shard.with_context(|| format!("{name} has {PLACEHOLDER} in it; add --shard I/K"))?;
        Ok(Some(name.replace(PLACEHOLDER, &shard.index().to_string()).into()))
    }
}

/// The path without links or detours, though the file need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}

impl JobFlags {
    pub fn is_set(&self) -> bool {
        self.estimate.is_some() || self.unit.is_some() || self.share.is_set()
    }

    /// The job that the flags describe.
    pub fn to_job(&self) -> Result<Job> {
        let job = self.share.to_job()?;
        Ok(match (self.unit, self.part) {
            (Some(unit), Some(part)) => job.part(unit, part),
            (Some(unit), None) => job.unit(unit),
            (None, _) => job,
        })
    }

    /// The goal, which these flags make a count, or else `usual`.
    pub fn goal(&self, flags: &GoalFlags, usual: Goal) -> Result<Goal> {
        match (self.is_set(), flags.named(), flags.limit) {
            (false, ..) => Ok(usual),
            (true, None | Some(Goal::Count), None) => Ok(Goal::Count),
            (true, ..) => bail!(
                "--estimate, --unit, --checkpoint and --shard are for whole counts; drop --first, --any, --all and --limit"
            ),
        }
    }

    /// `common`, carrying these flags to the session.
    pub fn apply(&self, common: &CommonFlags) -> Result<CommonFlags> {
        ensure!(!self.is_set() || !common.views.is_set(), NO_VIEWS);
        Ok(CommonFlags { job: self.clone(), ..self.share.apply(common)? })
    }
}
