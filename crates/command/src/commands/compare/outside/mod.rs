//! `--against`: another solver as a strategy.

mod transcript;

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use backtrail_engine::{Monitor, Stats, Stop};
use backtrail_lab::{Baseline, Finding, RunFault};

pub use self::transcript::Language;
use self::transcript::Transcript;
use super::process::{self, Ending};
use crate::invocation;

const FILE: &str = "{file}";
const SEED: &str = "{seed}";

/// The value of the flag.
#[derive(Clone)]
pub struct Against {
    pub name: String,
    command: String,
    words: Vec<String>,
}

impl Against {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (name, command) = text.split_once('=').unwrap_or_default();
        let (name, mut words) =
            (name.trim(), shlex::split(command).ok_or("a quote in the command is not closed; close it")?);
        if name.is_empty() || name.contains(' ') || words.is_empty() {
            return Err("give a name and a command, as in 'cadical=cadical -q'");
        }
        if words.iter().any(|word| ["|", "||", "&&", ";", "<", ">", "2>", "2>&1"].contains(&word.as_str())) {
            return Err(
                "no shell runs the command, so it can have no pipe or redirection; put those in a script",
            );
        }
        if !words.iter().any(|word| word.contains(FILE)) {
            words.push(FILE.to_owned());
        }
        Ok(Self { name: name.to_owned(), command: command.to_owned(), words })
    }

    /// Refuses a program that is not there, before any run.
    pub fn check(&self) -> Result<()> {
        let program = &self.words[0];
        ensure!(
            process::exists(program),
            "--against {}: there is no program {program}; install it, or give its path",
            self.name
        );
        Ok(())
    }
}

pub struct OutsideSolver {
    pub against: Against,
    pub language: Language,
    /// That of each case.
    pub files: Arc<[PathBuf]>,
}

impl OutsideSolver {
    /// With `./` before a relative path, so that it is never taken for a flag.
    fn file(&self, case: usize) -> PathBuf {
        Path::new(".").join(&self.files[case])
    }

    fn words(&self, case: usize, seed: u64) -> Vec<OsString> {
        let filled = |word: &String| {
            let (word, mut filled) = (word.replace(SEED, &seed.to_string()), OsString::new());
            for (place, piece) in word.split(FILE).enumerate() {
                filled.push(if place > 0 { self.file(case) } else { PathBuf::new() });
                filled.push(piece);
            }
            filled
        };
        self.against.words.iter().map(filled).collect()
    }
}

impl Baseline for OutsideSolver {
    fn command(&self) -> &str {
        &self.against.command
    }

    fn run(&self, case: usize, seed: u64, limit: Duration, monitor: &Monitor) -> Finding {
        let unanswered = |fault| Finding {
            answer: Err(Stop::Timeout),
            stats: Stats::default(),
            improvements: None,
            fault,
        };
        let failed = |cause: String| Some(RunFault::Failed(cause));
        let mut transcript = match Transcript::new(self.language, &self.files[case]) {
            Ok(transcript) => transcript,
            Err(error) => return unanswered(failed(error.to_string())),
        };
        let (ending, elapsed) =
            match process::run(&self.words(case, seed), limit, monitor, &mut |at, line| {
                transcript.hear(at, line)
            }) {
                Ok(ended) => ended,
                Err(error) => return unanswered(failed(error.to_string())),
            };
        let mut finding = transcript
            .judge(matches!(ending, Ending::Limit), monitor)
            .unwrap_or_else(|fault| unanswered(Some(fault)));
        if finding.answer.is_err() {
            finding.stats.elapsed = elapsed;
        }
        match ending {
            _ if monitor.is_cancelled() => finding.answer = Err(Stop::Cancelled),
            Ending::Exited(status, complaint)
                if finding.answer.is_err()
                    && finding.fault.is_none()
                    && !(status.success() && transcript.has_spoken()) =>
            {
                let colon = if complaint.is_empty() { "" } else { ": " };
                finding.fault = failed(format!("it ended with no answer ({status}){colon}{complaint}"));
            }
            _ => {}
        }
        finding
    }

    fn time_our_start(&self, case: usize, limit: Duration, monitor: &Monitor) -> Duration {
        let subcommand = if self.language == Language::Dimacs { "sat" } else { "fzn" };
        let flags = [subcommand, "-j1", "--order", "static", "--node-limit", "0"].map(OsString::from);
        let ran = invocation::program().and_then(|program| {
            let words = [&[program.into()][..], &flags, &[self.file(case).into()]].concat();
            process::run(&words, limit, monitor, &mut |_, _| ControlFlow::Continue(()))
        });
        // A run that cannot be timed counts against us.
        ran.map_or(limit, |(_, elapsed)| elapsed)
    }
}
