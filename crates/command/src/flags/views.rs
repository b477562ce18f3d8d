//! The flags that show a search.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, value_parser};

use crate::session::{Files, ViewSettings};
use crate::terminal::format::FileFormat;

#[derive(Args)]
#[command(next_help_heading = "See the search (on one thread of the general engine)")]
pub struct ViewFlags {
    /// Draw the search tree to FILE.svg or FILE.dot
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    tree: Option<PathBuf>,
    /// Fold subtrees to draw at most this many nodes
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u16).range(1..=20_000), hide_short_help = true)]
    tree_nodes: u16,
    /// Record the first 5000 steps as FILE.html, a page that replays them, or every step as FILE.jsonl
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    trace: Option<PathBuf>,
    /// Animate the search in the terminal
    #[arg(long, hide_short_help = true)]
    watch: bool,
    /// The steps a second that --watch starts at
    #[arg(long, value_name = "N", default_value_t = 8, hide_short_help = true)]
    speed: u32,
}

impl ViewFlags {
    pub fn is_set(&self) -> bool {
        self.tree.is_some() || self.trace.is_some() || self.watch
    }

    /// The views, whose files are added to `files`.
    pub fn resolve(&self, files: &mut Files) -> Result<ViewSettings> {
        files.add_extra("--tree", self.tree.as_ref(), &[FileFormat::Svg, FileFormat::Dot]);
        files.add_extra("--trace", self.trace.as_ref(), &[FileFormat::Html, FileFormat::Json]);
        let format = self.tree.as_deref().map(tree_format).transpose()?;
        Ok(ViewSettings {
            tree: format.map(|format| (format, self.tree_nodes.into())),
            trace: self.trace.as_deref().map(trace_format),
            watch: self.watch.then_some(self.speed),
        })
    }
}

fn tree_format(path: &Path) -> Result<FileFormat> {
    match FileFormat::named_by(path) {
        Some(format @ (FileFormat::Dot | FileFormat::Svg)) => Ok(format),
        _ => bail!("--tree writes SVG or DOT; end the name {} in .svg or .dot", path.display()),
    }
}

fn trace_format(path: &Path) -> FileFormat {
    if FileFormat::named_by(path) == Some(FileFormat::Json) { FileFormat::Json } else { FileFormat::Html }
}
