//! `backtrail compare`.

mod cases;
mod random;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use backtrail::lab::{Comparison, Strategy};
use backtrail::{Goal, Monitor, Order, Restarts, Search, ValueOrder};
use clap::value_parser;

use self::cases::Instances;
use crate::cli::exit::Exit;
use crate::cli::flags::{self, GoalFlags, Numbers, numbers};
use crate::cli::messages;
use crate::cli::output::Output;
use crate::cli::supervisor::Supervisor;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    instances: Instances,
    #[command(flatten)]
    goal: GoalFlags,

    /// Aspect orders, separated by commas [default: with no lists, static, mrv, dom-wdeg and a few more]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = flags::named(Order::ALL, Order::name), help_heading = "Strategies")]
    order: Vec<Order>,
    /// Value orders [default: ascending]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = flags::named(ValueOrder::ALL, ValueOrder::name), help_heading = "Strategies")]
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
    #[arg(long, value_name = "TIME", value_parser = flags::duration, help_heading = "Runs")]
    timeout: Option<Duration>,
    /// The node limit of each run
    #[arg(long, value_name = "N", help_heading = "Runs")]
    node_limit: Option<u64>,
    /// Make this many runs at once; they then disturb each other's times
    #[arg(short = 'j', long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024), help_heading = "Runs")]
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

    pub fn run(&self) -> Result<Exit> {
        ensure!(
            self.goal.limit.is_none(),
            "a comparison has no solution limit; use --first, --node-limit or --timeout"
        );
        let default_goal = if self.restarts.is_empty() { self.instances.default_goal() } else { Goal::First };
        let goal = self.goal.named().unwrap_or(default_goal);
        let (inputs, cases) = (self.instances.files(), self.instances.cases(goal, self.quiet)?);
        let stdout = Output::open(self.output.as_deref(), &inputs)?;
        let is_stdout = |path: &PathBuf| path.as_os_str() == "-";
        let open = |path: &Option<PathBuf>| {
            path.as_ref()
                .map(
                    |path| {
                        if is_stdout(path) { Ok(stdout.clone()) } else { Output::open(Some(path), &inputs) }
                    },
                )
                .transpose()
        };
        let paths = [&self.csv, &self.json, &self.html, &self.plot];
        let files = paths.into_iter().map(open).collect::<Result<Vec<_>>>()?;

        let timeout = self.timeout.or(self.node_limit.is_none().then_some(Duration::from_secs(10)));
        let monitor = Monitor::new();
        let comparison = Comparison::new(goal).seeds(self.seeds.0.clone()).repeats(self.repeats.into());
        let comparison = comparison.jobs(self.threads.into()).profiles(self.html.is_some()).monitor(&monitor);
        let comparison = self
            .node_limit
            .into_iter()
            .fold(timeout.into_iter().fold(comparison, Comparison::timeout), Comparison::node_limit);
        let comparison = cases.into_iter().fold(comparison, Comparison::case);
        let comparison = self.strategies().into_iter().fold(comparison, Comparison::strategy);
        let supervisor = Supervisor::start(monitor, stdout.clone(), None, self.quiet);
        let report = comparison.run()?;
        drop(supervisor);

        let html = || report.to_html(&[("Command", &crate::cli::command_line()), ("CPU", &cpu())]);
        let renderers: [&dyn Fn() -> String; 4] =
            [&|| report.to_csv(), &|| report.to_json(), &html, &|| report.to_svg()];
        let table = || report.table();
        let shows_table = !paths.into_iter().flatten().any(is_stdout);
        let outputs = files.iter().zip(renderers).filter_map(|(file, render)| Some((file.as_ref()?, render)));
        for (mut file, render) in outputs.chain(shows_table.then_some((&stdout, &table as _))) {
            file.write_all(render().as_bytes())?;
            file.commit()?;
        }

        let disagreements = report.disagreements();
        disagreements
            .iter()
            .for_each(|sentence| messages::error(format_args!("the strategies disagree: {sentence}")));
        if !report.is_complete() {
            messages::note(format_args!(
                "stopped early: the output has the {} that finished",
                messages::counted(report.rows().len(), "run")
            ));
        }
        Ok(if !disagreements.is_empty() {
            Exit::Disagreement
        } else if report.is_complete() {
            Exit::Answered
        } else {
            Exit::Stopped
        })
    }
}
