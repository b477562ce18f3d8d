//! The bookkeeping of a count that is dealt out in tasks. Getting those to workers and back is the caller's job.
//!
//! What has come back is in ordinary checkpoints, one for each shard. Nothing else is stored, so a campaign that is
//! killed loses only the tasks that were out.

mod task;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use backtrail_engine::{Instance, Outcome, Run, Search};
use backtrail_io::files::{Lock, Target};

pub use self::task::count_task;
use self::task::{Reply, Task, garbled};
use crate::count::{Countable, Ledger, OpenUnit, Planned, UnitMap};
use crate::file::{Header, History, RunRecord, Store, now};
use crate::folder::{Folder, Gathering, Naming};
use crate::{Error, Job, Merged, Shard};

/// A file is written whole for each task that comes back, so it should be small.
const UNITS_A_FILE: u64 = 1 << 14;
const MIN_FILES: u64 = 8;
const ONE_COUNT: &str = "give each count a folder of its own";

/// A count in a folder, and its units that no worker has.
pub struct Campaign {
    folder: PathBuf,
    header: Header,
    map: UnitMap,
    shards: u64,
    /// The file of each shard that had one from the start.
    files: HashMap<u64, PathBuf>,
    /// The names for the others.
    naming: Naming,
    /// For each shard that has any, the units to deal.
    waiting: BTreeMap<u64, VecDeque<u64>>,
    /// How far those have got that were begun.
    open: HashMap<u64, OpenUnit>,
    finished_units: u64,
    _lock: Lock,
}

/// What some replies held.
#[derive(Default)]
pub struct Booked {
    /// The units that they finished.
    pub units: u64,
    /// The time that their workers took, added up.
    pub seconds: f64,
}

impl Campaign {
    /// Goes on with the count of `instance` that `folder` holds, or begins one. `None` if the search was stopped.
    ///
    /// # Errors
    ///
    /// If the folder holds another count, is in use, or cannot be read or written.
    pub fn open(
        instance: &(impl Instance + ?Sized),
        search: &Search,
        folder: &Path,
    ) -> Result<Outcome<Option<Self>>, Error> {
        Self::open_any(&instance, &Run::start(search), folder)
    }

    fn open_any(instance: &dyn Countable, run: &Run, folder: &Path) -> Result<Outcome<Option<Self>>, Error> {
        fs::create_dir_all(folder).map_err(Error::saving(folder))?;
        let lock = Lock::acquire(&Target::new(&folder.join("campaign"))).map_err(Error::saving(folder))?;
        let lock = lock.ok_or_else(|| Error::InUse(folder.to_owned()))?;
        let found = read_undisputed(folder)?;
        let saved = if found.counts.is_empty() { None } else { Some(found.only_count(ONE_COUNT)?) };
        let Planned { plan, header, .. } = match Job::new().plan(instance, saved.map(Gathering::plan), run) {
            Ok(planned) => planned,
            Err(stop) => return Ok(run.finish(None, Some(stop))),
        };
        let units = plan.map.units();
        let shards = saved.map_or((units / UNITS_A_FILE).max(MIN_FILES).min(units.max(1)), Gathering::shards);
        let mut campaign = Self {
            folder: folder.to_owned(),
            header,
            map: plan.map,
            shards,
            files: HashMap::new(),
            naming: saved.map_or_else(|| Naming::new(folder, shards), Gathering::naming),
            waiting: BTreeMap::new(),
            open: HashMap::new(),
            finished_units: 0,
            _lock: lock,
        };
        match saved {
            Some(saved) => campaign.take_over(saved)?,
            None => {
                // From now on the folder says which plan it follows.
                campaign.save(0, &[])?;
                campaign.queue(0..units);
            }
        }
        Ok(run.finish(Some(campaign), None))
    }

    fn take_over(&mut self, saved: &Gathering) -> Result<(), Error> {
        if !saved.is_of(&self.header, &self.map) {
            return Err(saved.refusal(
                &self.header,
                "to go on with it, pose the problem just as that run did; else name another folder",
            ));
        }
        self.queue(saved.missing());
        let unfinished = saved.open.iter().filter(|(unit, _)| saved.subtotal(**unit).is_none());
        self.open = unfinished.map(|(&unit, open)| (unit, open.clone())).collect();
        self.finished_units = saved.finished_units();
        for (path, shard) in saved.files().iter().filter(|(_, shard)| shard.count() == self.shards) {
            if self.waiting.contains_key(&shard.index()) {
                // A shard that is still running should be noticed now, and not when its first task is back.
                Store::open(path)?;
                self.files.insert(shard.index(), path.clone());
            }
        }
        Ok(())
    }

    fn queue(&mut self, units: impl Iterator<Item = u64>) {
        units.for_each(|unit| self.waiting.entry(unit % self.shards).or_default().push_back(unit));
    }

    /// The units of the whole count.
    pub fn units(&self) -> u64 {
        self.map.units()
    }

