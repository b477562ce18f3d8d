//! Checking the paths of one run against each other.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::Target;

/// What a run does with a path, which decides the working files that it makes beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It reads the file. `-` is stdin.
    Input,
    /// It replaces the file by a [`Draft`](super::Draft). `-` is stdout.
    Output,
    /// As for an output, but by way of `FILE.partial`, as a shard or a resumable batch does.
    PartialOutput,
    /// It keeps a checkpoint there.
    Checkpoint,
}

/// Two paths of one run that lead to the same file, with the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PathClash(String);

/// Refuses paths of which one would overwrite another, itself or by its working files. It changes no file.
///
/// Each path comes with its role, and with the name by which the user knows it, such as `-o`.
///
/// # Errors
///
/// At the first two that clash.
pub fn check_paths(paths: &[(Role, &str, &Path)]) -> Result<(), PathClash> {
    let (inputs, others): (Vec<_>, Vec<_>) = paths.iter().partition(|(role, ..)| *role == Role::Input);
    let mut written: Vec<Claim<'_>> = Vec::new();
    for &(role, name, path) in others {
        let claims = Claim::all_of(role, name, path);
        for claim in &claims {
            if let Some(earlier) = written.iter().find(|earlier| earlier.overlaps(claim)) {
                return Err(claim.clash_with(earlier));
            }
        }
        written.extend(claims);
    }
    // Adding to stdout replaces no file, so it may go to an input.
    written.retain(|claim| claim.place.is_some());
    if written.is_empty() {
        return Ok(());
    }
    // There may be more inputs than can be open at once, so each is looked at on its own.
    for input in inputs.into_iter().flat_map(|&(role, name, path)| Claim::all_of(role, name, path)) {
        if let Some(output) = written.iter().find(|output| output.overlaps(&input)) {
            return Err(output.clash_with(&input));
        }
    }
    Ok(())
}

/// One file that a run reads or writes.
struct Claim<'a> {
    role: Role,
    name: &'a str,
    /// As the user gave it.
    path: &'a Path,
    /// `None` for stdin and stdout.
    place: Option<PathBuf>,
    /// The file, if there is one already. Hard links and redirections show only here.
    file: Option<Handle>,
    is_working_file: bool,
}

impl<'a> Claim<'a> {
    fn all_of(role: Role, name: &'a str, path: &'a Path) -> Vec<Self> {
        let claim = |place, file, is_working_file| Self { role, name, path, place, file, is_working_file };
        if path == Path::new("-") && role != Role::Checkpoint {
            let stream = if role == Role::Input { Handle::stdin() } else { Handle::stdout() };
            return vec![claim(None, stream.ok(), false)];
        }
        // A device or a pipe is never replaced.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Vec::new();
        }
        let target = Target::new(path);
        let working_files = match role {
            Role::Input | Role::Output => Vec::new(),
            Role::PartialOutput => vec![target.partial(), target.lock(), target.label(), target.guard()],
            Role::Checkpoint => vec![target.next_save(), target.lock(), target.runs()],
        };
        let claim_place = |place: PathBuf, is_working_file| {
            let file = if place.is_file() { Handle::from_path(&place).ok() } else { None };
            claim(Some(place), file, is_working_file)
        };
        let mut claims = vec![claim_place(target.path().to_owned(), false)];
        claims.extend(working_files.into_iter().map(|place| claim_place(place, true)));
        claims
    }

    /// A file also clashes with a folder of the same name.
    fn overlaps(&self, other: &Self) -> bool {
        match (&self.place, &other.place) {
            (None, None) => false,
            (Some(ours), Some(theirs)) if ours.starts_with(theirs) || theirs.starts_with(ours) => true,
            _ => self.file.is_some() && self.file == other.file,
        }
    }

    fn clash_with(&self, other: &Self) -> PathClash {
        let (name, path) = (self.name, self.path.display());
        let other_name = other.name;
        PathClash(match other.role {
            Role::Input if self.is_working_file => format!(
                "{} is also an input, and {name} needs it as a working file of {path}; give {name} another file",
                other.place.as_ref().map_or(Path::new("stdin"), |_| other.path).display()
            ),
            Role::Input => format!("{path} is also an input; give {name} another file"),
            _ if self.is_working_file => return other.clash_over_working_file_of(self),
            _ if other.is_working_file => return self.clash_over_working_file_of(other),
            _ if self.place.is_none() => return other.clash_with(self),
            _ if other.place.is_none() => format!("{path} is also standard output; give {name} another file"),
            Role::Checkpoint => {
                format!("{path}: {name} names the checkpoint; give {name} or {other_name} another file")
            }
            _ => format!("{path}: {name} and {other_name} name the same file; give one of them another"),
        })
    }

    fn clash_over_working_file_of(&self, owner: &Self) -> PathClash {
        PathClash(format!(
            "{} is a working file of {}, which {} names; give {} another file",
            self.path.display(),
            owner.path.display(),
            owner.name,
            self.name
        ))
    }
}
