//! Counting in units: a `Plan` numbers them, a `Ledger` knows which are done, and a `Board` hands the rest
//! to `Worker`s.

mod board;
mod ledger;
mod plan;
mod stems;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use self::board::Board;
pub(super) use self::ledger::{Layout, Ledger};
use self::plan::Plan;
use self::worker::Worker;
use super::file::{Header, Schedule, Store};
use super::{Error, Shard, divided};
use crate::engine::{Count, Instance, Outcome, Run, Search};

/// Which part of a long piece of work to do, and where to save it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Job {
    share: Share,
    name: Option<String>,
    checkpoint: Option<PathBuf>,
    save_every: Duration,
}

#[derive(Clone, Copy, Debug)]
enum Share {
    Shard(Shard),
    Unit(u64),
}

/// How far a [`Job`] has got, with the work of earlier runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The units of the whole count.
    pub units: u64,
    /// The units of this job.
    pub own_units: u64,
    /// How many of its own are finished.
    pub finished_units: u64,
    /// How many were finished when this run began.
    pub resumed_units: u64,
    /// The sum of what its units have found. Only [`merge`](super::merge) can make a total of such sums.
    pub subtotal: Count,
    /// A lower bound on the total.
    pub at_least: Count,
    is_total: bool,
}

impl Tally {
    /// The count of the whole instance, if this job is the whole and is finished.
    pub fn total(&self) -> Option<&Count> {
        self.is_total.then_some(&self.at_least)
    }
}

impl Default for Job {
    fn default() -> Self {
        Self {
            share: Share::Shard(Shard::WHOLE),
            name: None,
            checkpoint: None,
            save_every: Schedule::DEFAULT_WAIT,
        }
    }
}

impl Job {
    /// All of the work, with no checkpoint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Does only this share.
    pub fn shard(self, shard: Shard) -> Self {
        Self { share: Share::Shard(shard), ..self }
    }

    /// Counts only this unit. Without [`kernels`](Search::kernels), that checks a kernel by independent code.
    pub fn unit(self, unit: u64) -> Self {
        Self { share: Share::Unit(unit), ..self }
    }

    /// Goes on from this file if it exists, and saves to it every few seconds and at the end.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Saves this often; the default is 3 seconds.
    pub fn save_every(self, interval: Duration) -> Self {
        Self { save_every: interval.max(Duration::from_millis(1)), ..self }
    }

