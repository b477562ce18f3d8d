//! Reporting a count that was run as an estimate, a shard or a unit.

use anyhow::Result;
use backtrail_engine::Outcome;
use backtrail_jobs::{Estimate, Interval, Share, Tally};
use serde_json::{Value, json};

use super::{Session, status};
use crate::exit::Exit;
use crate::terminal::amounts::{number, time};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;
use crate::terminal::text::counted;

/// How a job that is less than the whole count is named, in JSON and in text.
struct ShareLabel {
    status: &'static str,
    fields: Value,
    label: String,
}

impl ShareLabel {
    /// `None` if the job is the whole count.
    fn new(share: Share, Tally { units, parts, .. }: &Tally) -> Option<Self> {
        let (status, fields, label) = match share {
            Share::Whole => return None,
            Share::Shard(shard) if shard.count() == 1 => return None,
            Share::Shard(shard) => ("shard", json!({ "shard": shard.to_string() }), format!("shard {shard}")),
            Share::Unit(unit) => ("unit", json!({ "unit": unit }), format!("unit {unit} of {units}")),
            Share::Part { unit, part } => (
                "part",
                json!({ "unit": unit, "part": part, "parts": parts }),
                format!("unit {unit} of {units}, part {part} of {}", (*parts)?),
            ),
        };
        Some(Self { status, fields, label })
    }
}

impl Session<'_> {
    pub(super) fn report_tally(&self, outcome: &Outcome<Tally>, share: Share) -> Result<Exit> {
        let tally = outcome.so_far();
        let Tally { units, own_units, finished_units, resumed_units, subtotal, at_least, .. } = tally;
        if *resumed_units > 0 {
            self.summary(format_args!(
                "{resumed_units} of {} came from the checkpoint",
                counted(own_units, "unit")
            ))?;
        }
        if tally.reused_units > 0 {
            self.summary(format_args!(
                "{} came from the checkpoints of --reuse",
                counted(tally.reused_units, "unit")
            ))?;
        }
        if tally.is_cached {
            self.summary("this count uses a cache, so it is one unit: one shard does all of it, and only its end is saved")?;
        }
        tally.caveat.into_iter().for_each(messages::warning);
        let is_part = matches!(share, Share::Part { .. });
        let share = ShareLabel::new(share, tally);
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
            if let Some(caveat) = tally.caveat {
                fields["caveat"] = json!(caveat);
            }
            self.json(share.as_ref().map_or("counted", |share| share.status), outcome, fields)?;
        } else if let Some(total) = tally.total() {
            self.figure("count", total)?;
        } else if let Some(ShareLabel { label, .. }) = share.filter(|_| outcome.is_complete()) {
            if self.is_csv() {
                self.line(format_args!("share,subtotal\n\"{label}\",{subtotal}"))?;
            } else {
                self.line(format_args!("{label}: subtotal {subtotal}"))?;
            }
        }
        let remedy = status::remedy(&self.settings.files);
        let detail = match units {
            0 => ", before the count was cut into units".to_owned(),
            _ if is_part => format!("; the part's subtotal is at least {subtotal}"),
            _ => format!(
                ", after {finished_units} of {}; there are at least {at_least} solutions{remedy}",
                counted(own_units, "unit")
            ),
        };
        self.conclude(outcome, &detail, Exit::Answered)
    }

    pub(super) fn report_estimate(&self, outcome: &Outcome<Option<Estimate>>) -> Result<Exit> {
        let threads = self.settings.threads;
        match outcome.so_far() {
            None if self.is_json() => self.json("", outcome, json!({}))?,
            None => {}
            Some(estimate) => {
                let text = match self.settings.format {
                    FileFormat::Json => {
                        self.object("estimate", outcome, &estimate_fields(estimate, threads)).to_string()
                    }
                    FileFormat::Csv if !estimate.is_unknown() => estimate_table(estimate),
                    _ => estimate_text(estimate, threads),
                };
                if estimate.is_unknown() {
                    self.cut_short();
                    self.status(text)?;
                } else {
                    self.line(text)?;
                }
            }
        }
        self.conclude(outcome, "", Exit::Answered)
    }
}

fn estimate_fields(estimate: &Estimate, threads: usize) -> Value {
    // JSON has no infinity, so that becomes `null` too.
    let interval = |Interval { value, low, high, .. }| {
        let value = if estimate.is_unknown() { None } else { Some(value) };
        json!({ "estimate": value, "low": low, "high": high })
    };
    json!({
        "complete": false,
        "solutions": interval(estimate.solutions),
        "nodes": interval(estimate.nodes),
        "seconds": interval(estimate.seconds),
        "thread_seconds": interval(estimate.thread_seconds),
        "threads": threads,
    })
}

fn estimate_table(estimate: &Estimate) -> String {
    let quantities = [
        ("solutions", estimate.solutions),
        ("nodes", estimate.nodes),
        ("seconds", estimate.seconds),
        ("thread_seconds", estimate.thread_seconds),
    ];
    let rows = quantities
        .map(|(name, Interval { value, low, high, .. })| format!("{name},{value:e},{low:e},{high:e}"));
    format!("quantity,estimate,low,high\n{}", rows.join("\n"))
}

fn estimate_text(estimate: &Estimate, threads: usize) -> String {
    if estimate.is_unknown() {
        let remedy = "sample for longer with --estimate=TIME";
        return format!("estimate from samples: too few were finished in time; {remedy}");
    }
    format!(
        "estimate from samples, with 95% intervals\n\
         solutions  {}\n\
         nodes      {}\n\
         time       {} on {} of this machine",
        describe(estimate.solutions, number),
        describe(estimate.nodes, number),
        describe(estimate.seconds, time),
        counted(threads, "thread"),
    )
}

fn describe(Interval { value, low, high, .. }: Interval, unit: fn(f64) -> String) -> String {
    match (value.is_finite(), high.is_finite()) {
        (false, _) => format!("more than {}", unit(f64::MAX)),
        (true, false) if value == 0.0 => "none in the samples, though there may be many".to_owned(),
        (true, false) if low == value => format!("more than {}, and perhaps far more", unit(low)),
        (true, false) if low > 0.0 => format!("more than {}; at a rough guess, {}", unit(low), unit(value)),
        (true, false) => format!("about {} (too few samples for an interval)", unit(value)),
        (true, true) => format!("about {} ({} to {})", unit(value), unit(low), unit(high)),
    }
}
