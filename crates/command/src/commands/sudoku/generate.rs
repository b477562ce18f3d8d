//! `backtrail sudoku generate`.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};

use anyhow::{Result, ensure};
use backtrail_engine::{Goal, Search};
use backtrail_jobs::Shard;
use backtrail_sudoku::{
    Batch, Difficulty, Format, Generator, Grid, Shape, Sheet, Symbols, Symmetry, Task, Technique,
};
use serde_json::{Value, json};

use super::grid_flags::GridFlags;
use super::siblings;
use crate::exit::Exit;
use crate::flags::{CommonFlags, GivenFlags, ShareFlags, values};
use crate::session::Session;
use crate::terminal::format::FileFormat;
use crate::terminal::messages;
use crate::terminal::text::counted;

/// A puzzle is made by minimising a full grid, so the same flags act on both.
pub const TASK: Task = Task::Minimise;

const MOST_ON_A_SHEET: u64 = 10_000;
/// Only grids up to this size repeat by chance. So many of their puzzles are remembered, to warn of it.
const REPEATING_SIZE: usize = 6;
const MOST_REMEMBERED: usize = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// How many puzzles to make; another --seed gives other puzzles
    count: u64,
    /// A pattern for the clues
    #[arg(long, value_name = "NAME", default_value = "none", value_parser = values::named(Symmetry::ALL, Symmetry::name))]
    symmetry: Symmetry,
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
    /// Make share I, from 0, of K; `auto` asks Slurm, MPI or Kubernetes. I replaces {shard} in file names
    #[arg(long, value_name = "I/K", hide_short_help = true)]
    shard: Option<Shard>,
    /// Make full grids instead of puzzles
    #[arg(long, conflicts_with_all = ["clues", "difficulty", "technique", "symmetry"], hide_short_help = true)]
    solved: bool,
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    common: CommonFlags,
}

fn difficulty(text: &str) -> Result<Difficulty, &'static str> {
    let mut names = Difficulty::ALL.iter().zip(["easy", "medium", "hard"]);
    let found = names.find(|(difficulty, plain)| text == difficulty.name() || text == *plain);
    found
        .map(|(&difficulty, _)| difficulty)
        .ok_or("expected singles, locked or guessing (or easy, medium or hard)")
}

fn clues(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let range = least.parse().ok().zip(most.parse().ok()).map(|(least, most)| least..=most);
    range.filter(|range| !range.is_empty()).ok_or("expected a number, or a rising range such as 25..35")
}

/// The names of what `--rated` adds for this shape.
fn rating_columns(shape: Shape) -> &'static [&'static str] {
    if Task::RateByTechnique.refusal(&Grid::empty(shape)).is_some() {
        &["difficulty"]
    } else {
        &["difficulty", "technique", "rating"]
    }
}

fn ratings(puzzle: &Grid) -> Vec<Value> {
    let answer = |task| {
        Batch::new(task).run(std::slice::from_ref(puzzle), &Search::new().threads(1)).into_so_far().remove(0)
    };
    let by_technique =
        answer(Task::RateByTechnique).rating().map(|rating| [rating.name().into(), rating.number().into()]);
    [answer(Task::Rate).difficulty.map(Difficulty::name).into()]
        .into_iter()
        .chain(by_technique.into_iter().flatten())
        .collect()
}

