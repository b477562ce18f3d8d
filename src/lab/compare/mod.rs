//! Running strategies against each other on the same instances.

mod chart;
mod page;
mod plots;
mod report;
mod resume;
mod summary;
mod sweep;
mod tables;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use self::plots::Plot;
pub use self::report::{Report, Row};
use self::resume::Finished;
use crate::engine::{
    AnyInstance, Goal, Instance, Monitor, Observer, Outcome, Run, Search, Step, Stop, Unsupported, View,
    map_in_order,
};
use crate::number::{Count, Digest};

/// The nodes of the extra, untimed search that shows how each strategy's work is spread over the depths.
const PROFILE_NODES: u64 = 1_000_000;
/// A run that is shorter than this is made again until its times add up to as much.
const TIMEABLE: Duration = Duration::from_millis(1);

/// What strategies are ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// Wall-clock time.
    #[default]
    Time,
    /// Nodes, which repeat exactly on any machine.
    Nodes,
}

impl Measure {
    /// Every measure.
    pub const ALL: &[Self] = &[Self::Time, Self::Nodes];

    /// The name that `--rank-by` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Nodes => "nodes",
        }
    }
}

/// One way to search: heuristics, and perhaps a variant of the problem, such as a level of propagation.
#[derive(Clone, Debug)]
#[must_use]
pub struct Strategy {
    name: String,
    search: Search,
    variant: Option<String>,
    is_adaptive: bool,
}

impl Strategy {
    /// A strategy with the heuristics of `search`. The comparison sets the threads, limits and seed.
    pub fn new(name: impl Into<String>, search: Search) -> Self {
        Self { name: name.into(), search, variant: None, is_adaptive: false }
    }

    /// Lets it use kernels, reductions and [`Switch::Auto`](crate::Switch::Auto), as a search outside a comparison would.
    pub fn adaptive(self) -> Self {
        Self { is_adaptive: true, ..self }
    }

    /// Searches each case's [`variant`](Case::variant) of this name.
    pub fn on_variant(self, variant: impl Into<String>) -> Self {
        Self { variant: Some(variant.into()), ..self }
    }
}

/// The number of solutions that a search for `goal` finds.
fn run(instance: &AnyInstance, search: &Search, goal: Goal) -> Outcome<Count> {
    match goal {
        Goal::Count => search.count(instance),
        Goal::All => search.all(instance, |()| ControlFlow::Continue(())),
        Goal::First | Goal::Any => {
            search.first(instance).map(|found| Count::from(u64::from(found.is_some())))
        }
    }
}

/// [`run`], with the median time of as many runs as it takes to time it.
fn timed_run(instance: &AnyInstance, search: &Search, goal: Goal) -> Outcome<Count> {
    let mut outcome = run(instance, search, goal);
    let mut times = vec![outcome.stats.elapsed];
    let mut total = outcome.stats.elapsed;
    while total < TIMEABLE && outcome.is_complete() {
        times.push(run(instance, search, goal).stats.elapsed);
        total += times[times.len() - 1].max(Duration::from_micros(1));
    }
    times.sort_unstable();
    outcome.stats.elapsed = times[times.len() / 2];
    outcome
}

/// What a report says of a case.
#[derive(Clone, Debug, Default)]
struct CaseFacts {
    name: String,
    size: Option<u64>,
    parameters: Vec<(String, f64)>,
}

impl CaseFacts {
    fn parameter(&self, wanted: &str) -> Option<f64> {
        self.parameters.iter().find(|(name, _)| name == wanted).map(|&(_, value)| value)
    }
}

/// One instance to compare strategies on.
#[must_use]
pub struct Case {
    facts: CaseFacts,
    digest: Digest,
    /// The first has no name.
    variants: Vec<(Option<String>, AnyInstance)>,
}

impl Case {
    /// A named instance.
    pub fn new(name: impl Into<String>, instance: impl Instance + Send + 'static) -> Self {
        let (facts, (kind, digest)) =
            (CaseFacts { name: name.into(), ..CaseFacts::default() }, instance.identity());
        Self {
            digest: digest.with_text(&kind).with_text(&facts.name),
            facts,
            variants: vec![(None, AnyInstance::new(instance))],
        }
    }

    /// Sets the size by which the growth plot places the case.
    pub fn size(mut self, size: u64) -> Self {
        self.facts.size = Some(size);
        self
    }

    /// Adds a number that it was made with, such as a density. The phase plot runs along the first. One that is not
    /// finite is left out.
    pub fn parameter(mut self, name: impl Into<String>, value: f64) -> Self {
        if value.is_finite() {
            self.facts.parameters.push((name.into(), value));
        }
        self
    }

