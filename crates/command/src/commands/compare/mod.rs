//! `backtrail compare`.

mod cases;
mod instances;
mod output;
mod outside;
mod process;
mod random;
mod saved;
mod scratch;
mod sources;
mod strategies;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use backtrail_engine::{Goal, Stop};
use backtrail_lab::{Case, Comparison, Report, Strategy};
use clap::value_parser;

use self::cases::CaseList;
use self::instances::Instances;
use self::output::ReportFlags;
use self::outside::OutsideSolver;
use self::strategies::Strategies;
use crate::exit::Exit;
use crate::flags::values::{self, Numbers, numbers};
use crate::flags::{GivenFlags, GoalFlags, MAX_THREADS, needs};
use crate::session::Session;
use crate::terminal::messages;
use crate::terminal::text::counted;

/// The time limit of each run, if it has no other limit.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// The flags that only say how runs are made.
const RUNNING_FLAGS: &str = "--first --any --all --count --order --values --propagate --restarts --learn --cache --against \
    --seeds --repeats --timeout --node-limit --threads --resume --random --density --instances --instance-seed -k --to \
    --input-format --columns --header --no-header --ignore";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    instances: Instances,
    #[command(flatten)]
    goal: GoalFlags,

    #[command(flatten)]
    strategies: Strategies,

    /// Seeds for the random heuristics, such as 1,2,3 or 1..10
    #[arg(long, visible_alias = "seed", value_name = "LIST", default_value = "0", value_parser = numbers, help_heading = "Runs", hide_short_help = true)]
    seeds: Numbers,
    /// How often each run is timed [default: 3, or 1 in a sweep]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), help_heading = "Runs", hide_short_help = true)]
    repeats: Option<u16>,
    /// The time limit of each run [default: 10s, unless there is a node limit]
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "Runs")]
    timeout: Option<Duration>,
    /// The node limit of each run
    #[arg(long, value_name = "N", help_heading = "Runs", hide_short_help = true)]
    node_limit: Option<u64>,
    /// Make this many runs at once; they then disturb each other's times
    #[arg(short = 'j', long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=MAX_THREADS), help_heading = "Runs", hide_short_help = true)]
    threads: u16,
    /// Add each run to FILE as JSON at once, and do not make those again that it has
    #[arg(
        long,
        visible_alias = "checkpoint",
        value_name = "FILE",
        help_heading = "Runs",
        hide_short_help = true
    )]
    resume: Option<PathBuf>,

    #[command(flatten)]
    output: ReportFlags,
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        ensure!(
            !given.has("--limit"),
            "--limit has no effect here, since a comparison has no solution limit; use --first, --node-limit or --timeout"
        );
        let mut settings = self.output.settings(given)?;
        if let Some(file) = self.instances.saved_runs() {
            given.refuse(&Vec::from_iter(RUNNING_FLAGS.split(' ')), "--from makes no runs; drop it")?;
            return Session::run(&settings.reading(file), |session| {
                let report = saved::read(self.instances.open(file)?)?.rank_by(self.output.rank_by)?;
                session.stop_searching();
                self.conclude(session, report, true)
            });
        }
        self.instances.check_flags(given)?;
        let goal = self.goal.mode(self.strategies.goal().unwrap_or(self.instances.default_goal())).goal();
        needs::check_techniques(given, &self.instances.abilities(), goal)?;
        let (strategies, outsiders) = (self.strategies.all(&self.instances), &self.strategies.against);
        self.check_outsiders(goal, &strategies)?;
        self.output.check_the_plot(self.instances.is_sweep(), strategies.len() + outsiders.len())?;
        (settings.threads, settings.files.inputs) = (self.threads.into(), self.instances.files());
        (settings.files.checkpoint, settings.files.checkpoint_flag) = (self.resume.clone(), Some("--resume"));
        Session::run(&settings, |session| {
            let CaseList { cases, files, is_whole, scratch: _kept_until_the_end } =
                self.instances.cases(goal, !outsiders.is_empty(), session)?;
            let mut comparison = self
                .comparison(goal, cases, strategies)
                .profiles(self.output.needs_profiles(session.settings.format))
                .monitor(&session.monitor);
            let files = Arc::<[PathBuf]>::from(files);
            for against in outsiders {
                let solver = OutsideSolver {
                    against: against.clone(),
                    language: self.instances.language()?,
                    files: files.clone(),
                };
                comparison = comparison.baseline(against.name.clone(), Box::new(solver));
            }
            let report = match &self.resume {
                Some(path) => saved::go_on(comparison, path, session)?,
                None => session.search(|_| comparison.run())?,
            };
            self.conclude(session, report, is_whole)
        })
    }

    fn check_outsiders(&self, goal: Goal, strategies: &[Strategy]) -> Result<()> {
        let mut names = Vec::from_iter(strategies.iter().map(Strategy::name));
        for against in &self.strategies.against {
            self.instances.language()?;
            ensure!(goal.wants_one(), "--against is for one solution or the best; drop --count or --all");
            ensure!(
                self.node_limit.is_none(),
                "another solver's nodes cannot be limited; give --timeout in place of --node-limit"
            );
            ensure!(
                !names.contains(&against.name.as_str()),
                "two strategies are called {}; give --against another name",
                against.name
            );
            names.push(&against.name);
            against.check()?;
        }
        Ok(())
    }

    fn comparison(&self, goal: Goal, cases: Vec<Case>, strategies: Vec<Strategy>) -> Comparison {
        let mut comparison = Comparison::new(goal)
            .seeds(self.seeds.0.clone())
            .repeats(self.repeats.map_or(if self.instances.is_sweep() { 1 } else { 3 }, usize::from))
            .rank_by(self.output.rank_by)
            .jobs(self.threads.into());
        if let Some(nodes) = self.node_limit {
            comparison = comparison.node_limit(nodes);
        }
        if self.timeout.is_some() || self.node_limit.is_none() {
            comparison = comparison.timeout(self.timeout.unwrap_or(DEFAULT_TIMEOUT));
        }
        for case in cases {
            comparison = comparison.case(case);
        }
        for strategy in strategies {
            comparison = comparison.strategy(strategy);
        }
        comparison
    }

    /// Writes the report, and says what went wrong.
    fn conclude(&self, session: &Session<'_>, report: Report, has_read_all: bool) -> Result<Exit> {
        let report = self.output.with_tables(report);
        let is_stopped = !report.is_complete() || session.monitor.is_cancelled() && report.rows().is_empty();
        let mut is_sound = has_read_all;
        if report.rows().is_empty() && is_stopped {
            session.cut_short();
        } else {
            is_sound &= self.output.write(session, &report, self.instances.saved_runs().is_some())?;
        }
        if report.rows().iter().any(|row| row.answer == Err(Stop::Unbounded)) {
            messages::error(
                "a model has a variable with no usable bounds, so its runs cannot finish; `backtrail fzn` names it",
            );
            is_sound = false;
        }
        report.failures().iter().for_each(messages::warning);
        let disagreements = report.disagreements();
        for sentence in &disagreements {
            messages::error(format_args!("the strategies disagree: {sentence}"));
        }
        if is_stopped {
            let runs = counted(report.rows().len(), "run");
            messages::note(format_args!("stopped early: the output has the {runs} that finished"));
        }
        Ok(if !disagreements.is_empty() {
            Exit::Disagreement
        } else if is_stopped {
            Exit::Stopped
        } else if is_sound {
            Exit::Answered
        } else {
            Exit::BadInput
        })
    }
}
