//! Writing what a comparison has found.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result, ensure};
use backtrail_lab::{Measure, Plot, Report, Table};

use crate::flags::{GivenFlags, values};
use crate::session::{Destination, Session, SessionSettings};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;
use crate::terminal::text::command_line;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ReportFlags {
    /// What the strategies are ranked by
    #[arg(long, value_name = "WHAT", default_value = "time", value_parser = values::named(Measure::ALL, Measure::name), hide_short_help = true)]
    pub rank_by: Measure,
    /// Which tables to write; a page has all
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "summary", value_parser = values::named(Table::ALL, Table::name), hide_short_help = true)]
    table: Vec<Table>,
    /// Write the tables in Markdown, to FILE or in place of the plain ones
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", hide_short_help = true)]
    markdown: Option<PathBuf>,
    /// Write the tables in LaTeX, to FILE or in place of the plain ones
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", hide_short_help = true)]
    latex: Option<PathBuf>,
    /// Write one CSV row for each run, to FILE or in place of the table
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", hide_short_help = true)]
    csv: Option<PathBuf>,
    /// Write one JSON object for each run, to FILE or in place of the table
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", hide_short_help = true)]
    json: Option<PathBuf>,
    /// Write a self-contained page with the tables and the plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write one plot as SVG
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    plot: Option<PathBuf>,
    /// Which plot [default: phase for a sweep, growth for 3 to 20 sizes, else cactus]
    #[arg(long, value_name = "KIND", requires = "plot", value_parser = values::named(Plot::ALL, Plot::name), hide_short_help = true)]
    plot_kind: Option<Plot>,
    /// Write to FILE instead of stdout, in the format that its name says
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// No progress
    #[arg(short, long, hide_short_help = true)]
    pub quiet: bool,
}

fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "))
        .map(|(_, model)| model);
    format!("{} ({})", model.unwrap_or(std::env::consts::ARCH), backtrail_engine::Isa::best())
}

impl ReportFlags {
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
    fn render(&self, report: &Report, format: FileFormat, is_from_a_file: bool) -> Option<String> {
        Some(match format {
            FileFormat::Csv => report.to_csv(),
            FileFormat::Json => report.to_json(),
            FileFormat::Markdown => report.to_markdown(),
            FileFormat::Latex => report.to_latex(),
            FileFormat::Html if is_from_a_file => report.to_html(&[("Command", &command_line())]),
            FileFormat::Html => report.to_html(&[("Command", &command_line()), ("CPU", &cpu())]),
            FileFormat::Svg => {
                return report.plot(self.plot_kind.unwrap_or_else(|| report.default_plot()));
            }
            _ => report.table(),
        })
    }

    fn plot_needs(&self) -> &'static str {
        match self.plot_kind {
            Some(Plot::Phase) => "the phase plot needs a sweep, in which --density or -k has a list",
            Some(Plot::Scatter | Plot::Profile) => "this plot needs two strategies",
            Some(Plot::Growth) => "the growth plot needs two sizes",
            Some(Plot::Progress) => "the progress plot needs a solution with an objective",
            _ => {
                "the depth plot needs a whole comparison of plain searches that branch, and saved runs lack it"
            }
        }
    }

    /// Refuses a plot before the runs, where it is known that they will not give it.
    pub fn check_the_plot(&self, is_sweep: bool, strategies: usize) -> Result<()> {
        let is_possible = match self.plot_kind {
            Some(Plot::Phase) => is_sweep,
            Some(Plot::Scatter | Plot::Profile) => strategies > 1,
            _ => true,
        };
        ensure!(is_possible, "{}; give that, or choose another --plot-kind", self.plot_needs());
        Ok(())
    }

    pub fn settings(&self, given: &GivenFlags) -> Result<SessionSettings> {
        let mut settings = SessionSettings { quiet: self.quiet, ..SessionSettings::default() }
            .writing(Destination::new(self.output.clone(), None));
        let mut formats = Vec::new();
        for (flag, path, format) in self.reports() {
            settings.offer(*format);
            settings.files.add_extra(
                flag,
                path.filter(|path| !replaces_table(path)),
                slice::from_ref(format),
            );
            formats.extend(path.map(|_| *format));
        }
        if !self.reports().iter().any(|(_, path, _)| path.is_some_and(|path| replaces_table(path))) {
            formats.push(settings.format);
        }
        if !formats
            .iter()
            .any(|format| [FileFormat::Text, FileFormat::Markdown, FileFormat::Latex].contains(format))
        {
            given.refuse(&["--table"], "no table is written as text, Markdown or LaTeX; drop it")?;
        }
        if formats.iter().all(|format| [FileFormat::Csv, FileFormat::Json].contains(format)) {
            given.refuse(&["--rank-by"], "rows of runs are not ranked; drop it")?;
        }
        Ok(settings)
    }

    pub fn needs_profiles(&self, format: FileFormat) -> bool {
        self.html.is_some() || format == FileFormat::Html || self.plot_kind == Some(Plot::Depth)
    }

    pub fn with_tables(&self, report: Report) -> Report {
        report.showing(&self.table)
    }

    /// Returns whether every report could be made.
    pub fn write(&self, session: &Session<'_>, report: &Report, is_from_a_file: bool) -> Result<bool> {
        let (mut output, mut shows_table, mut is_written) = (&session.output, true, true);
        for (flag, path, &format) in self.reports() {
            let Some(path) = path else { continue };
            match self.render(report, format, is_from_a_file) {
                None => {
                    messages::error(format_args!(
                        "{flag} was not written: {}; choose another --plot-kind",
                        self.plot_needs()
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
            let text = self.render(report, session.settings.format, is_from_a_file);
            output.write_all(
                text.with_context(|| format!("{}; choose another --plot-kind", self.plot_needs()))?
                    .as_bytes(),
            )?;
        }
        output.flush()?;
        Ok(is_written)
    }
}

fn replaces_table(path: &Path) -> bool {
    path == Path::new("-")
}
