//! Recording a search tree of any size in bounded memory.

use backtrail_engine::{Observer, Step, View};

/// When this many nodes are stored, the deepest levels are forgotten. Their ancestors still count them.
const MAX_STORED: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub(super) struct RecordedNode {
    pub depth: usize,
    pub label: String,
    /// The step that ended the search at this node, if one did.
    pub end: Option<Step>,
    /// The nodes below this one, and the solutions at or below it. While it is on the path, the totals at its start.
    pub below: u64,
    pub solutions: u64,
    /// Whether the nodes below it are left out.
    pub is_folded: bool,
}

/// An [`Observer`] that records the search tree, to draw as SVG or DOT.
///
/// ```
/// use std::sync::{Arc, Mutex};
///
/// use backtrail::Search;
/// use backtrail::lab::Tree;
/// use backtrail::problems::queens::Queens;
///
/// let tree = Arc::new(Mutex::new(Tree::new()));
/// Search::new().observer(tree.clone()).count(&Queens::new(4)?).answer()?;
/// assert!(tree.lock().unwrap().to_svg(100).contains("r2=c4"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    /// In the order of search. Depth 0 is a root above all the searches, whose own roots are at depth 1.
    nodes: Vec<RecordedNode>,
    /// The indices of the stored nodes on the current path.
    path: Vec<usize>,
    depth: usize,
    max_depth: usize,
    searches: u64,
    /// The assignments and solutions seen in all.
    totals: (u64, u64),
}

impl Default for Tree {
    fn default() -> Self {
        Self::new()
    }
}

impl Tree {
    /// A recorder that has seen nothing yet.
    pub fn new() -> Self {
        Self {
            nodes: vec![RecordedNode::default()],
            path: vec![0],
            depth: 0,
            max_depth: usize::MAX,
            searches: 0,
            totals: (0, 0),
        }
    }

    fn descend(&mut self, label: impl FnOnce() -> String) {
        if self.nodes.len() == MAX_STORED {
            self.max_depth = depth_within(&self.nodes, MAX_STORED / 2);
            self.nodes.retain(|node| node.depth <= self.max_depth);
            self.path.truncate(self.max_depth + 1);
            // The path is the last node at each of its depths.
            for (index, node) in self.nodes.iter().enumerate() {
                if let Some(on_path) = self.path.get_mut(node.depth) {
                    *on_path = index;
                }
            }
        }
        self.depth += 1;
        if self.depth <= self.max_depth {
            self.path.push(self.nodes.len());
            let (below, solutions) = self.totals;
            let (depth, label) = (self.depth, label());
            self.nodes.push(RecordedNode { depth, label, below, solutions, ..RecordedNode::default() });
        }
    }

    /// Climbs until `depth` nodes are left on the path.
    fn climb_to(&mut self, depth: usize) {
        for index in self.path.drain(depth.min(self.path.len())..) {
            let node = &mut self.nodes[index];
            (node.below, node.solutions) = (self.totals.0 - node.below, self.totals.1 - node.solutions);
        }
        self.depth = depth.saturating_sub(1);
    }

    /// At most `cap` nodes, and the root: whole levels from the top, then as many more families as fit, those
    /// with solutions first.
    pub(super) fn folded(&self, cap: usize) -> Vec<RecordedNode> {
        let mut tree = self.clone();
        tree.climb_to(0);
        let mut nodes = tree.nodes;
        if self.searches == 1 && nodes.len() > 1 {
            nodes.remove(0);
            nodes.iter_mut().for_each(|node| node.depth -= 1);
        }
        let mut children = vec![Vec::new(); nodes.len()];
        parents(&nodes).enumerate().skip(1).for_each(|(index, parent)| children[parent].push(index));

        let mut is_shown: Vec<bool> = (0..nodes.len()).map(|index| index == 0).collect();
        let (mut level, mut room) = (vec![0], cap);
        while !level.is_empty() {
            level.sort_by_key(|&index| nodes[index].solutions == 0);
            for index in std::mem::take(&mut level) {
                let family = &children[index];
                nodes[index].is_folded = nodes[index].below > 0 && (family.is_empty() || family.len() > room);
                if family.len() <= room {
                    room -= family.len();
                    family.iter().for_each(|&child| is_shown[child] = true);
                    level.extend(family);
                }
            }
        }
        nodes.into_iter().zip(is_shown).filter_map(|(node, is_shown)| is_shown.then_some(node)).collect()
    }
}

/// The greatest depth down to which there are at most `room` nodes.
fn depth_within(nodes: &[RecordedNode], room: usize) -> usize {
    let mut depths: Vec<usize> = nodes.iter().map(|node| node.depth).collect();
    depths.select_nth_unstable(room).1.saturating_sub(1)
}

/// The index of each node's parent; the root is its own.
pub(super) fn parents(nodes: &[RecordedNode]) -> impl Iterator<Item = usize> {
    let mut path = Vec::new();
    nodes.iter().enumerate().map(move |(index, node)| {
        path.truncate(node.depth);
        let parent = path.last().copied().unwrap_or(0);
        path.push(index);
        parent
    })
}

impl Observer for Tree {
    fn step(&mut self, step: Step, state: &dyn View) {
        match step {
            Step::Started => {
                self.climb_to(1);
                self.searches += 1;
                let number = self.searches;
                self.descend(|| format!("search {number}"));
            }
            Step::Assigned { aspect, value } => {
                self.totals.0 += 1;
                self.descend(|| state.label(aspect, value));
            }
            Step::Undone => self.climb_to(self.depth),
            Step::DeadEnd | Step::Solved => {
                self.totals.1 += u64::from(step == Step::Solved);
                if let Some(&index) = self.path.get(self.depth) {
                    self.nodes[index].end = Some(step);
                }
            }
        }
    }
}
