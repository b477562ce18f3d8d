//! `backtrail merge`.

mod plans;
mod rerun;
mod verdict;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use backtrail_engine::Count;
use backtrail_jobs::{Error, Folder};
use backtrail_queens::Method;

pub use self::rerun::array_spec;
use self::verdict::MergeReport;
pub use self::verdict::to_json;
use super::{stored, symmetries};
use crate::exit::Exit;
use crate::session::{Destination, SessionSettings};
use crate::terminal::format::FileFormat;
use crate::terminal::output::{Closing, OutputHandle};
use crate::terminal::{messages, remedies};

#[derive(clap::Args)]
pub struct Args {
    /// The checkpoints of one count's shards, or folders to look through
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// For N-Queens, print the count up to rotation and reflection, whichever of the two was counted
    #[arg(long)]
    unique: bool,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    /// No summary
    #[arg(short, long, hide_short_help = true)]
    quiet: bool,
    /// Write to FILE instead of stdout, in the format that its name says
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let mut settings = SessionSettings::default().writing(Destination::new(self.output.clone(), None));
        settings.choose_format(self.json.then_some(FileFormat::Json));
        settings.offer(FileFormat::Csv);
        let folder = stored::read(&self.files, self.quiet);
        settings.files.inputs = folder.as_ref().map_or_else(|_| self.files.clone(), stored::checkpoints);
        settings.check()?;
        let MergeReport { total, object, exit } = match folder {
            Ok(folder) => {
                let mut verdict = self.with_symmetries(&folder, verdict_on(&folder, self.quiet))?;
                if let Some(caveat) = folder.counts.iter().find_map(stored::caveat) {
                    verdict.object["caveat"] = caveat.into();
                }
                if !folder.passed_over.is_empty() {
                    verdict.object["passed_over"] =
                        folder.passed_over.iter().map(|file| file.to_string_lossy()).collect();
                }
                verdict
            }
            Err(ref error @ Error::Disagreement { unit, ref plan, .. }) => {
                messages::error(remedies::describe(error));
                // A command that has no checkpoint to go by follows the default method, which may be another.
                if let Some(method) = Method::of_plan(plan) {
                    messages::note(format_args!("recount it with --method {}", method.name()));
                }
                let mut verdict = MergeReport::without_total("disagreement", Exit::Disagreement);
                verdict.object["unit"] = unit.into();
                verdict
            }
            Err(error) => return Err(error.into()),
        };
        let text = match (settings.format, &total) {
            (FileFormat::Json, _) => format!("{object}\n"),
            (FileFormat::Csv, Some(total)) => format!("count\n{total}\n"),
            (_, Some(total)) => format!("{total}\n"),
            (_, None) => return Ok(exit),
        };
        let output = OutputHandle::open(self.output.as_deref().unwrap_or(Path::new("-")), None)?;
        if total.is_some() {
            (&output).write_all(text.as_bytes())?;
            output.close(Closing::Whole)?;
        } else {
            output.close_with(&text, Closing::CutShort)?;
        }
        Ok(exit)
    }

    /// Adds the total and the unique count of N-Queens, if the files hold both or `--unique` asks for them.
    fn with_symmetries(&self, folder: &Folder, mut verdict: MergeReport) -> Result<MergeReport> {
        let Some(total) = &verdict.total else { return Ok(verdict) };
        let count =
            folder.counts.iter().find(|count| count.merged().total().is_some()).expect("there is a total");
        let found =
            if self.unique { symmetries::of(count, total, self.quiet)? } else { symmetries::stored(count) };
        let Some(found) = found else {
            if self.unique {
                bail!(
                    "--unique has no effect here, since it is for N-Queens on an empty board, from N = 2 on; drop it"
                );
            }
            return Ok(verdict);
        };
        let Some(classes) = found.classes() else {
            messages::error(symmetries::misfit(found));
            return Ok(MergeReport::without_total("disagreement", Exit::Disagreement));
        };
        if !self.quiet {
            messages::note(format_args!(
                "{} solutions in all, and {classes} up to rotation and reflection",
                found.all
            ));
        }
        for (key, count) in [("count", classes), ("total", found.all), ("unique", classes)] {
            verdict.object[key] = count.to_string().into();
        }
        Ok(MergeReport { total: Some(Count::new(classes)), ..verdict })
    }
}

/// What the counts of a `folder` come to. It also says on stderr how things stand.
pub fn verdict_on(folder: &Folder, is_quiet: bool) -> MergeReport {
    if let Some(dispute) = folder.dispute() {
        messages::error(dispute);
        return MergeReport::without_total("disagreement", Exit::Disagreement);
    }
    match &folder.counts[..] {
        [only] => MergeReport::of(only, is_quiet),
        counts => plans::compare(counts, is_quiet),
    }
}