    /// How many of them are saved as finished.
    pub fn finished_units(&self) -> u64 {
        self.finished_units
    }

    /// A task of up to so many units, unless none is waiting.
    pub fn deal(&mut self, most: usize) -> Option<Vec<u8>> {
        let mut first = self.waiting.first_entry()?;
        let (index, queue) = (*first.key(), first.get_mut());
        let mut ledger = Ledger::new(self.map.clone());
        let units = queue.drain(..most.clamp(1, queue.len()));
        ledger.open = units.map(|unit| (unit, self.open.remove(&unit).unwrap_or_default())).collect();
        if queue.is_empty() {
            first.remove();
        }
        Some(Task { header: self.header_of(index), ledger }.to_bytes())
    }

    /// Makes the units of a `task` that was lost wait again.
    ///
    /// # Errors
    ///
    /// If it is not what [`deal`](Self::deal) returned.
    pub fn take_back(&mut self, task: &[u8]) -> Result<(), Error> {
        Task::parse(task).map(|task| self.requeue(task))
    }

    /// They go first, since those that are begun should be finished before others.
    fn requeue(&mut self, Task { header, ledger }: Task) {
        for (unit, open) in ledger.open.into_iter().rev() {
            self.waiting.entry(header.shard.index()).or_default().push_front(unit);
            self.open.extend((!open.is_blank()).then_some((unit, open)));
        }
    }

    /// Saves what these `replies` hold, and makes the units that they left unfinished wait again.
    ///
    /// # Errors
    ///
    /// If a reply is damaged, or a checkpoint is in use or cannot be saved.
    pub fn book(&mut self, replies: &[&[u8]]) -> Result<Booked, Error> {
        let (mut by_shard, mut booked) = (BTreeMap::<u64, Vec<Reply>>::new(), Booked::default());
        for bytes in replies {
            let mut reply = Reply::parse(bytes)?;
            let index = reply.task.header.shard.index();
            if index >= self.shards
                || reply.task.header != self.header_of(index)
                || reply.task.ledger.map != self.map
            {
                return Err(garbled());
            }
            // The clocks of workers may be far apart.
            reply.record.ended = now();
            by_shard.entry(index).or_default().push(reply);
        }
        for (index, replies) in by_shard {
            self.save(index, &replies)?;
            for Reply { record, task } in replies {
                booked.units += record.finished_units;
                booked.seconds += record.seconds;
                self.finished_units += record.finished_units;
                self.requeue(task);
            }
        }
        Ok(booked)
    }

    /// Adds `replies` to the checkpoint of a shard. That is locked only meanwhile, since there may be thousands.
    fn save(&self, index: u64, replies: &[Reply]) -> Result<(), Error> {
        let path = self.files.get(&index).cloned().unwrap_or_else(|| self.naming.with(index));
        let (header, mut store) = (self.header_of(index), Store::open(&path)?);
        let mut ledger = match store.take_saved(&header)? {
            Some(body) => Ledger::decode(&body, header.shard).ok_or_else(|| Error::Damaged(path.clone()))?,
            None => Ledger::new(self.map.clone()),
        };
        let news = || replies.iter().map(|reply| &reply.task.ledger);
        let mut finished = BTreeMap::from_iter(news().flat_map(Ledger::finished));
        let mut open =
            BTreeMap::from_iter(news().flat_map(|new| &new.open).filter(|(_, open)| !open.is_blank()));
        // A process with `--shard` may have been at the file since its units were dealt.
        for (unit, saved) in ledger.finished() {
            open.remove(&unit);
            if let Some(new) = finished.remove(&unit).filter(|new| *new != saved) {
                return Err(Error::disagreement(
                    unit,
                    &header,
                    [path, "a worker's reply".into()],
                    [saved, new],
                ));
            }
        }
        ledger.open.extend(open.into_iter().map(|(&unit, open)| (unit, open.clone())));
        finished.iter().for_each(|(&unit, subtotal)| ledger.finish(unit, subtotal));
        let records: Vec<RunRecord> = replies.iter().map(|reply| reply.record.clone()).collect();
        History::open(&store)?.save(&records)?;
        store.save(&header, &ledger.encode(header.shard))
    }

    fn header_of(&self, index: u64) -> Header {
        Header {
            shard: Shard::new(index, self.shards).expect("it is one of the shards"),
            ..self.header.clone()
        }
    }

    /// What the folder holds, read anew from the disk.
    ///
    /// # Errors
    ///
    /// As for [`merge`](crate::merge).
    pub fn merged(&self) -> Result<Merged, Error> {
        Ok(read_undisputed(&self.folder)?.only_count(ONE_COUNT)?.merged())
    }
}

fn read_undisputed(folder: &Path) -> Result<Folder, Error> {
    let found = Folder::read(&[folder.to_owned()])?;
    found.dispute().map_or(Ok(found), |dispute| Err(Error::Invalid(dispute)))
}
