//! The subcommands: each turns its flags into a library call and its answer into text.

mod audit;
mod catalogue;
mod colour;
mod compare;
mod cover;
mod formula;
mod fzn;
mod game;
mod help;
mod magic;
mod maze;
mod merge;
mod minizinc;
mod path;
mod queens;
mod question;
mod report;
mod sat;
mod status;
mod stored;
mod sudoku;
mod symmetries;

use std::ffi::OsString;
use std::io::Write;

use anyhow::{Result, anyhow};
use backtrail_jobs as jobs;
use backtrail_message::message;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::exit::Exit;
use crate::flags::{GivenFlags, PLACEHOLDER};
use crate::invocation;

/// A parallel backtracking search engine: N-Queens, Sudoku and more.
#[derive(Parser)]
#[command(name = "backtrail", version, propagate_version = true, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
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
    /// Solve or optimise a FlatZinc model
    Fzn(fzn::Args),
    /// Set backtrail up as a MiniZinc solver
    #[command(subcommand)]
    Minizinc(minizinc::Command),
    /// Find the value and the best moves of a position
    #[command(subcommand)]
    Game(game::Command),
    /// Compare search heuristics on the same instances
    Compare(Box<compare::Args>),
    /// Add up the checkpoints of a count's shards
    Merge(merge::Args),
    /// Say how far a long count has got, and when it will end
    Status(status::Args),
    /// Recount a random sample of a long count, by other code
    Audit(audit::Args),
    /// Write a page about a finished count that a paper can cite
    Report(report::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the subcommand that the words name. If they cannot be parsed or ask for help, it prints that and exits.
pub fn run(mut words: Vec<OsString>) -> Result<Exit> {
    // A formula or a game's position may start with `-`, so clap would take `-j2` for one.
    if words.get(1).is_some_and(|command| command == "game" || command == "formula") {
        let flags_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        let operands = words.split_off(flags_end);
        words = words.into_iter().flat_map(detach_threads).chain(operands).collect();
    }
    let mut command = Cli::command();
    let matches = command.try_get_matches_from_mut(&words).unwrap_or_else(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            // Only the subcommands, which come first, can be `help`.
            let mut subcommands = words.iter().skip(1).take(2);
            let is_whole =
                words.iter().any(|word| word == "--help") || subcommands.any(|word| word == "help");
            help::fitted(Cli::command(), is_whole).get_matches_from(&words)
        }
        _ => error.exit(),
    });
    let given = GivenFlags::of(&matches);
    if given.has("--checkpoint") {
        invocation::set_question(question::of(&command, &matches).words());
    }
    Cli::from_arg_matches(&matches)?.command.run(&given).map_err(|error| suggest_placeholder(error, &given))
}

/// Those of a subcommand's `words` that say what to count.
fn question_in(words: &[String]) -> Result<question::Question> {
    let mut command = Cli::command().no_binary_name(true);
    let matches = command
        .try_get_matches_from_mut(words)
        .map_err(|error| anyhow!("`{}` is not a command of backtrail: {}", words.join(" "), error.kind()))?;
    Ok(question::of(&command, &matches))
}

/// Shards that were all told to write one file are best told apart by their numbers.
fn suggest_placeholder(error: anyhow::Error, given: &GivenFlags) -> anyhow::Error {
    let is_one_name = |flag| given.value(flag).is_some_and(|name| !name.contains(PLACEHOLDER));
    let could_help = given.has("--shard") && (is_one_name("--checkpoint") || is_one_name("--output"));
    match error.downcast_ref() {
        Some(shared @ jobs::Error::SharedFile { .. }) if could_help => {
            message![shared.to_message(), format!(". In a name, {PLACEHOLDER} becomes the shard's number")]
                .into()
        }
        _ => error,
    }
}

/// Makes two words of `-j2`, `-j=2` or `-qj2`, and leaves any other as it is.
fn detach_threads(word: OsString) -> Vec<OsString> {
    let detached = ["-j", "-j=", "-qj", "-qj="].into_iter().find_map(|flags| {
        let threads = word.to_str()?.strip_prefix(flags).filter(|rest| rest.parse::<u32>().is_ok())?;
        Some(vec![flags.trim_end_matches('=').into(), threads.into()])
    });
    detached.unwrap_or(vec![word])
}

impl Command {
    fn run(&self, given: &GivenFlags) -> Result<Exit> {
        match self {
            Self::Queens(args) => args.run(given),
            Self::Sudoku(command) => command.run(given),
            Self::Color(args) => args.run(given),
            Self::Sat(args) => args.run(given),
            Self::Formula(args) => args.run(given),
            Self::Magic(args) => args.run(given),
            Self::Maze(args) => args.run(given),
            Self::Path(args) => args.run(given),
            Self::Cover(args) => args.run(given),
            Self::Fzn(args) => args.run(given),
            Self::Minizinc(command) => command.run(),
            Self::Game(args) => args.run(given),
            Self::Compare(args) => args.run(given),
            Self::Merge(args) => args.run(),
            Self::Status(args) => args.run(),
            Self::Audit(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                let mut command = help::for_completion(&help::fitted(Cli::command(), false));
                clap_complete::generate(*shell, &mut command, "backtrail", &mut script);
                std::io::stdout().write_all(&script)?;
                Ok(Exit::Answered)
            }
        }
    }
}
