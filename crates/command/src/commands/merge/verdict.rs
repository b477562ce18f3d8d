//! What the checkpoints of one plan come to.

use backtrail_engine::Count;
use backtrail_jobs::{Gathering, Merged};
use serde_json::{Value, json};

use super::rerun::{self, array_spec};
use crate::exit::Exit;
use crate::terminal::messages;
use crate::terminal::text::counted;

/// The output of a merge, in text and in JSON.
pub struct MergeReport {
    pub total: Option<Count>,
    pub object: Value,
    pub exit: Exit,
}

impl MergeReport {
    /// Also says on stderr how things stand.
    pub fn of(count: &Gathering, is_quiet: bool) -> Self {
        let merged = &count.merged();
        let Merged { instance, units, finished_units, repeated_units, at_least, shards, .. } = merged;
        let audit = match repeated_units {
            0 => String::new(),
            1 => "; 1 is there twice, and agrees".to_owned(),
            _ => format!("; {repeated_units} are there twice, and agree"),
        };
        let units = counted(units, "unit") + if *units == 1 { " is" } else { " are" };
        if merged.total().is_some() {
            if !is_quiet {
                messages::note(format_args!("{instance}: all {units} there{audit}"));
            }
            return Self::finished(merged);
        }
        messages::note(format_args!(
            "{instance}: only {finished_units} of {units} there, with at least {at_least} solutions{audit}\n\
             missing shards of {shards}: {}",
            array_spec(&merged.missing_shards),
        ));
        messages::note(rerun::advice(count, merged));
        Self { total: None, object: to_json(merged), exit: Exit::Stopped }
    }

    /// The verdict on a count that has all its units.
    pub fn finished(merged: &Merged) -> Self {
        Self { total: merged.total().cloned(), object: to_json(merged), exit: Exit::Answered }
    }

    /// A verdict with no total.
    pub fn without_total(status: &str, exit: Exit) -> Self {
        Self { total: None, object: json!({ "status": status, "complete": false }), exit }
    }
}

pub fn to_json(merged: &Merged) -> Value {
    let is_complete = merged.total().is_some();
    let mut object = json!({
        "status": if is_complete { "counted" } else { "missing" },
        "complete": is_complete,
        if is_complete { "count" } else { "at_least" }: merged.at_least.to_string(),
        "instance": merged.instance,
        "plan": merged.plan,
        "units": merged.units,
        "finished_units": merged.finished_units,
        "repeated_units": merged.repeated_units,
        "shards": merged.shards,
    });
    if !is_complete {
        object["missing"] = array_spec(&merged.missing_shards).into();
    }
    object
}
