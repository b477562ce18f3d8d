//! Running and reporting a count as an estimate, a shard or a unit.

use std::time::Duration;

use anyhow::Result;
use backtrail::jobs::{self, Estimate, Interval, Job, Tally};
use backtrail::{Goal, Instance, Outcome};
use serde_json::{Value, json};

use super::exit::Exit;
use super::messages::counted;
use super::session::Session;

/// How long the last save may take after a signal or a timeout.
pub const TIME_TO_SAVE: Duration = Duration::from_secs(60);

/// How a job that is less than the whole count is named, in JSON and in text.
struct ShareLabel {
    status: &'static str,
    fields: Value,
    label: String,
}

impl Session<'_> {
    /// Counts, in whichever way the flags ask. A `name` is for an instance that cannot describe itself.
    pub fn count(&self, instance: &impl Instance, limit: Option<u64>, name: Option<&str>) -> Result<Exit> {
        let (flags, search) = (&self.flags.job, self.search(limit));
        search.check(instance, Goal::Count)?;
        if let Some(duration) = flags.estimate {
            return self.report_estimate(&jobs::estimate(instance, &search, duration));
        }
        if !flags.is_set() {
            return self.report_count(&search.count(instance));
        }
        self.supervisor.allow(TIME_TO_SAVE);
        let job = flags.to_job()?;
        self.report_tally(&name.into_iter().fold(job, Job::name).count(instance, &search)?)
    }

    fn report_tally(&self, outcome: &Outcome<Tally>) -> Result<Exit> {
        let (tally, flags) = (outcome.so_far(), &self.flags.job);
        let Tally { units, own_units, finished_units, resumed_units, subtotal, at_least, .. } = tally;
        if *resumed_units > 0 {
            self.summary(format_args!(
                "{resumed_units} of {} came from the checkpoint",
                counted(own_units, "unit")
            ))?;
        }
        let share = self.share(tally);
        if self.is_json() {
            let mut fields = match (tally.total(), &share) {
                (Some(total), _) => json!({ "count": total.to_string() }),
                (None, Some(share)) if outcome.is_complete() => {
                    let mut fields = share.fields.clone();
                    fields["complete"] = json!(false);
                    fields["subtotal"] = json!(subtotal.to_string());
                    fields
                }
                (None, _) => json!({ "at_least": at_least.to_string() }),
            };
            for (key, number) in
                [("units", units), ("own_units", own_units), ("finished_units", finished_units)]
            {
                fields[key] = json!(number);
            }
            self.json(share.as_ref().map_or("counted", |share| share.status), outcome, fields)?;
        } else if let Some(total) = tally.total() {
            self.line(total)?;
        } else if let Some(ShareLabel { label, .. }) = share.filter(|_| outcome.is_complete()) {
            self.line(format_args!("{label}: subtotal {subtotal}"))?;
        }
        let remedy = if flags.share.checkpoint.is_some() { "; run the same command to go on" } else { "" };
        let detail = match units {
            0 => ", before the count was cut into units".to_owned(),
            _ if flags.part.is_some() => format!("; the part's subtotal is at least {subtotal}"),
            _ => format!(
                ", after {finished_units} of {}; there are at least {at_least} solutions{remedy}",
                counted(own_units, "unit")
            ),
        };
        self.conclude(outcome, &detail, Exit::Answered)
    }

    /// `None` if the job is the whole count.
    fn share(&self, Tally { units, parts, .. }: &Tally) -> Option<ShareLabel> {
        let flags = &self.flags.job;
        let (status, fields, label) = match (flags.unit, flags.part.zip(*parts), flags.share.shard) {
            (Some(unit), Some((part, parts)), _) => (
                "part",
                json!({ "unit": unit, "part": part, "parts": parts }),
                format!("unit {unit} of {units}, part {part} of {parts}"),
            ),
            (Some(unit), ..) => ("unit", json!({ "unit": unit }), format!("unit {unit} of {units}")),
            (.., Some(shard)) if shard.count() > 1 => {
                ("shard", json!({ "shard": shard.to_string() }), format!("shard {shard}"))
            }
            _ => return None,
        };
        Some(ShareLabel { status, fields, label })
    }

    fn report_estimate(&self, outcome: &Outcome<Option<Estimate>>) -> Result<Exit> {
        let threads = self.flags.search.threads();
        match outcome.so_far() {
            None if self.is_json() => self.json("", outcome, json!({}))?,
            None => {}
            Some(estimate) if self.is_json() => {
                let fields = json!({
                    "complete": false,
                    "solutions": interval_json(estimate.solutions),
                    "nodes": interval_json(estimate.nodes),
                    "seconds": interval_json(estimate.seconds),
                    "thread_seconds": interval_json(estimate.thread_seconds),
                    "threads": threads,
                });
                self.json("estimate", outcome, fields)?;
            }
            Some(estimate) => self.line(format_args!(
                "estimate from samples, with 95% intervals\nsolutions  {}\nnodes      {}\ntime       {} on {} of this machine",
                describe(estimate.solutions, number),
                describe(estimate.nodes, number),
                describe(estimate.seconds, time),
                counted(threads, "thread"),
            ))?,
        }
        self.conclude(outcome, "", Exit::Answered)
    }
}

/// JSON has no infinity, so that becomes `null`.
fn interval_json(Interval { value, low, high, .. }: Interval) -> Value {
    json!({ "estimate": value, "low": low, "high": high })
}

fn describe(Interval { value, low, high, .. }: Interval, unit: fn(f64) -> String) -> String {
    match (value.is_finite(), high.is_finite()) {
        (false, _) => format!("more than {}", unit(f64::MAX)),
        (true, false) if value == 0.0 => "none in the samples, though there may be many".to_owned(),
        (true, false) => format!("about {} (too few samples for an interval)", unit(value)),
        (true, true) => format!("about {} ({} to {})", unit(value), unit(low), unit(high)),
    }
}

/// Three significant digits, or all of a small number.
fn number(value: f64) -> String {
    match value {
        ..1e5 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}

fn time(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min"), (1.0, "s")];
    let (size, name) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1e-3, "ms"));
    match seconds / size {
        amount @ ..100.0 => format!("{amount:.1} {name}"),
        amount => format!("{} {name}", number(amount)),
    }
}
