//! Keeping a checkpoint: for one process at a time, and whole whenever that process dies.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use backtrail_io::files::{Draft, Lock, Target};

use super::{Header, SavedFile};
use crate::Error;

/// A checkpoint that this process has locked.
pub(crate) struct Store {
    /// As the user gave it.
    pub path: PathBuf,
    pub(super) target: Target,
    saved: Option<SavedFile>,
    /// Whether it held nothing when it was opened.
    pub is_new: bool,
    _lock: Lock,
}

impl Store {
    /// Locks and reads the file. If there is none, it is made, with its folder.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            let reason = "a checkpoint must be a plain file; name one";
            return Err(Error::Invalid(format!("{}: {reason}", path.display())));
        }
        let target = Target::new(path);
        fs::create_dir_all(target.folder()).map_err(Error::saving(path))?;
        let lock = Lock::acquire(&target).map_err(Error::saving(path))?;
        let lock = lock.ok_or_else(|| Error::InUse(path.to_owned()))?;
        let saved = recover(read(path)?, &target).map_err(Error::saving(path))?;
        Ok(Self { path: path.to_owned(), target, is_new: saved.is_none(), saved, _lock: lock })
    }

    /// The plan of what was saved before, if anything was.
    pub(crate) fn saved_plan(&self) -> Option<&str> {
        self.saved.as_ref().map(|record| record.header.plan.as_str())
    }

    /// The body that was saved before, if any, unless it is another job's.
    pub(crate) fn take_saved(&mut self, wanted: &Header) -> Result<Option<Vec<u8>>, Error> {
        let Some(SavedFile { header, body }) = self.saved.take() else { return Ok(None) };
        header.check_job(
            wanted,
            &self.path,
            "run the command that made it, move it away to start afresh, or name another file",
        )?;
        if header.shard != wanted.shard {
            let (path, cause) =
                (self.path.clone(), format!("it holds shard {}, not {}", header.shard, wanted.shard));
            return Err(match wanted.shard.remedy_for_count(header.shard) {
                Some(remedy) => Error::Mismatch { path, reason: format!("{cause}; {remedy}") },
                None => Error::SharedFile { path, cause: format!("{cause}; give each shard its own file") },
            });
        }
        Ok(Some(body))
    }

    pub(crate) fn save(&self, header: &Header, body: &[u8]) -> Result<(), Error> {
        let saved = Draft::create(self.target.next_save(), &self.target).and_then(|mut draft| {
            draft.write_all(&SavedFile::to_bytes(header, body))?;
            draft.commit()
        });
        saved.map_err(Error::saving(&self.path))
    }
}

/// Reads the checkpoint, and closes it again so that it can be replaced in one step.
fn read(path: &Path) -> Result<Option<SavedFile>, Error> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    SavedFile::read(&file.map_err(Error::saving(path))?, path)
}

/// Finishes a save that was written whole but never got its name. On NFS it may be the only copy.
fn recover(saved: Option<SavedFile>, target: &Target) -> std::io::Result<Option<SavedFile>> {
    let path = target.next_save();
    let unnamed = File::open(&path).ok().and_then(|file| SavedFile::read(&file, &path).ok()?);
    match unnamed {
        Some(later) if saved.as_ref().is_none_or(|saved| saved.header == later.header) => {
            let length = fs::metadata(&path)?.len();
            Draft::reopen(path, target, length)?.commit()?;
            Ok(Some(later))
        }
        _ => Ok(saved),
    }
}
