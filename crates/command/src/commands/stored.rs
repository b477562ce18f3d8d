//! Reading the checkpoints of one instance, for the subcommands that take a folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use backtrail_engine::TREE_PLAN;
use backtrail_jobs::{Error, Folder, Gathering};
use backtrail_model::flatzinc::FlatZinc;
use backtrail_queens::{Method, Queens};

use crate::terminal::messages;
use crate::terminal::text::counted;

/// The most files that a message names.
const NAMED_FILES: usize = 10;

/// What `paths` hold, with at least one count. Only the plans of one N-Queens board may be mixed: for any other
/// instance, the name does not prove that two plans had the same input.
pub fn read(paths: &[PathBuf], is_quiet: bool) -> Result<Folder, Error> {
    let folder = Folder::read(paths)?;
    let is_twin = |(place, count): (usize, &Gathering)| {
        count.instance() == folder.counts[0].instance()
            && Method::of_plan(count.plan()).is_some()
            && folder.counts[..place].iter().all(|earlier| earlier.plan() != count.plan())
    };
    if folder.counts.is_empty() || !folder.counts.iter().enumerate().all(is_twin) {
        folder.only_count("name only the files of one count")?;
    }
    if !is_quiet && !folder.passed_over.is_empty() {
        let others = counted(folder.passed_over.len(), "other file");
        messages::note(format_args!(
            "passed over {others}: {}",
            list(folder.passed_over.iter().map(PathBuf::as_path))
        ));
    }
    folder.counts.iter().filter_map(caveat).for_each(messages::warning);
    Ok(folder)
}

/// As [`read`], for a subcommand that also writes to the `folder`.
pub fn read_folder(folder: &Path, is_quiet: bool) -> Result<Folder> {
    ensure!(!folder.is_file(), "{} is a file; name the folder that holds the checkpoints", folder.display());
    Ok(read(&[folder.to_owned()], is_quiet)?)
}

/// The words that ask the command for a `count`, if a run has recorded them or its name says all.
pub fn question(count: &Gathering) -> Result<Option<Vec<String>>, Error> {
    let recorded = count.runs()?.into_iter().map(|(_, run)| run.question).rfind(|words| !words.is_empty());
    let order = count.plan().split_once(" by ").map(|(_, order)| format!("--order={order}"));
    let by_name = count.instance().split(' ').map(str::to_owned).chain(order);
    Ok(recorded.or(Queens::named(count.instance()).map(|_| by_name.collect())))
}

/// The checkpoints in a `folder`.
pub fn checkpoints(folder: &Folder) -> Vec<PathBuf> {
    folder.counts.iter().flat_map(Gathering::files).map(|(path, _)| path.clone()).collect()
}

/// The first few `files`, and how many more there are.
pub fn list<'a>(files: impl ExactSizeIterator<Item = &'a Path>) -> String {
    let more = files.len().saturating_sub(NAMED_FILES);
    let names = files.take(NAMED_FILES).map(|file| file.display().to_string());
    Vec::from_iter(names.chain((more > 0).then(|| format!("and {more} more")))).join(", ")
}

/// What must be said of a count of FlatZinc by the plain plan, unless a run has seen that its file has no such variables.
pub fn caveat(count: &Gathering) -> Option<&'static str> {
    let is_cleared = || count.runs().is_ok_and(|runs| runs.iter().any(|(_, run)| !run.has_caveat));
    (is_first_model_plan(count) && !is_cleared()).then_some(FlatZinc::CAVEAT)
}

/// Whether it counts FlatZinc by a plan that a new count would not choose.
pub fn is_first_model_plan(count: &Gathering) -> bool {
    count.instance() == "fzn" && count.plan().starts_with(TREE_PLAN)
}
