//! `backtrail sudoku`.

mod batch;
mod generate;

use anyhow::{Result, ensure};
use backtrail::problems::sudoku::{Format, Shape, Symbols, Task};
use clap::{Subcommand, ValueEnum, value_parser};

use crate::cli::exit::Exit;
use crate::cli::flags::values;
use crate::cli::session::Settings;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print each puzzle's solution, `none` or `invalid`; of several solutions, the least
    Solve {
        /// The least solution, with a proof of whether it is the only one (the default)
        #[arg(long, group = "goal")]
        first: bool,
        /// Any solution, with no proof of uniqueness
        #[arg(long, group = "goal")]
        any: bool,
        /// Every solution of one puzzle
        #[arg(long, group = "goal")]
        all: bool,
        /// With --all, stop after K solutions
        #[arg(long, value_name = "K", requires = "all", value_parser = value_parser!(u64).range(1..))]
        limit: Option<u64>,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print `unique`, `multiple`, `none` or `invalid` for each puzzle
    Check(batch::Args),
    /// Print each puzzle's number of solutions
    Count {
        /// Stop counting a puzzle at K solutions, and print >=K
        #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
        limit: Option<u64>,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print what each puzzle takes: `singles`, `locked` (candidates) or `guessing`
    Rate(batch::Args),
    /// Check a file's own solutions against its puzzles: `correct` or `wrong`
    Verify(batch::Args),
    /// Make puzzles that have exactly one solution
    Generate(generate::Args),
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        match self {
            Self::Solve { all: true, limit, args, .. } => args.list_solutions(*limit),
            Self::Solve { any, args, .. } => args.run(if *any { Task::SolveAny } else { Task::Solve }, None),
            Self::Check(args) => args.run(Task::Check, None),
            Self::Count { limit, args } => args.run(Task::Count, *limit),
            Self::Rate(args) => args.run(Task::Rate, None),
            Self::Verify(args) => args.run(Task::Verify, None),
            Self::Generate(args) => args.run(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Variant {
    /// Rows, columns and boxes
    Classic,
    /// Also the two diagonals
    #[value(alias = "X")]
    X,
}

// What puzzles look like, whether they are read or made.
#[derive(clap::Args)]
#[command(next_help_heading = "Puzzles")]
struct GridFlags {
    /// The grid size: 4, 6, 8, 9, 12, 16 or 25
    #[arg(long, value_name = "N", value_parser = size)]
    size: Option<Shape>,
    /// The rows and columns of a box, such as 3x2
    #[arg(long = "box", value_name = "RxC", value_parser = boxes)]
    boxes: Option<Shape>,
    /// How digits are spelled: digits (1-9, A...), hex (0-9, A...), letters, numbers, or the symbols in order
    #[arg(long)]
    symbols: Option<Symbols>,
    /// The rules
    #[arg(long, value_enum, default_value = "classic")]
    variant: Variant,
    /// How to write the output
    #[arg(long, value_parser = values::named(Format::ALL, Format::name), conflicts_with = "json", help_heading = "Output")]
    format: Option<Format>,
}

fn size(text: &str) -> Result<Shape> {
    Ok(Shape::new(text.parse()?)?)
}

fn boxes(text: &str) -> Result<Shape> {
    let (rows, columns) = values::pair(text, &['x', 'X'])
        .ok_or_else(|| anyhow::anyhow!("expected rows and columns, such as 2x3"))?;
    Ok(Shape::with_boxes(rows, columns)?)
}

impl GridFlags {
    /// The shape that the flags name, if they name one.
    fn shape(&self) -> Result<Option<Shape>> {
        if let (Some(size), Some(boxes)) = (self.size, self.boxes) {
            ensure!(
                size.size() == boxes.size(),
                "--box makes the size {}, not {}; drop one of the two",
                boxes.size(),
                size.size()
            );
        }
        Ok(self.boxes.or(self.size))
    }

    /// The format of the output, which `settings` are made to agree with.
    fn resolve_format(&self, settings: &mut Settings) -> Format {
        let format = if settings.json { Format::Json } else { self.format.unwrap_or_default() };
        settings.json = format == Format::Json;
        format
    }
}
