//! The subcommands: each turns its flags into a library call and its answer into text.

mod colour;
mod compare;
mod cover;
mod formula;
mod game;
mod graph_file;
mod magic;
mod maze;
mod merge;
mod path;
mod queens;
mod sat;
mod sudoku;

use std::io::Write;

use anyhow::Result;
use clap::{CommandFactory, Subcommand};

use super::exit::Exit;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Count, list or complete placements of N queens
    Queens(queens::Args),
    /// Solve, check, count, rate, verify or generate Sudoku puzzles
    #[command(subcommand)]
    Sudoku(sudoku::Command),
    /// Colour a graph, or find its chromatic number
    #[command(visible_alias = "colour")]
    Color(colour::Args),
    /// Decide a DIMACS CNF file, or count or list its models
    Sat(sat::Args),
    /// Solve, count or classify a Boolean formula with named variables
    Formula(formula::Args),
    /// Find or count magic squares
    Magic(magic::Args),
    /// Find or count routes through a text or PNG maze
    Maze(maze::Args),
    /// Find or count paths through a graph
    Path(path::Args),
    /// Solve an exact cover problem in Knuth's DLX format
    Cover(cover::Args),
    /// Find the value and the best moves of a position
    #[command(subcommand)]
    Game(game::Command),
    /// Compare search heuristics on the same instances
    Compare(compare::Args),
    /// Add up the checkpoints of a count's shards
    Merge(merge::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        match self {
            Self::Queens(args) => args.run(),
            Self::Sudoku(command) => command.run(),
            Self::Color(args) => args.run(),
            Self::Sat(args) => args.run(),
            Self::Formula(args) => args.run(),
            Self::Magic(args) => args.run(),
            Self::Maze(args) => args.run(),
            Self::Path(args) => args.run(),
            Self::Cover(args) => args.run(),
            Self::Game(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut super::Cli::command(), "backtrail", &mut script);
                std::io::stdout().write_all(&script)?;
                Ok(Exit::Answered)
            }
        }
    }
}
