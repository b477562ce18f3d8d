//! Spreads one tree over the threads of a rayon pool.
//!
//! The difficulty is that nobody knows a subtree's size before searching it, so no split made in advance
//! is balanced. Work is therefore split on demand. The search starts as one task on the calling thread,
//! with every other seat vacant. A worker that sees a vacancy at one of its pauses gives up its
//! shallowest untried branches, the largest it is likely to have, to its own deque, and spawns workers
//! to steal them. So the first tasks are the top-level branches.
//!
//! - A worker that finds no task vacates its seat instead of waiting. Nothing blocks, so searches can
//!   nest in a pool that is busy with other things, and the search is over when the rayon scope is.
//! - A worker splits only when its deque is empty, and takes from it first in, first out. The deque
//!   thus continues its owner's task in search order, and the earliest unfinished task is always being
//!   searched: `first` is never slower than on one thread.
//! - Between pauses a worker touches no shared memory.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use crossbeam_deque::{Steal, Stealer};
use rayon::Scope;

use super::backtracker::{Backtracker, Task};
use super::branching::Branching;
use super::collector::Collector;
use super::observer::Hook;
use super::worker::{Halt, Worker};
use super::{Count, Outcome, Problem, Restarts, Run, Stats, Step};

type Deque = crossbeam_deque::Worker<Task>;

/// Searches the whole tree on the calling thread.
pub(super) fn search_alone<P: Problem, B: Branching<P>>(
    root: P,
    branching: B,
    collector: &dyn Collector<P>,
    run: &Run,
    restarts: Option<Restarts>,
    hook: &mut impl Hook<P>,
) -> Outcome<Count> {
    hook.call(Step::Started, &root);
    let mut worker = Worker::new(root, branching, collector, run);
    let halt = worker.search_alone(restarts.into_iter().flat_map(Restarts::cutoffs), hook);
    worker.finish(halt)
}

/// Searches the whole tree on the run's threads.
pub(super) fn search<P: Problem, B: Branching<P>>(
    root: P,
    branching: B,
    collector: &dyn Collector<P>,
    run: &Run,
) -> Outcome<Count> {
    if run.threads() == 1 {
        return search_alone(root, branching, collector, run, None, &mut ());
    }
    let first = Deque::new_fifo();
    first.push(Task::default());
    let vacant: Vec<Deque> = (1..run.threads()).map(|_| Deque::new_fifo()).collect();
    let crew = Crew {
        root,
        branching,
        collector,
        run,
        stealers: vacant.iter().chain([&first]).map(Deque::stealer).collect(),
        vacancies: AtomicUsize::new(vacant.len()),
        vacant: Mutex::new(vacant),
        halted: AtomicBool::new(false),
        total: Mutex::new(Outcome { found: Count::ZERO, stop: None, stats: Stats::default() }),
    };
    run.scope(|scope| crew.work(scope, first));
    crew.total.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// What the workers of one search share.
struct Crew<'a, P, B> {
    root: P,
    branching: B,
    collector: &'a dyn Collector<P>,
    run: &'a Run,
    stealers: Vec<Stealer<Task>>,
    /// The deques, all empty, of the seats that have no worker.
    vacant: Mutex<Vec<Deque>>,
    /// The length of `vacant`, readable without the lock.
    vacancies: AtomicUsize,
    halted: AtomicBool,
    total: Mutex<Outcome<Count>>,
}

impl<P: Problem, B: Branching<P>> Crew<'_, P, B> {
    fn work<'scope>(&'scope self, scope: &Scope<'scope>, deque: Deque) {
        let _guard = HaltOnPanic(&self.halted);
        let mut worker = Worker::new(self.root.clone(), self.branching.clone(), self.collector, self.run);
        let (mut steals, mut stop, mut next_split) = (0, None, 0);
        let mut at_pause = |backtracker: &mut Backtracker<P, B>| -> ControlFlow<Halt> {
            if self.halted.load(Relaxed) {
                return Break(None);
            }
            let nodes = backtracker.stats().nodes;
            if self.vacancies.load(Relaxed) > 0 && nodes >= next_split {
                // A split walks the path; waiting as many nodes keeps that cheap at any depth.
                next_split = nodes + backtracker.depth() as u64;
                if deque.is_empty() {
                    backtracker.split(|task| deque.push(task));
                }
                self.hire(scope, deque.len());
            }
            Continue(())
        };
        while !self.halted.load(Relaxed)
            && let Some(task) = deque.pop().or_else(|| self.steal().inspect(|_| steals += 1))
        {
            if let Break(halt) = worker.search(&task, &mut (), &mut at_pause) {
                stop = halt;
                self.halted.store(true, Relaxed);
            }
        }

        let mut part = worker.finish(stop);
        part.stats.steals = steals;
        let mut total = self.total.lock().unwrap_or_else(PoisonError::into_inner);
        total.found += part.found;
        total.stop = total.stop.or(part.stop);
        total.stats.absorb(&part.stats);

        let mut vacant = self.vacant.lock().unwrap_or_else(PoisonError::into_inner);
        vacant.push(deque);
        self.vacancies.store(vacant.len(), Relaxed);
    }

    /// Fills up to `wanted` vacant seats.
    fn hire<'scope>(&'scope self, scope: &Scope<'scope>, wanted: usize) {
        let mut vacant = self.vacant.lock().unwrap_or_else(PoisonError::into_inner);
        let left = vacant.len().saturating_sub(wanted);
        for deque in vacant.drain(left..) {
            scope.spawn(move |scope| self.work(scope, deque));
        }
        self.vacancies.store(left, Relaxed);
    }

    fn steal(&self) -> Option<Task> {
        let mut attempts =
            std::iter::repeat_with(|| self.stealers.iter().map(Stealer::steal).collect::<Steal<Task>>());
        attempts.find(|attempt| !attempt.is_retry())?.success()
    }
}

/// Stops the other workers when a problem panics; rayon then carries the panic to the caller.
struct HaltOnPanic<'a>(&'a AtomicBool);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
