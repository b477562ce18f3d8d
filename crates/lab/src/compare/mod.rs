//! Running strategies against each other on the same instances.

mod case;
mod chart;
mod measurement;
mod page;
mod plots;
mod report;
mod resume;
mod summary;
mod sweep;
mod tables;

use std::ops::ControlFlow;
use std::time::Duration;

use backtrail_engine::{AnyInstance, Goal, Monitor, Run, Search, Stop, Switch, Unsupported, map_in_order};

use self::case::CaseFacts;
pub use self::case::{Case, Strategy};
use self::measurement::{PROFILE_NODES, timed_run};
pub use self::plots::Plot;
pub use self::report::{Measurement, Report};
use self::resume::Finished;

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

/// Every strategy on every case, with every seed, several times over.
///
/// Each run is one thread of the general engine, with no reductions unless it is [`adaptive`](Strategy::adaptive), so its
/// node count is exactly repeatable.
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
        Self {
            goal,
            cases: Vec::new(),
            strategies: Vec::new(),
            seeds: vec![0],
            repeats: 3,
            timeout: None,
            node_limit: None,
            jobs: 1,
            profiles: false,
            measure: Measure::Time,
            finished: Finished::new(),
            monitor: Monitor::default(),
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
    /// the same instance, strategy name, seed, goal and limits, and only while this crate searches as it did then.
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
        let search = strategy.search.clone().unlimited().threads(1).kernels(strategy.is_adaptive);
        let mut search = search.seed(seed).monitor(&self.monitor);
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
        self.run_saving(&mut |_| ControlFlow::Continue(()))
    }

    /// [`run`](Self::run), which passes each new run to `save` at once, as a line for [`resume`](Self::resume). `Break` ends it.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_saving(
        &self,
        save: &mut (dyn FnMut(&str) -> ControlFlow<()> + Send),
    ) -> Result<Report, Unsupported> {
        let subjects = self.subjects()?;
        let (strategies, seeds) = (self.strategies.len(), self.seeds.len());
        let planned = self.repeats.saturating_mul(self.cases.len() * seeds * strategies);
        let make_run = |number: usize| {
            let block = number / strategies;
            let (strategy, case) = ((number + block) % strategies, block / seeds % self.cases.len());
            let (seed, repeat) = (self.seeds[block % seeds], block / seeds / self.cases.len());
            let id = self.run_id(case, strategy, seed, repeat);
            let (answer, stats) = match self.finished.get(&id) {
                Some(earlier) => earlier.clone(),
                None => timed_run(
                    subjects[case][strategy],
                    &self.search(&self.strategies[strategy], seed),
                    self.goal,
                ),
            };
            Measurement { case, strategy, seed, repeat, answer, stats, id }
        };
        let mut report = Report {
            cases: self.cases.iter().map(|case| case.facts.clone()).collect(),
            strategies: self.strategies.iter().map(|strategy| strategy.name.clone()).collect(),
            rows: Vec::new(),
            planned,
            resumed: 0,
            most_nodes: 0,
            measure: self.measure,
            timeout: self.timeout,
            profiles: None,
        };
        self.monitor.plan(planned as u64);
        let mut numbers = 0..planned;
        let take = |row: Measurement| {
            if row.answer == Err(Stop::Cancelled) || self.monitor.is_cancelled() {
                return ControlFlow::Break(());
            }
            if self.finished.contains_key(&row.id) {
                report.resumed += 1;
            } else {
                save(&report.json_line(&row))?;
            }
            self.monitor.advance(1);
            report.most_nodes = report.most_nodes.max(row.stats.nodes);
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

    /// For each case, the instance that each strategy searches, once it is known to suit it.
    fn subjects(&self) -> Result<Vec<Vec<&AnyInstance>>, Unsupported> {
        let mut subjects = vec![Vec::new(); self.cases.len()];
        for (case, own) in self.cases.iter().zip(&mut subjects) {
            for strategy in &self.strategies {
                let subject = case.subject(strategy)?;
                strategy.search.check(subject, self.goal)?;
                own.push(subject);
            }
        }
        Ok(subjects)
    }

    fn run_id(&self, case: usize, strategy: usize, seed: u64, repeat: usize) -> String {
        let Strategy { name, variant, is_adaptive, .. } = &self.strategies[strategy];
        let digest = self.cases[case]
            .fingerprint()
            .with_text(name)
            .with_text(variant.as_deref().unwrap_or_default())
            .with_text(resume::SEARCH_VERSION)
            .with_all([u64::from(*is_adaptive), self.goal as u64, seed, repeat as u64])
            .with_all(self.timeout.map(|timeout| timeout.as_micros() as u64))
            .with_all(self.node_limit);
        resume::run_id(digest)
    }

    /// It is empty for a strategy that would search in another way if it were watched.
    fn profile(&self, strategy: &Strategy, subject: &AnyInstance) -> Vec<u64> {
        let search = self.search(strategy, self.seeds.first().copied().unwrap_or(0));
        if strategy.is_adaptive || self.goal == Goal::Count && Run::start(&search).caching() == Switch::On {
            return Vec::new();
        }
        let nodes = PROFILE_NODES.min(self.node_limit.unwrap_or(u64::MAX));
        measurement::profile(subject, search.node_limit(nodes), self.goal)
    }
}
