//! The settings of a search, and the ways to start one.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{
    Count, Goal, Instance, Monitor, Observer, Order, Outcome, Policy, Request, Restarts, Run, Unsupported,
    ValueOrder,
};
use crate::simd::{Isa, IsaError};

/// How to search: threads, limits and heuristics. One value can start any number of searches.
///
/// ```
/// use std::time::Duration;
///
/// use backtrail::Search;
/// use backtrail::problems::queens::Queens;
///
/// let search = Search::new().threads(2).timeout(Duration::from_secs(60));
/// assert_eq!(search.count(&Queens::new(8)?).answer()?, 92);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    pub(crate) threads: Option<usize>,
    pub(crate) limit: Option<u64>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) order: Order,
    /// Whether the caller has asked for the order, even if it is the default one.
    pub(crate) has_chosen_order: bool,
    pub(crate) values: Option<ValueOrder>,
    pub(crate) restarts: Option<Restarts>,
    pub(crate) policy: Option<Opaque<dyn Policy>>,
    pub(crate) observer: Option<Opaque<Mutex<dyn Observer>>>,
    pub(crate) seed: u64,
    pub(crate) kernels: bool,
    pub(crate) isa: Isa,
    pub(crate) memory: Option<usize>,
    pub(crate) monitor: Monitor,
    /// The plan of the checkpoint that a job goes on from. An instance that has several plans should keep to it.
    pub(crate) resumed_plan: Option<String>,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            threads: None,
            limit: None,
            node_limit: None,
            timeout: None,
            order: Order::default(),
            has_chosen_order: false,
            values: None,
            restarts: None,
            policy: None,
            observer: None,
            seed: 0,
            kernels: true,
            isa: Isa::best(),
            memory: None,
            monitor: Monitor::new(),
            resumed_plan: None,
        }
    }
}

