//! Adding up the checkpoints of shards.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use backtrail_engine::Count;

use super::count::{Ledger, UnitMap};
use super::file::{Header, SavedFile};
use super::{Error, Shard, transcript};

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
    Ok(merge_where(&mut paths.iter().map(AsRef::as_ref), |_, _| true)?.remove(0))
}

/// [`merge`] for checkpoints that may follow several plans. The files of each plan are merged on their own, since
/// only their totals can be compared.
///
/// # Errors
///
/// As for [`merge`], among the files of any one plan.
#[doc(hidden)]
pub fn merge_each_plan(paths: &[PathBuf]) -> Result<Vec<Merged>, Error> {
    merge_where(&mut paths.iter().map(PathBuf::as_path), |first, other| first.plan == other.plan)
}

/// Adds each file to the first gathering whose header it `belongs` with. There is at least one gathering.
fn merge_where(
    paths: &mut dyn Iterator<Item = &Path>,
    belongs: fn(&Header, &Header) -> bool,
) -> Result<Vec<Merged>, Error> {
    let mut gatherings: Vec<Gathering<'_>> = Vec::new();
    for path in paths {
        let Some((header, ledger)) = read(path)? else { continue };
        let index = gatherings
            .iter()
            .position(|gathering| belongs(&gathering.header, &header))
            .unwrap_or_else(|| {
                gatherings.push(Gathering::new(header.clone(), ledger.map.clone()));
                gatherings.len() - 1
            });
        gatherings[index].add(path, &header, &ledger)?;
    }
    if gatherings.is_empty() {
        return Err(Error::Invalid("no file holds a save yet; run the shards first".to_owned()));
    }
    Ok(gatherings.into_iter().map(Gathering::finish).collect())
}

/// The files of one count that have been read so far.
struct Gathering<'a> {
    header: Header,
    map: UnitMap,
    files: Vec<(PathBuf, Shard)>,
    /// Each unit's count, the first file that has it, and whether another does too.
    units: HashMap<u64, (Count, &'a Path, bool)>,
    /// For each number of shards, the units that such files have.
    work: BTreeMap<u64, u64>,
}

impl<'a> Gathering<'a> {
    fn new(header: Header, map: UnitMap) -> Self {
        Self { header, map, files: Vec::new(), units: HashMap::new(), work: BTreeMap::new() }
    }

    fn add(&mut self, path: &'a Path, header: &Header, ledger: &Ledger) -> Result<(), Error> {
        header.check_job(&self.header, path, "merge only the files of one count")?;
        if ledger.map != self.map {
            return Err(Error::Damaged(path.to_owned()));
        }
        self.files.push((path.to_owned(), header.shard));
        let work = self.work.entry(header.shard.count()).or_default();
        for (unit, count) in ledger.finished() {
            *work += 1;
            match self.units.entry(unit) {
                Entry::Vacant(entry) => {
                    entry.insert((count, path, false));
                }
                Entry::Occupied(mut entry) if entry.get().0 == count => entry.get_mut().2 = true,
                Entry::Occupied(entry) => {
                    let (earlier, earlier_path, _) = entry.remove();
                    let paths = Box::new([earlier_path, path].map(Path::to_owned));
                    let (plan, counts) = (header.plan.as_str().into(), Box::new([earlier, count]));
                    return Err(Error::Disagreement { unit, plan, paths, counts });
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Merged {
        let Self { header, map, files, units, work } = self;
        let shards = work.into_iter().rev().max_by_key(|&(_, units)| units).map_or(1, |(shards, _)| shards);
        let missing = (0..map.units()).filter(|unit| !units.contains_key(unit)).map(|unit| unit % shards);
        Merged {
            instance: header.instance,
            plan: header.plan,
            files,
            units: map.units(),
            finished_units: units.len() as u64,
            repeated_units: units.values().filter(|(.., is_repeated)| *is_repeated).count() as u64,
            shards,
            missing_shards: runs(missing.collect()),
            at_least: map.recipe.apply(&map.sums(units.into_iter().map(|(unit, (count, ..))| (unit, count)))),
        }
    }
}

fn read(path: &Path) -> Result<Option<(Header, Ledger)>, Error> {
    let file = File::open(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    let Some(SavedFile { header, body }) = SavedFile::read(&file, path)? else { return Ok(None) };
    if header.plan == transcript::PLAN {
        let reason = "it belongs to a batch, which has no total; join the shards' outputs in order instead";
        return Err(Error::Mismatch { path: path.to_owned(), reason: reason.to_owned() });
    }
    let ledger = Ledger::decode(&body, header.shard).ok_or_else(|| Error::Damaged(path.to_owned()))?;
    Ok(Some((header, ledger)))
}

/// The runs of consecutive numbers.
fn runs(numbers: BTreeSet<u64>) -> Vec<RangeInclusive<u64>> {
    let numbers = Vec::from_iter(numbers);
    numbers.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
}