    /// Names the instance in checkpoints; a file with another name is refused.
    ///
    /// Give a [`Problem`](crate::Problem) of your own a name that holds all its parameters. Without one,
    /// problems are told apart only by the top of their trees and a few paths to the bottom.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.replace(char::is_control, " ")), ..self }
    }

    /// Counts the job's units. Of the settings of `search`, only the heuristics can change those, and only
    /// where no kernel cuts them. Its solution limit and its observer are ignored.
    ///
    /// # Errors
    ///
    /// If the checkpoint is refused or cannot be saved, or there is no such unit.
    pub fn count(&self, instance: &impl Instance, search: &Search) -> Result<Outcome<Tally>, Error> {
        let store = self.checkpoint.as_deref().map(Store::open).transpose()?;
        let run = Run::start(&search.clone().unlimited());
        let (name, digest) = instance.identity();
        // The general engine counts the kernel's own units, so that it can check them.
        divided(instance, &run.with(|search| search.kernels(true)), |division| {
            let plan = match Plan::new(division, &run) {
                Ok(plan) => plan,
                Err(stop) => return Ok(run.finish(Tally::default(), Some(stop))),
            };
            let header = Header {
                instance: self.name.clone().unwrap_or(name),
                plan: plan.name.clone(),
                fingerprint: digest.with(plan.digest.finish()).finish(),
                shard: self.shard_of(plan.layout.units())?,
            };
            self.follow(&plan, &header, store, &run)
        })
    }

    /// A unit is a shard, of as many as there are units.
    fn shard_of(&self, units: u64) -> Result<Shard, Error> {
        match self.share {
            Share::Shard(shard) => Ok(shard),
            Share::Unit(unit) => Shard::new(unit, units).map_err(|_| {
                Error::Invalid(format!(
                    "there is no unit {unit}; this count has {units} units, numbered from 0"
                ))
            }),
        }
    }

    fn follow(
        &self,
        plan: &Plan<'_>,
        header: &Header,
        mut store: Option<Store>,
        run: &Run,
    ) -> Result<Outcome<Tally>, Error> {
        let ledger = match &mut store {
            Some(store) => load(store, plan, header, run)?,
            None => Ledger::new(plan.layout.clone()),
        };
        let (shard, resumed_units) = (header.shard, ledger.finished_len());
        let board = Board::new(plan, shard, ledger, run);
        let worker = Worker { plan, board: &board, run, slice: self.save_every / 32 };
        let work = || run.on_each_thread(|| worker.work());
        match &mut store {
            Some(store) => self.saving(store, header, &board, work)?,
            None => work(),
        }

        let (ledger, units) = (board.ledger(), plan.layout.units());
        let (sums, is_finished) = (ledger.sums(), ledger.finished_len() == shard.len(units));
        let tally = Tally {
            units,
            own_units: shard.len(units),
            finished_units: ledger.finished_len(),
            resumed_units,
            at_least: plan.layout.formula.apply(&sums),
            subtotal: sums.into_iter().sum(),
            is_total: is_finished && matches!(self.share, Share::Shard(Shard::WHOLE)),
        };
        Ok(run.finish(tally, run.check().err().filter(|_| !is_finished)))
    }

    /// Runs `work`, with saves during and after it. A save that fails stops the work.
    fn saving(
        &self,
        store: &mut Store,
        header: &Header,
        board: &Board<'_>,
        work: impl FnOnce(),
    ) -> Result<(), Error> {
        std::thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let saver = scope.spawn(move || {
                let (mut schedule, mut saved) = (Schedule::new(self.save_every), Vec::new());
                loop {
                    let is_last = ended.recv_timeout(schedule.wait_after(saved.len()))
                        != Err(RecvTimeoutError::Timeout);
                    let body = board.ledger().encode();
                    if body != saved {
                        store.save(header, &body).inspect_err(|_| board.abandon())?;
                    }
                    if is_last {
                        return Ok(());
                    }
                    saved = body;
                }
            });
            work();
            drop(working);
            saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// The shard, and the checkpoint with the time between saves, for work that is not a count.
    pub(crate) fn batch_settings(&self) -> Result<(Shard, (&Path, Duration)), Error> {
        match (self.share, &self.checkpoint) {
            (Share::Shard(shard), Some(checkpoint)) => Ok((shard, (checkpoint, self.save_every))),
            _ => Err(Error::Invalid(
                "a batch that can be resumed needs a checkpoint, and has no units".to_owned(),
            )),
        }
    }
}

/// The ledger that `store` holds, or a new one.
fn load(store: &mut Store, plan: &Plan<'_>, header: &Header, run: &Run) -> Result<Ledger, Error> {
    let Some(body) = store.take_saved(header)? else { return Ok(Ledger::new(plan.layout.clone())) };
    let ledger = Ledger::decode(&body, header.shard).ok_or_else(|| Error::Damaged(store.path.clone()))?;
    let fits = |(&unit, open): (&u64, &ledger::OpenUnit)| {
        let mut positions =
            open.tasks.iter().filter_map(|(task, _)| Some((task.step, task.position.as_ref()?)));
        open.next_step + u64::from(open.tasks.is_empty()) <= plan.steps(unit)
            && positions.all(|(step, position)| plan.allows(unit, step, position, run))
    };
    if ledger.layout == plan.layout && ledger.open.iter().all(fits) {
        return Ok(ledger);
    }
    let reason = "its work does not fit this search tree; run the program that made it, or name another file";
    Err(Error::Mismatch { path: store.path.clone(), reason: reason.to_owned() })
}
