//! `backtrail sudoku`.

mod batch;
mod generate;
mod grid_flags;

use anyhow::Result;
use backtrail::problems::sudoku::Task;
use clap::{Subcommand, value_parser};

use crate::cli::exit::Exit;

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
