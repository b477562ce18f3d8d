//! A report from saved runs.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use backtrail_engine::Unsupported;

use super::measurement::Setting;
use super::rows::{self, StoredRun};
use super::{CaseFacts, Report};

fn setting(run: &StoredRun) -> Option<&Setting> {
    run.row.conditions.as_ref().map(|conditions| &conditions.setting)
}

/// The rows of early releases show their time limit only in the penalty of a run that hit a limit.
fn implied_timeout(run: &StoredRun) -> Option<Duration> {
    let is_from_a_limit =
        run.row.answer.is_err() && (run.penalised_seconds - 2.0 * run.row.seconds()).abs() > 1e-8;
    Duration::try_from_secs_f64(run.penalised_seconds / 2.0).ok().filter(|_| is_from_a_limit)
}

impl Report {
    /// The report of some `rows` of [`to_json`](Self::to_json), and how many of them it leaves out.
    ///
    /// Runs with different goals or limits cannot be compared, so it keeps those that are known to share the last row's. Of a run that was
    /// made twice on one machine, it keeps the later.
    ///
    /// # Errors
    ///
    /// If a line is not such a row, or there is none.
    pub fn from_json(rows: &str) -> Result<(Self, usize), Unsupported> {
        const REMEDY: &str = "name a file that `--json` or `--resume` wrote";
        let mut runs = rows::read(rows, REMEDY)?;
        let Some(last) = runs.last() else {
            return Err(Unsupported::new(format!("there are no runs; {REMEDY}")));
        };
        if !runs.iter().all(StoredRun::is_of_this_format) {
            return Err(Unsupported::new("a later version wrote some of the runs; upgrade backtrail"));
        }
        let (all, wanted) = (runs.len(), setting(last).cloned());
        runs.retain(|run| setting(run) == wanted.as_ref());
        let timeout =
            wanted.map_or_else(|| runs.iter().rev().find_map(implied_timeout), |wanted| wanted.timeout);

        let (mut cases, mut strategies, mut rows) = (Vec::<CaseFacts>::new(), Vec::new(), Vec::new());
        let (mut case_numbers, mut strategy_numbers) = (HashMap::new(), HashMap::new());
        for StoredRun { case, strategy, mut row, .. } in runs {
            let (sense, parameters) =
                (case.sense, Vec::from_iter(case.parameters.iter().map(|(_, value)| value.to_bits())));
            row.case = *case_numbers
                .entry((case.name.clone(), case.size, case.content.clone(), parameters))
                .or_insert_with(|| {
                    cases.push(case);
                    cases.len() - 1
                });
            cases[row.case].sense = cases[row.case].sense.or(sense);
            row.strategy = *strategy_numbers.entry(strategy).or_insert_with_key(|name| {
                strategies.push(name.clone());
                strategies.len() - 1
            });
            rows.push(row);
        }
        let mut seen = HashSet::new();
        rows.reverse();
        rows.retain(|row| {
            let machine = row.conditions.as_ref().map(|conditions| conditions.machine.clone());
            seen.insert((row.case, row.strategy, row.seed, row.repeat, machine))
        });
        rows.reverse();
        let (left_out, mut report) = (all - rows.len(), Self::new(cases, strategies, rows.len(), timeout));
        rows.into_iter().for_each(|row| report.add(row));
        report.strike_false_proofs();
        Ok((report, left_out))
    }
}
