//! Opening the files that subcommands read.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::Result;
use backtrail_io::text::{Encoding, Input, InputError};

use crate::terminal::{messages, remedies};

// A doc comment here would replace each subcommand's own help.
#[derive(clap::Args)]
pub struct InputFlags {
    /// The input's text encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a byte-order mark]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub encoding: Option<Encoding>,
}

// For the subcommands that read tables.
#[derive(clap::Args)]
pub struct HeaderFlags {
    /// The table's first row, below any title, names its columns [default: detected]
    #[arg(long, hide_short_help = true)]
    header: bool,
    /// The table's first row, below any title, is data
    #[arg(long, conflicts_with = "header", hide_short_help = true)]
    no_header: bool,
}

impl HeaderFlags {
    /// Whether there is a header, if the user has said.
    pub fn has_header(&self) -> Option<bool> {
        (self.header || self.no_header).then_some(self.header)
    }
}

impl InputFlags {
    /// Opens a file, or stdin for `-`.
    pub fn open(&self, path: &Path) -> Result<Input, InputError> {
        let input = file_or_stdin(path)?;
        Ok(match self.encoding {
            Some(encoding) => input.encoding(encoding),
            None => input,
        })
    }

    /// Reads a file, or stdin for `-`, and prints the reader's warnings.
    pub fn read<T>(
        &self,
        path: &Path,
        reader: impl FnOnce(Input) -> Result<(T, Vec<InputError>), InputError>,
    ) -> Result<T> {
        let (content, warnings) = reader(self.open(path)?)?;
        for warning in &warnings {
            messages::warning(remedies::describe(warning));
        }
        Ok(content)
    }
}

fn file_or_stdin(path: &Path) -> Result<Input, InputError> {
    if path != Path::new("-") {
        return Input::open(path);
    }
    if io::stdin().is_terminal() {
        messages::note("reading from the terminal; end the input with Ctrl-D");
    }
    // As a file, redirected input is known to be all there, and to have a length.
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned() {
        return Ok(Input::from_file("stdin", descriptor.into()));
    }
    Ok(Input::from_reader("stdin", io::stdin()))
}
