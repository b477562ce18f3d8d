//! Checkpoints of one N-Queens board by several methods, whose units do not mix.

use std::path::PathBuf;

use backtrail_jobs::{self as jobs, Error, Merged};
use backtrail_queens::Method;

use super::rerun::array_spec;
use super::verdict::{MergeReport, to_json};
use crate::exit::Exit;
use crate::terminal::messages;

/// The files of one plan that a message names.
const NAMED_FILES: usize = 5;

/// What the files hold, for each plan. Only the plans of one N-Queens board may be mixed: for any other
/// instance, the name does not prove that two plans had the same input.
pub fn merge_each(files: &[PathBuf]) -> Result<Vec<Merged>, Error> {
    let counts = jobs::merge_each_plan(files)?;
    let can_mix =
        |merged: &Merged| merged.instance == counts[0].instance && Method::of_plan(&merged.plan).is_some();
    if counts.len() == 1 || counts.iter().all(can_mix) {
        return Ok(counts);
    }
    // A plain merge refuses these, and names the first file that does not belong.
    jobs::merge(files).map(|merged| vec![merged])
}

/// Sets the totals side by side, and says on stderr how far each plan has got.
pub fn compare(counts: &[Merged], is_quiet: bool) -> MergeReport {
    let finished: Vec<&Merged> = counts.iter().filter(|merged| merged.total().is_some()).collect();
    let states: String = counts.iter().map(|merged| format!("\n  {}", describe(merged))).collect();
    // An unfinished count disagrees too, if it has already found more than a finished one.
    let disagree = finished.iter().any(|total| counts.iter().any(|other| other.at_least > total.at_least));
    let mut verdict = if finished.is_empty() {
        messages::error(format_args!(
            "these files follow different plans, whose units cannot be added together:{states}\n\
             to finish, pick one plan, move the other files away, and run its missing shards with its --method"
        ));
        MergeReport::without_total("mixed", Exit::BadInput)
    } else if disagree {
        messages::error(format_args!("the totals disagree; recount units of each plan with --unit:{states}"));
        MergeReport::without_total("disagreement", Exit::Disagreement)
    } else {
        if !is_quiet {
            let finding = if finished.len() > 1 { "whose totals agree" } else { "and only one is finished" };
            messages::note(format_args!("these files follow different plans, {finding}:{states}"));
        }
        MergeReport::of(finished[0], true)
    };
    verdict.object["plans"] = counts.iter().map(to_json).collect();
    verdict
}

/// One line on how far one method's files have got.
fn describe(merged: &Merged) -> String {
    let Merged { plan, files, units, finished_units, shards, .. } = merged;
    let mut names: Vec<String> =
        files.iter().take(NAMED_FILES).map(|(file, _)| file.display().to_string()).collect();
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
