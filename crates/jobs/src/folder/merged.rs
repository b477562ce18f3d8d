//! Adding up the checkpoints of shards.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use backtrail_engine::Count;

use super::{Folder, Gathering};
use crate::{Error, Shard};

/// What some checkpoints of one count hold together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The name of the instance.
    pub instance: String,
    /// The name of the way in which the count was cut into units.
    pub plan: String,
    /// The files that hold a save, each with its shard.
    pub files: Vec<(PathBuf, Shard)>,
    /// The units of the whole count.
    pub units: u64,
    /// How many of them are finished in some file.
    pub finished_units: u64,
    /// How many are finished in several files, which agree.
    pub repeated_units: u64,
    /// A lower bound on the total.
    pub at_least: Count,
    /// The number of shards that the count was cut into; if the files differ, that of the most work.
    pub shards: u64,
    /// The shards, of that many, that are absent or unfinished.
    pub missing_shards: Vec<RangeInclusive<u64>>,
}

impl Merged {
    /// The count, if every unit is there.
    pub fn total(&self) -> Option<&Count> {
        (self.finished_units == self.units).then_some(&self.at_least)
    }
}

/// Reads checkpoints of one count, which may overlap, be unfinished, or still be in use.
///
/// # Errors
///
/// If a file cannot be read or is of another count than the first, or if two disagree about a unit.
pub fn merge(paths: &[impl AsRef<Path>]) -> Result<Merged, Error> {
    let mut folder = Folder::default();
    for path in paths.iter().map(AsRef::as_ref) {
        folder.add_checkpoint(File::open(path).map_err(Error::reading(path))?, path)?;
    }
    Ok(folder.only_count("merge only the files of one count")?.merged())
}

impl Gathering {
    /// What its files come to.
    pub fn merged(&self) -> Merged {
        let (shards, sums) = (self.shards(), Vec::from_iter(self.terms().into_iter().map(|(_, sum)| sum)));
        Merged {
            instance: self.instance().to_owned(),
            plan: self.plan().to_owned(),
            files: self.files.clone(),
            units: self.map.units(),
            finished_units: self.finished_units(),
            repeated_units: self.repeated_units(),
            at_least: self.map.recipe.apply(&sums),
            shards,
            missing_shards: runs_of(self.missing().map(|unit| unit % shards).collect()),
        }
    }
}

/// The runs of consecutive numbers.
pub(super) fn runs_of(mut numbers: Vec<u64>) -> Vec<RangeInclusive<u64>> {
    numbers.sort_unstable();
    numbers.chunk_by(|one, next| next - one <= 1).map(|run| run[0]..=run[run.len() - 1]).collect()
}
