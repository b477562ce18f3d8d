//! `backtrail merge`.

use std::fs::DirEntry;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use backtrail::jobs::{self, Error, Merged};
use backtrail::problems::queens::Method;
use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::messages::{self, counted};
use crate::cli::output::Output;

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
        let files = self.list_files()?;
        let (line, exit) = match counts(&files) {
            Ok(counts) if counts.len() == 1 => self.report(&counts[0]),
            Ok(counts) => self.compare(&counts)?,
            Err(ref error @ Error::Disagreement { unit, ref plan, .. }) => {
                messages::error(error);
                name_method("recount it", plan);
                let object = json!({ "status": "disagreement", "complete": false, "unit": unit });
                (self.json.then(|| object.to_string()), Exit::Disagreement)
            }
            Err(error) => return Err(error.into()),
        };
        if let Some(line) = line {
            let output = Output::open(self.output.as_deref(), &files)?;
            writeln!(&output, "{line}")?;
            output.commit()?;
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

    /// Reports on counts of one board by several methods, whose units do not mix.
    fn compare(&self, counts: &[Merged]) -> Result<(Option<String>, Exit)> {
        let finished: Vec<&Merged> = counts.iter().filter(|merged| merged.total().is_some()).collect();
        let states: String = counts.iter().map(|merged| format!("\n  {}", describe(merged))).collect();
        let Some(&first) = finished.first() else {
            bail!(
                "these files follow different plans, whose units cannot be added together:{states}\n\
                 to finish, pick one plan, move the other files away, and run its missing shards with its --method"
            );
        };
        // An unfinished count disagrees too, if it has already found more.
        let disagrees = |other: &Merged| {
            other.at_least > first.at_least || other.total().is_some_and(|total| *total != first.at_least)
        };
        if counts.iter().any(disagrees) {
            messages::error(format_args!(
                "the totals disagree; recount units of each plan with --unit:{states}"
            ));
            let object = json!({ "status": "disagreement", "complete": false });
            return Ok((self.json.then(|| object.to_string()), Exit::Disagreement));
        }
        if !self.quiet {
            let verdict = if finished.len() > 1 { "whose totals agree" } else { "and only one is finished" };
            messages::note(format_args!("these files follow different plans, {verdict}:{states}"));
        }
        Ok(self.report(first))
    }

    /// Says how things stand, and returns the line of output, if there is one.
    fn report(&self, merged: &Merged) -> (Option<String>, Exit) {
        let Merged { instance, units, finished_units, repeated_units, at_least, shards, .. } = merged;
        let mut object = json!({
            "status": if merged.total().is_some() { "counted" } else { "missing" },
            "complete": merged.total().is_some(),
            if merged.total().is_some() { "count" } else { "at_least" }: at_least.to_string(),
            "instance": instance,
            "plan": merged.plan,
            "units": units,
            "finished_units": finished_units,
            "repeated_units": repeated_units,
            "shards": shards,
        });
        if let Some(total) = merged.total() {
            if !self.quiet {
                let audit = if *repeated_units > 0 {
                    format!("; {repeated_units} are there twice, and agree")
                } else {
                    String::new()
                };
                messages::note(format_args!(
                    "{instance}: all {} there{audit}",
                    counted(units, "unit") + if *units == 1 { " is" } else { " are" }
                ));
            }
            return (Some(if self.json { object.to_string() } else { total.to_string() }), Exit::Answered);
        }
        let missing = array_spec(merged);
        messages::note(format_args!(
            "{instance}: only {finished_units} of {} there, with at least {at_least} solutions\nmissing shards of {shards}: {missing}",
            counted(units, "unit") + " are",
        ));
        name_method("run them", &merged.plan);
        object["missing"] = missing.into();
        (self.json.then(|| object.to_string()), Exit::Stopped)
    }
}

/// What the files hold, for each plan. Only the plans of one N-Queens board may be mixed: for any other
/// instance, the name does not prove that two plans had the same input.
fn counts(files: &[PathBuf]) -> Result<Vec<Merged>, Error> {
    let counts = jobs::merge_each_plan(files)?;
    let can_mix =
        |merged: &Merged| merged.instance == counts[0].instance && Method::of_plan(&merged.plan).is_some();
    if counts.len() == 1 || counts.iter().all(can_mix) {
        return Ok(counts);
    }
    // A plain merge refuses these, and names the first file that does not belong.
    jobs::merge(files).map(|merged| vec![merged])
}

/// A command that has no checkpoint to go by follows the default method, which may not be that of `plan`.
fn name_method(advice: &str, plan: &str) {
    if let Some(method) = Method::of_plan(plan) {
        messages::note(format_args!("{advice} with --method {}", method.name()));
    }
}

/// One line on how far one method's files have got.
fn describe(merged: &Merged) -> String {
    const NAMED_FILES: usize = 3;
    let Merged { plan, files, units, finished_units, shards, .. } = merged;
    let mut names: Vec<String> =
        files.iter().take(NAMED_FILES).map(|file| file.display().to_string()).collect();
    if files.len() > NAMED_FILES {
        names.push(format!("{} more with the line `plan: {plan}`", files.len() - NAMED_FILES));
    }
    let state = match merged.total() {
        Some(total) => format!("total {total}"),
        None => format!("{finished_units} of {units} units; lacks shards {} of {shards}", array_spec(merged)),
    };
    let method = Method::of_plan(plan).map_or(plan.as_str(), |method| method.name());
    format!("--method {method} ({}): {state}", names.join(", "))
}

/// The missing shards as `sbatch --array` takes them: `2,5-9`.
fn array_spec(merged: &Merged) -> String {
    let runs = merged.missing_shards.iter().map(|run| match (run.start(), run.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    });
    runs.collect::<Vec<_>>().join(",")
}
