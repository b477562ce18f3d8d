//! The subcommands that read puzzles.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use backtrail_engine::{Goal, Outcome, Search};
use backtrail_io::text::InputError;
use backtrail_jobs as jobs;
use backtrail_sudoku::{Batch, BatchSummary, Format, Grid, Propagation, Reader, Status, Task};
use serde_json::json;

use super::grid_flags::GridFlags;
use super::read_flags::ReadFlags;
use super::siblings;
use crate::exit::Exit;
use crate::flags::{CommonFlags, GivenFlags, ShareFlags, values};
use crate::session::{Destination, GO_ON, Mode, Session, SessionSettings, Style, limited};
use crate::terminal::format::FileFormat;
use crate::terminal::text::counted;
use crate::terminal::{messages, remedies};

const NO_EFFORT: &str = "effort is not measured by this subcommand; drop it, or use it with `sudoku check`";

#[derive(clap::Args)]
pub struct Args {
    /// Files of puzzles, perhaps gzipped; `-` is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
    /// Give up on a puzzle after this long, print `timeout` and go on
    #[arg(long, value_name = "TIME", value_parser = values::duration, hide_short_help = true)]
    puzzle_timeout: Option<Duration>,
    /// How much the general engine deduces after each guess; implies --engine generic
    #[arg(long, value_name = "LEVEL", value_parser = values::named(Propagation::ALL, Propagation::name), hide_short_help = true)]
    propagate: Option<Propagation>,
    /// Add the guesses that each puzzle takes the general engine to CSV or JSON output
    #[arg(long, hide_short_help = true)]
    effort: bool,
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    share: ShareFlags,
    #[command(flatten)]
    common: CommonFlags,
}

/// What only one task or another takes.
#[derive(Default)]
pub struct Extras<'a> {
    pub limit: Option<u64>,
    pub copies: Option<u16>,
    pub against: &'a [PathBuf],
    pub prediction_column: Option<&'a str>,
}

/// The flags of a batch that do not act on this task, each with the reason and the remedy.
pub fn idle_batch_flags(task: Task) -> Vec<(&'static str, &'static str)> {
    let mut idle = Vec::new();
    if !task.reports_effort() {
        idle.push(("--effort", NO_EFFORT));
    }
    if task == Task::Score {
        idle.push(("--solution-column", "`score` finds the solutions itself; drop it"));
    }
    idle
}

impl Args {
    fn settings(&self) -> Result<(SessionSettings, Format)> {
        let mut settings = self.common.settings_for(&self.share)?;
        let format = self.grid.resolve_format(&mut settings);
        ensure!(
            settings.format != FileFormat::Html || !settings.has_format_flag,
            "this subcommand writes no page; use `sudoku print`, or choose another --format"
        );
        settings.files.inputs.clone_from(&self.files);
        settings.files.resume_output()?;
        Ok((settings, format))
    }

    /// The format to write. Unless a flag names it, it is the one that the run began with, whatever the file is called.
    fn format_to_go_on_in(
        &self,
        task: Task,
        named: Format,
        settings: &mut SessionSettings,
    ) -> Result<Format> {
        let shard = self.share.shard.filter(|shard| shard.count() > 1);
        let saved = Batch::new(task).saved_format(&self.share.to_job()?);
        if saved == Some(Format::Line) && !settings.has_format_flag && settings.format != FileFormat::Text {
            ensure!(
                shard.is_none(),
                "the checkpoint was begun in plain lines; add --format line to go on, here and in every other shard"
            );
            messages::note("the checkpoint was begun in plain lines, so the output goes on in those");
            settings.choose_format(Some(FileFormat::Text));
            return Ok(Format::Line);
        }
        if let (Some(output), Some(shard)) = (self.common.output(), shard) {
            // What `dedupe` keeps looks like its input, in any format.
            siblings::check(
                output,
                shard,
                (!settings.has_format_flag && task != Task::Dedupe).then_some(named),
            )?;
        }
        Ok(named)
    }

    pub fn run(&self, given: &GivenFlags, task: Task) -> Result<Exit> {
        self.run_with(given, task, &Extras::default())
    }

