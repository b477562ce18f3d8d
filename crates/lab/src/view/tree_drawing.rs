//! Drawing a recorded tree.

use backtrail_engine::Step;
use backtrail_io::text::escape::{dot, markup};

use super::Tree;
use super::tree::{RecordedNode, parents};
use crate::ink::{self, BAD_TEXT, EDGE, GOOD_TEXT, SOFT_TEXT};

const ROW_HEIGHT: usize = 22;
const LETTER_WIDTH: usize = 7;
const MAX_LABEL: usize = 28;

/// What is written at a node, and its style. Each kind has its own sign, so none depends on colour.
fn mark(node: &RecordedNode) -> (String, &'static str) {
    match (node.is_folded, node.solutions, node.end) {
        (true, 0, _) => (format!("▸ {} more", node.below), SOFT_TEXT),
        (true, solutions, _) => (format!("▸ {} more, ✓ {solutions}", node.below), GOOD_TEXT),
        (.., Some(Step::Solved)) => ("✓ solution".to_owned(), GOOD_TEXT),
        (.., Some(_)) => ("✗".to_owned(), BAD_TEXT),
        (.., None) => (String::new(), ""),
    }
}

fn caption(nodes: &[RecordedNode], cap: usize) -> String {
    let folding = if nodes.iter().any(|node| node.is_folded) {
        format!("; ▸ subtree folded to draw at most {cap}")
    } else {
        String::new()
    };
    format!("nodes: {}, solutions: {}; ✗ dead end{folding}", nodes[0].below, nodes[0].solutions)
}

impl Tree {
    /// The tree in Graphviz's DOT language, folded to at most `cap` nodes below the root.
    pub fn to_dot(&self, cap: usize) -> String {
        let nodes = self.folded(cap);
        let mut text = format!("digraph search {{\n  rankdir=LR; label={};\n", dot(&caption(&nodes, cap)));
        for (index, (node, parent)) in nodes.iter().zip(parents(&nodes)).enumerate() {
            let (mark, _) = mark(node);
            let shape = if mark.is_empty() {
                "point"
            } else if node.is_folded {
                "box"
            } else {
                "plain"
            };
            text += &format!("  n{index} [shape={shape}, label={}];\n", dot(&mark));
            if index > 0 {
                text += &format!("  n{parent} -> n{index} [label={}];\n", dot(&node.label));
            }
        }
        text + "}\n"
    }

    /// The tree as a self-contained SVG image, root on the left, folded to at most `cap` nodes below the root.
    pub fn to_svg(&self, cap: usize) -> String {
        let nodes = self.folded(cap);
        let widest = nodes.iter().skip(1).map(|node| node.label.chars().count()).max().unwrap_or(0);
        let column = LETTER_WIDTH * widest.min(MAX_LABEL) + 30;
        // A first child stays on its parent's row; any other node starts a new one.
        let (mut places, mut row, mut body) = (Vec::<(usize, usize)>::new(), 2, String::new());
        for (index, (node, parent)) in nodes.iter().zip(parents(&nodes)).enumerate() {
            row += usize::from(index > parent + 1);
            let (x, y) = (16 + column * node.depth, ROW_HEIGHT * row + 8);
            places.push((x, y));
            if index > 0 {
                let (from_x, from_y) = places[parent];
                let short: String = node.label.chars().take(MAX_LABEL).collect();
                body += &format!("<path {EDGE} d=\"M{from_x} {from_y}V{y}H{x}\"/>");
                body += &format!(
                    "<g><title>{}</title><text x=\"{}\" y=\"{}\">{}</text></g>",
                    markup(&node.label),
                    from_x + 10,
                    y - 4,
                    markup(&short)
                );
            }
            let (mark, style) = mark(node);
            body += &format!(
                "<circle {SOFT_TEXT} cx=\"{x}\" cy=\"{y}\" r=\"2.5\"/><text {style} x=\"{}\" y=\"{}\">{mark}</text>\n",
                x + 7,
                y + 4
            );
        }
        let caption = caption(&nodes, cap);
        let rightmost = places.iter().map(|&(x, _)| x).max().unwrap_or(0);
        let width = (rightmost + 200).max(LETTER_WIDTH * caption.chars().count() + 20);
        let height = ROW_HEIGHT * (row + 1) + 8;
        let body = format!("<text {SOFT_TEXT} x=\"12\" y=\"20\">{caption}</text>\n{body}");
        ink::svg(width as f64, height as f64, "Search tree", &body)
    }
}
