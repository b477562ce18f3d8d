//! The settings of a search.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Monitor;
use super::threads::Threads;
use crate::contract::{
    BranchingRule, Heuristics, Observer, Order, Policy, Ranked, Ranking, Restarts, Switch, ValueOrder,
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
    threads: Option<usize>,
    pub(super) limit: Option<u64>,
    pub(super) node_limit: Option<u64>,
    pub(super) timeout: Option<Duration>,
    pub(super) gap: f64,
    pub(crate) heuristics: Heuristics,
    pub(super) observer: Option<Arc<Mutex<dyn Observer>>>,
    kernels: bool,
    pub(super) checks_explanations: bool,
    pub(super) stresses_caches: bool,
    pub(super) isa: Isa,
    pub(super) memory: Option<usize>,
    pub(super) monitor: Monitor,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            threads: None,
            limit: None,
            node_limit: None,
            timeout: None,
            gap: 0.0,
            heuristics: Heuristics::default(),
            observer: None,
            kernels: true,
            checks_explanations: false,
            stresses_caches: false,
            isa: Isa::best(),
            memory: None,
            monitor: Monitor::new(),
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

    /// Stops an optimisation with [`Stop::Gap`](super::Stop::Gap) once the [`gap`](crate::Scored::gap) of its best solution
    /// is at most this, such as 0.01 for 1%.
    pub fn gap(self, gap: f64) -> Self {
        Self { gap, ..self }
    }

    /// Sets which aspect is branched on. The [`kernels`](Self::kernels) have orders of their own, so this turns them off.
    pub fn order(mut self, order: Order) -> Self {
        (self.heuristics.order, self.heuristics.aspect_ranking) = (Some(order), None);
        self
    }

    /// Sets the order of values, in place of the problem's own [`value_order`](crate::Problem::value_order).
    /// That turns the [`kernels`](Self::kernels) off.
    pub fn values(mut self, values: ValueOrder) -> Self {
        (self.heuristics.values, self.heuristics.value_ranking) = (Some(values), None);
        self
    }

    /// Follows a formula, in place of the [`order`](Self::order) or of the [`values`](Self::values).
    pub fn rank(mut self, ranking: Ranking) -> Self {
        let own = &mut self.heuristics;
        match ranking.ranked {
            Ranked::Aspects => (own.order, own.aspect_ranking) = (Some(Order::Mrv), Some(ranking)),
            Ranked::Values => (own.values, own.value_ranking) = (Some(ValueOrder::Ascending), Some(ranking)),
        }
        self
    }

    #[doc(hidden)]
    pub fn branch_by(self, rule: BranchingRule) -> Self {
        match rule {
            BranchingRule::Order(order) => self.order(order),
            BranchingRule::Values(values) => self.values(values),
            BranchingRule::Ranking(ranking) => self.rank(ranking),
        }
    }

    /// Restarts [`first`](Self::first), [`any`](Self::any) and optimisations on this schedule. Other goals ignore it.
    /// Sudoku batches then use the general engine.
    pub fn restarts(mut self, restarts: Restarts) -> Self {
        self.heuristics.restarts = Some(restarts);
        self
    }

    /// Branches by a policy of your own, in place of the [`order`](Self::order), on the general engine.
    pub fn policy(mut self, policy: impl Policy + 'static) -> Self {
        self.heuristics.policy = Some(Arc::new(policy));
        self
    }

    /// Whether [`first`](Self::first) and [`any`](Self::any) learn from their dead ends, on a problem that has
    /// [`rules`](crate::Problem::rules) and on constraint models. So does the optimisation of a model. Other goals never do.
    ///
    /// By default plain search and learning take turns, unless you have chosen an order, values, restarts, a
    /// policy or an observer, or turned the [`kernels`](Self::kernels) off. [`Switch::On`] learns all the time, in its own order.
    pub fn learn(mut self, learning: Switch) -> Self {
        self.heuristics.learning = learning;
        self
    }

    /// With `true`, a search that learns tries each deduction of the [`Rules`](crate::Rules) again from the causes
    /// that they give for it, and panics if it does not follow. That is slow, and meant for tests. Of a model's deductions, it tries the first.
    pub fn check_explanations(self, checks_explanations: bool) -> Self {
        Self { checks_explanations, ..self }
    }

    /// Whether [`count`](Self::count) remembers the counts of subproblems, for a problem that has a
    /// [`cache_key`](crate::Problem::cache_key) and for the ready-made ones that can. A search with an observer never does.
    ///
    /// By default the cache takes turns with a plain count, and gets less of the work if it does not pay. As for
    /// [`learn`](Self::learn), that default gives way to heuristics of your choice.
    pub fn cache(mut self, caching: Switch) -> Self {
        self.heuristics.caching = caching;
        self
    }

    /// Makes all the keys of a cache collide, and has the threads share even the smallest count. It is for tests.
    #[doc(hidden)]
    pub fn stress_caches(self) -> Self {
        Self { stresses_caches: true, ..self }
    }

    /// Shows `observer` every step. The search then runs on the calling thread, on the general engine.
    pub fn observer(self, observer: Arc<Mutex<dyn Observer>>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// Seeds every random choice. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.heuristics.seed = seed;
        self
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

    /// Lets each thread keep this many bytes of a kernel's lists, of learned nogoods, or of a cache. Less can take longer,
    /// and a search that learns may then find another solution.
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

    /// The number of threads that a search would use, if it were started here.
    pub fn thread_count(&self) -> usize {
        if self.observer.is_some() { 1 } else { Threads::size_for(self.threads) }
    }

    /// Whether a kernel may do the work, though it follows no order and shows no steps.
    pub(super) fn allows_kernels(&self) -> bool {
        let Heuristics { order, values, policy, .. } = &self.heuristics;
        self.kernels && order.is_none() && values.is_none() && policy.is_none() && self.observer.is_none()
    }

    /// The same settings with no solution limit, for work whose count is not the answer.
    #[doc(hidden)]
    pub fn unlimited(self) -> Self {
        Self { limit: None, ..self }
    }
}
