//! The output file of a shard, which no other shard may replace.
//!
//! The outputs of shards are joined as they are, so they cannot say whose they are. A label beside each does.
//! The partial file of a long search has a *guard* beside it, which keeps every other run from replacing it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use backtrail_io::files::{Draft, Lock, Target};

use crate::{Error, Shard};

/// The first line of a label, with the version of its format. The second is the shard.
const HEADING: &str = "backtrail shard 1\n";
/// All that a guard holds.
const GUARD: &str = "backtrail guard 1\n";

impl Shard {
    /// Starts this shard's output file, and makes its folder if there is none.
    ///
    /// The text goes to `path` with `.partial` added. It stays there if the draft is dropped, so a file that has
    /// its final name is whole.
    ///
    /// # Errors
    ///
    /// If another process is writing the file, it belongs to another shard, or it cannot be made.
    pub fn draft(self, path: impl AsRef<Path>) -> Result<Draft, Error> {
        let path = path.as_ref();
        let (target, lock) = claim(path, Some(self), true)?;
        let draft = Draft::create(target.partial(), &target).map_err(Error::saving(path))?;
        Ok(draft.kept().holding(lock))
    }
}

/// Locks the output at `path`, and labels it as that of `shard`, if the batch has shards. A run that
/// `starts_afresh` is about to replace the partial file.
pub(crate) fn claim(path: &Path, shard: Option<Shard>, starts_afresh: bool) -> Result<(Target, Lock), Error> {
    let target = Target::new(path);
    fs::create_dir_all(target.folder()).map_err(Error::saving(path))?;
    let Some(lock) = Lock::acquire(&target).map_err(Error::saving(path))? else {
        let cause =
            "another process is writing it; wait for that one, or give each shard its own file".to_owned();
        return Err(Error::SharedFile { path: path.to_owned(), cause });
    };
    if starts_afresh && target.guard().exists() {
        if target.partial().exists() {
            let cause = "it has the finds of an unfinished search; rename it to keep them, or delete it";
            return Err(Error::Invalid(format!("{}: {cause}", target.partial().display())));
        }
        lift_guard(&target).map_err(Error::saving(path))?;
    }

    let own = shard.unwrap_or(Shard::WHOLE);
    let label = format!("{HEADING}{own}\n");
    match fs::read_to_string(target.label()) {
        Ok(old) if old == label => return Ok((target, lock)),
        Ok(old) if target.path().exists() || target.partial().exists() => {
            let owner = old.strip_prefix(HEADING).and_then(|rest| Shard::parse_plain(rest).ok());
            return Err(refusal(path, own, owner));
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            return Err(Error::Read { path: target.label(), cause: error });
        }
        _ => {}
    }
    let relabelled = if shard.is_some() { write(&target.label(), &label) } else { remove(&target.label()) };
    relabelled.map_err(Error::saving(path))?;
    Ok((target, lock))
}

pub(crate) fn post_guard(target: &Target) -> io::Result<()> {
    if target.guard().exists() { Ok(()) } else { write(&target.guard(), GUARD) }
}

pub(crate) fn lift_guard(target: &Target) -> io::Result<()> {
    remove(&target.guard())
}

/// Why `shard` cannot have the output at `path`, given the `owner` that its label names.
fn refusal(path: &Path, shard: Shard, owner: Option<Shard>) -> Error {
    const START_OVER: &str = "To start over, delete it and any .partial file of it";
    let path = path.to_owned();
    let Some(owner) = owner else {
        return Error::Mismatch { path, reason: format!("it belongs to another shard. {START_OVER}") };
    };
    let cause = format!("it belongs to shard {owner}, not {shard}");
    match shard.remedy_for_count(owner) {
        Some(remedy) => Error::Mismatch { path, reason: format!("{cause}; {remedy}. {START_OVER}") },
        None => Error::SharedFile {
            path,
            cause: format!("{cause}. {START_OVER}; otherwise give each shard its own file"),
        },
    }
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(text.as_bytes())?;
    draft.commit()
}

fn remove(path: &Path) -> io::Result<()> {
    if path.exists() { fs::remove_file(path) } else { Ok(()) }
}
