//! The flags that the user typed, as opposed to those that only have their defaults.

use std::path::Path;

use anyhow::{Result, bail};
use backtrail_jobs::Shard;
use clap::ArgMatches;
use clap::parser::ValueSource;

use super::PLACEHOLDER;

/// Looking for the files of more shards than this would slow down the start of each.
pub const MOST_SHARDS_TRIED: u64 = 1024;

/// The flags of one command line.
pub struct GivenFlags {
    /// Each that was typed, by the name of its field, with its value.
    typed: Vec<(String, String)>,
    /// Whether the subcommand has `--first`, which a remedy may then suggest.
    pub offers_first: bool,
}

impl GivenFlags {
    /// Those of the innermost subcommand.
    pub fn of(mut matches: &ArgMatches) -> Self {
        while let Some((_, inner)) = matches.subcommand() {
            matches = inner;
        }
        let mut flags = Vec::new();
        for id in matches.ids().map(clap::Id::as_str) {
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                let values = matches.get_raw(id).into_iter().flatten().map(|value| value.to_string_lossy());
                flags.push((flag_named(id), values.collect::<Vec<_>>().join(",")));
            }
        }
        Self { typed: flags, offers_first: matches.ids().any(|id| id == "first") }
    }

    /// The value of a flag that was typed. For one that takes no value, it is `true`.
    pub fn value(&self, flag: &str) -> Option<&str> {
        self.typed.iter().find(|(own, _)| own == flag).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.value(flag).is_some()
    }

    /// The first of these `flags` that was typed.
    pub fn first_of<'a>(&self, flags: &[&'a str]) -> Option<&'a str> {
        flags.iter().copied().find(|flag| self.has(flag))
    }

    /// Whether the run has begun already: its checkpoint exists, or that of another of its shards, or it is being audited.
    pub fn resumes(&self) -> bool {
        if self.has("--audit") {
            return true;
        }
        let Some(name) = self.value("--checkpoint").or(self.value("--resume")) else { return false };
        let is_saved = |index: u64| Path::new(&name.replace(PLACEHOLDER, &index.to_string())).is_file();
        match self.value("--shard").and_then(|shard| shard.parse::<Shard>().ok()) {
            Some(shard) => is_saved(shard.index()) || (0..shard.count().min(MOST_SHARDS_TRIED)).any(is_saved),
            None => Path::new(name).is_file(),
        }
    }

    /// Fails if any of these `flags` was typed. The `reason` says why it cannot act, and what to do.
    ///
    /// A run that [`resumes`](Self::resumes) keeps its flags, since even an idle one may be in its checkpoint's fingerprint.
    pub fn refuse(&self, flags: &[&str], reason: &str) -> Result<()> {
        let Some(flag) = self.first_of(flags).filter(|_| !self.resumes()) else { return Ok(()) };
        let late_shard = if self.has("--shard") && self.has("--checkpoint") {
            ". If other shards have begun with it, keep it, and first make this shard's checkpoint as an empty file"
        } else {
            ""
        };
        // A switch is named with its setting, since another setting of it may be welcome.
        match self.value(flag).filter(|_| matches!(flag, "--learn" | "--cache")) {
            Some(value) => bail!("{flag} {value} has no effect here, since {reason}{late_shard}"),
            None => bail!("{flag} has no effect here, since {reason}{late_shard}"),
        }
    }
}

/// The flag for the name of a field or a method: `--node-limit` for `node_limit`, and `-k` for `k`.
pub fn flag_named(name: &str) -> String {
    format!("{}{}", if name.len() == 1 { "-" } else { "--" }, name.replace('_', "-"))
}
