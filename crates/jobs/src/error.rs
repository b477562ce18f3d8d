//! Why a job cannot go on.

use std::io;
use std::path::{Path, PathBuf};

use backtrail_engine::Count;
use backtrail_io::text::InputError;
use backtrail_message::{Message, Remedy, message};

use crate::file::Header;

/// Why a job cannot start or go on. A file that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be opened or read.
    #[error("{}: cannot read it: {cause}; check the path", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Saving failed, perhaps because the disk is full. The last good save is kept.
    #[error("{}: cannot save it: {cause}; any earlier save is kept, so fix that and run the same command again", path.display())]
    #[non_exhaustive]
    Save {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is not a checkpoint, or is not as it was saved.
    #[error("{}: it is damaged, or is not a checkpoint; restore a copy of it, or name another file", .0.display())]
    Damaged(PathBuf),
    /// The file has a format from a later version.
    #[error("{}: it has format version {version}, which is newer than this program; upgrade backtrail", path.display())]
    #[non_exhaustive]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },
    /// Another process is saving to the file.
    #[error("{}: another process is using it; wait for that one, or name another file", .0.display())]
    InUse(PathBuf),
    /// The file belongs to another instance, plan or shard.
    #[error("{}: {reason}", path.display())]
    #[non_exhaustive]
    Mismatch {
        /// The file.
        path: PathBuf,
        /// The difference, and the remedy.
        reason: String,
    },
    /// Two shards were given one file.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    SharedFile {
        /// The file.
        path: PathBuf,
        /// Who has it, and the remedies.
        cause: String,
    },
    /// Two files have different counts for one unit.
    #[error("{}", self.to_message())]
    #[non_exhaustive]
    Disagreement {
        /// The unit.
        unit: u64,
        /// The plan that numbers it.
        plan: Box<str>,
        /// The two files.
        paths: Box<[PathBuf; 2]>,
        /// What each says.
        counts: Box<[Count; 2]>,
    },
    /// What was asked for does not exist, such as shard 4 of 4.
    #[error("{0}")]
    Invalid(String),
    /// An input of a batch cannot be read.
    #[error(transparent)]
    Input(InputError),
    /// Writing answers failed.
    #[error(transparent)]
    Output(io::Error),
}

impl Error {
    /// What it displays, with the remedies as data.
    pub fn to_message(&self) -> Message {
        if let Self::Input(error) = self {
            return error.to_message();
        }
        let Self::Disagreement { unit, paths, counts, .. } = self else { return self.to_string().into() };
        let [one, other] = [0, 1].map(|side| paths[side].display());
        message![
            format!("unit {unit} has {} solutions in {one} but {} in {other}; ", counts[0], counts[1]),
            "recount it with ",
            Remedy::number("unit", *unit),
            " to see which is wrong"
        ]
    }

    /// Makes a failure of the system into one to read `path`.
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    /// Two files of the count with this `header` have these `counts` for one `unit`.
    pub(super) fn disagreement(unit: u64, header: &Header, paths: [PathBuf; 2], counts: [Count; 2]) -> Self {
        Self::Disagreement {
            unit,
            plan: header.plan.as_str().into(),
            paths: paths.into(),
            counts: counts.into(),
        }
    }

    /// Makes a failure of the system into one to save `path`.
    pub(super) fn saving(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Save { path: path.to_owned(), cause }
    }
}
