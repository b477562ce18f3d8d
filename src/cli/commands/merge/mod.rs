//! `backtrail merge`.

mod plans;
mod rerun;
mod verdict;

use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use backtrail::jobs::Error;
use backtrail::problems::queens::Method;

use self::verdict::Verdict;
use crate::cli::exit::Exit;
use crate::cli::session::{Destination, Files};
use crate::cli::terminal::messages;
use crate::cli::terminal::output::{Closing, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The checkpoints of one count's shards, or folders that hold only those
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    /// No summary
    #[arg(short, long)]
    quiet: bool,
    /// Write to FILE instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let output = Destination::new(self.output.clone(), None);
        let files = Files { inputs: self.list_files()?, output, ..Files::default() };
        files.check()?;
        let Verdict { total, object, exit } = match plans::merge_each(&files.inputs) {
            Ok(counts) if counts.len() == 1 => Verdict::of(&counts[0], self.quiet),
            Ok(counts) => plans::compare(&counts, self.quiet),
            Err(ref error @ Error::Disagreement { unit, ref plan, .. }) => {
                messages::error(error);
                // A command that has no checkpoint to go by follows the default method, which may be another.
                if let Some(method) = Method::of_plan(plan) {
                    messages::note(format_args!("recount it with --method {}", method.name()));
                }
                let mut verdict = Verdict::without_total("disagreement", Exit::Disagreement);
                verdict.object["unit"] = unit.into();
                verdict
            }
            Err(error) => return Err(error.into()),
        };
        let line = if self.json { Some(object.to_string()) } else { total.map(|total| total.to_string()) };
        if let Some(line) = line {
            let output = Output::open(self.output.as_deref().unwrap_or(Path::new("-")), None)?;
            output.close_with(&format!("{line}\n"), Closing::Whole)?;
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
