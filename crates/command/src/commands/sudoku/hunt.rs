//! `backtrail sudoku vicinity` and `search`, and how these and `generate --pattern` are run.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use backtrail_engine::Goal;
use backtrail_sudoku::{Aim, Batch, Format, Grid, Hunt, HuntError, HuntFormat, Shape, Status, Task};
use clap::value_parser;

use super::GENERATING;
use super::grid_flags::GridFlags;
use super::printer::{self, MOST_IN_A_BOOKLET, Printer};
use super::read_flags::{ReadFlags, ReadPuzzle};
use crate::exit::Exit;
use crate::flags::{CommonFlags, GivenFlags, ShareFlags, values};
use crate::session::{Destination, GO_ON, Session, SessionSettings, limited};
use crate::terminal::format::FileFormat;
use crate::terminal::{messages, remedies};

#[derive(clap::Args)]
pub struct VicinityArgs {
    /// Files of puzzles, perhaps gzipped; `-` is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// How many clues to take away, up to 4
    #[arg(long, value_name = "A", default_value_t = 1)]
    remove: usize,
    /// How many clues to put in then, up to 3
    #[arg(long, value_name = "B", default_value_t = 1)]
    add: usize,
    /// Only the puzzles that can spare no clue
    #[arg(long)]
    minimal: bool,
    #[command(flatten)]
    flags: HuntFlags,
}

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Files of puzzles to start from; `-` is stdin [default: random puzzles]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to search for
    #[arg(long = "for", value_name = "AIM", value_parser = values::named(Aim::ALL, Aim::name))]
    aim: Aim,
    /// With hardest, print the puzzles that are rated R or more [default: those of the best level so far]
    #[arg(long, value_name = "R", value_parser = rating)]
    min_rating: Option<f64>,
    /// With fewest-clues, print the puzzles of N clues or fewer [default: those of the fewest so far]
    #[arg(long, value_name = "N")]
    max_clues: Option<usize>,
    /// How many puzzles wait to be improved; more is slower, but gets stuck less [default: 400, or 4000 for fewest-clues]
    #[arg(long, value_name = "N", hide_short_help = true)]
    pool: Option<usize>,
    #[command(flatten)]
    flags: HuntFlags,
}

#[derive(clap::Args)]
struct HuntFlags {
    /// Stop after K puzzles
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Add each puzzle's difficulty, and up to 9x9 its technique and rating
    #[arg(long, hide_short_help = true)]
    rated: bool,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    share: ShareFlags,
    #[command(flatten)]
    common: CommonFlags,
}

fn rating(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&number: &f64| number >= 0.0).ok_or("expected a rating, such as 17.5")
}

impl VicinityArgs {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        self.flags.common.check(given, Task::Check.abilities(), Goal::First)?;
        let (settings, format) = self.flags.settings(&self.files)?;
        self.flags.runner(given).run(settings, &|_| {
            let (puzzles, printer) = self.flags.read(&self.files, format)?;
            let grids = puzzles.into_iter().map(|puzzle| puzzle.grid).collect();
            Ok((
                Hunt::vicinity(grids, self.remove, self.add).minimal(self.minimal).rated(self.flags.rated),
                printer.rated(self.flags.rated),
            ))
        })
    }
}

impl SearchArgs {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        self.flags.common.check(given, GENERATING.abilities(), Goal::First)?;
        if self.files.is_empty() {
            given.refuse(ReadFlags::NAMES, "no file is read; name one, or drop it")?;
        }
        if self.aim == Aim::Hardest {
            given.refuse(&["--rated"], "the hardest puzzles are always rated; drop it")?;
        }
        let (settings, format) = self.flags.settings(&self.files)?;
        self.flags.runner(given).run(settings, &|session| {
            let (puzzles, printer) = self.flags.read(&self.files, format)?;
            let grids: Vec<Grid> = puzzles.iter().map(|puzzle| puzzle.grid.clone()).collect();
            let answers = Batch::new(Task::Check).run(&grids, &session.search_settings()).into_so_far();
            if let Some((puzzle, _)) =
                puzzles.iter().zip(answers).find(|(_, answer)| answer.status != Status::Unique)
            {
                return Err(puzzle
                    .fault("it does not have exactly one solution; correct it, or leave it out")
                    .into());
            }
            let mut hunt = Hunt::improve(self.aim, printer.shape, grids);
            if let Some(size) = self.pool {
                hunt = hunt.pool(size);
            }
            if let Some(number) = self.min_rating {
                hunt = hunt.min_rating(number);
            }
            if let Some(clues) = self.max_clues {
                hunt = hunt.max_clues(clues);
            }
            let is_hardest = self.aim == Aim::Hardest;
            Ok((hunt, printer.rated(self.flags.rated || is_hardest).with_clues(!is_hardest)))
        })
    }
}

