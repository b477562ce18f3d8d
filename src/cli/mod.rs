//! The command. It sees only the library's public API.
//!
//! A subcommand in `commands` resolves its `flags` into a mode and settings, and does its work in a `session`,
//! which watches for signals and reports in the same way for all. `terminal` is where text leaves the process.

mod commands;
mod exit;
mod flags;
mod session;
mod terminal;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use self::commands::Cli;
use self::exit::Exit;
use self::terminal::messages;

pub fn main() -> ExitCode {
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
    ExitCode::from(exit as u8)
}
