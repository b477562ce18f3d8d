//! The subcommands: each turns its flags into a library call and its answer into text.

mod queens;
mod sudoku;

use std::io::Write;

use anyhow::Result;
use clap::{CommandFactory, Subcommand};

use super::exit::Exit;

#[derive(Subcommand)]
pub enum Command {
    /// Count, list or complete placements of N queens
    Queens(queens::Args),
    /// Solve, check, count, rate, verify or generate Sudoku puzzles
    #[command(subcommand)]
    Sudoku(sudoku::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(&self) -> Result<Exit> {
        match self {
            Self::Queens(args) => args.run(),
            Self::Sudoku(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut super::Cli::command(), "backtrail", &mut script);
                std::io::stdout().write_all(&script)?;
                Ok(Exit::Answered)
            }
        }
    }
}
