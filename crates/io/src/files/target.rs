//! A file that is to be written, and the names of the working files beside it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Component, Path, PathBuf};

use same_file::Handle;

/// As many links as Linux follows before it calls them a loop.
const MAX_LINKS: usize = 40;

/// Where a file is, or will be, with no links or detours on the way.
#[derive(Clone, Debug)]
pub struct Target(PathBuf);

impl Target {
    /// Neither the file nor its folder need exist yet.
    pub fn new(path: &Path) -> Self {
        let mut links_left = MAX_LINKS;
        Self(resolve(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), &mut links_left))
    }

    /// The absolute path.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The folder that it is in.
    pub fn folder(&self) -> &Path {
        self.0.parent().unwrap_or(&self.0)
    }

    /// The output of a shard or a resumable batch, until it is whole.
    pub fn partial(&self) -> PathBuf {
        self.beside("", ".partial")
    }

    /// The next save of a checkpoint.
    pub fn next_save(&self) -> PathBuf {
        self.beside(".", ".draft")
    }

    /// The record of the runs that have saved to a checkpoint.
    pub fn runs(&self) -> PathBuf {
        self.beside(".", ".runs")
    }

    /// The file that is locked in place of this one.
    pub(super) fn lock(&self) -> PathBuf {
        self.beside(".", ".lock")
    }

    /// The file that says which shard this one belongs to.
    pub fn label(&self) -> PathBuf {
        self.beside(".", ".shard")
    }

    /// The file that says that the [`partial`](Self::partial) one must not be begun again.
    pub fn guard(&self) -> PathBuf {
        self.beside(".", ".guard")
    }

    /// A name in the same folder that no other process will choose.
    pub(super) fn unique_neighbour(&self) -> PathBuf {
        self.0.with_file_name(format!(".backtrail-{:016x}", RandomState::new().hash_one(std::process::id())))
    }

    fn beside(&self, prefix: &str, suffix: &str) -> PathBuf {
        let mut name = OsString::from(prefix);
        name.push(self.0.file_name().unwrap_or_default());
        name.push(suffix);
        self.0.with_file_name(name)
    }
}

/// Like [`fs::canonicalize`], for a path that may lead to nothing yet.
fn resolve(path: &Path, links_left: &mut usize) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        let next = resolved.join(component);
        resolved = match fs::read_link(&next) {
            Ok(destination) if *links_left > 0 => {
                *links_left -= 1;
                resolve(&resolved.join(destination), links_left)
            }
            _ => next,
        };
    }
    resolved
}

/// Whether `path` still leads to the open `file`, which another process may have removed or replaced.
pub(super) fn leads_to(path: &Path, file: &File) -> io::Result<bool> {
    match Handle::from_path(path) {
        Ok(named) => Ok(named == Handle::from_file(file.try_clone()?)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}
