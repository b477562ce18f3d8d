//! Counting in units: a `Plan` numbers them, a `Ledger` knows which are done, and a `Dispatcher` hands the rest
//! to each thread's `Executor`.

mod checkpoint;
mod dispatcher;
mod executor;
mod ledger;
mod part;
mod plan;
mod stems;

use backtrail_engine::{
    CacheChoice, Count, Digest, Division, Instance, Outcome, Run, Search, Stop, Switch, Term,
};

use self::dispatcher::Dispatcher;
use self::executor::Executor;
pub(super) use self::ledger::{Ledger, UnitMap};
use self::plan::{CACHE_PLAN, Plan};
use super::file::{Header, Store};
use super::job::Share;
use super::{Error, Job, Shard};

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
    /// If the job is one [part](Job::part) of a unit, how many parts that has.
    pub parts: Option<u64>,
    /// The sum of what its units have found. Only [`merge`](super::merge) can make a total of such sums.
    pub subtotal: Count,
    /// A lower bound on the total.
    pub at_least: Count,
    /// Whether the count uses a cache. It is then one unit, which is saved only once it is finished.
    pub is_cached: bool,
    is_total: bool,
}

impl Tally {
    /// The count of the whole instance, if this job is the whole and is finished.
    pub fn total(&self) -> Option<&Count> {
        self.is_total.then_some(&self.at_least)
    }
}

/// An instance's `divide_count`.
type Divide<'f, 'a> = &'f dyn Fn(&Run, Option<&str>) -> Result<Division<'a>, Stop>;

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
        self.count_any(&|run, saved_plan| instance.divide_count(run, saved_plan), instance.identity(), search)
    }

    /// [`count`](Self::count), which is compiled only once.
    fn count_any(
        &self,
        divide: Divide<'_, '_>,
        (name, digest): (String, Digest),
        search: &Search,
    ) -> Result<Outcome<Tally>, Error> {
        if matches!(self.share, Share::Part { .. }) && self.checkpoint.is_some() {
            return Err(Error::Invalid("a part of a unit cannot be saved; drop the checkpoint".to_owned()));
        }
        let store = self.checkpoint.as_deref().map(Store::open).transpose()?;
        let run = Run::start(&search.clone().unlimited());
        let saved_plan = store.as_ref().and_then(Store::saved_plan);
        let planning = self.planning(&run, saved_plan);
        let (plan, whole) = match make_plan(divide, digest, saved_plan, &planning, &run) {
            Ok(planned) => planned,
            Err(stop) => return Ok(run.finish(Tally::default(), Some(stop))),
        };
        let header = Header {
            instance: self.name.clone().unwrap_or(name),
            plan: plan.name.clone(),
            fingerprint: digest.with(plan.digest.finish()).finish(),
            shard: self.shard_of(plan.map.units())?,
        };
        let run = if whole.is_some() { &planning } else { &run };
        match self.share {
            Share::Part { unit, part } => self.follow_part(&plan, header, (unit, part), run),
            _ => self.follow(&plan, whole, &header, store, run),
        }
    }

    /// The view of a run in which its plan is made. That has kernels, so that the general engine counts the kernel's
    /// own units and can check them. A saved plan decides about the cache, and units are those of a plain count.
    fn planning(&self, run: &Run, saved_plan: Option<&str>) -> Run {
        let (wanted, has_an_order) = (run.heuristics().caching, run.heuristics().order.is_some());
        let is_plain = wanted == Switch::Off
            || wanted == Switch::Auto && (has_an_order || !run.heuristics().are_default());
        let caching = match saved_plan {
            Some(CACHE_PLAN) if is_plain => Switch::On,
            Some(CACHE_PLAN) => wanted,
            Some(_) => Switch::Off,
            None if is_plain || matches!(self.share, Share::Unit(_) | Share::Part { .. }) => Switch::Off,
            None => wanted,
        };
        run.with_kernels().with_heuristics(|own| own.caching = caching)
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
    fn follow_part(
        &self,
        plan: &Plan<'_>,
        header: Header,
        (unit, part): (u64, u64),
        run: &Run,
    ) -> Result<Outcome<Tally>, Error> {
        let (part, parts) = part::find(plan, unit, part)?;
        let outcome = match Plan::new(Division::sum(vec![Term::Pieces(part)], plan.map.recipe.divisor), run) {
            Ok(alone) => self.follow(&alone, None, &Header { shard: Shard::WHOLE, ..header }, None, run)?,
            Err(stop) => run.finish(Tally::default(), Some(stop)),
        };
        Ok(outcome.map(|tally| Tally { units: plan.map.units(), parts: Some(parts), ..tally }))
    }

    /// A count with a cache comes as a `whole`.
    fn follow(
        &self,
        plan: &Plan<'_>,
        whole: Option<Division<'_>>,
        header: &Header,
        mut store: Option<Store>,
        run: &Run,
    ) -> Result<Outcome<Tally>, Error> {
        let ledger = match &mut store {
            Some(store) => checkpoint::load(store, plan, header, run)?,
            None => Ledger::new(plan.map.clone()),
        };
        let (shard, resumed_units) = (header.shard, ledger.finished_len());
        let dispatcher = Dispatcher::new(plan, shard, ledger, run);
        let executor = Executor { plan, dispatcher: &dispatcher, run, slice: self.save_every / 32 };
        let (is_cached, mut partial) = (whole.is_some(), Count::ZERO);
        let work = || match whole {
            Some(division) => partial = executor.count_with_a_cache(division),
            None => run.threads.on_each_thread(&|| executor.work()),
        };
        match &store {
            Some(store) => checkpoint::saving(store, header, &dispatcher, self.save_every, run, work)?,
            None => work(),
        }

        let (ledger, units) = (dispatcher.ledger(), plan.map.units());
        let (sums, is_finished) = (ledger.sums(), ledger.finished_len() == shard.len(units));
        let tally = Tally {
            units,
            own_units: shard.len(units),
            finished_units: ledger.finished_len(),
            resumed_units,
            parts: None,
            is_cached,
            at_least: plan.map.recipe.apply(&sums).max(partial),
            subtotal: sums.into_iter().sum(),
            is_total: is_finished && matches!(self.share, Share::Whole | Share::Shard(Shard::WHOLE)),
        };
        Ok(run.finish(tally, run.check().err().filter(|_| !is_finished)))
    }
}

/// The units of the instance with this `digest`. If a cache is to count it, all that is left to count comes too.
fn make_plan<'a>(
    divide: Divide<'_, 'a>,
    digest: Digest,
    saved_plan: Option<&str>,
    planning: &Run,
    run: &Run,
) -> Result<(Plan<'a>, Option<Division<'a>>), Stop> {
    let division = divide(planning, saved_plan)?;
    let choice = if saved_plan == Some(CACHE_PLAN) {
        Some(CacheChoice::default())
    } else {
        division.try_a_cache(planning)?
    };
    Ok(match choice {
        Some(choice) => (Plan::for_a_cache(&division, digest, run)?, Some(division.after(choice))),
        None => (Plan::new(division.prepared(), run)?, None),
    })
}
