//! The record of an audit.

use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{LineFormat, Machine};
use crate::Error;

const FORMAT: LineFormat = LineFormat { magic: "backtrail audit ", version: 1 };

/// What one audit did for one count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditRecord {
    /// The name of the instance.
    pub instance: String,
    /// The plan that numbers its units.
    pub plan: String,
    pub(crate) fingerprint: String,
    /// Where the audit ran.
    pub machine: Machine,
    /// When it ended, in seconds since 1970.
    pub ended: f64,
    /// How long it took.
    pub seconds: f64,
    /// The seed of its sample.
    pub seed: u64,
    /// The units of the whole count.
    pub units: u64,
    /// How many of them were finished at the time.
    pub finished_units: u64,
    /// What it recounted, and by which code.
    pub checks: Vec<Check>,
    /// How many hosts had worked on those. All the runs that left no record count as one.
    pub hosts: usize,
    /// The hosts that had worked on none of the units that it recounted.
    pub uncovered_hosts: Vec<String>,
    /// What came out differently.
    pub mismatches: Vec<Mismatch>,
}

/// The recounts by one code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// The code, in words.
    pub by: String,
    /// How many units it recounted whole, and compared with their checkpoints.
    pub units: u64,
    /// How many of those were a uniform sample of the finished ones. The others were picked for their hosts.
    pub sampled_units: u64,
    /// How many parts of units it recounted, and compared with what the kernel makes of them.
    pub parts: u64,
}

/// A recount that came out differently. The counts are in decimal, since they may be of any size.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mismatch {
    /// The unit.
    pub unit: u64,
    /// Its part, if only that was recounted.
    pub part: Option<u64>,
    /// What the checkpoint has, or for a part, what the kernel counted.
    pub claimed: String,
    /// What the audit counted.
    pub recounted: String,
    /// The checkpoint that has the unit.
    pub file: String,
    /// The hosts that worked on the unit, for the first hundred mismatches.
    pub hosts: Vec<String>,
}

impl AuditRecord {
    /// Whether a file that begins with `head` holds audits.
    pub(crate) fn starts(head: &[u8]) -> bool {
        let version = head
            .strip_prefix(FORMAT.magic.as_bytes())
            .and_then(|rest| rest.split(|&byte| byte == b'\n').next());
        version.is_some_and(|version| {
            str::from_utf8(version).is_ok_and(|text| text.trim().parse::<u32>().is_ok())
        })
    }

    pub(crate) fn read(file: impl Read, path: &Path) -> Result<Vec<Self>, Error> {
        FORMAT.parse(&io::read_to_string(file).map_err(Error::reading(path))?, path)
    }

    pub(crate) fn to_text(audits: &[Self]) -> String {
        FORMAT.first_line() + &String::from_iter(audits.iter().map(LineFormat::line))
    }

    /// The least share of wrong units that it would have caught 19 times in 20: 0 if it would have caught any one.
    pub fn fault_rate(&self) -> Option<f64> {
        let sampled =
            self.checks.iter().map(|check| check.sampled_units).max().filter(|&sampled| sampled > 0)?;
        if sampled >= self.finished_units {
            return Some(0.0);
        }
        let (sampled, all, miss) = (sampled as f64, self.finished_units as f64, 0.05_f64.ln());
        // A miss needs each sample to avoid the faults, and each fault to avoid the sample. Either bounds its chance.
        let by_samples = all * -(miss / sampled).exp_m1();
        let by_faults = miss / (-sampled / all).ln_1p();
        Some(by_samples.min(by_faults).ceil() / all)
    }
}
