//! `--tree`, `--trace` and `--watch`, which any search can have.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use backtrail::lab::{Trace, Tree};
use backtrail::{Monitor, Observer, Step, View};
use clap::{Args, value_parser};

use super::messages;
use super::output::Output;
use super::watch::Watch;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "See the search (on one thread of the general engine)")]
pub struct ViewFlags {
    /// Draw the search tree to FILE.svg or FILE.dot
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Fold subtrees to draw at most this many nodes
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u16).range(1..=20_000))]
    tree_nodes: u16,
    /// Record the first 5000 steps as a web page that replays them
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Animate the search in the terminal
    #[arg(long)]
    pub watch: bool,
    /// The steps a second that --watch starts at
    #[arg(long, value_name = "N", default_value_t = 8, requires = "watch")]
    speed: u32,
}

impl ViewFlags {
    pub fn is_set(&self) -> bool {
        self.tree.is_some() || self.trace.is_some() || self.watch
    }
}

/// The observers that were asked for, with their files.
pub struct Views {
    /// The recorder, whether it is drawn as DOT, and its node cap.
    tree: Option<(Tree, bool, usize, Output)>,
    trace: Option<(Trace, Output)>,
    watch: Option<Watch>,
    has_seen_a_search: bool,
}

impl Views {
    pub fn open(
        flags: &ViewFlags,
        inputs: &[PathBuf],
        (monitor, deadline): (&Monitor, Option<Instant>),
        output: &Output,
    ) -> Result<Option<Self>> {
        let tree = |path: &PathBuf| {
            let is_dot = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str()
            {
                "dot" | "gv" => true,
                "svg" => false,
                _ => bail!("--tree writes SVG or DOT; end the name {} in .svg or .dot", path.display()),
            };
            Ok((Tree::new(), is_dot, flags.tree_nodes.into(), Output::open(Some(path), inputs)?))
        };
        let views = Self {
            tree: flags.tree.as_ref().map(tree).transpose()?,
            trace: flags
                .trace
                .as_ref()
                .map(|path| Output::open(Some(path), inputs))
                .transpose()?
                .map(|file| (Trace::new(), file)),
            watch: flags
                .watch
                .then(|| Watch::new(flags.speed, monitor.clone(), deadline, output.clone()))
                .transpose()?,
            has_seen_a_search: false,
        };
        Ok((views.tree.is_some() || views.trace.is_some() || flags.watch).then_some(views))
    }

    /// Ends the animation and writes the files, unless the job `has_failed`.
    pub fn close(&mut self, has_failed: bool) -> Result<()> {
        self.watch.iter_mut().for_each(|watch| watch.close(!has_failed));
        let tree = self.tree.take().map(|(tree, is_dot, cap, file)| {
            (if is_dot { tree.to_dot(cap) } else { tree.to_svg(cap) }, file)
        });
        let trace = self.trace.take().map(|(trace, file)| (trace.to_html(&super::command_line()), file));
        for (text, file) in tree.into_iter().chain(trace).filter(|_| !has_failed) {
            (&file).write_all(text.as_bytes())?;
            file.commit()?;
        }
        if !has_failed && !self.has_seen_a_search {
            messages::warning("the answer took no backtracking search, so there is none to show");
        }
        Ok(())
    }
}

impl Observer for Views {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.has_seen_a_search = true;
        self.tree.iter_mut().for_each(|(tree, ..)| tree.step(step, state));
        self.trace.iter_mut().for_each(|(trace, _)| trace.step(step, state));
        self.watch.iter_mut().for_each(|watch| watch.step(step, state));
    }
}
