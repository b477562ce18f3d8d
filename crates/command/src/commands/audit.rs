//! `backtrail audit`.
//!
//! Only the subcommand that counted a problem can read it. So this finds the words that asked for the count, and runs
//! them again with hidden flags that make it an audit.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use backtrail_jobs::{Error, Folder};
use clap::value_parser;

use super::question::Question;
use super::stored;
use crate::exit::Exit;
use crate::flags::{MAX_THREADS, values};
use crate::terminal::messages;
use crate::terminal::text::shell_words;

#[derive(clap::Args)]
pub struct Args {
    /// The folder with the checkpoints, which also gets the record of the audit
    folder: PathBuf,
    /// How long to recount
    #[arg(long = "for", value_name = "TIME", default_value = "1m", value_parser = values::duration)]
    duration: Duration,
    /// The seed of the sample [default: the number of earlier audits]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Threads to use [default: the cores that the process may use]
    #[arg(short = 'j', long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Write one JSON object a line, for each plan that the folder has
    #[arg(long)]
    json: bool,
    /// No progress
    #[arg(short, long, hide_short_help = true)]
    quiet: bool,
    /// The subcommand and the input of the count, if they are not as its runs recorded them
    #[arg(last = true, value_name = "COMMAND")]
    question: Vec<String>,
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let folder = stored::read_folder(&self.folder, true)?;
        let typed =
            if self.question.is_empty() { recorded_question(&folder)? } else { self.question.clone() };
        // A folder may come from anyone, so nothing in its records may make us write a file.
        let Question { start, operands } = super::question_in(&typed)?;
        let reads_stdin =
            operands.first().map_or(start.first().is_some_and(|name| name != "game"), |input| input == "-");
        ensure!(
            !reads_stdin || !io::stdin().is_terminal(),
            "the count read its input from stdin; pipe that in again, or give the subcommand and a file after `--`"
        );
        let mut line = Vec::from_iter(["backtrail".to_owned()].into_iter().chain(start).map(OsString::from));
        line.extend(self.own_flags());
        line.extend(["--".to_owned()].into_iter().chain(operands).map(OsString::from));
        drop(folder);
        super::run(line).inspect_err(|error| {
            if matches!(error.downcast_ref(), None | Some(Error::Mismatch { .. })) {
                let words = shell_words(&typed);
                messages::note(format_args!(
                    "the count was taken to be `{words}`; to correct that, give its words after `--`"
                ));
            }
        })
    }

    fn own_flags(&self) -> Vec<OsString> {
        let threads = self
            .threads
            .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        let mut flags =
            vec![format!("--threads={threads}"), format!("--audit-for={}ns", self.duration.as_nanos())];
        flags.extend(self.seed.map(|seed| format!("--audit-seed={seed}")));
        flags.extend(self.json.then(|| "--json".to_owned()));
        flags.extend(self.quiet.then(|| "--quiet".to_owned()));
        let mut folder = OsString::from("--audit=");
        folder.push(&self.folder);
        flags.into_iter().map(OsString::from).chain([folder]).collect()
    }
}

fn recorded_question(folder: &Folder) -> Result<Vec<String>> {
    let count = &folder.counts[0];
    match stored::question(count)? {
        Some(question) => Ok(question),
        None => bail!(
            "no record says which command counted {}; give that after `--`, as in `backtrail audit FOLDER -- cover \
             problem.dlx`, or for a problem from Python, call `backtrail.audit` there",
            count.instance()
        ),
    }
}
