//! Recounting the sample of one count, and comparing.

use std::collections::HashSet;

use backtrail_engine::{Count, Division, Random, Run};

use super::sample::Sample;
use crate::count::{Dispatcher, Executor, Ledger, Plan, part};
use crate::file::{Check, Mismatch};
use crate::folder::Gathering;

/// Finding the hosts of a unit is slow, and a machine that is at fault may have spoilt every one.
const MISMATCHES_WITH_HOSTS: usize = 100;

/// An audit of one count, while it is under way.
pub(super) struct Recounting<'a> {
    pub count: &'a Gathering,
    pub plan: &'a Plan<'a>,
    pub sample: &'a Sample,
    pub checks: Vec<Check>,
    pub mismatches: Vec<Mismatch>,
    /// The units that some check has recounted whole.
    pub recounted: HashSet<u64>,
    /// Those of them that are among the mismatches.
    wrong_units: HashSet<u64>,
}

impl<'a> Recounting<'a> {
    pub(super) fn new(count: &'a Gathering, plan: &'a Plan<'a>, sample: &'a Sample) -> Self {
        let (checks, mismatches, recounted, wrong_units) = Default::default();
        Self { count, plan, sample, checks, mismatches, recounted, wrong_units }
    }

    /// Recounts whole units until `run` stops. `by` says what code that is. A count with a cache comes as a `whole`.
    pub(super) fn check_units(&mut self, by: &str, whole: Option<Division<'_>>, run: &Run) {
        let mut own = HashSet::new();
        for (unit, recounted) in recount(self.plan, &self.sample.order, whole, run).finished() {
            own.insert(unit);
            self.compare(
                unit,
                None,
                self.count.subtotal(unit).expect("only finished units are sampled"),
                &recounted,
            );
        }
        let (units, sampled_units) = (own.len() as u64, self.sample.uniform_among(&own));
        self.checks.push(Check { by: by.to_owned(), units, sampled_units, parts: 0 });
        self.recounted.extend(own);
    }

    /// Counts a random part of one unit after another, in both a `kernel` run and an `engine` run, until those stop.
    pub(super) fn check_parts(&mut self, by: &str, seed: u64, kernel: &Run, engine: &Run) {
        let mut parts = 0;
        for &unit in &self.sample.order {
            let Some(all) = part::count_of(self.plan, unit) else { continue };
            let part = Random::new(seed).fork(unit).below(all as usize) as u64;
            let Ok(alone) = part::plan_of(self.plan, unit, part, engine) else { break };
            let count_in = |run| recount(&alone, &[0], None, run).finished().next().map(|(_, count)| count);
            let Some((claimed, recounted)) = count_in(kernel).zip(count_in(engine)) else { break };
            self.compare(unit, Some(part), &claimed, &recounted);
            parts += 1;
        }
        self.checks.push(Check { by: by.to_owned(), units: 0, sampled_units: 0, parts });
    }

    fn compare(&mut self, unit: u64, part: Option<u64>, claimed: &Count, recounted: &Count) {
        if claimed != recounted && (part.is_some() || self.wrong_units.insert(unit)) {
            let wants_hosts = self.mismatches.len() < MISMATCHES_WITH_HOSTS;
            self.mismatches.push(Mismatch {
                unit,
                part,
                claimed: claimed.to_string(),
                recounted: recounted.to_string(),
                file: self.count.file_of(unit).map(|file| file.display().to_string()).unwrap_or_default(),
                hosts: self.sample.hosts_where(|units| wants_hosts && units.contains(&unit)),
            });
        }
    }
}

fn recount(plan: &Plan<'_>, units: &[u64], whole: Option<Division<'_>>, run: &Run) -> Ledger {
    let dispatcher = Dispatcher::new(plan, Ledger::new(plan.map.clone()), units, run);
    Executor::new(&dispatcher).for_an_audit().count(whole);
    dispatcher.ledger().clone()
}
