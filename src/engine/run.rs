//! A search under way: its clock, its node budget and its threads.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use super::branching::{Direct, Sorted};
use super::collector::{Collector, Counter, Keeper, Stream};
use super::{Count, Goal, Order, Outcome, Problem, Restarts, Search, Stats, Stop, ValueOrder, scheduler};
use crate::machine;

/// The most memory that each thread of a kernel takes, unless the caller says otherwise.
const DEFAULT_MEMORY: usize = 256 << 20;

/// Idle rayon threads look for work in each other's queues. With hundreds to a core, that alone takes seconds.
fn useful_threads(wanted: usize) -> usize {
    const ALWAYS_GRANTED: usize = 64;
    const MOST_TO_A_CORE: usize = 4;
    if wanted <= ALWAYS_GRANTED {
        wanted
    } else {
        (MOST_TO_A_CORE * machine::cores()).clamp(ALWAYS_GRANTED, wanted)
    }
}

/// One started [`Search`]. A job of several searches and kernels shares its limits through one run.
///
/// A clone is a view with the same budget and totals, whose `settings` can differ.
#[derive(Clone)]
pub struct Run {
    pub(crate) settings: Search,
    started: Instant,
    deadline: Option<Instant>,
    /// The most nodes that one worker may visit in one search.
    pub(super) quota: u64,
    shared: Arc<Shared>,
}

struct Shared {
    /// The run's own pool, if the caller's is too small.
    pool: Option<ThreadPool>,
    nodes: AtomicU64,
    is_abandoned: AtomicBool,
    default_memory: OnceLock<usize>,
    /// The totals other than nodes.
    stats: Mutex<Stats>,
}

impl Run {
    pub(crate) fn start(search: &Search) -> Self {
        let started = Instant::now();
        let threads = if search.observer.is_some() {
            1
        } else {
            search.threads.map_or_else(rayon::current_num_threads, useful_threads)
        };
        let fits = threads == 1 || threads <= rayon::current_num_threads();
        // If the system refuses more threads, the workers take turns in the pool that exists.
        let pool = if fits { None } else { ThreadPoolBuilder::new().num_threads(threads).build().ok() };
        Self {
            settings: search.clone().threads(threads).kernels(search.allows_kernels()),
            started,
            deadline: search.timeout.and_then(|timeout| started.checked_add(timeout)),
            quota: u64::MAX,
            shared: Arc::new(Shared {
                pool,
                nodes: AtomicU64::new(0),
                is_abandoned: AtomicBool::new(false),
                default_memory: OnceLock::new(),
                stats: Mutex::default(),
            }),
        }
    }

    /// A view with other settings.
    pub(crate) fn with(&self, change: impl FnOnce(Search) -> Search) -> Self {
        Self { settings: change(self.settings.clone()), ..self.clone() }
    }

    /// A view that times out after `timeout` from now, unless the run does so first.
    pub(crate) fn within(&self, timeout: Option<Duration>) -> Self {
        let own = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Self { deadline: self.deadline.into_iter().chain(own).min(), ..self.clone() }
    }

    /// A view whose searches run on one thread, and each stop at exactly `quota` nodes with [`Stop::NodeLimit`].
    pub(crate) fn with_quota(&self, quota: u64) -> Self {
        Self { quota, ..self.with(|search| search.threads(1)) }
    }

    pub(crate) fn threads(&self) -> usize {
        self.settings.threads.unwrap_or(1)
    }

    /// The bytes that each thread of a kernel may keep.
    pub(crate) fn memory(&self) -> usize {
        let fitting = || match machine::memory() {
            Some(bytes) => (bytes / 2 / self.threads() as u64).min(DEFAULT_MEMORY as u64) as usize,
            None => DEFAULT_MEMORY,
        };
        self.settings.memory.unwrap_or_else(|| *self.shared.default_memory.get_or_init(fitting))
    }

