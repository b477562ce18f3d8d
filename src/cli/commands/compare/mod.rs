//! `backtrail compare`.

mod cases;
mod random;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use backtrail::lab::{Case, Comparison, Report, Strategy};
use backtrail::{Goal, Order, Restarts, Search, ValueOrder};
use clap::value_parser;

use self::cases::Instances;
use crate::cli::exit::Exit;
use crate::cli::flags::values::{self, Numbers, numbers};
use crate::cli::flags::{GoalFlags, MAX_THREADS};
use crate::cli::session::{Destination, Files, Session, Settings};
use crate::cli::terminal::messages;
use crate::cli::terminal::text::{command_line, counted};

/// The time limit of each run, if it has no other limit.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

type Render = fn(&Report) -> String;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    instances: Instances,
    #[command(flatten)]
    goal: GoalFlags,

    /// Aspect orders, separated by commas [default: with no lists, static, mrv, dom-wdeg and a few more]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::named(Order::ALL, Order::name), help_heading = "Strategies")]
    order: Vec<Order>,
    /// Value orders [default: ascending]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::named(ValueOrder::ALL, ValueOrder::name), help_heading = "Strategies")]
    values: Vec<ValueOrder>,
    /// Levels of propagation [default: the strongest]
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Strategies")]
    propagate: Vec<String>,
    /// Restart schedules
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = ["none", "luby", "geometric"], help_heading = "Strategies")]
    restarts: Vec<String>,

    /// Seeds for the random heuristics, such as 1,2,3 or 1..10
    #[arg(long, visible_alias = "seed", value_name = "LIST", default_value = "0", value_parser = numbers, help_heading = "Runs")]
    seeds: Numbers,
    /// How often each run is timed
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u16).range(1..), help_heading = "Runs")]
    repeats: u16,
    /// The time limit of each run [default: 10s, unless there is a node limit]
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "Runs")]
    timeout: Option<Duration>,
    /// The node limit of each run
    #[arg(long, value_name = "N", help_heading = "Runs")]
    node_limit: Option<u64>,
    /// Make this many runs at once; they then disturb each other's times
    #[arg(short = 'j', long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=MAX_THREADS), help_heading = "Runs")]
    threads: u16,

    /// Write one CSV row for each run, to FILE or in place of the table
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Write one JSON object for each run, to FILE or in place of the table
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output")]
    json: Option<PathBuf>,
    /// Write a self-contained page with the table and four plots
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Write one plot as SVG: growth with size, or else the cactus plot
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    plot: Option<PathBuf>,
    /// Write to FILE instead of stdout
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// No progress
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
}

fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "))
        .map(|(_, model)| model);
    format!("{} ({})", model.unwrap_or(std::env::consts::ARCH), backtrail::Isa::best())
}

/// Each strategy so far with each of `choices`, whose names are added to its own.
fn cross<T: Clone>(
    strategies: Vec<(Vec<String>, Search)>,
    choices: &[T],
    apply: impl Fn(Search, T) -> (String, Search),
) -> Vec<(Vec<String>, Search)> {
    let extend = |(names, search): &(Vec<String>, Search), choice: &T| {
        let (name, search) = apply(search.clone(), choice.clone());
        ([&names[..], &[name]].concat(), search)
    };
    match choices {
        [] => strategies,
        _ => strategies
            .iter()
            .flat_map(|strategy| choices.iter().map(|choice| extend(strategy, choice)))
            .collect(),
    }
}

