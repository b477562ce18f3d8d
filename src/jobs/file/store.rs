//! Keeping a checkpoint: for one process at a time, and whole whenever that process dies.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::{Header, Record};
use crate::jobs::Error;

/// A checkpoint that this process has locked.
///
/// A save writes a draft beside it, and renames that over it. The draft is locked first, so the name never
/// leads to an unlocked file. The system drops the lock when the process ends, however it ends.
pub(in crate::jobs) struct Store {
    /// As the user gave it.
    pub path: PathBuf,
    /// With links resolved.
    target: PathBuf,
    locked: File,
    saved: Option<Record>,
    /// Whether it held nothing when it was opened.
    pub is_new: bool,
}

impl Store {
    /// Locks and reads the file, which is made if there is none.
    pub(in crate::jobs) fn open(path: &Path) -> Result<Self, Error> {
        let failure = |cause: io::Error| Error::Save { path: path.to_owned(), cause };
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::Invalid(format!(
                "{}: a checkpoint must be a plain file; name one",
                path.display()
            )));
        }
        let locked = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(failure)?;
        // If the name has moved on to another file, then its owner has just saved.
        let is_current = || Ok(Handle::from_file(locked.try_clone()?)? == Handle::from_path(path)?);
        if !lock(&locked).map_err(failure)? || !is_current().map_err(failure)? {
            return Err(Error::InUse(path.to_owned()));
        }
        let saved = Record::read(&locked, path)?;
        Ok(Self {
            path: path.to_owned(),
            target: fs::canonicalize(path).map_err(failure)?,
            locked,
            is_new: saved.is_none(),
            saved,
        })
    }

    /// The plan of what was saved before, if anything was.
    pub(in crate::jobs) fn saved_plan(&self) -> Option<String> {
        self.saved.as_ref().map(|record| record.header.plan.clone())
    }

    /// The body that was saved before, if any, unless it is another job's.
    pub(in crate::jobs) fn take_saved(&mut self, wanted: &Header) -> Result<Option<Vec<u8>>, Error> {
        let Some(Record { header, body }) = self.saved.take() else { return Ok(None) };
        header.check_job(
            wanted,
            &self.path,
            "run the command that made it, move it away to start afresh, or name another file",
        )?;
        if header.shard != wanted.shard {
            let reason = format!(
                "it holds shard {}, not {}; give each shard its own file, with {{shard}} in the name",
                header.shard, wanted.shard
            );
            return Err(Error::Mismatch { path: self.path.clone(), reason });
        }
        Ok(Some(body))
    }

    pub(in crate::jobs) fn save(&mut self, header: &Header, body: &[u8]) -> Result<(), Error> {
        let mut name = std::ffi::OsString::from(".");
        name.extend([self.target.file_name().unwrap_or_default(), ".draft".as_ref()]);
        let draft = self.target.with_file_name(name);
        self.replace(&draft, &Record::to_bytes(header, body)).map_err(|cause| {
            let _ = fs::remove_file(&draft);
            Error::Save { path: self.path.clone(), cause }
        })
    }

    fn replace(&mut self, draft: &Path, bytes: &[u8]) -> io::Result<()> {
        // A process that was killed may have left one.
        let _ = fs::remove_file(draft);
        let mut file = File::create_new(draft)?;
        lock(&file)?;
        // Some file systems have no permissions to copy.
        let _ = file.set_permissions(self.locked.metadata()?.permissions());
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(draft, &self.target)?;
        self.locked = file;
        sync_folder(&self.target);
        Ok(())
    }
}

/// Returns `false` if another process has the lock. Some cluster file systems have no locks; they go without.
fn lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => Err(error),
        _ => Ok(true),
    }
}

/// Makes a file's new name survive a power cut, on the systems that can.
pub(in crate::jobs) fn sync_folder(file: &Path) {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// The waits between saves. They start short, so that a job that is killed often still gets somewhere.
pub(in crate::jobs) struct Schedule {
    next: Duration,
    longest: Duration,
}

impl Schedule {
    pub(in crate::jobs) const DEFAULT_WAIT: Duration = Duration::from_secs(3);

    pub(in crate::jobs) fn new(longest: Duration) -> Self {
        Self { next: longest / 8, longest }
    }

    /// The wait after a save of this many bytes. Each megabyte adds a third, to keep writing cheap.
    pub(in crate::jobs) fn wait_after(&mut self, bytes: usize) -> Duration {
        let wait = self.next;
        self.next = wait.saturating_mul(2).min(self.longest);
        wait.saturating_add((wait / 3).saturating_mul((bytes >> 20) as u32))
    }
}