    /// Adds text that tells it from other instances of the same name, for [`Comparison::resume`]. A [`Problem`](crate::Problem) has
    /// nothing else to go by.
    pub fn content(self, content: &str) -> Self {
        Self { digest: self.digest.with_text(content), ..self }
    }

    /// Adds another model of the same instance, which must have the same answer.
    pub fn variant(mut self, name: impl Into<String>, instance: impl Instance + Send + 'static) -> Self {
        self.variants.push((Some(name.into()), AnyInstance::new(instance)));
        self
    }

    fn subject(&self, strategy: &Strategy) -> Result<&AnyInstance, Unsupported> {
        let found = self.variants.iter().find(|(name, _)| *name == strategy.variant);
        found.map(|(_, subject)| subject).ok_or_else(|| {
            let names: Vec<&str> = self.variants.iter().filter_map(|(name, _)| name.as_deref()).collect();
            let offer = if names.is_empty() {
                "it has no levels to choose from".to_owned()
            } else {
                format!("it supports {}", names.join(", "))
            };
            Unsupported(format!(
                "{} has no level `{}`; {offer}",
                self.facts.name,
                strategy.variant.as_deref().unwrap_or_default()
            ))
        })
    }
}

/// Every strategy on every case, with every seed, several times over.
///
/// Each run is one thread of the general engine, with no reductions, so its node count is exactly repeatable.
/// Strategies take turns, in an order that rotates, so that they all see the same machine.
#[must_use]
pub struct Comparison {
    goal: Goal,
    cases: Vec<Case>,
    strategies: Vec<Strategy>,
    seeds: Vec<u64>,
    repeats: usize,
    timeout: Option<Duration>,
    node_limit: Option<u64>,
    jobs: usize,
    profiles: bool,
    measure: Measure,
    finished: Finished,
    monitor: Monitor,
}

impl Comparison {
    /// A comparison with seed 0, three repeats and no limits, that makes one run at a time.
    pub fn new(goal: Goal) -> Self {
        let (cases, strategies, monitor) = Default::default();
        Self {
            goal,
            cases,
            strategies,
            seeds: vec![0],
            repeats: 3,
            timeout: None,
            node_limit: None,
            jobs: 1,
            profiles: false,
            measure: Measure::Time,
            finished: Finished::new(),
            monitor,
        }
    }

    /// Adds an instance.
    pub fn case(mut self, case: Case) -> Self {
        self.cases.push(case);
        self
    }

