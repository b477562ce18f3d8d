//! Running strategies against each other on the same instances.

mod analysis;
mod baseline;
mod case;
mod keys;
mod measure;
mod measurement;
mod output;
mod reading;
mod report;
mod rows;
mod running;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use backtrail_engine::{
    AnyInstance, Digest, Goal, Monitor, Run, Search, Stop, Switch, Unsupported, map_in_order,
};

pub use self::analysis::pairs::Pair;
pub use self::baseline::Baseline;
use self::case::CaseFacts;
pub use self::case::{Case, Strategy};
pub use self::measure::Measure;
use self::measurement::{Conditions, Setting};
pub use self::measurement::{Finding, Improvement, Measurement, RunFault};
pub use self::output::{Plot, Table};
pub use self::report::Report;
use self::running::{PROFILE_NODES, Question, timed_run};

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
    /// They are numbered after the strategies.
    baselines: Vec<(String, Box<dyn Baseline>)>,
    seeds: Vec<u64>,
    repeats: usize,
    timeout: Option<Duration>,
    node_limit: Option<u64>,
    jobs: usize,
    profiles: bool,
    measure: Measure,
    /// Earlier runs, by their ids.
    finished: HashMap<String, Measurement>,
    monitor: Monitor,
}

impl Comparison {
    /// A comparison with seed 0, three repeats and no limits, that makes one run at a time.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            cases: Vec::new(),
            strategies: Vec::new(),
            baselines: Vec::new(),
            seeds: vec![0],
            repeats: 3,
            timeout: None,
            node_limit: None,
            jobs: 1,
            profiles: false,
            measure: Measure::Time,
            finished: HashMap::new(),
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

