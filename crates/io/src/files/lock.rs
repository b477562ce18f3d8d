//! Keeping a file to one process at a time.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;

use super::Target;
use super::target::leads_to;
use super::unsupported::is_unsupported;

/// The right to write a file, until this is dropped or the process ends, however it ends.
///
/// The lock is on an empty file beside it. The file itself cannot be kept open, since on NFS a rename over an
/// open file is two steps, and in between there is no file.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` if another process has it.
    pub fn acquire(target: &Target) -> io::Result<Option<Self>> {
        let path = target.lock();
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        // If the name has gone, another process held the lock a moment ago, and a third may hold a new one.
        if is_locked_by_another(&file)? || !leads_to(&path, &file)? {
            return Ok(None);
        }
        Ok(Some(Self { path, _file: file }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that is left behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}

/// Tries to lock `file` until it is closed. On a file system that has no locks, we go without.
fn is_locked_by_another(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(false),
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(TryLockError::Error(error)) if is_unsupported(&error) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
