//! The flags that subcommands share, and how they are resolved into a [`Mode`] and [`SessionSettings`].

mod given;
mod goal;
mod graph;
mod input;
mod job;
pub mod needs;
mod search;
pub mod values;
mod views;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use backtrail_engine::{Ability, Goal, Run};
use clap::Args;
use serde_json::json;

pub use self::given::{GivenFlags, MOST_SHARDS_TRIED};
pub use self::goal::GoalFlags;
pub use self::graph::GraphFlags;
pub use self::input::{HeaderFlags, InputFlags};
pub use self::job::{JOB_FLAGS, JobFlags, PLACEHOLDER, ShareFlags};
pub use self::search::MAX_THREADS;
use self::search::SearchFlags;
use self::views::ViewFlags;
use super::session::{Destination, Mode, SessionSettings};
use super::terminal::format::FileFormat;

const NO_VIEWS: &str = "a long run cannot be drawn or watched; drop --tree, --trace and --watch";

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct OutputFlags {
    /// Write JSON: one object, or one a line for a stream
    #[arg(long)]
    json: bool,
    /// Print statistics on stderr
    #[arg(long, hide_short_help = true)]
    stats: bool,
    /// No progress or summary
    #[arg(short, long, hide_short_help = true)]
    quiet: bool,
    /// Write to FILE instead of stdout, in the format that its name says, such as .csv or .jsonl.gz
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

// What every searching subcommand takes. A doc comment here would replace each subcommand's own help.
#[derive(Args)]
pub struct CommonFlags {
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    views: ViewFlags,
}

impl CommonFlags {
    /// The settings of a run that has no shard and no checkpoint.
    pub fn settings(&self) -> Result<SessionSettings> {
        self.settings_for(&ShareFlags::of(None))
    }

    /// The settings of a run that may have a shard or a checkpoint.
    pub fn settings_for(&self, share: &ShareFlags) -> Result<SessionSettings> {
        let OutputFlags { json, stats, quiet, ref output } = self.output;
        let output = if share.is_set() { share.expand(output.as_deref())? } else { output.clone() };
        let search = self.search.to_search()?;
        let mut settings = SessionSettings {
            threads: search.thread_count(),
            search,
            timeout: self.search.timeout,
            isa: self.search.isa(),
            stats,
            quiet,
            ..SessionSettings::default()
        }
        .writing(Destination::new(output, share.shard));
        settings.choose_format(json.then_some(FileFormat::Json));
        settings.views = self.views.resolve(&mut settings.files)?;
        ensure!(!share.is_set() || !settings.views.is_set(), NO_VIEWS);
        settings.files.checkpoint = share.checkpoint()?;
        Ok(settings)
    }

    /// A run that searches nothing, and only tells which techniques the engine would use with these flags.
    pub fn preview(&self) -> Result<Run> {
        let search = self.search.to_search()?.threads(1);
        Ok(Run::start(&if self.views.is_set() { search.kernels(false) } else { search }))
    }

    /// Refuses a flag that cannot act on a problem with these `abilities`, in a search for this `goal`.
    pub fn check(&self, given: &GivenFlags, abilities: &[Ability], goal: Goal) -> Result<()> {
        needs::SearchRequest { given, abilities, goal, run: self.preview()? }.check()
    }

    /// What `-o` names, with any `{shard}` still in it.
    pub fn output(&self) -> Option<&Path> {
        self.output.output.as_deref()
    }

    /// The mode, which is `plain` unless the flags of a `job` make it a long run, and its settings.
    pub fn resolve(&self, job: &JobFlags, plain: Mode) -> Result<(Mode, SessionSettings)> {
        let mut settings = self.settings_for(&job.share)?;
        let long_run = job.mode()?;
        ensure!(long_run.is_none() || !settings.views.is_set(), NO_VIEWS);
        let mode = long_run.unwrap_or(plain);
        settings.unanswered.fields = match mode {
            Mode::One(_) => json!({ "solution": null }),
            Mode::List { .. } | Mode::Count { .. } | Mode::Job(_) => json!({ "at_least": "0" }),
            Mode::Estimate(_) | Mode::Audit(..) => json!({}),
        };
        if mode.goal() == Goal::Count {
            settings.offer(FileFormat::Csv);
        }
        Ok((mode, settings))
    }
}

// What the subcommands take that find, list and count the solutions of one instance.
#[derive(Args)]
pub struct SolveFlags {
    #[command(flatten)]
    pub goal: GoalFlags,
    #[command(flatten)]
    pub job: JobFlags,
    #[command(flatten)]
    pub common: CommonFlags,
}

impl SolveFlags {
    /// The mode and its settings, where without any flag the goal is `usual`.
    pub fn resolve(&self, usual: Goal) -> Result<(Mode, SessionSettings)> {
        ensure!(
            !self.job.is_set() || self.goal.mode(Goal::Count).is_whole_count(),
            "--estimate, --unit, --checkpoint and --shard are for whole counts; drop --first, --any, --all and --limit"
        );
        self.common.resolve(&self.job, self.goal.mode(usual))
    }
}
