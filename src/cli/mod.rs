//! Flags, terminal, signals and exit codes. It sees only the library's public API.

mod commands;
mod exit;
mod flags;
mod input;
mod job_flags;
mod long_run;
mod messages;
mod output;
mod report;
mod session;
mod supervisor;
mod views;
mod watch;

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;

use self::exit::Exit;

/// A parallel backtracking search engine: N-Queens, Sudoku and more.
#[derive(Parser)]
#[command(name = "backtrail", version, propagate_version = true, max_term_width = 110, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// The command as a shell would take it, for pages that record how they were made.
fn command_line() -> String {
    let quote = |word: OsString| match word.to_string_lossy() {
        word if !word.is_empty()
            && word.chars().all(|letter| letter.is_alphanumeric() || "-_.,/=:".contains(letter)) =>
        {
            format!(" {word}")
        }
        word => format!(" '{}'", word.replace('\'', "'\\''")),
    };
    "backtrail".to_owned() + &std::env::args_os().skip(1).map(quote).collect::<String>()
}

/// A game's position may start with `-`, so clap would take `-j2` for one.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    if words.get(1).is_some_and(|command| command == "game") {
        for word in &mut words {
            if let Some(threads) = word.to_str().and_then(|word| word.strip_prefix("-j")?.parse::<u32>().ok())
            {
                *word = format!("--threads={threads}").into();
            }
        }
    }
    words
}

pub fn main() -> ExitCode {
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    };
    let exit = match Cli::parse_from(arguments()).command.run() {
        Ok(exit) => exit,
        Err(error) if error.chain().any(is_closed_pipe) => Exit::Answered,
        Err(error) => {
            messages::error(format_args!("{error:#}"));
            Exit::BadInput
        }
    };
    ExitCode::from(exit as u8)
}
