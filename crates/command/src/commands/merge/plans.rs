//! Checkpoints of one N-Queens board by several methods, whose units do not mix.

use backtrail_jobs::{Gathering, Merged};
use backtrail_queens::Method;

use super::rerun::array_spec;
use super::verdict::{MergeReport, to_json};
use crate::commands::stored;
use crate::exit::Exit;
use crate::terminal::messages;

/// Sets the totals side by side, and says on stderr how far each plan has got.
pub fn compare(gatherings: &[Gathering], is_quiet: bool) -> MergeReport {
    let counts = Vec::from_iter(gatherings.iter().map(Gathering::merged));
    let finished: Vec<&Merged> = counts.iter().filter(|merged| merged.total().is_some()).collect();
    let states: String = counts.iter().map(|merged| format!("\n  {}", describe(merged))).collect();
    // An unfinished count disagrees too, if it has already found more than a finished one.
    let disagree = finished.iter().any(|total| counts.iter().any(|other| other.at_least > total.at_least));
    let mut verdict = if finished.is_empty() {
        messages::error(format_args!(
            "these files follow different plans, whose units cannot be added together:{states}\n\
             to finish, pick one plan, and run its missing shards with its --method; the files of the other can stay, as a second count"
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
        MergeReport::finished(finished[0])
    };
    verdict.object["plans"] = counts.iter().map(to_json).collect();
    verdict
}

/// One line on how far one method's files have got.
fn describe(merged: &Merged) -> String {
    let Merged { plan, files, units, finished_units, shards, .. } = merged;
    let names = stored::list(files.iter().map(|(file, _)| file.as_path()));
    let state = match merged.total() {
        Some(total) => format!("total {total}"),
        None => format!(
            "{finished_units} of {units} units; lacks shards {} of {shards}",
            array_spec(&merged.missing_shards)
        ),
    };
    let method = Method::of_plan(plan).map_or(plan.as_str(), |method| method.name());
    format!("--method {method} ({names}): {state}")
}