impl HuntFlags {
    fn settings(&self, files: &[PathBuf]) -> Result<(SessionSettings, Format)> {
        ensure!(
            self.grid.rules().next().is_none() && !self.grid.has_diagonals(),
            "searches are only for grids without diagonals or other rules; drop --variant"
        );
        let mut settings = self.common.settings_for(&self.share)?;
        let format = self.grid.resolve_format(&mut settings);
        settings.offer(FileFormat::Html);
        ensure!(
            settings.format != FileFormat::Html
                || self.limit.is_some_and(|limit| limit <= MOST_IN_A_BOOKLET as u64),
            "a booklet needs a --limit, of at most {MOST_IN_A_BOOKLET} puzzles; give one"
        );
        settings.files.inputs = files.to_vec();
        Ok((settings, format))
    }

    fn runner<'a>(&'a self, given: &'a GivenFlags) -> HuntRunner<'a> {
        HuntRunner { given, share: &self.share, limit: self.limit }
    }

    /// The puzzles to start from, and a printer that spells as the first of them does.
    fn read(&self, files: &[PathBuf], format: Format) -> Result<(Vec<ReadPuzzle>, Printer)> {
        let mut puzzles = Vec::<ReadPuzzle>::new();
        self.read.for_each_puzzle(files, &self.grid, &mut |puzzle| {
            if let Some(refusal) = Hunt::refusal(&puzzle.grid) {
                return Err(puzzle.fault(&format!("{refusal}; leave this one out")).into());
            }
            if puzzles.first().is_some_and(|first| first.grid.shape() != puzzle.grid.shape()) {
                return Err(puzzle
                    .fault("its size or boxes are not those of the first; search each kind by itself")
                    .into());
            }
            puzzles.push(puzzle);
            Ok(())
        })?;
        let printer = match puzzles.first() {
            Some(first) => Printer::new(first.grid.shape(), Some(first.symbols), format)?,
            None => Printer::new(self.grid.shape()?.unwrap_or(Shape::CLASSIC), self.grid.symbols, format)?,
        };
        Ok((puzzles, printer))
    }
}

/// The running of a [`Hunt`].
pub struct HuntRunner<'a> {
    pub given: &'a GivenFlags,
    pub share: &'a ShareFlags,
    pub limit: Option<u64>,
}

impl HuntRunner<'_> {
    /// The hunt is made within the session, since that may have to read.
    pub fn run(
        &self,
        mut settings: SessionSettings,
        prepare: &dyn Fn(&Session<'_>) -> Result<(Hunt, Printer)>,
    ) -> Result<Exit> {
        let remedy = "give each machine its own puzzles or --seed, and `sudoku dedupe` what they find";
        self.given
            .refuse(&["--shard"], &format!("a shard cannot know the puzzles of the others; {remedy}"))?;
        ensure!(
            settings.format != FileFormat::Html || settings.files.checkpoint.is_none(),
            "a page cannot be resumed; write lines, and give those to `sudoku print`"
        );
        settings.files.resume_output()?;
        Session::run(&settings, |session| {
            let (hunt, printer) = prepare(session)?;
            let (outcome, detail) = match &settings.files.output {
                Destination::Resumable(path) => {
                    let format = HuntFormat {
                        name: printer.name(),
                        symbols: printer.symbols,
                        header: &printer.header(),
                        words: &|find| printer.text(&find.puzzle, &find.solution, find.rating),
                    };
                    let job = self.share.to_job()?;
                    let run = |search| hunt.run_resumably(&job, &limited(search, self.limit), path, &format);
                    (session.search(run)?.map_err(Into::into), GO_ON)
                }
                _ => {
                    let outcome = printer.stream(session, true, &mut |search, print| {
                        Ok(hunt.run(&limited(search, self.limit), |find| {
                            print(&find.puzzle, &find.solution, find.rating)
                        })?)
                    });
                    (outcome, "")
                }
            };
            let outcome = match outcome {
                // This way the output keeps what was found before the hunt gave up.
                Err(error) if error.is::<HuntError>() => {
                    messages::error(remedies::describe(&*error));
                    return Ok(Exit::BadInput);
                }
                outcome => outcome?,
            };
            printer::sum_up(session, &outcome)?;
            if outcome.is_complete() && self.limit.is_some() {
                session.summary("the search found no more")?;
            }
            session.conclude(&outcome, detail, Exit::Answered)
        })
    }
}