fn joined(values: &[Value], separator: &str) -> String {
    let word = |value: &Value| {
        value
            .as_f64()
            .map_or_else(|| value.as_str().unwrap_or_default().to_owned(), |number| format!("{number:.2}"))
    };
    values.iter().map(|value| format!("{separator}{}", word(value))).collect()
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
        if let Some(shard) = self.shard {
            generator = generator.shard(shard);
        }
        generator
    }

    fn text(puzzle: &Grid, solution: &Grid, ratings: Vec<Value>, format: Format, symbols: Symbols) -> String {
        let (line, clues) = (symbols.line(puzzle), puzzle.clues());
        let rules = Some(puzzle.rules_text()).filter(|rules| !rules.is_empty());
        match format {
            Format::Grid if ratings.is_empty() => symbols.picture(puzzle),
            Format::Grid => format!("#{}\n{}", joined(&ratings, " "), symbols.picture(puzzle)),
            Format::Csv => {
                let rules = rules.map_or(String::new(), |rules| format!(",\"{rules}\""));
                format!("{line},{},{clues}{}{rules}", symbols.line(solution), joined(&ratings, ","))
            }
            Format::Json => {
                let mut object = json!({ "status": "unique", "complete": true, "puzzle": line, "solution": symbols.line(solution), "clues": clues });
                rating_columns(puzzle.shape())
                    .iter()
                    .zip(ratings)
                    .for_each(|(&name, value)| object[name] = value);
                if let Some(rules) = rules {
                    object["rules"] = rules.into();
                }
                object.to_string()
            }
            // Words after a line of numbers would not read back.
            _ if line.contains(' ') && !ratings.is_empty() => format!("#{}\n{line}", joined(&ratings, " ")),
            _ => line + &joined(&ratings, " "),
        }
    }

    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        self.common.check(given, TASK.abilities(), Goal::First)?;
        ensure!(
            self.grid.rules().next().is_none(),
            "only classic puzzles and those with diagonals can be made; change --variant"
        );
        let shape = self.grid.shape()?.unwrap_or(Shape::CLASSIC).with_diagonals(self.grid.has_diagonals());
        let symbols =
            self.grid.symbols.unwrap_or(if shape.size() > 9 { Symbols::NUMBERS } else { Symbols::DIGITS });
        ensure!(
            symbols.capacity() >= shape.size(),
            "the grid needs {} symbols; give more to --symbols",
            shape.size()
        );
        let mut settings = self.common.settings_for(&ShareFlags::of(self.shard))?;
        let format = self.grid.resolve_format(&mut settings);
        settings.offer(FileFormat::Html);
        let is_page = settings.format == FileFormat::Html;
        ensure!(
            !is_page || self.count <= MOST_ON_A_SHEET,
            "a sheet holds at most {MOST_ON_A_SHEET} puzzles; ask for fewer"
        );
        if let (Some(output), Some(shard)) = (self.common.output(), self.shard) {
            siblings::check(output, shard, (!settings.has_format_flag).then_some(format))?;
        }
        let rules = if Grid::empty(shape).rules_text().is_empty() { "" } else { ",rules" };
        let added = rating_columns(shape).iter().filter(|_| self.rated).map(|name| format!(",{name}"));
        let is_first = self.shard.is_none_or(|shard| shard.index() == 0);
        let mut header = (format == Format::Csv && is_first)
            .then(|| format!("puzzle,solution,clues{}{rules}\n", added.collect::<String>()));
        let (mut sheet, mut seen, mut repeats) = (is_page.then(|| Sheet::new(symbols)), HashSet::new(), 0);
        Session::run(&settings, |session| {
            let outcome = session.stream(|search, emit| {
                self.generator(shape).generate(self.count, &search, |puzzle, solution| {
                    if shape.size() <= REPEATING_SIZE && seen.len() < MOST_REMEMBERED {
                        repeats += u64::from(!seen.insert(puzzle.cells().to_vec()));
                    }
                    let ratings = if self.rated { ratings(puzzle) } else { Vec::new() };
                    let Some(sheet) = &mut sheet else {
                        return emit(
                            header.take().unwrap_or_default()
                                + &Self::text(puzzle, solution, ratings, format, symbols),
                        );
                    };
                    sheet.add(puzzle, solution, &joined(&ratings, " "));
                    ControlFlow::Continue(())
                })
            })??;
            if let Some(sheet) = sheet.as_ref().filter(|_| outcome.is_complete() || *outcome.so_far() != 0) {
                session.line(sheet)?;
            } else if format == Format::Json && !outcome.is_complete() {
                session.json("", &outcome, json!({}))?;
            }
            let seconds = outcome.stats().elapsed.as_secs_f64();
            session.summary(format_args!("{} in {seconds:.3} s", counted(outcome.so_far(), "puzzle")))?;
            if repeats > 0 && !settings.quiet {
                messages::warning(format_args!(
                    "at least {repeats} of them repeat earlier ones; --distinct prevents that"
                ));
            }
            session.conclude(&outcome, "", Exit::Answered)
        })
    }
}