    pub fn run_with(
        &self,
        given: &GivenFlags,
        task: Task,
        &Extras { limit, copies, against, prediction_column }: &Extras<'_>,
    ) -> Result<Exit> {
        self.common.check(given, task.abilities(), task.goal(limit))?;
        for (flag, reason) in idle_batch_flags(task) {
            given.refuse(&[flag], reason)?;
        }
        let ((mut settings, format), mut options) = (self.settings()?, self.read.options(&self.grid)?);
        let format = self.format_to_go_on_in(task, format, &mut settings)?;
        settings.is_batch = true;
        settings.files.inputs.extend_from_slice(against);
        if let Some(column) = prediction_column {
            options = options.prediction_column(column);
        }
        ensure!(
            !self.effort || matches!(format, Format::Csv | Format::Json),
            "--effort needs a column to go in; add --format csv or --json"
        );
        let mut batch = Batch::new(task)
            .read_as(options)
            .copies(copies.unwrap_or(1))
            .format(format)
            .keep_json_records(!settings.has_format_flag)
            .effort(self.effort)
            .word_remedies(remedies::as_flag);
        if let Some(timeout) = self.puzzle_timeout {
            batch = batch.puzzle_timeout(timeout);
        }
        if let Some(level) = self.propagate {
            batch = batch.propagation(level);
        }
        Session::run(&settings, |session| {
            if !against.is_empty() {
                let inputs = against.iter().map(|path| self.read.input.open(path));
                let known = batch.classes(inputs, &session.search_settings(), note);
                if !known.is_complete() {
                    return session.conclude(&known, ", before any puzzle was checked", Exit::Stopped);
                }
                let (classes, summary) = known.into_so_far();
                ensure!(
                    summary.count(Status::Invalid) + summary.failed_inputs() == 0,
                    "not all of --against could be read, so an equivalent puzzle might be missed; correct it first"
                );
                session.summary(format_args!(
                    "checking against {}, {} different",
                    counted(summary.puzzles(), "puzzle"),
                    classes.len()
                ))?;
                batch = batch.against(classes);
            }
            let outcome =
                session.search(|search| self.stream(&batch, task, &limited(search, limit), session))?;
            let summary = outcome.so_far();
            // A shard's lines keep their places among those of the others, which may have answers.
            let is_share = self.share.shard.is_some_and(|shard| shard.count() > 1);
            if summary.answered() == 0 && !is_share {
                session.cut_short();
            }
            if format == Format::Json && !outcome.is_complete() {
                session.json("", &outcome, json!({}))?;
            }
            if summary.puzzles() > 0 {
                for layout in summary.layouts() {
                    session.summary(format_args!("read as {layout}"))?;
                }
                session.summary(describe(&outcome))?;
            }
            if summary.cells().total > 0 {
                (&session.output).flush()?;
                messages::note(accuracy(summary));
            }
            let has = |status| summary.count(status) > 0;
            let exit = if has(Status::Timeout) {
                Exit::Stopped
            } else if has(Status::None) && task != Task::Count {
                Exit::NoSolution
            } else {
                Exit::Answered
            };
            let detail = match settings.files.output {
                Destination::Resumable(_) => GO_ON,
                Destination::ShardFile(..) => "; any answers so far are in the .partial file",
                _ => "; the puzzles that follow have no answer",
            };
            let exit = session.conclude(&outcome, detail, exit)?;
            Ok(if has(Status::Invalid) || summary.failed_inputs() > 0 {
                Exit::BadInput
            } else if has(Status::Wrong) && task == Task::Verify {
                Exit::Disagreement
            } else {
                exit
            })
        })
    }

    fn stream(
        &self,
        batch: &Batch,
        task: Task,
        search: &Search,
        session: &Session<'_>,
    ) -> Result<Outcome<BatchSummary>> {
        let out = &mut &session.output;
        let streamed = match (&session.settings.files.output, self.share.shard) {
            (Destination::Resumable(path), _) => {
                batch.stream_resumably(&self.files, &self.share.to_job()?, search, path, note)
            }
            (_, Some(shard)) => batch.stream_shard(&self.files, shard, search, out, note),
            (_, None) => {
                let inputs = self.files.iter().map(|path| self.read.input.open(path));
                let write = |text: &[u8], totals: &BatchSummary| {
                    let answers =
                        if task == Task::Dedupe { totals.count(Status::Kept) } else { totals.answered() };
                    if answers > 0 { out.write_all(text) } else { out.write_filler(text) }?;
                    out.flush()
                };
                return Ok(batch.stream_pieces(inputs, search, write, note)?);
            }
        };
        // A closed pipe must stay recognisable.
        streamed
            .map_err(|error| if let jobs::Error::Output(cause) = error { cause.into() } else { error.into() })
    }