impl Args {
    /// Every combination of the lists.
    fn strategies(&self) -> Vec<Strategy> {
        let has_lists = self.order.len() + self.values.len() + self.propagate.len() + self.restarts.len() > 0;
        let (default_orders, default_values) = self.instances.default_heuristics();
        let all = vec![(Vec::new(), Search::new().values(ValueOrder::Ascending))];
        let all = cross(all, if has_lists { &self.order } else { default_orders }, |search, order| {
            (order.name().to_owned(), search.order(order))
        });
        let all = cross(all, if has_lists { &self.values } else { default_values }, |search, values| {
            (values.name().to_owned(), search.values(values))
        });
        let all = cross(all, &self.restarts, |search, name| {
            match Restarts::ALL.iter().find(|restarts| restarts.name() == name) {
                Some(&restarts) => (name, search.restarts(restarts)),
                None => ("no-restarts".to_owned(), search),
            }
        });
        let strategy = |(names, search): (Vec<String>, Search)| match names.last() {
            Some(level) if !self.propagate.is_empty() => {
                Strategy::new(names.join("/"), search).on_variant(level)
            }
            _ => Strategy::new(names.join("/"), search),
        };
        cross(all, &self.propagate, |search, level| (level, search)).into_iter().map(strategy).collect()
    }

    /// Each report that can be asked for: its flag, the file that this names, and how it is written.
    fn reports(&self) -> [(&'static str, Option<&PathBuf>, Render); 4] {
        [
            ("--csv", self.csv.as_ref(), Report::to_csv),
            ("--json", self.json.as_ref(), Report::to_json),
            ("--html", self.html.as_ref(), |report| {
                report.to_html(&[("Command", &command_line()), ("CPU", &cpu())])
            }),
            ("--plot", self.plot.as_ref(), Report::to_svg),
        ]
    }

    pub fn run(&self) -> Result<Exit> {
        ensure!(
            !self.goal.has_limit(),
            "a comparison has no solution limit; use --first, --node-limit or --timeout"
        );
        let usual = if self.restarts.is_empty() { self.instances.default_goal() } else { Goal::First };
        let goal = self.goal.mode(usual).goal();
        let output = Destination::new(self.output.clone(), None);
        let mut files = Files { inputs: self.instances.files(), output, ..Files::default() };
        for (flag, path, _) in self.reports() {
            files.add_extra(flag, path.filter(|path| !replaces_table(path)));
        }
        let settings =
            Settings { threads: self.threads.into(), quiet: self.quiet, files, ..Settings::default() };
        Session::run(&settings, |session| {
            let comparison =
                self.comparison(goal, self.instances.cases(goal, self.quiet)?).monitor(&session.monitor);
            let report = session.search(|_| comparison.run())?;
            self.write(session, &report)?;
            Ok(conclude(&report))
        })
    }

    fn comparison(&self, goal: Goal, cases: Vec<Case>) -> Comparison {
        let mut comparison = Comparison::new(goal)
            .seeds(self.seeds.0.clone())
            .repeats(self.repeats.into())
            .jobs(self.threads.into())
            .profiles(self.html.is_some());
        if let Some(nodes) = self.node_limit {
            comparison = comparison.node_limit(nodes);
        }
        if self.timeout.is_some() || self.node_limit.is_none() {
            comparison = comparison.timeout(self.timeout.unwrap_or(DEFAULT_TIMEOUT));
        }
        for case in cases {
            comparison = comparison.case(case);
        }
        for strategy in self.strategies() {
            comparison = comparison.strategy(strategy);
        }
        comparison
    }

    fn write(&self, session: &Session<'_>, report: &Report) -> Result<()> {
        let (mut output, mut shows_table) = (&session.output, true);
        for (flag, path, render) in self.reports() {
            if path.is_some_and(|path| replaces_table(path)) {
                output.write_all(render(report).as_bytes())?;
                shows_table = false;
            } else if path.is_some() {
                session.write_extra(flag, render(report).as_bytes())?;
            }
        }
        if shows_table {
            output.write_all(report.table().as_bytes())?;
        }
        Ok(output.flush()?)
    }
}

fn replaces_table(path: &Path) -> bool {
    path == Path::new("-")
}

fn conclude(report: &Report) -> Exit {
    let disagreements = report.disagreements();
    for sentence in &disagreements {
        messages::error(format_args!("the strategies disagree: {sentence}"));
    }
    if !report.is_complete() {
        let runs = counted(report.rows().len(), "run");
        messages::note(format_args!("stopped early: the output has the {runs} that finished"));
    }
    if !disagreements.is_empty() {
        Exit::Disagreement
    } else if report.is_complete() {
        Exit::Answered
    } else {
        Exit::Stopped
    }
}
