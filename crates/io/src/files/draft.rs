//! The one way in which a file is written: under another name, and then renamed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::target::leads_to;
use super::unsupported::is_unsupported;
use super::{Lock, Target};

/// A file that is being written. It takes its name at [`commit`](Self::commit); until then, any older file of
/// that name stays as it is.
#[derive(Debug)]
pub struct Draft {
    // The fields are dropped in this order, so the file is closed before its name goes, and the lock goes last.
    file: File,
    name: WorkingName,
    target: Target,
    _lock: Option<Lock>,
}

/// The name of a draft. Dropping it deletes the file, unless that is to be kept and has something in it.
#[derive(Debug)]
struct WorkingName {
    path: PathBuf,
    keeps_file: bool,
}

impl Draft {
    /// Starts a file that is to replace `path`. If it is dropped, it is deleted.
    ///
    /// # Errors
    ///
    /// If the folder does not exist or cannot be written to, or the old file is read-only.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let target = Target::new(path.as_ref());
        if !target.folder().is_dir() {
            let cause = format!("there is no folder {}; create it first", target.folder().display());
            return Err(io::Error::new(ErrorKind::NotFound, cause));
        }
        Self::create(target.unique_neighbour(), &target)
    }

    /// Starts a draft at `path`, in place of any that is there.
    #[doc(hidden)]
    pub fn create(path: PathBuf, target: &Target) -> io::Result<Self> {
        let permissions = fs::metadata(target.path()).map(|old| old.permissions());
        if permissions.as_ref().is_ok_and(|permissions| permissions.readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Where there are no locks, two processes may get here. With a new file each, their texts never mix.
        let _ = fs::remove_file(&path);
        let file = File::create_new(&path)?;
        if let Ok(permissions) = permissions {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(permissions);
        }
        Ok(Self { file, name: WorkingName { path, keeps_file: false }, target: target.clone(), _lock: None })
    }

    /// Goes on after the first `length` bytes of a draft that an earlier run left at `path`.
    #[doc(hidden)]
    pub fn reopen(path: PathBuf, target: &Target, length: u64) -> io::Result<Self> {
        let mut file = File::options().write(true).open(&path)?;
        file.set_len(length)?;
        file.seek(SeekFrom::End(0))?;
        Ok(Self { file, name: WorkingName { path, keeps_file: true }, target: target.clone(), _lock: None })
    }

    /// Makes the draft outlast a run that stops.
    #[doc(hidden)]
    pub fn kept(mut self) -> Self {
        self.name.keeps_file = true;
        self
    }

    /// Holds `lock` for as long as the draft is open.
    #[doc(hidden)]
    pub fn holding(self, lock: Lock) -> Self {
        Self { _lock: Some(lock), ..self }
    }

    /// Waits until all that was written is on the disk. On NFS, a full quota may show only now.
    #[doc(hidden)]
    pub fn sync(&self) -> io::Result<()> {
        match self.file.sync_all() {
            Err(error) if is_unsupported(&error) => Ok(()),
            synced => synced,
        }
    }

    /// Gives the file its name, once the system has confirmed that all of it is on the disk.
    ///
    /// # Errors
    ///
    /// If the system cannot confirm that, as with a full quota; the old file is then kept. If the renaming
    /// fails, the draft is kept too, and the error says where it is.
    pub fn commit(mut self) -> io::Result<()> {
        self.sync()?;
        if matches!(leads_to(&self.name.path, &self.file), Ok(false)) {
            self.name.keeps_file = true;
            return Err(io::Error::other("another process has removed or replaced its draft"));
        }
        close(self.file)?;
        self.name.keeps_file = true;
        fs::rename(&self.name.path, self.target.path()).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("{error}; the new content is in {}", self.name.path.display()),
            )
        })?;
        // This makes the new name survive a power cut, on the systems that can.
        let _ = File::open(self.target.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for WorkingName {
    fn drop(&mut self) {
        if !self.keeps_file || fs::metadata(&self.path).is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Dropping a file ignores what `close` says, and a network file system may report a failed write only there.
#[cfg(unix)]
fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

#[cfg(not(unix))]
fn close(_file: File) -> io::Result<()> {
    Ok(())
}
