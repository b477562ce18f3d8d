//! Spreads one tree over the threads of a rayon pool.
//!
//! The difficulty is that nobody knows a subtree's size before searching it, so no split made in advance
//! is balanced. Work is therefore split on demand. The search starts as one branch on the calling thread,
//! with every other seat vacant. A worker that sees a vacancy at one of its pauses gives up the untried
//! moves of its shallowest node, the most work that it is likely to have, to its own deque. It then spawns
//! workers to steal them. So the first branches to be shared are those at the top of the tree.
//!
//! - A worker that finds no branch vacates its seat instead of waiting. Nothing blocks, so searches can
//!   nest in a pool that is busy with other things, and the search is over when the rayon scope is.
//! - A worker splits only when its deque is empty, and takes from it first in, first out. The deque thus
//!   continues its owner's branch in search order, and the earliest unfinished branch is always being
//!   searched: `first` is never slower than on one thread.
//! - Between pauses a worker touches no shared memory.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crossbeam_deque::{Steal, Stealer};
use rayon::Scope;

use super::collector::Collector;
use super::scout::Scouts;
use super::worker::{Halt, Worker};
use crate::number::Count;
use crate::run::{OnPanic, Outcome, Run, Stats, lock, unlocked};
use crate::tree::{Branch, Explorer};

type Deque = crossbeam_deque::Worker<Branch>;

/// Searches some `branches` on the run's threads, with a scout from `start` for each. Soon after one has visited
/// `nodes_each`, all pause, and the branches that are left are returned. That needs values that ascend.
pub(super) fn search<'a>(
    start: Scouts<'a>,
    collector: &'a dyn Collector,
    run: &'a Run,
    branches: Vec<Branch>,
    nodes_each: u64,
) -> (Outcome<Count>, Vec<Branch>) {
    let first = Deque::new_fifo();
    branches.into_iter().for_each(|branch| first.push(branch));
    let vacant: Vec<Deque> = (1..run.threads.count()).map(|_| Deque::new_fifo()).collect();
    let crew = Crew {
        start,
        collector,
        run,
        nodes_each,
        stealers: vacant.iter().chain([&first]).map(Deque::stealer).collect(),
        vacancies: AtomicUsize::new(vacant.len()),
        vacant: Mutex::new(vacant),
        halted: AtomicBool::new(false),
        total: Mutex::new(Outcome { found: Count::ZERO, stop: None, stats: Stats::default() }),
    };
    if run.threads.count() == 1 {
        crew.work(None, first);
    } else {
        run.threads.scope(|scope| crew.work(Some(scope), first));
    }
    let left = std::iter::from_fn(|| crew.steal()).collect();
    (unlocked(crew.total), left)
}

/// What the workers of one search share.
struct Crew<'a> {
    start: Scouts<'a>,
    collector: &'a dyn Collector,
    run: &'a Run,
    nodes_each: u64,
    stealers: Vec<Stealer<Branch>>,
    /// The deques of the seats that have no worker. They are empty until the search is halted.
    vacant: Mutex<Vec<Deque>>,
    /// The length of `vacant`, readable without the lock.
    vacancies: AtomicUsize,
    halted: AtomicBool,
    total: Mutex<Outcome<Count>>,
}

impl Crew<'_> {
    /// A worker with no `scope` has no others.
    fn work<'scope>(&'scope self, scope: Option<&Scope<'scope>>, deque: Deque) {
        let _guard = OnPanic(&|| self.halted.store(true, Relaxed));
        let mut worker = Worker::new((self.start)(), self.collector, self.run, None);
        let (mut steals, mut stop, mut next_split) = (0, None, 0);
        let mut at_pause = |explorer: &mut dyn Explorer| -> ControlFlow<Halt> {
            let nodes = explorer.stats().nodes;
            // Entering a branch is a node too, and must not be all that a worker does.
            if self.halted.load(Relaxed) || nodes > self.nodes_each {
                explorer.suspend().into_iter().for_each(|branch| deque.push(branch));
                return Break(None);
            }
            if let Some(scope) = scope
                && self.vacancies.load(Relaxed) > 0
                && nodes >= next_split
            {
                // A split walks the path; waiting as many nodes keeps that cheap at any depth.
                next_split = nodes + explorer.depth() as u64;
                if deque.is_empty()
                    && let Some(siblings) = explorer.split()
                {
                    siblings.one_by_one().for_each(|branch| deque.push(branch));
                }
                self.hire(scope, deque.len());
            }
            Continue(())
        };
        while !self.halted.load(Relaxed)
            && let Some(branch) = deque.pop().or_else(|| self.steal().inspect(|_| steals += 1))
        {
            if let Break(halt) = worker.search(&branch, &mut at_pause) {
                stop = halt;
                self.halted.store(true, Relaxed);
            }
        }

        let mut part = worker.finish(stop);
        part.stats.steals = steals;
        let mut total = lock(&self.total);
        total.found += part.found;
        total.stop = total.stop.or(part.stop);
        total.stats.absorb(&part.stats);

        let mut vacant = lock(&self.vacant);
        vacant.push(deque);
        self.vacancies.store(vacant.len(), Relaxed);
    }

    /// Fills up to `wanted` vacant seats.
    fn hire<'scope>(&'scope self, scope: &Scope<'scope>, wanted: usize) {
        let mut vacant = lock(&self.vacant);
        let left = vacant.len().saturating_sub(wanted);
        for deque in vacant.drain(left..) {
            scope.spawn(move |scope| self.work(Some(scope), deque));
        }
        self.vacancies.store(left, Relaxed);
    }

    fn steal(&self) -> Option<Branch> {
        loop {
            match self.stealers.iter().map(Stealer::steal).collect() {
                Steal::Success(branch) => return Some(branch),
                Steal::Empty => return None,
                Steal::Retry => {}
            }
        }
    }
}
