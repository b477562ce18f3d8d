//! Cutting an instance into units, in the way that its checkpoints have or else in today's best.

use backtrail_engine::{CacheChoice, Digest, Division, Instance, Run, Stop, Switch};

use super::plan::{CACHE_PLAN, Plan};
use crate::file::Header;
use crate::job::Share;
use crate::{Job, Shard};

/// An [`Instance`] without the type of its solutions, so that what counts it is compiled only once.
pub(crate) trait Countable {
    fn divide(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop>;

    fn name_and_digest(&self) -> (String, Digest);
}

impl<I: Instance + ?Sized> Countable for &I {
    fn divide(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        self.divide_count(run, saved_plan)
    }

    fn name_and_digest(&self) -> (String, Digest) {
        self.identity()
    }
}

/// A count that has been cut into units.
pub(crate) struct Planned<'a> {
    pub plan: Plan<'a>,
    /// If a cache is to count it, all that is left to count.
    pub whole: Option<Division<'a>>,
    /// That of a checkpoint of all its units.
    pub header: Header,
    /// The view of the run in which to count.
    pub run: Run,
}

impl Job {
    /// What its checkpoints call the `instance`.
    pub(crate) fn name_of(&self, instance: &dyn Countable) -> String {
        self.name.clone().unwrap_or_else(|| instance.name_and_digest().0)
    }

    pub(crate) fn plan<'a>(
        &self,
        instance: &'a dyn Countable,
        saved_plan: Option<&str>,
        run: &Run,
    ) -> Result<Planned<'a>, Stop> {
        let (planning, (name, digest)) = (self.planning(run, saved_plan), instance.name_and_digest());
        let division = instance.divide(&planning, saved_plan)?;
        let choice = match saved_plan {
            Some(CACHE_PLAN) => Some(CacheChoice::default()),
            _ => division.try_a_cache(&planning)?,
        };
        let (plan, whole) = match choice {
            Some(choice) => (Plan::for_a_cache(&division, digest, run)?, Some(division.after(choice))),
            None => (Plan::new(division.prepared(), run)?, None),
        };
        let header = Header {
            instance: self.name.clone().unwrap_or(name),
            plan: plan.name.clone(),
            fingerprint: digest.with(plan.digest.finish()).finish(),
            shard: Shard::WHOLE,
        };
        let run = if whole.is_some() { planning } else { run.clone() };
        Ok(Planned { plan, whole, header, run })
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
}
