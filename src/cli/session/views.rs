//! `--tree`, `--trace` and `--watch`, which any search can have.

use std::time::Instant;

use anyhow::Result;
use backtrail::lab::{Trace, Tree};
use backtrail::{Monitor, Observer, Step, View};

use super::watch::Watch;
use crate::cli::terminal::messages;
use crate::cli::terminal::output::Output;
use crate::cli::terminal::text::command_line;

#[derive(Default)]
pub struct ViewSettings {
    /// The format of the tree, and the most nodes to draw.
    pub tree: Option<(TreeFormat, usize)>,
    pub trace: bool,
    /// The steps a second that the animation starts at.
    pub watch: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum TreeFormat {
    Svg,
    Dot,
}

/// The observers that were asked for.
pub struct Views {
    tree: Option<(Tree, TreeFormat, usize)>,
    trace: Option<Trace>,
    watch: Option<Watch>,
    has_seen_a_search: bool,
}

impl ViewSettings {
    pub fn is_set(&self) -> bool {
        self.tree.is_some() || self.trace || self.watch.is_some()
    }
}

impl Views {
    /// `None` if no view was asked for.
    pub fn new(
        settings: &ViewSettings,
        monitor: &Monitor,
        deadline: Option<Instant>,
        output: &Output,
    ) -> Result<Option<Self>> {
        if !settings.is_set() {
            return Ok(None);
        }
        let watch = settings.watch.map(|speed| Watch::new(speed, monitor.clone(), deadline, output.clone()));
        Ok(Some(Self {
            tree: settings.tree.map(|(format, most_nodes)| (Tree::new(), format, most_nodes)),
            trace: settings.trace.then(Trace::new),
            watch: watch.transpose()?,
            has_seen_a_search: false,
        }))
    }

    /// Ends the animation. Unless the run `has_failed`, it returns the text for each flag's file.
    pub fn close(&mut self, has_failed: bool) -> Vec<(&'static str, String)> {
        if let Some(watch) = &mut self.watch {
            watch.close(!has_failed);
        }
        let mut pages = Vec::new();
        if has_failed {
            return pages;
        }
        match &self.tree {
            Some((tree, TreeFormat::Svg, most_nodes)) => pages.push(("--tree", tree.to_svg(*most_nodes))),
            Some((tree, TreeFormat::Dot, most_nodes)) => pages.push(("--tree", tree.to_dot(*most_nodes))),
            None => {}
        }
        if let Some(trace) = &self.trace {
            pages.push(("--trace", trace.to_html(&command_line())));
        }
        if !self.has_seen_a_search {
            messages::warning("the answer took no backtracking search, so there is none to show");
        }
        pages
    }
}

impl Observer for Views {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.has_seen_a_search = true;
        if let Some((tree, ..)) = &mut self.tree {
            tree.step(step, state);
        }
        if let Some(trace) = &mut self.trace {
            trace.step(step, state);
        }
        if let Some(watch) = &mut self.watch {
            watch.step(step, state);
        }
    }
}
