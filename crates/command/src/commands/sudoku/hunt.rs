//! `backtrail sudoku vicinity` and `search`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use backtrail_engine::Goal;
use backtrail_sudoku::{Aim, Batch, Format, Grid, Hunt, Shape, Status, Task};
use clap::value_parser;

use super::GENERATING;
use super::grid_flags::GridFlags;
use super::hunt_runner::HuntRunner;
use super::printer::{MOST_IN_A_BOOKLET, Printer};
use super::read_flags::{ReadFlags, ReadPuzzle};
use crate::exit::Exit;
use crate::flags::{CommonFlags, GivenFlags, ShareFlags, values};
use crate::session::{Session, SessionSettings};
use crate::terminal::format::FileFormat;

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
        self.flags.runner(given).run(settings, &|session| {
            let (puzzles, printer) = self.flags.read(&self.files, format, session)?;
            let printer = printer.rated(self.flags.rated);
            let grids = puzzles.into_iter().map(|puzzle| puzzle.grid).collect();
            let hunt = Hunt::vicinity(grids, self.remove, self.add).minimal(self.minimal);
            Ok((hunt.rated(printer.shows_ratings()), printer))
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
            let (puzzles, printer) = self.flags.read(&self.files, format, session)?;
            if self.files.is_empty() {
                session.summary(
                    "starting from random puzzles; name a file, or `-` for stdin, to start from yours",
                )?;
            }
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
    fn read(
        &self,
        files: &[PathBuf],
        format: Format,
        session: &Session<'_>,
    ) -> Result<(Vec<ReadPuzzle>, Printer)> {
        let mut puzzles = Vec::<ReadPuzzle>::new();
        self.read.for_each_puzzle(files, &self.grid, session, &mut |puzzle| {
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
