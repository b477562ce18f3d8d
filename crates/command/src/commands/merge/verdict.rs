//! What the checkpoints of one plan come to.

use backtrail_engine::Count;
use backtrail_jobs::Merged;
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
    pub fn of(merged: &Merged, is_quiet: bool) -> Self {
        let Merged { instance, units, finished_units, repeated_units, at_least, shards, .. } = merged;
        let audit = match repeated_units {
            0 => String::new(),
            1 => "; 1 is there twice, and agrees".to_owned(),
            _ => format!("; {repeated_units} are there twice, and agree"),
        };
        let units = counted(units, "unit") + if *units == 1 { " is" } else { " are" };
        let total = merged.total().cloned();
        if total.is_none() {
            messages::note(format_args!(
                "{instance}: only {finished_units} of {units} there, with at least {at_least} solutions{audit}\n\
                 missing shards of {shards}: {}",
                array_spec(merged),
            ));
            messages::note(rerun::advice(merged));
        } else if !is_quiet {
            messages::note(format_args!("{instance}: all {units} there{audit}"));
        }
        let exit = if total.is_some() { Exit::Answered } else { Exit::Stopped };
        Self { total, object: to_json(merged), exit }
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
        object["missing"] = array_spec(merged).into();
    }
    object
}
