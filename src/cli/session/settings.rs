//! All that a session needs to know, once the flags are resolved.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use backtrail::files::{Role, check_paths};
use backtrail::jobs::Shard;
use backtrail::{Isa, Search, Switch};
use serde_json::{Value, json};

use super::views::ViewSettings;
use crate::cli::exit::Exit;

pub struct Settings {
    /// The search, but for its timeout, which counts from the start of the session.
    pub search: Search,
    pub timeout: Option<Duration>,
    pub threads: usize,
    pub isa: Isa,
    /// Whether the user has named an order, an order of values or restarts.
    pub has_heuristics: bool,
    pub learning: Switch,
    /// Whether the run looks for one solution of a problem that has rules to learn from.
    pub can_learn: bool,
    pub caching: Switch,
    /// Whether the run counts the solutions of a problem that has a cache.
    pub can_cache: bool,
    pub json: bool,
    pub stats: bool,
    pub quiet: bool,
    pub views: ViewSettings,
    pub files: Files,
    pub unanswered: Unanswered,
    /// Whether a run that is stopped early exits with 0, because its output says that it was.
    pub stops_with_success: bool,
}

/// Every path of a run.
#[derive(Default)]
pub struct Files {
    /// `-` is stdin.
    pub inputs: Vec<PathBuf>,
    pub output: Destination,
    /// The other files to write, each with the flag that names it.
    pub extras: Vec<(&'static str, PathBuf)>,
    pub checkpoint: Option<PathBuf>,
    /// The flag that names the checkpoint, unless that is `--checkpoint`.
    pub checkpoint_flag: Option<&'static str>,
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

impl Default for Settings {
    fn default() -> Self {
        Self {
            search: Search::new(),
            has_heuristics: false,
            learning: Switch::Auto,
            can_learn: false,
            caching: Switch::Auto,
            can_cache: false,
            timeout: None,
            threads: 1,
            isa: Isa::best(),
            json: false,
            stats: false,
            quiet: false,
            views: ViewSettings::default(),
            files: Files::default(),
            unanswered: Unanswered { text: None, fields: json!({}) },
            stops_with_success: false,
        }
    }
}

impl Settings {
    /// A warning for each flag that will not do what it says.
    pub fn idle_flags(&self) -> impl Iterator<Item = String> {
        let switches = [
            ("--learn", self.learning, self.can_learn, "one solution of sat, formula, color or sudoku"),
            (
                "--cache",
                self.caching,
                self.can_cache && !self.views.is_set(),
                "counts of color, cover, sat, formula, path or maze, with no --tree, --trace or --watch",
            ),
        ];
        switches.into_iter().filter(|&(_, switch, ..)| switch == Switch::On).filter_map(
            |(flag, _, applies, uses)| {
                if !applies {
                    return Some(format!("{flag} on has no effect here; it is for {uses}"));
                }
                self.has_heuristics.then(|| {
                    format!(
                        "{flag} on searches in its own order, and ignores --order, --values and --restarts"
                    )
                })
            },
        )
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
}

impl Files {
    /// Adds a file to write, if its `flag` was given.
    pub fn add_extra(&mut self, flag: &'static str, path: Option<&PathBuf>) {
        if let Some(path) = path {
            self.extras.push((flag, path.clone()));
        }
    }

    /// Refuses paths of which one would overwrite another.
    pub fn check(&self) -> Result<()> {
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
        paths.extend(self.extras.iter().map(|(flag, path)| (Role::Output, *flag, path.as_path())));
        Ok(check_paths(&paths)?)
    }
}
