//! Counting a job's share of the units, and what that comes to.

use backtrail_engine::{Count, Instance, Outcome, Run, Search};

use crate::count::{Countable, Dispatcher, Executor, Ledger, Planned, checkpoint, part, provenance};
use crate::file::{Header, RunRecord, Store};
use crate::folder::{Folder, Gathering};
use crate::job::Share;
use crate::{Error, Job, Shard};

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
    /// How many were finished in its checkpoint when this run began.
    pub resumed_units: u64,
    /// How many were finished in the checkpoints that it [reuses](Job::reuse).
    pub reused_units: u64,
    /// If the job is one [part](Job::part) of a unit, how many parts that has.
    pub parts: Option<u64>,
    /// The sum of what its units have found. Only [`merge`](crate::merge) can make a total of such sums.
    pub subtotal: Count,
    /// A lower bound on the total.
    pub at_least: Count,
    /// Whether the count uses a cache. It is then one unit, which is saved only once it is finished.
    pub is_cached: bool,
    /// Set if the plan of its checkpoint counts something else than a new count would.
    pub caveat: Option<&'static str>,
    is_total: bool,
}

impl Tally {
    /// The count of the whole instance, if this job is the whole and is finished.
    pub fn total(&self) -> Option<&Count> {
        self.is_total.then_some(&self.at_least)
    }
}

impl Job {
    /// Counts the job's units. Of the settings of `search`, only the heuristics and the cache can change those, and only
    /// where no kernel cuts them. Its solution limit and its observer are ignored.
    ///
    /// # Errors
    ///
    /// If the checkpoint is refused or cannot be saved, or there is no such unit or part.
    pub fn count(
        &self,
        instance: &(impl Instance + ?Sized),
        search: &Search,
    ) -> Result<Outcome<Tally>, Error> {
        self.count_any(&instance, search)
    }

    fn count_any(&self, instance: &dyn Countable, search: &Search) -> Result<Outcome<Tally>, Error> {
        if matches!(self.share, Share::Part { .. }) && self.checkpoint.is_some() {
            return Err(Error::Invalid("a part of a unit cannot be saved; drop the checkpoint".to_owned()));
        }
        let others = if self.reused.is_empty() { Vec::new() } else { Folder::read(&self.reused)?.counts };
        if let (Some(path), []) = (self.reused.first(), &others[..]) {
            return Err(Error::Invalid(format!(
                "{}: it holds no checkpoint to reuse; check the path",
                path.display()
            )));
        }
        let store = self.checkpoint.as_deref().map(Store::open).transpose()?;
        let run = Run::start(&search.clone().unlimited());
        let reused_plan = || {
            let namesake = others.iter().find(|other| other.instance() == self.name_of(instance));
            namesake.map(Gathering::plan)
        };
        let saved_plan = store.as_ref().and_then(Store::saved_plan).or_else(reused_plan);
        let mut planned = match self.plan(instance, saved_plan, &run) {
            Ok(planned) => planned,
            Err(stop) => return Ok(run.finish(Tally::default(), Some(stop))),
        };
        planned.header.shard = self.shard_of(planned.plan.map.units())?;
        if let Share::Part { unit, part } = self.share {
            return self.follow_part(&planned, unit, part);
        }
        let reused = others.iter().find(|other| other.is_of(&planned.header, &planned.plan.map));
        if let (None, [other, ..]) = (reused, &others[..]) {
            return Err(other.refusal(&planned.header, "reuse only the checkpoints of this count"));
        }
        self.follow(planned, store, reused)
    }

    /// A unit is a shard, of as many as there are units.
    fn shard_of(&self, units: u64) -> Result<Shard, Error> {
        match self.share {
            Share::Whole => Ok(Shard::WHOLE),
            Share::Shard(shard) => Ok(shard),
            Share::Unit(unit) | Share::Part { unit, .. } => Shard::new(unit, units).map_err(|_| {
                Error::Invalid(format!(
                    "there is no unit {unit}; this count has {units} units, numbered from 0"
                ))
            }),
        }
    }

