//! The command. It sees only the library's public API.
//!
//! A subcommand in `commands` resolves its `flags` into a mode and settings, and does its work in a `session`,
//! which watches for signals and reports in the same way for all. `terminal` is where text leaves the process.

mod commands;
mod exit;
mod flags;
mod invocation;
mod session;
mod terminal;

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use self::commands::Cli;
use self::exit::Exit;
use self::terminal::messages;

/// Runs the command that these words make, of which the first is the program, and returns its exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    invocation::set(words);
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    };
    let exit = match Cli::from_arguments().run() {
        Ok(exit) => exit,
        Err(error) if error.chain().any(is_closed_pipe) => Exit::Answered,
        Err(error) => {
            messages::error(format_args!("{error:#}"));
            Exit::BadInput
        }
    };
    exit as u8
}
