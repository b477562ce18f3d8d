//! The search at one moment.

use backtrail_engine::{Diagram, Observer, Remark, Step, View};

use super::knowledge::Knowledge;
use super::tiles::{self, SpotRole, Tile};

/// The most assignments that stand in for a problem's picture.
const LISTED: usize = 20;
/// The most forced values that a caption names.
const NAMED: usize = 6;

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
    /// What followed from the latest step, in a few words; empty if nothing did.
    pub consequences: String,
    /// Where the instance is from, in a batch.
    source: Option<String>,
    pub(super) diagram: Option<Diagram>,
    pub(super) knowledge: Knowledge,
}

impl Scene {
    /// The problem's [`diagram`](backtrail_engine::Problem::diagram) as lines of text, each in pieces that a terminal can colour.
    pub fn coloured_picture(&self) -> Option<Vec<Vec<(String, SpotRole)>>> {
        Some(tiles::as_lines(self.diagram.as_ref()?, &self.tiles()))
    }

    pub(super) fn tiles(&self) -> Vec<Tile> {
        let tiles_of = |diagram: &Diagram| {
            diagram.spots.iter().map(|spot| Tile::of(spot, diagram, &self.knowledge)).collect()
        };
        self.diagram.as_ref().map_or_else(Vec::new, tiles_of)
    }

    fn look(&mut self, state: &dyn View) {
        self.picture =
            state.picture().unwrap_or_else(|| self.path[self.path.len().saturating_sub(LISTED)..].join("\n"));
        self.diagram = state.diagram().filter(Diagram::is_drawable);

        let Knowledge { forced, excluded, .. } = &self.knowledge;
        let named: Vec<String> =
            forced.iter().take(NAMED).map(|(&aspect, &value)| label(state, aspect, value)).collect();
        let forces = match forced.len() {
            0 => None,
            1..=NAMED => Some(format!("forces {}", named.join(", "))),
            all => Some(format!("forces {} and {} more", named.join(", "), all - NAMED)),
        };
        let rules_out = match excluded.values().map(Vec::len).sum() {
            0 => None,
            1 => Some("rules out 1 value".to_owned()),
            values => Some(format!("rules out {values} values")),
        };
        self.consequences = Vec::from_iter(forces.into_iter().chain(rules_out)).join("; ");
    }
}

fn label(state: &dyn View, aspect: usize, value: usize) -> String {
    state.label(aspect, value).replace(char::is_control, " ")
}

impl Observer for Scene {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.knowledge.step(step, state);
        self.caption = match step {
            Step::Started => {
                self.path.clear();
                self.source.as_ref().map_or("start".to_owned(), |source| format!("start on {source}"))
            }
            Step::Assigned { aspect, value } => {
                self.nodes += 1;
                self.path.push(label(state, aspect, value));
                format!("try {}", self.path[self.path.len() - 1])
            }
            Step::DeadEnd => "dead end".to_owned(),
            Step::Solved => {
                self.solutions += 1;
                "solution".to_owned()
            }
            Step::Undone => format!("undo {}", self.path.pop().unwrap_or_default()),
        };
        self.look(state);
        if matches!(step, Step::DeadEnd | Step::Solved) {
            self.consequences.clear();
        }
    }

    fn remark(&mut self, remark: Remark, state: &dyn View) {
        self.knowledge.remark(remark, state);
        self.caption = match remark {
            Remark::Refuted => {
                self.path.clear();
                self.caption = "no solution, before any guess".to_owned();
                return;
            }
            Remark::Jumped { guesses } => {
                let place = self.path.last().map_or("the start", String::as_str);
                let noun = if guesses == 1 { "guess" } else { "guesses" };
                format!("jump back over {guesses} {noun} to {place}")
            }
            Remark::Restarted => "start over".to_owned(),
            // A problem that is only posed may have nothing to show.
            _ => return,
        };
        self.look(state);
    }

    fn next_instance(&mut self, source: &str) {
        self.source = Some(source.replace(char::is_control, " "));
    }
}
