//! The search at one moment.

use crate::engine::{Observer, Step, View};

/// The most assignments that stand in for a problem's picture.
const LISTED: usize = 20;

/// An [`Observer`] that keeps what there is to see after the latest step.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The problem's own picture, or else a list of the latest assignments.
    pub picture: String,
    /// What just happened, in a few words.
    pub caption: String,
    /// The labels of the assignments in force, from the root.
    pub path: Vec<String>,
    /// The assignments tried so far.
    pub nodes: u64,
    /// The solutions met so far.
    pub solutions: u64,
}

impl Observer for Scene {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.caption = match step {
            Step::Started => {
                self.path.clear();
                "start".to_owned()
            }
            Step::Assigned { aspect, value } => {
                self.nodes += 1;
                self.path.push(state.label(aspect, value).replace(char::is_control, " "));
                format!("try {}", self.path[self.path.len() - 1])
            }
            Step::DeadEnd => "dead end".to_owned(),
            Step::Solved => {
                self.solutions += 1;
                "solution".to_owned()
            }
            Step::Undone => format!("undo {}", self.path.pop().unwrap_or_default()),
        };
        self.picture =
            state.picture().unwrap_or_else(|| self.path[self.path.len().saturating_sub(LISTED)..].join("\n"));
    }
}
