//! The settings of a long run.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::file::{SavedFile, Schedule};
use super::{Error, Shard};

/// Which part of a long piece of work to do, and where to save it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Job {
    pub(super) share: Share,
    pub(super) name: Option<String>,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) save_every: Duration,
    pub(super) reused: Vec<PathBuf>,
    pub(super) question: Vec<String>,
}

/// How much of the work a job does.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Share {
    Whole,
    Shard(Shard),
    Unit(u64),
    Part { unit: u64, part: u64 },
}

impl Default for Job {
    fn default() -> Self {
        Self {
            share: Share::Whole,
            name: None,
            checkpoint: None,
            save_every: Schedule::DEFAULT_WAIT,
            reused: Vec::new(),
            question: Vec::new(),
        }
    }
}

impl Job {
    /// All of the work, with no checkpoint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Does only this share.
    pub fn shard(self, shard: Shard) -> Self {
        Self { share: Share::Shard(shard), ..self }
    }

    /// Counts only this unit. Without [`kernels`](backtrail_engine::Search::kernels), that checks a kernel by independent code.
    pub fn unit(self, unit: u64) -> Self {
        Self { share: Share::Unit(unit), ..self }
    }

    /// Counts only this part of a unit. The subtotals of a unit's parts add up to its own.
    ///
    /// N-Queens by colours has parts, since its units are too large for the general engine to check.
    /// A part takes no checkpoint.
    pub fn part(self, unit: u64, part: u64) -> Self {
        Self { share: Share::Part { unit, part }, ..self }
    }

    /// Goes on from this file if it exists, and saves to it every few seconds and at the end.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Saves this often; the default is 3 seconds.
    pub fn save_every(self, interval: Duration) -> Self {
        Self { save_every: interval.max(Duration::from_millis(1)), ..self }
    }

    /// Does not count again the units that are finished in this checkpoint of the same count, or in those under this
    /// folder. It can be given several. They stay where they are, so a [`merge`](crate::merge) needs them too.
    pub fn reuse(mut self, path: impl Into<PathBuf>) -> Self {
        self.reused.push(path.into());
        self
    }

    /// Records beside the checkpoint which words ask the command for this count.
    #[doc(hidden)]
    pub fn asked_by(self, question: Vec<String>) -> Self {
        Self { question, ..self }
    }

    /// Names the instance in checkpoints; a file with another name is refused.
    ///
    /// Give a [`Problem`](backtrail_engine::Problem) of your own a name that holds all its parameters. Without one,
    /// problems are told apart only by the top of their trees and a few paths to the bottom.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.replace(char::is_control, " ")), ..self }
    }

    /// How much of the work it does.
    #[doc(hidden)]
    pub fn share(&self) -> Share {
        self.share
    }

    /// What its checkpoint calls the work, if it has one that can be read.
    #[doc(hidden)]
    pub fn saved_name(&self) -> Option<String> {
        let path = self.checkpoint.as_ref().filter(|path| path.is_file())?;
        Some(SavedFile::read(&File::open(path).ok()?, path).ok()??.header.instance)
    }

    /// The shard if there is one, and the checkpoint with the time between saves, for work that is not a count.
    #[doc(hidden)]
    pub fn batch_settings(&self) -> Result<(Option<Shard>, (&Path, Duration)), Error> {
        match (self.share, &self.checkpoint) {
            (Share::Whole, Some(checkpoint)) => Ok((None, (checkpoint, self.save_every))),
            (Share::Shard(shard), Some(checkpoint)) => Ok((Some(shard), (checkpoint, self.save_every))),
            _ => Err(Error::Invalid(
                "a batch that can be resumed needs a checkpoint, and has no units".to_owned(),
            )),
        }
    }
}