impl Search {
    /// A search with no limits, most constrained aspect first, on every thread of the current rayon pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads; 0 restores the default. If the current rayon pool is smaller, each search
    /// starts a pool of its own. One thread means the calling thread, and no pool at all.
    ///
    /// Past 64 threads, at most four are started for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: (threads > 0).then_some(threads), ..self }
    }

    /// Stops listing or counting at this many solutions, which is taken to be at least 1.
    pub fn limit(self, solutions: u64) -> Self {
        Self { limit: Some(solutions.max(1)), ..self }
    }

    /// Stops after this many nodes: exactly on one thread of the general engine, a little later otherwise.
    pub fn node_limit(self, nodes: u64) -> Self {
        Self { node_limit: Some(nodes), ..self }
    }

    /// Stops this long after the search starts.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sets which aspect is branched on. The [`kernels`](Self::kernels) have orders of their own, so this turns them off.
    pub fn order(self, order: Order) -> Self {
        Self { order, has_chosen_order: true, ..self }
    }

    /// Sets the order of values, in place of the problem's own [`value_order`](super::Problem::value_order).
    /// That turns the [`kernels`](Self::kernels) off.
    pub fn values(self, values: ValueOrder) -> Self {
        Self { values: Some(values), ..self }
    }

    /// Restarts [`first`](Self::first) and [`any`](Self::any) on this schedule. Other goals ignore it.
    /// Sudoku batches then use the general engine.
    pub fn restarts(self, restarts: Restarts) -> Self {
        Self { restarts: Some(restarts), ..self }
    }

    /// Branches by a policy of your own, in place of the [`order`](Self::order), on the general engine.
    pub fn policy(self, policy: impl Policy + 'static) -> Self {
        Self { policy: Some(Opaque(Arc::new(policy))), ..self }
    }

    /// Shows `observer` every step. The search then runs on the calling thread, on the general engine.
    pub fn observer(self, observer: Arc<Mutex<dyn Observer>>) -> Self {
        Self { observer: Some(Opaque(observer)), ..self }
    }

    /// Seeds every random choice. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// With `false`, ready-made problems go to the general engine as they are: no vector kernel, and no reductions.
    pub fn kernels(self, kernels: bool) -> Self {
        Self { kernels, ..self }
    }

    /// Runs the kernels on this instruction set, in place of the CPU's best.
    ///
    /// # Errors
    ///
    /// If the CPU lacks it.
    pub fn isa(self, isa: Isa) -> Result<Self, IsaError> {
        if isa.is_available() { Ok(Self { isa, ..self }) } else { Err(IsaError(isa)) }
    }

    /// Lets each thread of a kernel keep this many bytes of lists. Less can take longer, but never changes an answer.
    ///
    /// The default is 256 MiB, or less if all the threads would otherwise take over half of the memory that
    /// the process can get.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Reports progress to `monitor`, and obeys its [`cancel`](Monitor::cancel).
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Whether a kernel may do the work, though it follows no order and shows no steps.
    pub(super) fn allows_kernels(&self) -> bool {
        let has_own_order = self.has_chosen_order || self.values.is_some() || self.policy.is_some();
        self.kernels && !has_own_order && self.observer.is_none()
    }

    /// Whether the heuristics are the defaults, which leaves a ready-made problem free to use its own tricks.
    pub(crate) fn has_default_heuristics(&self) -> bool {
        self.order == Order::Mrv && self.values.is_none() && self.restarts.is_none() && self.policy.is_none()
    }

    /// Whether a ready-made problem may be reduced, or have its symmetry broken, instead of being searched as it is.
    pub(crate) fn simplifies(&self) -> bool {
        self.kernels && self.has_default_heuristics()
    }

    /// The same settings with no solution limit, for a part whose count is not the answer.
    pub(crate) fn unlimited(self) -> Self {
        Self { limit: None, ..self }
    }

    /// Finds the solution that one thread would find first, however many threads there are.
    pub fn first<I: Instance>(&self, instance: &I) -> Outcome<Option<I::Solution>> {
        let mut solution = None;
        self.serve(instance, Request::One(Goal::First, &mut solution)).map(|_| solution)
    }

    /// Finds whichever solution some thread reaches first.
    pub fn any<I: Instance>(&self, instance: &I) -> Outcome<Option<I::Solution>> {
        let mut solution = None;
        self.serve(instance, Request::One(Goal::Any, &mut solution)).map(|_| solution)
    }

    /// Passes each solution to `callback` as it is found, and returns how many it passed.
    ///
    /// Calls never overlap. They come in search order only on one thread. `Break` cancels the search.
    pub fn all<I: Instance>(
        &self,
        instance: &I,
        mut callback: impl FnMut(I::Solution) -> ControlFlow<()> + Send,
    ) -> Outcome<Count> {
        self.serve(instance, Request::All(&mut callback))
    }

    /// Counts the solutions without building them. A count that reaches the limit is the limit.
    pub fn count(&self, instance: &impl Instance) -> Outcome<Count> {
        self.serve(instance, Request::Count)
    }

    fn serve<I: Instance>(&self, instance: &I, request: Request<'_, I::Solution>) -> Outcome<Count> {
        let run = Run::start(self);
        let Outcome { found, stop, .. } = instance.serve(&run, request);
        run.finish(found, stop)
    }

    /// Whether these heuristics suit an instance and a goal. Those that do not still search it correctly,
    /// but not in the way that their names promise.
    ///
    /// # Errors
    ///
    /// With the names of those that do suit it.
    pub fn check(&self, instance: &impl Instance, goal: Goal) -> Result<(), Unsupported> {
        if self.restarts.is_some() && !goal.wants_one() {
            return Err(Unsupported(
                "restarts only suit a search for one solution; use --first or --any, or drop them".to_owned(),
            ));
        }
        if self.order.needs_degrees()
            && self.clone().threads(1).serve(instance, Request::LacksDegrees).found != 0
        {
            let others: Vec<&str> =
                Order::ALL.iter().filter(|order| !order.needs_degrees()).map(|order| order.name()).collect();
            return Err(Unsupported(format!(
                "this problem has no degrees for the order {}; it supports {}",
                self.order.name(),
                others.join(", ")
            )));
        }
        Ok(())
    }
}

/// A user's trait object, which need not be `Debug`.
pub(crate) struct Opaque<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> Clone for Opaque<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> fmt::Debug for Opaque<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}
