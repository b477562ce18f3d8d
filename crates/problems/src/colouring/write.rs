//! Writing a colouring. Text counts colours from 1.

use backtrail_io::text::escape;

use crate::graph::Graph;

/// One line for each vertex: its name, a space and its colour.
pub fn to_lines(graph: &Graph, colours: &[usize]) -> String {
    let line = |(vertex, colour)| format!("{} {}\n", graph.name(vertex), colour + 1);
    graph.vertices().zip(colours).map(line).collect()
}

/// One CSV row for each vertex, with no header: the colouring's `number` if it is one of a list, the name and the colour.
pub fn to_csv_rows(graph: &Graph, colours: &[usize], number: Option<u64>) -> String {
    let start = number.map_or(String::new(), |number| format!("{number},"));
    let row = |(vertex, colour)| format!("{start}{},{}\n", escape::csv(graph.name(vertex)), colour + 1);
    graph.vertices().zip(colours).map(row).collect()
}

/// The graph in Graphviz's DOT language, with each vertex filled in its colour and labelled with its number.
pub fn to_dot(graph: &Graph, colours: &[usize]) -> String {
    let mut dot = String::from("graph colouring {\n  node [style=filled];\n");
    for (vertex, colour) in graph.vertices().zip(colours) {
        // Steps of the golden ratio keep any number of hues apart.
        let hue = (*colour as f64 * 0.618_034).fract();
        let label = escape::dot(&format!("{} ({})", graph.name(vertex), colour + 1));
        dot += &format!("  v{vertex} [label={label}, fillcolor=\"{hue:.3} 0.45 1.0\"];\n");
    }
    for from in graph.vertices() {
        let once = graph.neighbours(from).filter(|&to| from < to || !graph.has_edge(to, from));
        dot.extend(once.map(|to| format!("  v{from} -- v{to};\n")));
    }
    dot + "}\n"
}