    pub fn list_solutions(&self, given: &GivenFlags, limit: Option<u64>) -> Result<Exit> {
        self.common.check(given, Task::Solve.abilities(), Goal::All)?;
        given.refuse(&["--effort"], NO_EFFORT)?;
        ensure!(
            !self.share.is_set(),
            "--all lists the solutions of one puzzle, which has no shards or checkpoints; drop those"
        );
        let [file] = &self.files[..] else {
            bail!("--all lists the solutions of one puzzle; give it one file")
        };
        let (mut settings, format) = self.settings()?;
        if let Some(own) = self.puzzle_timeout {
            settings.timeout = Some(settings.timeout.map_or(own, |whole| whole.min(own)));
        }
        settings.unanswered.fields = json!({ "at_least": "0" });
        Session::run(&settings, |session| {
            let mut reader = Reader::new(self.read.input.open(file)?, &self.read.options(&self.grid)?)?;
            let (Some(puzzle), symbols, None) = (reader.next().transpose()?, reader.symbols(), reader.next())
            else {
                bail!(
                    "--all lists the solutions of one puzzle, but the input has more; use `sudoku count`, or split it"
                );
            };
            // Statements have no quote to escape.
            let rules = Some(puzzle.rules_text()).filter(|rules| format == Format::Csv && !rules.is_empty());
            if format == Format::Csv {
                session.heading(if rules.is_some() { "grid,rules" } else { "solution" })?;
            }
            let text = |grid: &Grid| {
                if format == Format::Grid {
                    symbols.picture(grid).trim_end().to_owned()
                } else if let Some(rules) = &rules {
                    format!("{},\"{rules}\"", symbols.line(grid))
                } else {
                    symbols.line(grid)
                }
            };
            let problem = puzzle.to_instance(self.propagate.unwrap_or_default());
            session.answer(
                &problem,
                &Mode::List { limit },
                &Style {
                    text: &text,
                    json: &|grid| symbols.line(grid).into(),
                    is_right: &|grid| grid.solves(&puzzle),
                },
            )
        })
    }
}

fn note(notice: &InputError) {
    messages::note(remedies::describe(notice));
}

/// `3 puzzles in 0.002 s (1500/s): 2 unique, 1 multiple`.
fn describe(outcome: &Outcome<BatchSummary>) -> String {
    let (summary, seconds) = (outcome.so_far(), outcome.stats().elapsed.as_secs_f64());
    let is_shown = |&&status: &&Status| {
        summary.count(status) > 0 || status == Status::Multiple && summary.count(Status::Unique) > 0
    };
    let totals: Vec<String> = Status::ALL
        .iter()
        .filter(is_shown)
        .map(|&status| format!("{} {}", summary.count(status), status.name()))
        .collect();
    let rate = summary.puzzles() as f64 / seconds.max(1e-9);
    format!("{} in {seconds:.3} s ({rate:.0}/s): {}", counted(summary.puzzles(), "puzzle"), totals.join(", "))
}

/// `accuracy: 50.00% of puzzles (1/2), ...`.
fn accuracy(summary: &BatchSummary) -> String {
    let (correct, cells, blanks) = (summary.count(Status::Correct), summary.cells(), summary.blanks());
    let shares = [
        ("puzzles", correct, correct + summary.count(Status::Wrong)),
        ("cells", cells.right, cells.total),
        ("blank cells", blanks.right, blanks.total),
    ];
    let shown = shares.into_iter().filter(|&(.., total)| total > 0).map(|(things, right, total)| {
        // Rounded down, so that 100% means all.
        format!("{:.2}% of {things} ({right}/{total})", (10_000 * right / total) as f64 / 100.0)
    });
    let unscored = summary.puzzles() - correct - summary.count(Status::Wrong);
    let doubt = if unscored > 0 {
        format!("; that leaves out {} that could not be scored", counted(unscored, "row"))
    } else {
        String::new()
    };
    format!("accuracy: {}{doubt}", shown.collect::<Vec<_>>().join(", "))
}
