//! `backtrail merge`.

mod plans;
mod rerun;
mod verdict;

use std::fs::DirEntry;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use backtrail_jobs::Error;
use backtrail_queens::Method;

use self::verdict::MergeReport;
use crate::exit::Exit;
use crate::session::{Destination, SessionSettings};
use crate::terminal::format::FileFormat;
use crate::terminal::output::{Closing, OutputHandle};
use crate::terminal::{messages, remedies};

#[derive(clap::Args)]
pub struct Args {
    /// The checkpoints of one count's shards, or folders that hold only those
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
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
        settings.files.inputs = self.list_files()?;
        settings.check()?;
        let MergeReport { total, object, exit } = match plans::merge_each(&settings.files.inputs) {
            Ok(counts) if counts.len() == 1 => MergeReport::of(&counts[0], self.quiet),
            Ok(counts) => plans::compare(&counts, self.quiet),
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

    /// A large cluster makes more files than a command line holds, so folders are opened. Drafts are hidden files.
    fn list_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.files {
            if !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            let entries: io::Result<Vec<_>> = path.read_dir().and_then(Iterator::collect);
            let entries = entries.with_context(|| format!("cannot list {}", path.display()))?;
            let first = files.len();
            let visible =
                entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            files.extend(visible.map(DirEntry::path));
            files[first..].sort();
        }
        Ok(files)
    }
}
