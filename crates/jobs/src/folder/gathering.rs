//! The checkpoints of one count, taken together.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use backtrail_engine::Count;

use crate::count::{Ledger, OpenUnit, UnitMap};
use crate::file::{AuditRecord, Header, History, RunRecord};
use crate::{Error, Shard};

/// A unit that some file has finished.
struct Finished {
    subtotal: Count,
    /// The first file that has it.
    file: u32,
    is_repeated: bool,
}

/// The checkpoints of one instance and plan. They may overlap, be unfinished, or be of different numbers of shards.
pub struct Gathering {
    header: Header,
    pub(crate) map: UnitMap,
    pub(super) files: Vec<(PathBuf, Shard)>,
    finished: Vec<Finished>,
    /// For each unit, its place among the finished ones, from 1; or else 0.
    places: Vec<u32>,
    /// The units that some file has begun, though another may have finished them.
    pub(crate) open: HashMap<u64, OpenUnit>,
    /// For each number of shards, the units that such files have finished.
    work: BTreeMap<u64, u64>,
}

impl Gathering {
    pub(super) fn new(header: Header, map: UnitMap) -> Self {
        let places = vec![0; map.units() as usize];
        let (files, finished, open, work) = Default::default();
        Self { header, map, files, finished, places, open, work }
    }

    pub(super) fn add(&mut self, path: &Path, shard: Shard, ledger: Ledger) -> Result<(), Error> {
        if ledger.map != self.map {
            return Err(Error::Damaged(path.to_owned()));
        }
        let (file, work) = (self.files.len() as u32, self.work.entry(shard.count()).or_default());
        self.files.push((path.to_owned(), shard));
        for (unit, subtotal) in ledger.finished() {
            *work += 1;
            let place = &mut self.places[unit as usize];
            let Some(earlier) = place.checked_sub(1).map(|place| &mut self.finished[place as usize]) else {
                self.finished.push(Finished { subtotal, file, is_repeated: false });
                *place = self.finished.len() as u32;
                continue;
            };
            if earlier.subtotal != subtotal {
                let paths = [self.files[earlier.file as usize].0.clone(), path.to_owned()];
                return Err(Error::disagreement(
                    unit,
                    &self.header,
                    paths,
                    [earlier.subtotal.clone(), subtotal],
                ));
            }
            earlier.is_repeated = true;
        }
        self.open.extend(ledger.open.into_iter().filter(|(_, open)| !open.is_blank()));
        Ok(())
    }

    /// The name of the instance.
    pub fn instance(&self) -> &str {
        &self.header.instance
    }

    /// The name of the way in which it was cut into units.
    pub fn plan(&self) -> &str {
        &self.header.plan
    }

    /// What tells this count from others of the same name, in hexadecimal.
    pub fn fingerprint(&self) -> String {
        self.header.fingerprint_text()
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// The files that hold a save, each with its shard.
    pub fn files(&self) -> &[(PathBuf, Shard)] {
        &self.files
    }

    /// Whether it is of the count with this `header` and these units.
    pub(crate) fn is_of(&self, header: &Header, map: &UnitMap) -> bool {
        self.header == Header { shard: self.header.shard, ..header.clone() } && self.map == *map
    }

    /// Why it [is not of](Self::is_of) the count that is `wanted`.
    pub(crate) fn refusal(&self, wanted: &Header, remedy: &str) -> Error {
        let path = &self.files[0].0;
        self.header.check_job(wanted, path, remedy).err().unwrap_or_else(|| Error::Damaged(path.clone()))
    }

    /// Whether an `audit` was of this count.
    pub fn was_subject_of(&self, audit: &AuditRecord) -> bool {
        (&*audit.instance, &*audit.plan, &*audit.fingerprint)
            == (self.instance(), self.plan(), &*self.fingerprint())
    }

    fn entry(&self, unit: u64) -> Option<&Finished> {
        self.finished.get(self.places.get(unit as usize)?.checked_sub(1)? as usize)
    }

    /// The count of a `unit`, if it is finished.
    pub fn subtotal(&self, unit: u64) -> Option<&Count> {
        self.entry(unit).map(|finished| &finished.subtotal)
    }

    /// The first file that has finished a `unit`.
    pub(crate) fn file_of(&self, unit: u64) -> Option<&Path> {
        self.entry(unit).map(|finished| &*self.files[finished.file as usize].0)
    }

    /// The finished units in order, each with its count.
    pub fn subtotals(&self) -> impl Iterator<Item = (u64, &Count)> {
        (0..self.map.units()).filter_map(|unit| Some((unit, self.subtotal(unit)?)))
    }

    /// The units that no file has finished, in order.
    pub(crate) fn missing(&self) -> impl Iterator<Item = u64> {
        (0..self.map.units()).filter(|&unit| self.entry(unit).is_none())
    }

    /// For each term, the first unit of the next, and the sum of its own finished ones.
    pub fn terms(&self) -> Vec<(u64, Count)> {
        let sums = self.map.sums(self.subtotals().map(|(unit, subtotal)| (unit, subtotal.clone())));
        self.map.ends.iter().copied().zip(sums).collect()
    }

    /// How the terms make the total.
    pub fn recipe(&self) -> &backtrail_engine::Recipe {
        &self.map.recipe
    }

    pub(crate) fn finished_units(&self) -> u64 {
        self.finished.len() as u64
    }

    pub(super) fn repeated_units(&self) -> u64 {
        self.finished.iter().filter(|finished| finished.is_repeated).count() as u64
    }

    /// The number of shards that the count was cut into; if the files differ, that of the most work.
    pub(crate) fn shards(&self) -> u64 {
        self.work.iter().rev().max_by_key(|&(_, units)| units).map_or(1, |(&shards, _)| shards)
    }

    /// The records of the runs that counted it, each with its place among the [`files`](Self::files).
    ///
    /// # Errors
    ///
    /// If one is damaged, or is from a later version.
    pub fn runs(&self) -> Result<Vec<(usize, RunRecord)>, Error> {
        let (mut runs, mut places) = (Vec::<(usize, RunRecord)>::new(), HashMap::new());
        for (file, (path, shard)) in self.files.iter().enumerate() {
            for run in History::read(path, &Header { shard: *shard, ..self.header.clone() })? {
                // A backup of a checkpoint has the same runs, perhaps from an earlier moment.
                let place = *places.entry((*shard, run.machine.host.clone(), run.id)).or_insert(runs.len());
                match runs.get_mut(place) {
                    None => runs.push((file, run)),
                    Some(earlier) if earlier.1.seconds < run.seconds => *earlier = (file, run),
                    Some(_) => {}
                }
            }
        }
        Ok(runs)
    }
}