    /// Adds another program. Our own times then include starting a process too.
    #[doc(hidden)]
    pub fn baseline(mut self, name: String, baseline: Box<dyn Baseline>) -> Self {
        self.baselines.push((name, baseline));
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
    /// the same instance, strategy name, seed, goal and limits.
    ///
    /// # Errors
    ///
    /// If a line is not such a row.
    pub fn resume(self, rows: &str) -> Result<Self, Unsupported> {
        let runs = rows::read(rows, "name a file of such rows, or a new one")?;
        Ok(Self { finished: runs.into_iter().map(|run| (run.row.id.clone(), run.row)).collect(), ..self })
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
        let (subjects, conditions, mut report) = (self.subjects()?, self.conditions(), self.blank_report()?);
        let (strategies, seeds, planned) = (report.strategies.len(), self.seeds.len(), report.planned);
        let make_run = |number: usize| {
            let block = number / strategies;
            let (strategy, case) = ((number + block) % strategies, block / seeds % self.cases.len());
            let (seed, repeat) = (self.seeds[block % seeds], block / seeds / self.cases.len());
            let id = self.run_id(case, strategy, seed, repeat);
            if let Some(earlier) = self.earlier_run(case, &id) {
                return Measurement { case, strategy, ..earlier.clone() };
            }
            let Finding { answer, stats, improvements, fault } =
                self.make_run(&subjects[case], case, strategy, seed);
            let (is_outside, conditions) = (strategy >= self.strategies.len(), Some(conditions.clone()));
            Measurement {
                case,
                strategy,
                seed,
                repeat,
                answer,
                stats,
                improvements,
                fault,
                is_outside,
                conditions,
                id,
            }
        };
        self.monitor.plan(planned as u64);
        let mut numbers = 0..planned;
        let take = |row: Measurement| {
            if row.answer == Err(Stop::Cancelled) || self.monitor.is_cancelled() {
                return ControlFlow::Break(());
            }
            if self.earlier_run(row.case, &row.id).is_some() {
                report.resumed += 1;
            } else {
                save(&report.json_line(&row))?;
            }
            self.monitor.advance(1);
            report.add(row);
            ControlFlow::Continue(())
        };
        map_in_order(&Run::start(&Search::new().threads(self.jobs)), || numbers.next(), || make_run, take);

        report.strike_false_proofs();
        report.profiles =
            self.largest_case(&report).filter(|_| self.profiles && report.is_complete()).map(|case| {
                let profile = |(strategy, &subject)| self.profile(strategy, subject, self.question(case));
                let baselines = self.baselines.iter().map(|_| Vec::new());
                (case, self.strategies.iter().zip(&subjects[case]).map(profile).chain(baselines).collect())
            });
        Ok(report)
    }

    /// A run with a fault is made again, since its program may have been mended. So is one that lacks what the measure needs.
    fn earlier_run(&self, case: usize, id: &str) -> Option<&Measurement> {
        let needs_values =
            matches!(self.question(case), Question::Best(_)) && self.measure.reads_objectives();
        self.finished
            .get(id)
            .filter(|earlier| earlier.fault.is_none() && (!needs_values || earlier.has_its_objectives()))
    }

    fn blank_report(&self) -> Result<Report, Unsupported> {
        let names = self
            .strategies
            .iter()
            .map(|strategy| &strategy.name)
            .chain(self.baselines.iter().map(|(name, _)| name));
        let names = Vec::from_iter(names.cloned());
        let facts = |case: &Case| CaseFacts {
            sense: case.facts.sense.filter(|_| self.goal.wants_one()),
            content: Some(format!("{:016x}", case.fingerprint().finish())),
            ..case.facts.clone()
        };
        let planned = self.repeats.saturating_mul(self.cases.len() * self.seeds.len() * names.len());
        let mut report = Report::new(self.cases.iter().map(facts).collect(), names, planned, self.timeout);
        report::check_measure(self.measure, report.has_objectives(), !self.baselines.is_empty())?;
        report.measure = self.measure;
        Ok(report)
    }

    fn conditions(&self) -> Arc<Conditions> {
        let setting = Setting {
            goal: format!("{:?}", self.goal).to_lowercase(),
            timeout: self.timeout,
            node_limit: self.node_limit,
            whole_process: !self.baselines.is_empty(),
        };
        let machine = Digest::default().with_text(&gethostname::gethostname().to_string_lossy()).finish();
        Arc::new(Conditions { setting, machine: format!("{:08x}", machine as u32) })
    }

    fn question(&self, case: usize) -> Question {
        self.cases[case]
            .facts
            .sense
            .filter(|_| self.goal.wants_one())
            .map_or(Question::Solutions(self.goal), Question::Best)
    }

    fn make_run(&self, subjects: &[&AnyInstance], case: usize, strategy: usize, seed: u64) -> Finding {
        let limit = self.timeout.unwrap_or(Duration::MAX);
        let Some(own) = self.strategies.get(strategy) else {
            return self.baselines[strategy - self.strategies.len()].1.run(case, seed, limit, &self.monitor);
        };
        let (search, question) = (self.search(own, seed), self.question(case));
        let Some((_, baseline)) = self.baselines.first() else {
            return timed_run(subjects[strategy], &search, question);
        };
        let start = baseline.time_our_start(case, limit, &self.monitor);
        let mut finding =
            timed_run(subjects[strategy], &search.timeout(limit.saturating_sub(start)), question);
        finding.stats.elapsed += start;
        finding.improvements.iter_mut().flatten().for_each(|improvement| improvement.elapsed += start);
        finding
    }

    /// Of those with the greatest size, the one that took the most nodes.
    fn largest_case(&self, report: &Report) -> Option<usize> {
        let mut nodes = vec![0_u64; self.cases.len()];
        report.rows.iter().for_each(|row| nodes[row.case] = nodes[row.case].saturating_add(row.stats.nodes));
        (0..self.cases.len()).max_by_key(|&case| (self.cases[case].facts.size, nodes[case]))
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
        let (name, detail, is_adaptive) = match self.strategies.get(strategy) {
            Some(own) => (&own.name, own.variant.as_deref().unwrap_or_default(), own.is_adaptive),
            None => {
                let (name, baseline) = &self.baselines[strategy - self.strategies.len()];
                (name, baseline.command(), false)
            }
        };
        let digest = self.cases[case]
            .fingerprint()
            .with_text(name)
            .with_text(detail)
            .with_text(rows::SEARCH_VERSION)
            .with_all([u64::from(is_adaptive), self.goal as u64, seed, repeat as u64])
            .with_all(self.timeout.map(|timeout| timeout.as_micros() as u64))
            .with_all(self.node_limit);
        rows::run_id(if self.baselines.is_empty() { digest } else { digest.with_text("whole process") })
    }

    /// It is empty for a strategy that would search in another way if it were watched.
    fn profile(&self, strategy: &Strategy, subject: &AnyInstance, question: Question) -> Vec<u64> {
        let search = self.search(strategy, self.seeds.first().copied().unwrap_or(0));
        if strategy.is_adaptive || self.goal == Goal::Count && Run::start(&search).caching() == Switch::On {
            return Vec::new();
        }
        let nodes = PROFILE_NODES.min(self.node_limit.unwrap_or(u64::MAX));
        running::profile(subject, search.node_limit(nodes), question)
    }
}