    /// Counts a part as if it were a count of one unit.
    fn follow_part(&self, planned: &Planned<'_>, unit: u64, part: u64) -> Result<Outcome<Tally>, Error> {
        let Planned { plan, header, run, .. } = planned;
        let parts = part::count_of(plan, unit).ok_or_else(|| {
            Error::Invalid(format!(
                "unit {unit} of the plan {} has no parts; count the whole unit",
                plan.name
            ))
        })?;
        if part >= parts {
            let cause = format!("there is no part {part}; unit {unit} has {parts} parts, numbered from 0");
            return Err(Error::Invalid(cause));
        }
        let outcome = match part::plan_of(plan, unit, part, run) {
            Ok(alone) => {
                let header = Header { shard: Shard::WHOLE, ..header.clone() };
                self.follow(Planned { plan: alone, whole: None, header, run: run.clone() }, None, None)?
            }
            Err(stop) => run.finish(Tally::default(), Some(stop)),
        };
        Ok(outcome.map(|tally| Tally { units: plan.map.units(), parts: Some(parts), ..tally }))
    }

    fn follow(
        &self,
        Planned { plan, whole, header, run }: Planned<'_>,
        mut store: Option<Store>,
        reused: Option<&Gathering>,
    ) -> Result<Outcome<Tally>, Error> {
        let mut ledger = match &mut store {
            Some(store) => checkpoint::load(store, &plan, &header, &run)?,
            None => Ledger::new(plan.map.clone()),
        };
        let (shard, units) = (header.shard, plan.map.units());
        let resumed_units = ledger.finished().count() as u64;
        // A reused unit stays out of this checkpoint, or it would seem to have been counted twice.
        let elsewhere = |unit| reused.and_then(|reused| Some((unit, reused.subtotal(unit)?.clone())));
        ledger.open.retain(|&unit, _| elsewhere(unit).is_none());
        let mut fresh = ledger.lacking(shard);
        let borrowed = Vec::from_iter(fresh.iter().filter_map(|&unit| elsewhere(unit)));
        fresh.retain(|&unit| elsewhere(unit).is_none());

        let steps = |units: &mut dyn Iterator<Item = u64>| units.map(|unit| plan.steps(unit)).sum();
        run.monitor().plan(steps(&mut shard.units(units)));
        run.monitor().advance(steps(&mut ledger.finished().chain(borrowed.clone()).map(|(unit, _)| unit)));

        let dispatcher = Dispatcher::new(&plan, ledger, &fresh, &run);
        let (is_cached, mut partial) = (whole.is_some(), Count::ZERO);
        let work = || partial = Executor::new(&dispatcher).keeping_up_with(self.save_every).count(whole);
        match &store {
            Some(store) => {
                let record = RunRecord {
                    question: self.question.clone(),
                    ..provenance::new_record(&plan, &header, &run)
                };
                checkpoint::saving(store, &header, record, &dispatcher, self.save_every, work)?;
            }
            None => work(),
        }

        let (ledger, reused_units) = (dispatcher.ledger(), borrowed.len() as u64);
        let finished_units = ledger.finished().count() as u64 + reused_units;
        let (sums, is_finished) =
            (plan.map.sums(ledger.so_far().chain(borrowed)), finished_units == shard.len(units));
        let tally = Tally {
            units,
            own_units: shard.len(units),
            finished_units,
            resumed_units,
            reused_units,
            parts: None,
            is_cached,
            caveat: plan.caveat,
            at_least: plan.map.recipe.apply(&sums).max(partial),
            subtotal: sums.into_iter().sum(),
            is_total: is_finished && matches!(self.share, Share::Whole | Share::Shard(Shard::WHOLE)),
        };
        Ok(run.finish(tally, run.check().err().filter(|_| !is_finished)))
    }
}
