//! `backtrail status`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use backtrail_io::text::printable;
use backtrail_jobs::{Interval, Merged, Status};
use serde_json::{Value, json};

use super::merge::{array_spec, to_json};
use super::stored;
use crate::exit::Exit;
use crate::flags::values;
use crate::terminal::amounts::{core_hours, number, time};
use crate::terminal::messages;
use crate::terminal::text::counted;

/// The most quiet shards that the text names.
const NAMED_SHARDS: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The folder with the checkpoints of one count, or those files
    #[arg(value_name = "FOLDER", required = true)]
    paths: Vec<PathBuf>,
    /// Take the rate over this long, and call a shard quiet if it has not saved within it
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = values::duration)]
    window: Duration,
    /// Write one JSON object a line, for each plan that the folder has
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let (folder, mut answers) = (stored::read(&self.paths, true)?, Vec::new());
        if let Some(dispute) = folder.dispute() {
            messages::error(dispute);
            return Ok(Exit::Disagreement);
        }
        for count in &folder.counts {
            let (merged, status) = (count.merged(), count.status(self.window)?);
            answers.push(if self.json {
                object(&merged, &status).to_string()
            } else {
                self.text(&merged, &status)
            });
        }
        let text = answers.join(if self.json { "\n" } else { "\n\n" }) + "\n";
        io::stdout().write_all(printable(&text).as_bytes())?;
        Ok(Exit::Answered)
    }

    fn text(&self, merged: &Merged, status: &Status) -> String {
        let Merged { instance, plan, units, finished_units, shards, .. } = merged;
        // Only a finished count may show 100%.
        let percent = (1e4 * share_done(merged)).floor() / 100.0;
        let mut rows = vec![
            ("done", format!("{percent:.2}%, {finished_units} of {}", counted(units, "unit"))),
            ("cost", cost(status)),
        ];
        match merged.total() {
            Some(total) => rows.push(("count", total.to_string())),
            None => rows.extend(self.outlook(merged, status)),
        }
        if !status.quiet_shards.is_empty() {
            rows.push(("quiet", quiet_shards(status)));
        }
        if !status.absent_shards.is_empty() {
            rows.push(("not begun", format!("shards {} of {shards}", array_spec(&status.absent_shards))));
        }
        let rows = String::from_iter(rows.iter().map(|(name, value)| format!("\n{name:11}{value}")));
        format!("{instance}, by the plan {plan}{rows}")
    }

    fn outlook(&self, merged: &Merged, status: &Status) -> [(&'static str, String); 3] {
        let (window, at_least) = (humantime::format_duration(self.window), &merged.at_least);
        let time_left = match status.seconds_left {
            Some(seconds) => format!("about {} at that rate", time(seconds)),
            None => "unknown".to_owned(),
        };
        let total = match status.total {
            Some(Interval { value, low, high, .. }) if high.is_finite() => {
                // The digits must be enough to tell the ends of the interval apart.
                let digits = (value / (high - low)).log10().clamp(1.0, 12.0) as usize + 1;
                format!("about {value:.digits$e} (95% interval {low:.digits$e} to {high:.digits$e})")
            }
            _ => format!("at least {at_least}; too few units are finished to estimate it"),
        };
        let rate =
            format!("{} units an hour, within the last {window}", number(3600.0 * status.units_a_second));
        [("rate", rate), ("time left", time_left), ("count", total)]
    }
}

fn share_done(merged: &Merged) -> f64 {
    if merged.total().is_some() { 1.0 } else { merged.finished_units as f64 / merged.units as f64 }
}

fn cost(status: &Status) -> String {
    let mut text =
        format!("{} core-hours on {}", core_hours(status.core_seconds), counted(status.hosts, "host"));
    if let Some(left) = status.core_seconds_left.filter(|&left| left > 0.0) {
        text += &format!(", and about {} to go", core_hours(left));
    }
    if status.unrecorded_units > 0 {
        text += &format!("; there is no record of {}", counted(status.unrecorded_units, "unit"));
    }
    text
}

fn quiet_shards(Status { quiet_shards, .. }: &Status) -> String {
    let named = quiet_shards
        .iter()
        .take(NAMED_SHARDS)
        .map(|(shard, silence)| format!("{shard} for {}", time(*silence)));
    let more = quiet_shards.len().saturating_sub(NAMED_SHARDS);
    Vec::from_iter(named.chain((more > 0).then(|| format!("and {more} more, which --json lists")))).join(", ")
}

fn object(merged: &Merged, status: &Status) -> Value {
    let mut object = to_json(merged);
    let quiet = status
        .quiet_shards
        .iter()
        .map(|(shard, silence)| json!({ "shard": shard.to_string(), "seconds": silence }));
    let total = status
        .total
        .map(|Interval { value, low, high, .. }| json!({ "estimate": value, "low": low, "high": high }));
    for (key, value) in [
        ("share_done", json!(share_done(merged))),
        ("core_hours", json!(status.core_seconds / 3600.0)),
        ("core_hours_left", json!(status.core_seconds_left.map(|seconds| seconds / 3600.0))),
        ("hosts", json!(status.hosts)),
        ("unrecorded_units", json!(status.unrecorded_units)),
        ("units_per_hour", json!(3600.0 * status.units_a_second)),
        ("seconds_left", json!(status.seconds_left)),
        ("solutions", json!(total)),
        ("quiet_shards", quiet.collect()),
        ("not_begun", json!(array_spec(&status.absent_shards))),
    ] {
        object[key] = value;
    }
    object
}