    /// Runs `body` on the calling thread, with a scope that spawns into the run's pool.
    pub(crate) fn scope<'scope>(&self, body: impl FnOnce(&Scope<'scope>)) {
        match &self.shared.pool {
            Some(pool) => pool.in_place_scope(body),
            None => rayon::in_place_scope(body),
        }
    }

    /// Runs `work` once for each of the run's threads, one of which is the calling thread.
    pub(crate) fn on_each_thread(&self, work: impl Fn() + Sync) {
        if self.threads() == 1 {
            return work();
        }
        self.scope(|scope| {
            for _ in 1..self.threads() {
                scope.spawn(|_| work());
            }
            work();
        });
    }

    /// Whether the run may go on. Once it fails, it always does.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.nodes_left() == 0 && !self.is_cancelled() { Err(Stop::NodeLimit) } else { self.check_clock() }
    }

    /// [`check`](Self::check) for work that visits no nodes, and that the node limit therefore leaves alone.
    pub(crate) fn check_clock(&self) -> Result<(), Stop> {
        if self.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Timeout)
        } else {
            Ok(())
        }
    }

    fn is_cancelled(&self) -> bool {
        self.settings.monitor.is_cancelled() || self.shared.is_abandoned.load(Relaxed)
    }

    /// Ends all work under way, because nobody wants its results any more.
    pub(crate) fn abandon(&self) {
        self.shared.is_abandoned.store(true, Relaxed);
    }

    /// Books work. This writes to shared memory, so call it at most every few dozen microseconds.
    pub(crate) fn add_nodes(&self, nodes: u64) {
        self.shared.nodes.fetch_add(nodes, Relaxed);
        self.settings.monitor.add_nodes(nodes);
    }

    pub(super) fn nodes_left(&self) -> u64 {
        self.settings
            .node_limit
            .map_or(u64::MAX, |limit| limit.saturating_sub(self.shared.nodes.load(Relaxed)))
    }

    /// The outcome of the whole run, with the work of all its parts.
    pub(crate) fn finish<T>(&self, found: T, stop: Option<Stop>) -> Outcome<T> {
        let totals = *self.shared.stats.lock().unwrap_or_else(PoisonError::into_inner);
        let stats =
            Stats { nodes: self.shared.nodes.load(Relaxed), elapsed: self.started.elapsed(), ..totals };
        Outcome { found, stop, stats }
    }

    /// [`finish`](Self::finish) for a search that has nothing to show if it stops early.
    pub(crate) fn finish_or_stop<T>(&self, result: Result<Option<T>, Stop>) -> Outcome<Option<T>> {
        match result {
            Ok(found) => self.finish(found, None),
            Err(stop) => self.finish(None, Some(stop)),
        }
    }

    /// One solution: by [`Goal::First`] or [`Goal::Any`].
    pub(crate) fn find<P: Problem>(&self, problem: &P, goal: Goal) -> Outcome<Option<P::Solution>> {
        let keeper = Keeper::new(goal == Goal::First);
        let mut outcome = self.explore(problem, goal, &keeper).map(|_| keeper.into_solution());
        if goal == Goal::Any && outcome.found.is_some() {
            outcome.stop = None;
        }
        outcome
    }

    /// [`find`](Self::find) for at most `nodes` nodes, with restarts.
    pub(crate) fn try_to_find<P: Problem>(
        &self,
        problem: &P,
        goal: Goal,
        nodes: u64,
    ) -> Outcome<Option<P::Solution>> {
        self.with(|search| search.restarts(Restarts::Luby)).with_quota(nodes).find(problem, goal)
    }

    /// Counts a problem made of independent `parts`, each of whose combinations stands for `factor` solutions.
    pub(super) fn count_product<P: Problem>(&self, parts: &[P], factor: Count) -> Outcome<Count> {
        // One part without a solution makes counting the others pointless, and any lower bound false.
        for part in parts.iter().filter(|_| parts.len() > 1 && factor != 0) {
            if let Err(stop) = self.check_clock() {
                return self.finish(Count::ZERO, Some(stop));
            }
            let outcome = self.find(part, Goal::Any);
            if outcome.found.is_none() {
                return self.finish(Count::ZERO, outcome.stop);
            }
        }
        let (mut product, mut stop) = (factor, None);
        for part in parts {
            if product != 0 && stop.is_none() {
                let outcome = self.count(part);
                product *= if parts.len() > 1 { outcome.found.max(Count::ONE) } else { outcome.found };
                stop = outcome.stop;
            }
        }
        self.capped(self.finish(product, stop))
    }

    pub(crate) fn all<P: Problem>(
        &self,
        problem: &P,
        callback: impl FnMut(P::Solution) -> ControlFlow<()> + Send,
    ) -> Outcome<Count> {
        self.explore(problem, Goal::All, &Stream::new(callback, self.settings.limit))
    }

    pub(crate) fn count<P: Problem>(&self, problem: &P) -> Outcome<Count> {
        self.capped(self.explore(problem, Goal::Count, &Counter::new(self.settings.limit)))
    }

    /// Makes a count that reached the solution limit say just that, however far it overshot.
    pub(crate) fn capped(&self, outcome: Outcome<Count>) -> Outcome<Count> {
        match self.settings.limit.map(Count::from) {
            Some(limit) if outcome.found >= limit => {
                Outcome { found: limit, stop: Some(Stop::SolutionLimit), ..outcome }
            }
            _ => outcome,
        }
    }

    fn explore<P: Problem>(&self, problem: &P, goal: Goal, collector: &dyn Collector<P>) -> Outcome<Count> {
        let settings = &self.settings;
        let restarts = settings.restarts.filter(|_| goal.wants_one());
        let learns = restarts.is_some() || goal == Goal::First && settings.order == Order::DomWdeg;
        self.prepared(problem, goal, |root, values| match (settings.order, values, &settings.policy) {
            _ if learns || settings.observer.is_some() => {
                let mut guard = settings
                    .observer
                    .as_ref()
                    .map(|observer| observer.0.lock().unwrap_or_else(PoisonError::into_inner));
                let mut hook = guard.as_deref_mut();
                scheduler::search_alone(
                    root,
                    Sorted::new(settings, values),
                    collector,
                    self,
                    restarts,
                    &mut hook,
                )
            }
            (Order::Mrv, ValueOrder::Ascending, None) => {
                scheduler::search(root, Direct::<true>, collector, self)
            }
            (Order::Static, ValueOrder::Ascending, None) => {
                scheduler::search(root, Direct::<false>, collector, self)
            }
            _ => scheduler::search(root, Sorted::new(settings, values), collector, self),
        })
    }

    /// Hands `search` a prepared root and its value order, and books the work that it reports.
    fn prepared<P: Problem>(
        &self,
        problem: &P,
        goal: Goal,
        search: impl FnOnce(P, ValueOrder) -> Outcome<Count>,
    ) -> Outcome<Count> {
        let started = Instant::now();
        let mut root = problem.clone();
        let mut outcome = if root.prepare(goal) {
            let values = self.settings.values.unwrap_or_else(|| root.value_order());
            search(root, values)
        } else {
            Outcome { found: Count::ZERO, stop: None, stats: Stats::default() }
        };
        outcome.stats.elapsed = started.elapsed();
        self.shared.stats.lock().unwrap_or_else(PoisonError::into_inner).absorb(&outcome.stats);
        outcome
    }
}
