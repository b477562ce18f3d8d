//! Handing tasks to threads, and booking what they bring back.
//!
//! A task stays in the ledger while a thread works on it, and is exchanged in one step for its solutions and
//! whatever is left of it. So the ledger can be saved at any moment, and neither loses nor repeats a solution.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use backtrail_engine::{Count, Run, lock};

use super::Ledger;
use super::ledger::{OpenUnit, UnitTask};
use super::plan::Plan;
use crate::Shard;

/// The ledger, as the threads of a job share it.
pub(super) struct Dispatcher<'a> {
    plan: &'a Plan<'a>,
    shard: Shard,
    run: &'a Run,
    ledger: Mutex<Ledger>,
    changed: Condvar,
    /// The threads that are waiting for a task.
    idle: AtomicUsize,
}

impl<'a> Dispatcher<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, shard: Shard, ledger: Ledger, run: &'a Run) -> Self {
        let steps = |units: &mut dyn Iterator<Item = u64>| units.map(|unit| plan.steps(unit)).sum();
        run.monitor().plan(steps(&mut shard.units(plan.map.units())));
        run.monitor().advance(steps(&mut ledger.finished().map(|(unit, _)| unit)));
        Self {
            plan,
            shard,
            run,
            ledger: Mutex::new(ledger),
            changed: Condvar::new(),
            idle: AtomicUsize::new(0),
        }
    }

    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    pub(super) fn has_idle_threads(&self) -> bool {
        self.idle.load(Relaxed) > 0
    }

    /// The next unit and task; `None` once all are finished or the run has stopped.
    pub(super) fn take(&self) -> Option<(u64, UnitTask)> {
        let mut ledger = self.ledger();
        loop {
            self.run.check().ok()?;
            let units = self.shard.len(self.plan.map.units());
            let mut taken = ledger.open.iter_mut().find_map(|(&unit, open)| self.take_from(unit, open));
            if taken.is_none() && ledger.begun < units {
                let unit = self.shard.unit(ledger.begun);
                ledger.begun += 1;
                taken = self.take_from(unit, ledger.open.entry(unit).or_default());
            }
            if taken.is_some() || ledger.open.is_empty() {
                return taken;
            }
            // Nothing tells how long the last few pieces will take.
            self.run.monitor().plan(0);
            self.idle.fetch_add(1, Relaxed);
            ledger = self.changed.wait(ledger).unwrap_or_else(PoisonError::into_inner);
            self.idle.fetch_sub(1, Relaxed);
        }
    }

    fn take_from(&self, unit: u64, open: &mut OpenUnit) -> Option<(u64, UnitTask)> {
        if open.tasks.iter().all(|&(_, is_taken)| is_taken) && open.next_step < self.plan.steps(unit) {
            open.tasks.push((UnitTask { step: open.next_step, branch: None }, false));
            open.next_step += 1;
        }
        let (task, is_taken) = open.tasks.iter_mut().find(|(_, is_taken)| !is_taken)?;
        *is_taken = true;
        Some((unit, task.clone()))
    }

    /// Replaces a task that was taken by its `solutions` and the `rest` of it.
    pub(super) fn give_back(&self, unit: u64, task: &UnitTask, solutions: Count, rest: Vec<UnitTask>) {
        let mut ledger = self.ledger();
        let open = ledger.open.get_mut(&unit).expect("a unit stays open while it has a task");
        open.solutions += solutions;
        open.tasks.retain(|(other, _)| other != task);
        open.tasks.extend(rest.into_iter().map(|task| (task, false)));
        if open.tasks.iter().all(|(other, _)| other.step != task.step) {
            self.run.monitor().advance(1);
        }
        if open.tasks.is_empty() && open.next_step == self.plan.steps(unit) {
            ledger.finish(unit);
        }
        if self.has_idle_threads() {
            self.changed.notify_all();
        }
    }

    /// Stops the run, for threads that are waiting too.
    pub(super) fn abandon(&self) {
        let _ledger = self.ledger();
        self.run.budget.abandon();
        self.changed.notify_all();
    }
}
