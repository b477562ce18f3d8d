//! Recording a search step by step, to replay in a browser.

use backtrail_engine::{Arrangement, Diagram, Observer, Remark, Step, View};
use backtrail_io::text::escape::markup;
use serde_json::{Value, json};

use super::Scene;
use super::tiles::{SpotRole, Tile};
use crate::THEME;

/// An [`Observer`] that records the first steps of a search as a self-contained web page.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    scene: Scene,
    /// A JSON array for each recorded step, each followed by a comma.
    frames: String,
    recorded: u64,
    seen: u64,
    /// What the page has been told of the diagram. A frame has only what has changed.
    layout: Value,
    tiles: Vec<Tile>,
}

impl Trace {
    /// The most steps that are recorded.
    pub const MAX_STEPS: u64 = 5000;
    /// Recording also ends once the steps take this much room.
    const MAX_BYTES: usize = 16 << 20;

    /// A recorder that has seen nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The page: the picture beside the tree, with play, step, scrub and speed controls.
    pub fn to_html(&self, title: &str) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>{THEME}{}</style>\n<h1>{title}</h1>\n{}\
             <script>const total = {}, frames = [\n{}];\n{}{}</script>\n</html>\n",
            include_str!("player/player.css"),
            include_str!("player/player.html"),
            self.seen,
            self.frames,
            include_str!("player/diagram.js"),
            include_str!("player/player.js"),
            title = markup(title),
        )
    }

    fn has_room(&self) -> bool {
        self.recorded < Self::MAX_STEPS && self.frames.len() < Self::MAX_BYTES
    }

    fn record(&mut self, kind: &str) {
        let Scene { path, caption, consequences, picture, diagram, .. } = &self.scene;
        let (layout, tiles) = (diagram.as_ref().map_or(Value::Null, layout_of), self.scene.tiles());
        let is_new = layout != self.layout || kind == "start";
        let changed = tiles.iter().enumerate().filter(|&(spot, tile)| is_new || self.tiles[spot] != *tile);
        let frame = json!([
            kind,
            path.last().filter(|_| kind == "try").map_or("", String::as_str),
            if consequences.is_empty() { caption.clone() } else { format!("{caption}: {consequences}") },
            if diagram.is_some() { "" } else { picture },
            is_new.then_some([&layout]),
            changed.map(describe).collect::<Value>(),
        ]);
        // No text may end the page's script.
        self.frames += &format!("{frame},\n").replace('<', "\\u003c");
        (self.layout, self.tiles, self.recorded) = (layout, tiles, self.recorded + 1);
    }
}

fn layout_of(diagram: &Diagram) -> Value {
    let (spots, values) = (diagram.spots.len(), &diagram.value_names);
    match &diagram.arrangement {
        Arrangement::Board { columns, boxes } => {
            json!({ "spots": spots, "values": values, "columns": columns, "boxes": boxes })
        }
        Arrangement::Graph { names, edges } => {
            json!({ "spots": spots, "values": values, "names": names, "edges": edges })
        }
    }
}

fn describe((spot, tile): (usize, &Tile)) -> Value {
    let role = match tile.role {
        SpotRole::Given => "given",
        SpotRole::Guess => "guess",
        SpotRole::Forced => "forced",
        SpotRole::Open | SpotRole::Colour(_) => "open",
        SpotRole::Out => "out",
        SpotRole::Failed => "failed",
        SpotRole::Wall => "wall",
        SpotRole::Route => "route",
    };
    json!([spot, role, tile.text, tile.value, tile.left, tile.lost, u8::from(tile.is_new)])
}

impl Observer for Trace {
    fn step(&mut self, step: Step, state: &dyn View) {
        self.seen += 1;
        if self.has_room() {
            self.scene.step(step, state);
            self.record(match step {
                Step::Started => "start",
                Step::Assigned { .. } => "try",
                Step::DeadEnd => "dead",
                Step::Solved => "solved",
                Step::Undone => "undo",
            });
        }
    }

    fn remark(&mut self, remark: Remark, state: &dyn View) {
        let kind = match remark {
            Remark::Jumped { .. } => Some("jump"),
            Remark::Restarted => Some("restart"),
            _ => None,
        };
        self.seen += u64::from(kind.is_some());
        if self.has_room() {
            self.scene.remark(remark, state);
            if let Some(kind) = kind {
                self.record(kind);
            }
        }
    }

    fn next_instance(&mut self, source: &str) {
        self.scene.next_instance(source);
    }
}
