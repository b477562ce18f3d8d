//! `backtrail sudoku`.

mod batch;
mod generate;
mod grid_flags;
mod hunt;
mod hunt_runner;
mod print;
mod printer;
mod read_flags;
mod siblings;

use std::path::PathBuf;

use anyhow::Result;
use backtrail_sudoku::Task;
use clap::{Subcommand, ValueEnum, value_parser};

use self::batch::Extras;
pub use self::batch::idle_batch_flags;
pub use self::generate::TASK as GENERATING;
use crate::exit::Exit;
use crate::flags::GivenFlags;

#[derive(Clone, Copy, ValueEnum)]
pub enum RatingScale {
    Difficulty,
    Technique,
}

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
        #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
        limit: Option<u64>,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print `unique`, `multiple`, `none` or `invalid` for each puzzle
    Check {
        /// In place of `unique`, print `minimal`, or `redundant` if a clue can be spared
        #[arg(long)]
        minimal: bool,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print each puzzle's number of solutions
    Count {
        /// Stop counting a puzzle at K solutions, and print >=K
        #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
        limit: Option<u64>,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print what each puzzle takes: `singles`, `locked` (candidates) or `guessing`
    Rate {
        /// With `technique`, print the hardest technique that it needs, and a number
        #[arg(long, value_enum, default_value = "difficulty")]
        by: RatingScale,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print the steps by which a person can solve each puzzle
    Explain {
        /// Only the next step
        #[arg(long)]
        hint: bool,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print the digits that each cell has in some solution
    Candidates(batch::Args),
    /// Remove the clues that each puzzle can spare; another --seed tries them in another order
    #[command(visible_alias = "minimize")]
    Minimise(batch::Args),
    /// Print one form that stands for all the puzzles equivalent to each; on 9x9, the least
    Canonical(batch::Args),
    /// Keep only the first of each class of equivalent puzzles
    Dedupe {
        /// Also drop the puzzles that are equivalent to one in FILE; may be repeated
        #[arg(long, value_name = "FILE")]
        against: Vec<PathBuf>,
        /// Drop nothing, but print `kept`, `duplicate` or `known`, and where the equivalent puzzle is
        #[arg(long)]
        report: bool,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Print random equivalent puzzles, with their solutions changed alike
    Shuffle {
        /// How many for each puzzle
        #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
        copies: u16,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Score predicted solutions, by puzzle and by cell
    Score {
        /// The CSV column or JSON field that holds the predictions, by name or by number from 1
        #[arg(long, value_name = "COLUMN")]
        prediction_column: String,
        #[command(flatten)]
        args: batch::Args,
    },
    /// Check a file's own solutions against its puzzles: `correct` or `wrong`
    Verify(batch::Args),
    /// Make puzzles that have exactly one solution
    Generate(generate::Args),
    /// Print every puzzle with one solution that is a few clues away from the given ones
    Vicinity(hunt::VicinityArgs),
    /// Search for the hardest puzzles, or those with the fewest clues
    Search(hunt::SearchArgs),
    /// Make a booklet of puzzles to print, with their solutions at the back
    Print(print::Args),
}

impl Command {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        match self {
            Self::Solve { all: true, limit, args, .. } => args.list_solutions(given, *limit),
            Self::Solve { any, args, .. } => {
                given.refuse(&["--limit"], "it is for --all; ask for that, or drop it")?;
                args.run(given, if *any { Task::SolveAny } else { Task::Solve })
            }
            Self::Check { minimal, args } => {
                args.run(given, if *minimal { Task::CheckMinimal } else { Task::Check })
            }
            Self::Count { limit, args } => {
                args.run_with(given, Task::Count, &Extras { limit: *limit, ..Extras::default() })
            }
            Self::Rate { by: RatingScale::Difficulty, args } => args.run(given, Task::Rate),
            Self::Rate { by: RatingScale::Technique, args } => args.run(given, Task::RateByTechnique),
            Self::Explain { hint, args } => args.run(given, if *hint { Task::Hint } else { Task::Explain }),
            Self::Candidates(args) => args.run(given, Task::Candidates),
            Self::Minimise(args) => args.run(given, Task::Minimise),
            Self::Canonical(args) => args.run(given, Task::Canonical),
            Self::Dedupe { against, report, args } => args.run_with(
                given,
                if *report { Task::MarkDuplicates } else { Task::Dedupe },
                &Extras { against, ..Extras::default() },
            ),
            Self::Shuffle { copies, args } => {
                args.run_with(given, Task::Shuffle, &Extras { copies: Some(*copies), ..Extras::default() })
            }
            Self::Score { prediction_column, args } => args.run_with(
                given,
                Task::Score,
                &Extras { prediction_column: Some(prediction_column), ..Extras::default() },
            ),
            Self::Verify(args) => args.run(given, Task::Verify),
            Self::Generate(args) => args.run(given),
            Self::Vicinity(args) => args.run(given),
            Self::Search(args) => args.run(given),
            Self::Print(args) => args.run(given),
        }
    }
}
