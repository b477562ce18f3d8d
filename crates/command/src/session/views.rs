//! `--tree`, `--trace` and `--watch`, which any search can have.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::Result;
use backtrail_engine::{Monitor, Observer, Remark, Step, View};
use backtrail_lab::{Events, Trace, Tree};

use super::watch::Animation;
use crate::terminal::format::FileFormat;
use crate::terminal::messages;
use crate::terminal::output::OutputHandle;
use crate::terminal::text::command_line;

#[derive(Default)]
pub struct ViewSettings {
    /// The format of the tree, SVG or DOT, and the most nodes to draw.
    pub tree: Option<(FileFormat, usize)>,
    /// HTML or JSON.
    pub trace: Option<FileFormat>,
    /// The steps a second that the animation starts at.
    pub watch: Option<u32>,
}

/// The observers that were asked for.
pub struct Views {
    tree: Option<(Tree, FileFormat, usize)>,
    trace: Option<Trace>,
    events: Option<Events>,
    watch: Option<Animation>,
    has_seen_a_search: bool,
}

impl ViewSettings {
    pub fn is_set(&self) -> bool {
        self.tree.is_some() || self.trace.is_some() || self.watch.is_some()
    }
}

impl Views {
    /// `None` if no view was asked for.
    pub fn new(
        settings: &ViewSettings,
        monitor: &Monitor,
        deadline: Option<Instant>,
        output: &OutputHandle,
        trace_file: Option<&OutputHandle>,
    ) -> Result<Option<Self>> {
        if !settings.is_set() {
            return Ok(None);
        }
        let watch =
            settings.watch.map(|speed| Animation::new(speed, monitor.clone(), deadline, output.clone()));
        Ok(Some(Self {
            tree: settings.tree.map(|(format, most_nodes)| (Tree::new(), format, most_nodes)),
            trace: (settings.trace == Some(FileFormat::Html)).then(Trace::new),
            events: trace_file
                .filter(|_| settings.trace == Some(FileFormat::Json))
                .map(|file| Events::new(OwnedOutput(file.clone()), monitor)),
            watch: watch.transpose()?,
            has_seen_a_search: false,
        }))
    }

    /// Ends the animation. Unless the run `has_failed`, it returns the rest of the text for each flag's file.
    /// A run that `is_cut_short` before its first step has none either.
    pub fn close(&mut self, has_failed: bool, is_cut_short: bool) -> io::Result<Vec<(&'static str, String)>> {
        if let Some(watch) = &mut self.watch {
            watch.close(!has_failed);
        }
        let mut pages = Vec::new();
        if has_failed || is_cut_short && !self.has_seen_a_search {
            return Ok(pages);
        }
        match &self.tree {
            Some((tree, FileFormat::Dot, most_nodes)) => pages.push(("--tree", tree.to_dot(*most_nodes))),
            Some((tree, _, most_nodes)) => pages.push(("--tree", tree.to_svg(*most_nodes))),
            None => {}
        }
        if let Some(trace) = &self.trace {
            pages.push(("--trace", trace.to_html(&command_line())));
        }
        if let Some(events) = &mut self.events {
            events.flush()?;
            pages.push(("--trace", String::new()));
        }
        if !self.has_seen_a_search {
            messages::note("the answer took no backtracking search, so there is none to show");
        }
        Ok(pages)
    }

    fn observers(&mut self) -> impl Iterator<Item = &mut dyn Observer> {
        fn erased(observer: Option<&mut impl Observer>) -> Option<&mut dyn Observer> {
            observer.map(|observer| observer as _)
        }
        let tree = erased(self.tree.as_mut().map(|(tree, ..)| tree));
        [tree, erased(self.trace.as_mut()), erased(self.events.as_mut()), erased(self.watch.as_mut())]
            .into_iter()
            .flatten()
    }
}

impl Observer for Views {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.has_seen_a_search = true;
        self.observers().for_each(|observer| observer.step(step, state));
    }

    fn remark(&mut self, remark: Remark, state: &dyn View) {
        self.has_seen_a_search |= self.events.is_some();
        self.observers().for_each(|observer| observer.remark(remark, state));
    }

    fn next_instance(&mut self, source: &str) {
        self.observers().for_each(|observer| observer.next_instance(source));
    }
}

/// An output that a writer can own.
struct OwnedOutput(OutputHandle);

impl Write for OwnedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&self.0).flush()
    }
}
