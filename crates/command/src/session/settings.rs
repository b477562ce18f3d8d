//! All that a session needs to know, once the flags are resolved.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use backtrail_engine::{Isa, Search};
use backtrail_io::files::{Role, check_paths};
use backtrail_jobs::Shard;
use serde_json::{Value, json};

use super::views::ViewSettings;
use crate::exit::Exit;
use crate::terminal::format::{FileFormat, check_name};

pub struct SessionSettings {
    /// The search, but for its timeout, which counts from the start of the session.
    pub search: Search,
    pub timeout: Option<Duration>,
    pub threads: usize,
    pub isa: Isa,
    /// The format of the answers.
    pub format: FileFormat,
    /// Whether a flag chose that, and not the name of the output.
    pub has_format_flag: bool,
    /// The formats that this run has.
    pub formats: Vec<FileFormat>,
    pub stats: bool,
    pub quiet: bool,
    pub views: ViewSettings,
    pub files: Files,
    pub unanswered: Unanswered,
    /// Whether a run that is stopped early exits with 0, because its output says that it was.
    pub stops_with_success: bool,
    /// Whether it may have written its last answer and still be waiting for input. A reader that leaves then must
    /// not change the exit code.
    pub is_batch: bool,
}

/// Every path of a run.
#[derive(Default)]
pub struct Files {
    /// `-` is stdin.
    pub inputs: Vec<PathBuf>,
    pub output: Destination,
    pub extras: Vec<Extra>,
    pub checkpoint: Option<PathBuf>,
    /// The flag that names the checkpoint, unless that is `--checkpoint`.
    pub checkpoint_flag: Option<&'static str>,
}

/// A file to write beside the answers.
pub struct Extra {
    /// The flag that names it.
    pub flag: &'static str,
    pub path: PathBuf,
    /// What it may hold.
    pub formats: &'static [FileFormat],
}

/// Where the answers go.
#[derive(Default)]
pub enum Destination {
    #[default]
    Stdout,
    File(PathBuf),
    ShardFile(PathBuf, Shard),
    /// The file of a batch with a checkpoint, which the library writes. Anything else goes to stdout.
    Resumable(PathBuf),
}

/// What a run prints if it is stopped before it has an outcome of its own, as while it reads.
pub struct Unanswered {
    pub text: Option<&'static str>,
    /// What the JSON object has beside its status.
    pub fields: Value,
}

impl Default for SessionSettings {
    fn default() -> Self {
        Self {
            search: Search::new(),
            timeout: None,
            threads: 1,
            isa: Isa::best(),
            format: FileFormat::Text,
            has_format_flag: false,
            formats: vec![FileFormat::Text, FileFormat::Json],
            stats: false,
            quiet: false,
            views: ViewSettings::default(),
            files: Files::default(),
            unanswered: Unanswered { text: None, fields: json!({}) },
            stops_with_success: false,
            is_batch: false,
        }
    }
}

impl SessionSettings {
    /// Sends the answers to `output`, in the format that its name asks for.
    pub fn writing(mut self, output: Destination) -> Self {
        self.format = output.path().and_then(FileFormat::named_by).unwrap_or(FileFormat::Text);
        self.files.output = output;
        self
    }

    /// Adds a format that this run has.
    pub fn offer(&mut self, format: FileFormat) {
        if !self.formats.contains(&format) {
            self.formats.push(format);
        }
    }

    /// Sets the format, if a flag has named one.
    pub fn choose_format(&mut self, chosen: Option<FileFormat>) {
        if let Some(format) = chosen {
            (self.format, self.has_format_flag) = (format, true);
        }
    }

    /// Refuses paths that clash, and names that promise what will not be written.
    pub fn check(&self) -> Result<()> {
        self.files.check()?;
        self.files.extras.iter().try_for_each(|extra| check_name(extra.flag, &extra.path, extra.formats))?;
        let Some(path) = self.files.output.path() else { return Ok(()) };
        // A flag may put one kind of text under the name of another, but no text is a picture.
        let names_text = FileFormat::named_by(path)
            .is_some_and(|named| !matches!(named, FileFormat::Svg | FileFormat::Png));
        if self.has_format_flag && names_text {
            return Ok(());
        }
        let checked = check_name("-o", path, &self.formats);
        let partial = format!("{}.partial", path.display());
        if matches!(self.files.output, Destination::Resumable(_)) && Path::new(&partial).exists() {
            return checked.with_context(|| format!("to go on with {partial}, rename it to suit another -o"));
        }
        checked
    }

    /// Whether the run is of no use once its output can take no more.
    pub fn needs_output(&self) -> bool {
        let Files { output, extras, checkpoint, .. } = &self.files;
        !self.is_batch && checkpoint.is_none() && (extras.is_empty() || output.path().is_some())
    }

    /// How a run ends that is stopped early.
    pub fn stopped_exit(&self) -> Exit {
        if self.stops_with_success { Exit::Answered } else { Exit::Stopped }
    }

    /// Adds a file that the run reads.
    pub fn reading(mut self, input: impl Into<PathBuf>) -> Self {
        self.files.inputs.push(input.into());
        self
    }
}

impl Destination {
    /// What `-o` asks for.
    pub fn new(path: Option<PathBuf>, shard: Option<Shard>) -> Self {
        match (path.filter(|path| path != Path::new("-")), shard) {
            (None, _) => Self::Stdout,
            (Some(path), None) => Self::File(path),
            (Some(path), Some(shard)) => Self::ShardFile(path, shard),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::File(path) | Self::ShardFile(path, _) | Self::Resumable(path) => Some(path),
        }
    }
}

impl Files {
    /// If there is a checkpoint, leaves the output to the library, which can go on with it.
    pub fn resume_output(&mut self) -> Result<()> {
        if self.checkpoint.is_some() {
            self.output = match std::mem::take(&mut self.output) {
                Destination::File(path) | Destination::ShardFile(path, _) => Destination::Resumable(path),
                _ => anyhow::bail!("--checkpoint needs a file to go on with; add -o FILE"),
            };
        }
        Ok(())
    }

    /// Adds a file to write, if its `flag` was given.
    pub fn add_extra(&mut self, flag: &'static str, path: Option<&PathBuf>, formats: &'static [FileFormat]) {
        if let Some(path) = path {
            self.extras.push(Extra { flag, path: path.clone(), formats });
        }
    }

    /// Refuses paths of which one would overwrite another.
    fn check(&self) -> Result<()> {
        let mut paths: Vec<(Role, &str, &Path)> = Vec::new();
        paths.extend(self.inputs.iter().map(|path| (Role::Input, "an input", path.as_path())));
        if let Some(path) = &self.checkpoint {
            paths.push((Role::Checkpoint, self.checkpoint_flag.unwrap_or("--checkpoint"), path));
        }
        paths.push(match &self.output {
            Destination::Stdout => (Role::Output, "-o", Path::new("-")),
            Destination::File(path) => (Role::Output, "-o", path),
            Destination::ShardFile(path, _) | Destination::Resumable(path) => {
                (Role::PartialOutput, "-o", path)
            }
        });
        paths.extend(self.extras.iter().map(|extra| (Role::Output, extra.flag, extra.path.as_path())));
        Ok(check_paths(&paths)?)
    }
}
