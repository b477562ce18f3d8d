//! The command `backtrail`, as a library: the binary and the Python package both call [`run`].
//!
//! Start reading at `commands/mod.rs`, and then at a small subcommand such as `commands/cover.rs`. A subcommand resolves
//! its `flags` into a mode and settings, and does its work in a `session`, which watches for signals and reports in the
//! same way for all. `terminal` is where text leaves the process.

mod commands;
mod exit;
mod flags;
mod invocation;
mod session;
mod terminal;

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use self::exit::Exit;
pub use self::terminal::remedies::as_flag;
use self::terminal::{messages, remedies};

/// Runs the command that these words make, of which the first is the program, and returns its exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    invocation::set(words.clone());
    let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    };
    let exit = match commands::run(words) {
        Ok(exit) => exit,
        Err(error) if error.chain().any(is_closed_pipe) => Exit::Answered,
        Err(error) => {
            messages::error(remedies::describe(&*error));
            let is_disagreement =
                matches!(error.downcast_ref(), Some(backtrail_jobs::Error::Disagreement { .. }));
            if is_disagreement { Exit::Disagreement } else { Exit::BadInput }
        }
    };
    exit as u8
}
