//! The record, beside a checkpoint, of which machine counted what and when.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::time::SystemTime;

use backtrail_io::files::{Draft, Target};
use serde::{Deserialize, Serialize};

use super::{Header, LineFormat, Store};
use crate::{Error, Shard};

const FORMAT: LineFormat = LineFormat { magic: "backtrail runs ", version: 1 };

/// What a record has for its instruction set if no kernel ran.
pub(crate) const GENERAL_ENGINE: &str = "generic";

/// Seconds since 1970, in UTC.
pub(crate) fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64 / 1e3
}

/// Where something ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Machine {
    /// The name of the host.
    pub host: String,
    /// The model of its CPU, or only the architecture.
    pub cpu: String,
    /// The version of backtrail.
    pub version: String,
}

impl Machine {
    pub(crate) fn this() -> Self {
        let model = File::open("/proc/cpuinfo").ok().and_then(|file| {
            let mut lines = BufReader::new(file).lines().map_while(Result::ok);
            lines.find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned()))
        });
        Self {
            host: gethostname::gethostname().to_string_lossy().into_owned(),
            cpu: model.unwrap_or_else(|| std::env::consts::ARCH.to_owned()),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        }
    }
}

/// Some units of one shard: the first and the last of each run of neighbours in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct UnitRuns(Vec<[u64; 2]>);

impl UnitRuns {
    pub(crate) fn of(mut units: Vec<u64>, shard: Shard) -> Self {
        units.sort_unstable();
        let runs = units.chunk_by(|one, next| next - one == shard.count());
        Self(runs.map(|run| [run[0], run[run.len() - 1]]).collect())
    }

    /// Those that are below `end`.
    pub(crate) fn iter(&self, shard: Shard, end: u64) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(move |&[first, last]| {
            (first..end.min(last.saturating_add(1))).step_by(shard.count() as usize)
        })
    }
}

/// What one process did for a checkpoint, or one task of a campaign.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunRecord {
    /// Tells a run from others, though it is recorded again at each save.
    pub(crate) id: u32,
    /// Where it ran.
    pub machine: Machine,
    pub(crate) plan: String,
    pub(crate) fingerprint: String,
    pub(crate) shard: String,
    /// How many pieces each term of the count has, which a checkpoint does not say.
    pub(crate) pieces: Vec<u64>,
    /// The kernel's instruction set, or `generic`.
    pub isa: String,
    /// Its threads, but no more than the cores that it had.
    pub cores: usize,
    /// How long it ran.
    pub seconds: f64,
    /// When it last saved, in seconds since 1970.
    pub ended: f64,
    /// How many units it finished.
    pub finished_units: u64,
    /// The units that it worked on, whether it finished them or not.
    pub(crate) units: UnitRuns,
    /// Whether it was a task of a campaign.
    pub in_campaign: bool,
    /// Whether its plan counts something else than a new count would.
    #[serde(default)]
    pub has_caveat: bool,
    /// The words that ask the command for this count, if it ran as the command.
    pub question: Vec<String>,
}

impl RunRecord {
    /// The time that it took, on all its cores together.
    pub fn core_seconds(&self) -> f64 {
        self.seconds * self.cores as f64
    }
}

/// The records of a checkpoint that this process has locked.
pub(crate) struct History<'a> {
    store: &'a Store,
    /// The lines of earlier runs.
    earlier: String,
}

impl<'a> History<'a> {
    /// Records that have outlived their checkpoint are dropped.
    pub(crate) fn open(store: &'a Store) -> Result<Self, Error> {
        let path = store.target.runs();
        let text = if store.is_new { None } else { text_of(&path)? };
        let earlier = text.as_deref().map(|text| FORMAT.body(text, &path)).transpose()?;
        Ok(Self {
            store,
            earlier: earlier.unwrap_or_default().lines().flat_map(|line| [line, "\n"]).collect(),
        })
    }

    /// Saves the earlier records and these. Do it before the checkpoint, so that no saved unit lacks a record.
    pub(crate) fn save(&self, records: &[RunRecord]) -> Result<(), Error> {
        let target = &self.store.target;
        let text =
            FORMAT.first_line() + &self.earlier + &String::from_iter(records.iter().map(LineFormat::line));
        let saved = Draft::create(target.next_save(), &Target::new(&target.runs())).and_then(|mut draft| {
            draft.write_all(text.as_bytes())?;
            draft.commit()
        });
        saved.map_err(Error::saving(&self.store.path))
    }

    /// The records of the checkpoint at `path`, which has this `header`.
    pub(crate) fn read(path: &Path, header: &Header) -> Result<Vec<RunRecord>, Error> {
        let path = Target::new(path).runs();
        let Some(text) = text_of(&path)? else { return Ok(Vec::new()) };
        let mut records: Vec<RunRecord> = FORMAT.parse(&text, &path)?;
        // Another checkpoint may have been moved over the one that they were for.
        let own = (&header.plan, &header.fingerprint_text(), &header.shard.to_string());
        records.retain(|record| (&record.plan, &record.fingerprint, &record.shard) == own);
        Ok(records)
    }
}

fn text_of(path: &Path) -> Result<Option<String>, Error> {
    match fs::read_to_string(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).map_err(Error::reading(path)),
    }
}
