//! Saying how a run ended.

use backtrail_engine::Stop;
use serde_json::{Value, json};

use super::Files;

/// The remedy for a run that was stopped and has a checkpoint.
pub const GO_ON: &str = "; run the same command to go on";

/// What to add to the message of a stopped run. Only one with a checkpoint can go on.
pub fn remedy(files: &Files) -> &'static str {
    if files.checkpoint.is_some() { GO_ON } else { "" }
}

/// A JSON object with these `fields`, and with `status` unless the run stopped early.
pub fn object(status: &str, stop: Option<Stop>, fields: &Value) -> Value {
    let status = match stop {
        None => status,
        Some(Stop::SolutionLimit) => "limit",
        Some(Stop::NodeLimit) => "node-limit",
        Some(Stop::Timeout) => "timeout",
        Some(Stop::Unbounded) => "unbounded",
        Some(Stop::Gap) => "gap",
        Some(Stop::GaveUp) => "gave-up",
        Some(_) => "interrupted",
    };
    let mut object = json!({ "status": status, "complete": stop.is_none() });
    for (key, value) in fields.as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}
