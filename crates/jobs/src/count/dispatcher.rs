//! Handing tasks to threads, and booking what they bring back.
//!
//! A task stays in the ledger while a thread works on it, and is exchanged in one step for its solutions and
//! whatever is left of it. So the ledger can be saved at any moment, and neither loses nor repeats a solution.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use backtrail_engine::{Count, Run, lock};

use super::Ledger;
use super::ledger::{OpenUnit, UnitTask};
use super::plan::Plan;

/// The ledger, as the threads of a job share it.
pub(crate) struct Dispatcher<'a> {
    plan: &'a Plan<'a>,
    run: &'a Run,
    ledger: Mutex<Ledger>,
    /// The units to begin, in order, once the open ones have no more tasks to give.
    fresh: &'a [u64],
    /// How many of those have been begun. It changes only while the ledger is locked.
    begun: AtomicUsize,
    /// How long it hands out tasks, from the first on.
    time_limit: Duration,
    first_task: OnceLock<Instant>,
    changed: Condvar,
    /// The threads that are waiting for a task.
    idle: AtomicUsize,
}

impl<'a> Dispatcher<'a> {
    pub(crate) fn new(plan: &'a Plan<'a>, ledger: Ledger, fresh: &'a [u64], run: &'a Run) -> Self {
        Self {
            plan,
            run,
            ledger: Mutex::new(ledger),
            fresh,
            begun: AtomicUsize::new(0),
            time_limit: Duration::MAX,
            first_task: OnceLock::new(),
            changed: Condvar::new(),
            idle: AtomicUsize::new(0),
        }
    }

    /// Hands out no more tasks after this long. Unlike a timeout, that wastes none of the work that is under way.
    pub(crate) fn closing_after(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    pub(crate) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    pub(super) fn plan(&self) -> &'a Plan<'a> {
        self.plan
    }

    pub(super) fn run(&self) -> &'a Run {
        self.run
    }

    pub(super) fn has_idle_threads(&self) -> bool {
        self.idle.load(Relaxed) > 0
    }

    /// The next unit and task; `None` once all are finished, the time is up or the run has stopped.
    pub(super) fn take(&self) -> Option<(u64, UnitTask)> {
        let mut ledger = self.ledger();
        loop {
            self.run.check().ok()?;
            if self.first_task.get().is_some_and(|first| first.elapsed() >= self.time_limit) {
                return None;
            }
            self.first_task.get_or_init(Instant::now);
            let mut taken = ledger.open.iter_mut().find_map(|(&unit, open)| self.take_from(unit, open));
            if taken.is_none()
                && let Some(&unit) = self.fresh.get(self.begun.load(Relaxed))
            {
                self.begun.fetch_add(1, Relaxed);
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
            let solutions = open.solutions.clone();
            ledger.finish(unit, &solutions);
        }
        if self.has_idle_threads() {
            self.changed.notify_all();
        }
    }

    /// Stops the run, for threads that are waiting too.
    pub(crate) fn abandon(&self) {
        let _ledger = self.ledger();
        self.run.budget.abandon();
        self.changed.notify_all();
    }
}