    /// Adds a strategy.
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategies.push(strategy);
        self
    }

    /// Runs everything with each of these seeds.
    pub fn seeds(self, seeds: impl IntoIterator<Item = u64>) -> Self {
        Self { seeds: seeds.into_iter().collect(), ..self }
    }

    /// Times each run this often.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Limits the time of each run.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Limits the nodes of each run.
    pub fn node_limit(self, nodes: u64) -> Self {
        Self { node_limit: Some(nodes), ..self }
    }

    /// Makes this many runs at once. That is quicker, but they disturb each other's times.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Also measures nodes by depth, for the [`Report::to_html`] page, on the largest case.
    pub fn profiles(self, profiles: bool) -> Self {
        Self { profiles, ..self }
    }

    /// Ranks the strategies by this `measure`.
    pub fn rank_by(self, measure: Measure) -> Self {
        Self { measure, ..self }
    }

    /// Takes the runs that these `rows` of [`Report::to_json`] have, instead of making them again. A row counts only for
    /// the same instance, strategy name, seed, goal and limits, and the same version of this crate.
    ///
    /// # Errors
    ///
    /// If a line is not such a row.
    pub fn resume(self, rows: &str) -> Result<Self, Unsupported> {
        Ok(Self { finished: resume::read(rows)?, ..self })
    }

    /// Reports progress to `monitor`. If it cancels, the report has the runs that were finished.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    fn search(&self, strategy: &Strategy, seed: u64) -> Search {
        let mut search = strategy
            .search
            .clone()
            .threads(1)
            .kernels(strategy.is_adaptive)
            .unlimited()
            .seed(seed)
            .monitor(&self.monitor);
        if let Some(timeout) = self.timeout {
            search = search.timeout(timeout);
        }
        if let Some(nodes) = self.node_limit {
            search = search.node_limit(nodes);
        }
        search
    }

    /// Makes the runs.
    ///
    /// # Errors
    ///
    /// Before any run, if a strategy does not suit a case or the goal.
    pub fn run(&self) -> Result<Report, Unsupported> {
        self.run_saving(|_| ControlFlow::Continue(()))
    }

    /// [`run`](Self::run), which passes each new run to `save` at once, as a line for [`resume`](Self::resume). `Break` ends it.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_saving(
        &self,
        mut save: impl FnMut(&str) -> ControlFlow<()> + Send,
    ) -> Result<Report, Unsupported> {
        let subjects = self
            .cases
            .iter()
            .map(|case| self.strategies.iter().map(|strategy| case.subject(strategy)).collect());
        let subjects: Vec<Vec<&AnyInstance>> = subjects.collect::<Result<_, _>>()?;
        for (subject, strategy) in subjects.iter().flat_map(|row| row.iter().zip(&self.strategies)) {
            strategy.search.check(*subject, self.goal)?;
        }

        let (strategies, seeds) = (self.strategies.len(), self.seeds.len());
        let planned = self.repeats.saturating_mul(self.cases.len() * seeds * strategies);
        let make_run = |number: usize| {
            let block = number / strategies;
            let (strategy, case) = ((number + block) % strategies, block / seeds % self.cases.len());
            let (seed, repeat) = (self.seeds[block % seeds], block / seeds / self.cases.len());
            let id = self.run_id(case, strategy, seed, repeat);
            let (answer, stats) = self.finished.get(&id).cloned().unwrap_or_else(|| {
                let outcome = timed_run(
                    subjects[case][strategy],
                    &self.search(&self.strategies[strategy], seed),
                    self.goal,
                );
                (outcome.clone().answer(), outcome.stats)
            });
            Row { case, strategy, seed, repeat, answer, stats, id }
        };
        let mut report = Report {
            cases: self.cases.iter().map(|case| case.facts.clone()).collect(),
            strategies: self.strategies.iter().map(|strategy| strategy.name.clone()).collect(),
            rows: Vec::new(),
            planned,
            resumed: 0,
            measure: self.measure,
            timeout: self.timeout,
            profiles: None,
        };
        self.monitor.plan(planned as u64);
        let mut numbers = 0..planned;
        let take = |row: Row| {
            if row.answer == Err(Stop::Cancelled) || self.monitor.is_cancelled() {
                return ControlFlow::Break(());
            }
            if self.finished.contains_key(&row.id) {
                report.resumed += 1;
            } else {
                save(&report.json_line(&row))?;
            }
            self.monitor.advance(1);
            report.rows.push(row);
            ControlFlow::Continue(())
        };
        map_in_order(&Run::start(&Search::new().threads(self.jobs)), || numbers.next(), || make_run, take);

        let largest = (0..self.cases.len()).rev().max_by_key(|&case| self.cases[case].facts.size);
        report.profiles = largest.filter(|_| self.profiles && report.is_complete()).map(|case| {
            let strategies = self.strategies.iter().zip(&subjects[case]);
            (case, strategies.map(|(strategy, &subject)| self.profile(strategy, subject)).collect())
        });
        Ok(report)
    }

    fn run_id(&self, case: usize, strategy: usize, seed: u64, repeat: usize) -> String {
        let timeout = self.timeout.map(|timeout| timeout.as_micros() as u64);
        let digest = self.cases[case]
            .digest
            .with_text(&self.strategies[strategy].name)
            .with_text(env!("CARGO_PKG_VERSION"));
        resume::run_id(
            digest
                .with_all([self.goal as u64, seed, repeat as u64])
                .with_all(timeout)
                .with_all(self.node_limit),
        )
    }

    fn profile(&self, strategy: &Strategy, subject: &AnyInstance) -> Vec<u64> {
        let profile = Arc::new(Mutex::new(Profile::default()));
        let search = self.search(strategy, self.seeds.first().copied().unwrap_or(0));
        let nodes = PROFILE_NODES.min(self.node_limit.unwrap_or(u64::MAX));
        drop(run(subject, &search.node_limit(nodes).observer(profile.clone()), self.goal));
        std::mem::take(&mut profile.lock().unwrap_or_else(PoisonError::into_inner).nodes)
    }
}

/// Counts the nodes at each depth, from 1.
#[derive(Default)]
struct Profile {
    depth: usize,
    nodes: Vec<u64>,
}

impl Observer for Profile {
    fn step(&mut self, step: Step, _state: &dyn View) {
        match step {
            Step::Assigned { .. } => {
                self.nodes.resize(self.nodes.len().max(self.depth + 1), 0);
                self.nodes[self.depth] += 1;
                self.depth += 1;
            }
            Step::Undone => self.depth -= 1,
            _ => {}
        }
    }
}
