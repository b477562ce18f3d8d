//! An audit in words, and in JSON.

use serde_json::{Value, json};

use crate::file::{AuditRecord, Check, Mismatch};
use crate::folder::Gathering;

const NAMED_MISMATCHES: usize = 10;

impl AuditRecord {
    /// Its fields, with its `fault_rate` and its `sentences`.
    pub fn to_json(&self) -> Value {
        let mut object = json!(self);
        (object["fault_rate"], object["sentences"]) = (json!(self.fault_rate()), json!(self.sentences()));
        object
    }

    /// What it did and found, a sentence at a time.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences =
            Vec::from_iter(self.checks.iter().map(|check| check.sentence(self.finished_units)));
        sentences.push(match (self.uncovered_hosts.len(), self.hosts) {
            (0, _) => "That covers some work of every host.".to_owned(),
            (left, hosts) => {
                format!("The time was too short to cover {left} of {hosts} hosts; audit for longer.")
            }
        });
        sentences.extend(self.mismatches.iter().take(NAMED_MISMATCHES).map(Mismatch::sentence));
        if self.mismatches.len() > NAMED_MISMATCHES {
            sentences.push(format!("There are {} mismatches in all.", self.mismatches.len()));
        }
        match self.fault_rate().filter(|_| self.mismatches.is_empty()) {
            Some(0.0) => {
                sentences.push("All agree, and the audit would have caught any one wrong unit.".to_owned())
            }
            Some(rate) => sentences.push(format!(
                "All agree. If {}% of the units were wrong, such an audit would catch that 19 times in 20.",
                rounded_up(100.0 * rate)
            )),
            None => {}
        }
        if let later @ 1.. = self.units.saturating_sub(self.finished_units) {
            sentences
                .push(format!("That says nothing of the {later} units that were not finished at the time."));
        }
        sentences
    }
}

impl Check {
    fn sentence(&self, finished_units: u64) -> String {
        match (self.units, self.parts) {
            (0, 0) => format!("By {}, no recount was finished in time.", self.by),
            (units, 0) => {
                format!("By {}, {units} of {finished_units} finished units were recounted.", self.by)
            }
            (_, parts) => format!(
                "By {}, a small part of {parts} of the units was recounted. That checks the kernel, and not the checkpoints.",
                self.by
            ),
        }
    }
}

impl Mismatch {
    /// What is wrong with `count` and what to do, unless the unit has been put right or taken away.
    pub(crate) fn complaint(&self, count: &Gathering) -> Option<String> {
        let found = format!("an audit found a mismatch in unit {} of {}", self.unit, count.plan());
        if self.part.is_some() {
            return Some(format!(
                "{found}: the kernel and the general engine disagree, so a machine or backtrail is at fault; repeat the \
                 audit on another machine with its seed, and delete its file only if that agrees"
            ));
        }
        let (stored, file) = (count.subtotal(self.unit)?, count.file_of(self.unit)?.display());
        (stored.to_string() != self.recounted)
            .then(|| format!("{found}, which still stands; move {file} away, and count its units again"))
    }

    fn sentence(&self) -> String {
        let Self { unit, claimed, recounted, .. } = self;
        match self.part {
            Some(part) => format!(
                "MISMATCH: part {part} of unit {unit} is {claimed} by the kernel, but {recounted} by the engine."
            ),
            None => format!(
                "MISMATCH: unit {unit} is {claimed} in {}, but {recounted} by the audit. It was counted on: {}.",
                self.file,
                self.hosts.join(", ")
            ),
        }
    }
}

/// Two significant digits of a positive number up to 100, and never less than it.
fn rounded_up(number: f64) -> String {
    let decimals = (1.0 - number.log10().floor()).max(0.0);
    let scale = 10_f64.powf(decimals);
    format!("{:.*}", decimals as usize, (number * scale).ceil() / scale)
}
