//! What a report says.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use backtrail_engine::Count;
use backtrail_jobs::{AuditRecord, Gathering, Machine, Merged, RunRecord};
use backtrail_queens::{Method, Queens, Symmetries};

use super::page::Page;
use crate::commands::stored;
use crate::terminal::amounts::{core_hours, time};
use crate::terminal::text::{counted, shell_words};

/// A new page that says what was counted. Only the name of an N-Queens count says all that there is to know.
pub fn opening(count: &Gathering, total: &Count) -> Result<Page> {
    let instance = count.instance();
    if Queens::named(instance).is_some() {
        return Ok(Page::new(format!("The count of {instance}: {total}")));
    }
    let mut page = Page::new(format!("A count of solutions: {total}"));
    let asked =
        stored::question(count)?.map(|words| format!(" It was posed as: backtrail {}", shell_words(&words)));
    page.paragraph(format!(
        "Its checkpoints call the problem \"{instance}\", and their fingerprint tells it from others of that name.{}",
        asked.unwrap_or_default()
    ));
    Ok(page)
}

pub fn result(page: &mut Page, total: &Count, symmetries: Option<Symmetries>) {
    let Some((Symmetries { all, half_turn, quarter_turns, is_derived }, classes)) =
        symmetries.and_then(|own| Some((own, own.classes()?)))
    else {
        return page.paragraph(format!("The count is {total}."));
    };
    let rows = [
        ("all", all),
        ("unique, up to rotation and reflection", classes),
        ("unchanged by a half turn", half_turn),
        ("unchanged by a quarter turn", quarter_turns / 2),
    ];
    page.table(["Solutions", "Count"], rows.map(|(name, count)| [name.to_owned(), count.to_string()]).into());
    if is_derived {
        return page.paragraph("The total follows from the other three, by Burnside's lemma.");
    }
    page.paragraph(format!(
        "The symmetric solutions were counted by the general engine. By Burnside's lemma, they require the total to leave \
         {} when it is divided by 8, and it does. That check misses any error that is a multiple of 8.",
        all % 8
    ));
}

pub fn plans(page: &mut Page, counts: &[Merged]) {
    page.heading("Method");
    let row = |merged: &Merged| {
        let total = merged
            .total()
            .map_or(format!("unfinished, after {} units", merged.finished_units), Count::to_string);
        [merged.plan.clone(), method(&merged.plan).to_owned(), merged.units.to_string(), total]
    };
    page.table(["Plan", "How it counts", "Units", "Count"], counts.iter().map(row).collect());
    page.paragraph(match counts.iter().filter(|merged| merged.total().is_some()).count() {
        1 => "There is no finished second count to compare with.",
        _ => "The plans cut up the work in different ways, and their counts agree.",
    });
}

fn method(plan: &str) -> &'static str {
    match Method::of_plan(plan) {
        Some(Method::Colours) => "counts the queens on dark and on light squares apart, and multiplies",
        Some(Method::ColoursTwin) => {
            "counts by square colour too, but shares no piece of work with colours-1"
        }
        Some(Method::Join) => "lists half boards, and counts the pairs that fit together",
        _ if plan.starts_with("search-") => "searches the whole board, many states at a time",
        _ if plan.starts_with("cache-") => "backtracks, and counts each subproblem only once",
        _ => "backtracks through numbered subtrees",
    }
}

pub fn cost(page: &mut Page, count: &Gathering, finished_units: u64) -> Result<()> {
    page.heading(format!("Cost and machines of {}", count.plan()));
    let runs = Vec::from_iter(count.runs()?.into_iter().map(|(_, run)| run));
    let mut by_machine: BTreeMap<(&Machine, &str), Vec<&RunRecord>> = BTreeMap::new();
    runs.iter().for_each(|run| by_machine.entry((&run.machine, &run.isa)).or_default().push(run));
    let hours = |runs: &[&RunRecord]| core_hours(runs.iter().map(|run| run.core_seconds()).sum());
    let units = |runs: &[&RunRecord]| runs.iter().fold(0, |sum, run| run.finished_units.saturating_add(sum));
    let all = Vec::from_iter(&runs);
    if !runs.is_empty() {
        let first = runs.iter().map(|run| run.ended - run.seconds).fold(f64::INFINITY, f64::min);
        let last = runs.iter().map(|run| run.ended).fold(0.0, f64::max);
        let hosts =
            counted(HashSet::<&str>::from_iter(runs.iter().map(|run| &*run.machine.host)).len(), "host");
        page.paragraph(format!(
            "It took {} core-hours on {hosts}, from {} to {}.",
            hours(&all),
            date(first),
            date(last)
        ));
        let rows = by_machine.into_iter().map(|((Machine { host, cpu, version }, isa), runs)| {
            let (tasks, version) = (runs.len().to_string(), version.clone());
            [
                host.clone(),
                cpu.clone(),
                isa.to_owned(),
                version,
                tasks,
                units(&runs).to_string(),
                hours(&runs),
            ]
        });
        page.table(
            ["Host", "CPU", "Instruction set", "Version", "Runs or tasks", "Units finished", "Core-hours"],
            rows.collect(),
        );
    }
    if let unrecorded @ 1.. = finished_units.saturating_sub(units(&all)) {
        page.paragraph(format!(
            "There is no record of the machine or the time of {}.",
            counted(unrecorded, "unit")
        ));
    }
    Ok(())
}

pub fn audits(page: &mut Page, audits: &[&AuditRecord]) {
    page.heading("Audits");
    if audits.is_empty() {
        page.paragraph("The count has not been audited.");
    }
    for audit in audits {
        let AuditRecord { plan, seed, machine: Machine { host, cpu, version }, .. } = audit;
        let mut sentences = vec![format!(
            "On {}, version {version} audited {plan} for {} on {host} ({cpu}), with the seed {seed}.",
            date(audit.ended),
            time(audit.seconds)
        )];
        sentences.extend(audit.sentences());
        if !audit.mismatches.is_empty() {
            sentences
                .push("Those units have since been counted again, and now agree with the audit. The table of machines shows whether other work of the same hosts is still in the count.".to_owned());
        }
        page.paragraph(sentences.join(" "));
    }
}

pub fn subtotals(page: &mut Page, counts: &[&Gathering], file: &str, sha256: &str) {
    page.heading("Subtotals");
    page.paragraph(format!(
        "The file {file} has the subtotal of each unit. The SHA-256 of its text is {sha256}."
    ));
    for count in counts {
        let recipe = count.recipe();
        let mut text = match count.terms().len() {
            2.. if recipe.is_product => {
                "add up the subtotals of each term, and multiply those sums".to_owned()
            }
            0 => "start from 1".to_owned(),
            _ => "add up its subtotals".to_owned(),
        };
        if recipe.factor != 1 {
            text += &format!(", and then multiply by {}", recipe.factor);
        }
        if recipe.divisor != 1 {
            text += &format!(", and then divide by {}", recipe.divisor);
        }
        page.paragraph(format!(
            "To get the count of {} (fingerprint {}), {text}.",
            count.plan(),
            count.fingerprint()
        ));
    }
}

/// A time in seconds since 1970, in UTC.
fn date(seconds: f64) -> String {
    // A record may hold any number, and only the years up to 9999 can be written.
    let since = Duration::try_from_secs_f64(seconds.min(2.5e11)).unwrap_or_default();
    humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + since).to_string()
}
