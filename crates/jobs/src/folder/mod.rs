//! All that is stored of a count: finding its checkpoints, adding them up, and saying how far it has got.

mod forecast;
mod gathering;
mod merged;
mod naming;
mod status;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub use self::gathering::Gathering;
pub use self::merged::{Merged, merge};
pub use self::naming::{Naming, PLACEHOLDER};
pub use self::status::Status;
use crate::count::Ledger;
use crate::file::{AuditRecord, SavedFile, may_be_checkpoint};
use crate::{Error, transcript};

/// The bytes that tell what kind of file it is.
const HEAD: u64 = 4096;

/// What some files and folders hold.
#[derive(Default)]
pub struct Folder {
    /// The checkpoints, gathered for each instance and plan.
    pub counts: Vec<Gathering>,
    /// The audits of any of them, the oldest first.
    pub audits: Vec<AuditRecord>,
    /// The files that are plainly neither.
    pub passed_over: Vec<PathBuf>,
    /// Where each instance, plan and fingerprint is among the counts.
    places: HashMap<(String, String, u64), usize>,
}

impl Folder {
    /// Reads these files, and all but the hidden ones under these folders.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or is damaged, or if two disagree about a unit.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut folder = Self::default();
        for path in paths {
            let is_shown = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            for entry in
                WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
            {
                let entry = match entry {
                    Ok(entry) => entry,
                    Err(error) => {
                        folder.pass_over_bad_link(error, path)?;
                        continue;
                    }
                };
                let kind = entry.file_type();
                // A pipe that was not named could keep us waiting for ever.
                if kind.is_file() || entry.depth() == 0 && !kind.is_dir() {
                    folder.add_any(entry.path())?;
                } else if !kind.is_dir() {
                    folder.passed_over.push(entry.into_path());
                }
            }
        }
        folder.audits.sort_by(|one, other| one.ended.total_cmp(&other.ended));
        Ok(folder)
    }

    /// Its one count.
    ///
    /// # Errors
    ///
    /// If it has none, or if it has several, which the `remedy` is for.
    pub fn only_count(&self, remedy: &str) -> Result<&Gathering, Error> {
        match (&self.counts[..], &self.passed_over[..]) {
            ([only], _) => Ok(only),
            ([first, other, ..], _) => Err(other.refusal(first.header(), remedy)),
            ([], [only]) => Err(Error::Invalid(format!(
                "{}: it is not a checkpoint; name one, or a folder of them",
                only.display()
            ))),
            ([], _) => Err(Error::Invalid("no file holds a save yet; run the shards first".to_owned())),
        }
    }

    /// The complaint of an audit against a subtotal that is still there, or against the kernel that made one.
    pub fn dispute(&self) -> Option<String> {
        self.counts.iter().find_map(|count| {
            let audits = self.audits.iter().filter(|audit| count.was_subject_of(audit));
            audits.flat_map(|audit| &audit.mismatches).find_map(|mismatch| mismatch.complaint(count))
        })
    }

    /// A link under `root` that leads nowhere, or round in a loop, is no checkpoint. Any other `error` may hide one.
    fn pass_over_bad_link(&mut self, error: walkdir::Error, root: &Path) -> Result<(), Error> {
        let (path, is_named) = (error.path().unwrap_or(root).to_owned(), error.depth() == 0);
        match error.into_io_error() {
            Some(cause) if is_named || !path.is_symlink() => return Err(Error::Read { path, cause }),
            _ => self.passed_over.push(path),
        }
        Ok(())
    }

    fn add_any(&mut self, path: &Path) -> Result<(), Error> {
        let (mut file, mut head) = (File::open(path).map_err(Error::reading(path))?, Vec::new());
        file.by_ref().take(HEAD).read_to_end(&mut head).map_err(Error::reading(path))?;
        if may_be_checkpoint(&head) {
            self.add_checkpoint(head.chain(file), path)
        } else if AuditRecord::starts(&head) {
            AuditRecord::read(head.chain(file), path).map(|audits| self.audits.extend(audits))
        } else {
            self.passed_over.push(path.to_owned());
            Ok(())
        }
    }

    fn add_checkpoint(&mut self, file: impl Read, path: &Path) -> Result<(), Error> {
        let Some(SavedFile { header, body }) = SavedFile::read(file, path)? else { return Ok(()) };
        if header.plan == transcript::PLAN {
            let reason =
                "it belongs to a batch, which has no total; join the shards' outputs in order instead";
            return Err(Error::Mismatch { path: path.to_owned(), reason: reason.to_owned() });
        }
        let ledger = Ledger::decode(&body, header.shard).ok_or_else(|| Error::Damaged(path.to_owned()))?;
        let key = (header.instance.clone(), header.plan.clone(), header.fingerprint);
        let place = *self.places.entry(key).or_insert_with(|| {
            self.counts.push(Gathering::new(header.clone(), ledger.map.clone()));
            self.counts.len() - 1
        });
        self.counts[place].add(path, header.shard, ledger)
    }
}
