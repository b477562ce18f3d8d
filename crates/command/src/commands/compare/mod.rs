//! `backtrail compare`.

mod cases;
mod random;
mod saved;
mod strategies;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use anyhow::{Result, ensure};
use backtrail_engine::{Goal, Stop};
use backtrail_lab::{Case, Comparison, Measure, Plot, Report, Strategy};
use clap::value_parser;

use self::cases::Instances;
use self::strategies::Strategies;
use crate::exit::Exit;
use crate::flags::values::{self, Numbers, numbers};
use crate::flags::{GivenFlags, GoalFlags, MAX_THREADS, needs};
use crate::session::{Destination, Session, SessionSettings};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;
use crate::terminal::text::{command_line, counted};

/// The time limit of each run, if it has no other limit.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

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

    /// What the strategies are ranked by
    #[arg(long, value_name = "WHAT", default_value = "time", value_parser = values::named(Measure::ALL, Measure::name), help_heading = "Output", hide_short_help = true)]
    rank_by: Measure,
    /// Write the table in Markdown, to FILE or in place of the plain one
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output", hide_short_help = true)]
    markdown: Option<PathBuf>,
    /// Write the table in LaTeX, to FILE or in place of the plain one
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output", hide_short_help = true)]
    latex: Option<PathBuf>,
    /// Write one CSV row for each run, to FILE or in place of the table
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output", hide_short_help = true)]
    csv: Option<PathBuf>,
    /// Write one JSON object for each run, to FILE or in place of the table
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", help_heading = "Output", hide_short_help = true)]
    json: Option<PathBuf>,
    /// Write a self-contained page with the tables and the plots
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Write one plot as SVG
    #[arg(long, value_name = "FILE", help_heading = "Output", hide_short_help = true)]
    plot: Option<PathBuf>,
    /// Which plot [default: phase for a sweep, growth for 3 to 20 sizes, else cactus]
    #[arg(long, value_name = "KIND", requires = "plot", value_parser = values::named(Plot::ALL, Plot::name), help_heading = "Output", hide_short_help = true)]
    plot_kind: Option<Plot>,
    /// Write to FILE instead of stdout, in the format that its name says
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// No progress
    #[arg(short, long, help_heading = "Output", hide_short_help = true)]
    quiet: bool,
}

fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "))
        .map(|(_, model)| model);
    format!("{} ({})", model.unwrap_or(std::env::consts::ARCH), backtrail_engine::Isa::best())
}

impl Args {
    /// Each report that can be asked for: its flag, the file that this names, and its format.
    fn reports(&self) -> [(&'static str, Option<&PathBuf>, &'static FileFormat); 6] {
        [
            ("--csv", self.csv.as_ref(), &FileFormat::Csv),
            ("--json", self.json.as_ref(), &FileFormat::Json),
            ("--markdown", self.markdown.as_ref(), &FileFormat::Markdown),
            ("--latex", self.latex.as_ref(), &FileFormat::Latex),
            ("--html", self.html.as_ref(), &FileFormat::Html),
            ("--plot", self.plot.as_ref(), &FileFormat::Svg),
        ]
    }

    /// `None` if the report lacks what the plot takes.
    fn render(&self, report: &Report, format: FileFormat) -> Option<String> {
        Some(match format {
            FileFormat::Csv => report.to_csv(),
            FileFormat::Json => report.to_json(),
            FileFormat::Markdown => report.to_markdown(),
            FileFormat::Latex => report.to_latex(),
            FileFormat::Html => report.to_html(&[("Command", &command_line()), ("CPU", &cpu())]),
            FileFormat::Svg => {
                return report.plot(self.plot_kind.unwrap_or_else(|| report.default_plot()));
            }
            _ => report.table(),
        })
    }

    fn check_the_plot(&self, strategies: &[Strategy]) -> Result<()> {
        ensure!(
            self.plot_kind != Some(Plot::Phase) || self.instances.is_sweep(),
            "the phase plot needs a sweep; give --density or -k a list"
        );
        ensure!(
            self.plot_kind != Some(Plot::Scatter) || strategies.len() > 1,
            "the scatter plot needs two strategies; give --order a list"
        );
        Ok(())
    }

    fn settings(&self) -> SessionSettings {
        let mut settings =
            SessionSettings { threads: self.threads.into(), quiet: self.quiet, ..SessionSettings::default() }
                .writing(Destination::new(self.output.clone(), None));
        settings.files.inputs = self.instances.files();
        (settings.files.checkpoint, settings.files.checkpoint_flag) = (self.resume.clone(), Some("--resume"));
        for (flag, path, format) in self.reports() {
            settings.offer(*format);
            settings.files.add_extra(
                flag,
                path.filter(|path| !replaces_table(path)),
                slice::from_ref(format),
            );
        }
        settings
    }

    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        ensure!(
            !given.has("--limit"),
            "--limit has no effect here, since a comparison has no solution limit; use --first, --node-limit or --timeout"
        );
        self.instances.check_flags(given)?;
        let goal = self.goal.mode(self.strategies.goal().unwrap_or(self.instances.default_goal())).goal();
        needs::check_techniques(given, &self.instances.abilities(), goal)?;
        let strategies = self.strategies.all(&self.instances);
        self.check_the_plot(&strategies)?;
        Session::run(&self.settings(), |session| {
            let comparison = self
                .comparison(goal, self.instances.cases(goal, self.quiet)?, strategies)
                .profiles(self.needs_profiles(session.settings.format))
                .monitor(&session.monitor);
            let report = match &self.resume {
                Some(path) => saved::go_on(comparison, path, session)?,
                None => session.search(|_| comparison.run())?,
            };
            ensure!(
                report.rows().iter().all(|row| row.answer != Err(Stop::Unbounded)),
                "a model has a variable with no usable bounds, so its runs cannot finish; `backtrail fzn` names it"
            );
            if report.rows().is_empty() && !report.is_complete() {
                session.cut_short();
                return Ok(conclude(&report));
            }
            let is_written = self.write(session, &report)?;
            let exit = conclude(&report);
            Ok(if is_written || exit != Exit::Answered { exit } else { Exit::BadInput })
        })
    }

    fn needs_profiles(&self, format: FileFormat) -> bool {
        self.html.is_some() || format == FileFormat::Html || self.plot_kind == Some(Plot::Depth)
    }

    fn comparison(&self, goal: Goal, cases: Vec<Case>, strategies: Vec<Strategy>) -> Comparison {
        let mut comparison = Comparison::new(goal)
            .seeds(self.seeds.0.clone())
            .repeats(self.repeats.map_or(if self.instances.is_sweep() { 1 } else { 3 }, usize::from))
            .rank_by(self.rank_by)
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

    /// Returns whether every report could be made.
    fn write(&self, session: &Session<'_>, report: &Report) -> Result<bool> {
        let (mut output, mut shows_table, mut is_written) = (&session.output, true, true);
        for (flag, path, &format) in self.reports() {
            let Some(path) = path else { continue };
            match self.render(report, format) {
                None => {
                    messages::error(format_args!(
                        "{flag} was not written: growth needs two sizes, and depth a whole comparison of plain searches that branch; choose another --plot-kind"
                    ));
                    is_written = false;
                }
                Some(text) if replaces_table(path) => {
                    output.write_all(text.as_bytes())?;
                    shows_table = false;
                }
                Some(text) => session.write_extra(flag, text.as_bytes())?,
            }
        }
        if shows_table {
            output.write_all(self.render(report, session.settings.format).unwrap_or_default().as_bytes())?;
        }
        output.flush()?;
        Ok(is_written)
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
