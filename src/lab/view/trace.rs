//! Recording a search step by step, to replay in a browser.

use super::Scene;
use crate::engine::{Observer, Step, View};
use crate::lab::THEME;
use crate::text::escape::{json, markup};

/// An [`Observer`] that records the first steps of a search as a self-contained web page.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    scene: Scene,
    /// A JSON array for each recorded step, each followed by a comma.
    frames: String,
    recorded: u64,
    seen: u64,
}

impl Trace {
    /// The most steps that are recorded.
    pub const MAX_STEPS: u64 = 5000;
    /// Recording also ends once the steps take this much room.
    pub const MAX_BYTES: usize = 16 << 20;

    /// A recorder that has seen nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The page: the picture beside the tree, with play, step, scrub and speed controls.
    pub fn to_html(&self, title: &str) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title>\n<style>{THEME}</style>\n<script>const total = {}, frames = [\n{}];</script>\n<h1>{title}</h1>\n{}",
            self.seen,
            self.frames,
            include_str!("player.html"),
            title = markup(title),
        )
    }
}

impl Observer for Trace {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.seen += 1;
        if self.recorded < Self::MAX_STEPS && self.frames.len() < Self::MAX_BYTES {
            self.recorded += 1;
            self.scene.step(step, state);
            let (kind, label) = match step {
                Step::Started => ("start", ""),
                Step::Assigned { .. } => ("try", self.scene.path.last().map_or("", String::as_str)),
                Step::DeadEnd => ("dead", ""),
                Step::Solved => ("solved", ""),
                Step::Undone => ("undo", ""),
            };
            self.frames += &format!(
                "[\"{kind}\",{},{},{}],\n",
                json(label),
                json(&self.scene.caption),
                json(&self.scene.picture)
            );
        }
    }
}
