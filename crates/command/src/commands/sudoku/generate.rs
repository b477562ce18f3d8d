//! `backtrail sudoku generate`.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use backtrail_engine::Goal;
use backtrail_sudoku::{Difficulty, Format, Generator, Grid, Hunt, Shape, Symmetry, Task, Technique};

use super::grid_flags::GridFlags;
use super::hunt_runner::HuntRunner;
use super::printer::{self, MOST_IN_A_BOOKLET, Printer};
use super::read_flags::ReadFlags;
use super::siblings;
use crate::exit::Exit;
use crate::flags::{CommonFlags, GivenFlags, ShareFlags, values};
use crate::session::{Session, SessionSettings};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;

/// A puzzle is made by minimising a full grid, so the same flags act on both.
pub const TASK: Task = Task::Minimise;

/// Only grids up to this size repeat by chance. So many of their puzzles are remembered, to warn of it.
const REPEATING_SIZE: usize = 6;
const MOST_REMEMBERED: usize = 1_000_000;

#[derive(clap::Args)]
// These two are only for a pattern.
#[command(mut_arg("column", |arg| arg.hide_short_help(true)))]
#[command(mut_arg("checkpoint", |arg| arg.hide_short_help(true)))]
pub struct Args {
    /// How many puzzles to make; another --seed gives other puzzles
    count: u64,
    /// A symmetry for the clues
    #[arg(long, value_name = "NAME", default_value = "none", value_parser = values::named(Symmetry::ALL, Symmetry::name))]
    symmetry: Symmetry,
    /// Put clues in just the cells that are marked in FILE: a puzzle, or a grid of x and dots
    #[arg(long, value_name = "FILE", conflicts_with_all = ["symmetry", "clues", "solved"])]
    pattern: Option<PathBuf>,
    /// With --pattern, make only puzzles that can spare no clue
    #[arg(long, hide_short_help = true)]
    minimal: bool,
    /// Leave exactly this many clues, or a number in a range such as 25..35 [default: remove all that can be spared]
    #[arg(long, value_name = "N", value_parser = clues)]
    clues: Option<RangeInclusive<usize>>,
    /// What it takes to solve them: singles (easy), locked (medium) or guessing (hard), or a list of those
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = difficulty)]
    difficulty: Vec<Difficulty>,
    /// The hardest technique that they need, or a list of those
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = values::named(Technique::ALL, Technique::name), hide_short_help = true)]
    technique: Vec<Technique>,
    /// Add each puzzle's difficulty, and up to 9x9 its technique and rating
    #[arg(long, hide_short_help = true)]
    rated: bool,
    /// Make no puzzle twice
    #[arg(long, hide_short_help = true)]
    distinct: bool,
    /// Make full grids instead of puzzles
    #[arg(long, conflicts_with_all = ["clues", "difficulty", "technique", "symmetry"], hide_short_help = true)]
    solved: bool,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    share: ShareFlags,
    #[command(flatten)]
    common: CommonFlags,
}

fn difficulty(text: &str) -> Result<Difficulty, &'static str> {
    let found = Difficulty::ALL
        .iter()
        .find(|difficulty| text == difficulty.name() || text == difficulty.plain_name());
    found.copied().ok_or("expected singles, locked or guessing (or easy, medium or hard)")
}

fn clues(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let range = least.parse().ok().zip(most.parse().ok()).map(|(least, most)| least..=most);
    range.filter(|range| !range.is_empty()).ok_or("expected a number, or a rising range such as 25..35")
}

impl Args {
    fn generator(&self, shape: Shape) -> Generator {
        let mut generator = Generator::new(shape)
            .symmetry(self.symmetry)
            .distinct(self.distinct)
            .difficulty(&self.difficulty)
            .techniques(&self.technique);
        if let Some(clues) =
            if self.solved { Some(shape.cells()..=shape.cells()) } else { self.clues.clone() }
        {
            generator = generator.clues(clues);
        }
        if let Some(shard) = self.share.shard {
            generator = generator.shard(shard);
        }
        generator
    }

    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        self.common.check(given, TASK.abilities(), Goal::First)?;
        ensure!(
            self.grid.rules().next().is_none(),
            "only classic puzzles and those with diagonals can be made; change --variant"
        );
        match &self.pattern {
            Some(file) => self.fill_pattern(file, given),
            None => {
                let flags = [&["--minimal", "--checkpoint"], ReadFlags::NAMES].concat();
                given.refuse(&flags, "it is for --pattern; add that, or drop it")?;
                self.make_at_random()
            }
        }
    }

    fn settings(&self) -> Result<(SessionSettings, Format)> {
        let mut settings = self.common.settings_for(&self.share)?;
        let format = self.grid.resolve_format(&mut settings);
        settings.offer(FileFormat::Html);
        ensure!(
            settings.format != FileFormat::Html || self.count <= MOST_IN_A_BOOKLET as u64,
            "a booklet holds at most {MOST_IN_A_BOOKLET} puzzles; ask for fewer"
        );
        Ok((settings, format))
    }

    fn fill_pattern(&self, file: &Path, given: &GivenFlags) -> Result<Exit> {
        given.refuse(&["--distinct"], "no two puzzles of a pattern are equivalent in any case; drop it")?;
        ensure!(self.count > 0, "there is nothing to search for; ask for at least 1 puzzle");
        let (mut settings, format) = self.settings()?;
        settings.files.inputs = vec![file.to_owned()];
        let runner = HuntRunner { given, share: &self.share, limit: Some(self.count) };
        runner.run(settings, &|_| {
            let pattern = Grid::read_pattern(self.read.input.open(file)?, &self.read.options(&self.grid)?)?;
            let printer = Printer::new(pattern.shape(), self.grid.symbols, format)?.rated(self.rated);
            let hunt = Hunt::pattern(pattern).minimal(self.minimal).only(&self.difficulty, &self.technique);
            Ok((hunt.rated(printer.shows_ratings()), printer))
        })
    }

    fn make_at_random(&self) -> Result<Exit> {
        let shape = self.grid.shape()?.unwrap_or(Shape::CLASSIC).with_diagonals(self.grid.has_diagonals());
        let (settings, format) = self.settings()?;
        let printer = Printer::new(shape, self.grid.symbols, format)?.rated(self.rated);
        if let (Some(output), Some(shard)) = (self.common.output(), self.share.shard) {
            siblings::check(output, shard, (!settings.has_format_flag).then_some(format))?;
        }
        let is_first = self.share.shard.is_none_or(|shard| shard.index() == 0);
        let (mut seen, mut repeats) = (HashSet::new(), 0);
        Session::run(&settings, |session| {
            let outcome = printer.stream(session, is_first, &mut |search, print| {
                Ok(self.generator(shape).generate(self.count, &search, |puzzle, solution| {
                    if shape.size() <= REPEATING_SIZE && seen.len() < MOST_REMEMBERED {
                        repeats += u64::from(!seen.insert(puzzle.cells().to_vec()));
                    }
                    print(puzzle, solution, None)
                })?)
            })?;
            printer::sum_up(session, &outcome)?;
            if repeats > 0 && !settings.quiet {
                messages::warning(format_args!(
                    "at least {repeats} of them repeat earlier ones; --distinct prevents that"
                ));
            }
            session.conclude(&outcome, "", Exit::Answered)
        })
    }
}
