//! `backtrail sudoku generate`.

use anyhow::{Result, ensure};
use backtrail::problems::sudoku::{Difficulty, Format, Generator, Grid, Shape, Symbols, Symmetry};
use serde_json::json;

use super::grid_flags::{GridFlags, Variant};
use crate::cli::exit::Exit;
use crate::cli::flags::{CommonFlags, values};
use crate::cli::session::Session;
use crate::cli::terminal::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// How many puzzles to make; another --seed gives other puzzles
    count: u64,
    /// A pattern for the clues
    #[arg(long, value_name = "NAME", default_value = "none", value_parser = values::named(Symmetry::ALL, Symmetry::name))]
    symmetry: Symmetry,
    /// Leave exactly this many clues [default: remove all that can be spared]
    #[arg(long, value_name = "N")]
    clues: Option<usize>,
    /// What it takes to solve them: singles (easy), locked (medium) or guessing (hard)
    #[arg(long, value_name = "NAME", value_parser = difficulty)]
    difficulty: Option<Difficulty>,
    /// Make full grids instead of puzzles
    #[arg(long, conflicts_with_all = ["clues", "difficulty", "symmetry"])]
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

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let shape =
            self.grid.shape()?.unwrap_or(Shape::CLASSIC).with_diagonals(self.grid.variant == Variant::X);
        let symbols =
            self.grid.symbols.unwrap_or(if shape.size() > 9 { Symbols::NUMBERS } else { Symbols::DIGITS });
        ensure!(
            symbols.capacity() >= shape.size(),
            "the grid needs {} symbols; give more to --symbols",
            shape.size()
        );
        let mut generator = Generator::new(shape).symmetry(self.symmetry);
        if let Some(clues) = if self.solved { Some(shape.cells()) } else { self.clues } {
            generator = generator.clues(clues);
        }
        if let Some(difficulty) = self.difficulty {
            generator = generator.difficulty(difficulty);
        }

        let mut settings = self.common.settings()?;
        let format = self.grid.resolve_format(&mut settings);
        let text = |puzzle: &Grid, solution: &Grid| match format {
            Format::Grid => symbols.picture(puzzle),
            Format::Csv => format!("{},{},{}", symbols.line(puzzle), symbols.line(solution), puzzle.clues()),
            Format::Json => {
                let (clues, puzzle, solution) =
                    (puzzle.clues(), symbols.line(puzzle), symbols.line(solution));
                json!({ "status": "unique", "complete": true, "puzzle": puzzle, "solution": solution, "clues": clues }).to_string()
            }
            _ => symbols.line(puzzle),
        };
        Session::run(&settings, |session| {
            let mut header = if format == Format::Csv { "puzzle,solution,clues\n" } else { "" };
            let outcome = session.stream(|search, emit| {
                generator.generate(self.count, &search, |puzzle, solution| {
                    emit(std::mem::take(&mut header).to_owned() + &text(puzzle, solution))
                })
            })??;
            if format == Format::Json && !outcome.is_complete() {
                session.json("", &outcome, json!({}))?;
            }
            let seconds = outcome.stats().elapsed.as_secs_f64();
            session.summary(format_args!("{} in {seconds:.3} s", counted(outcome.so_far(), "puzzle")))?;
            session.conclude(&outcome, "", Exit::Answered)
        })
    }
}
