//! The graph formats that are not read, and how to convert each.

use super::source::Line;
use super::{Fault, Result, fault};

/// The way to read a SIF file, whose rows are `vertex relation vertex`.
pub(super) const SIF_REMEDY: &str = "give --columns 1,3 if each row has one target";

fn convert(line: u64, format: &str, networkx_reader: &str) -> Fault {
    let command = format!(
        "python -c \"import json, networkx as nx; print(json.dumps(nx.node_link_data(nx.{networkx_reader}('FILE'))))\""
    );
    fault(line, format!("{format} is not read; convert it to JSON with: {command}"))
}

fn export(line: u64, format: &str) -> Fault {
    fault(line, format!("{format} is not read; export the edges as CSV, with the header `source,target`"))
}

/// Refuses the formats that look just like lists of names, so that only the file's name gives them away.
pub(super) fn refuse_extension(file: &str) -> Result<()> {
    let file = file.to_lowercase();
    match file.trim_end_matches(".gz").rsplit_once('.') {
        Some((_, "sif")) => Err(fault(None, format!("SIF is not read as such; {SIF_REMEDY}"))),
        Some((_, "tgf")) => Err(fault(
            None,
            "TGF is not read; keep only the lines below the `#`, and give --input-format edges",
        )),
        _ => Ok(()),
    }
}

/// Refuses the formats that announce themselves in their first lines of `content`.
pub(super) fn refuse_content(content: &[&Line]) -> Result<()> {
    const LONGEST_OPENING: usize = 200;
    let Some(line) = content.first().map(|first| first.number) else { return Ok(()) };
    let start =
        |line: &&Line| line.text.trim().chars().take(LONGEST_OPENING).collect::<String>().to_lowercase();
    let starts: Vec<String> = content.iter().take(3).map(start).collect();
    let (first, opening) = (starts[0].as_str(), starts.join(" "));
    let begins = |prefixes: &[&str]| prefixes.iter().any(|prefix| first.starts_with(prefix));
    let has_dot_brace = first.contains('{')
        && !first.split('{').next().is_some_and(|name| name.contains('='))
        && !first.contains("{}")
        && !first.contains("{'")
        || starts.get(1).is_some_and(|second| second.starts_with('{'));

    Err(
        if ["graph [", "graph["].iter().any(|mark| opening.contains(mark))
            && begins(&["graph", "creator"])
            && !has_dot_brace
        {
            convert(line, "GML", "read_gml")
        } else if begins(&["graph", "digraph", "strict ", "/*"]) && has_dot_brace || begins(&["/*"]) {
            convert(line, "DOT", "nx_pydot.read_dot")
        } else if begins(&["*vertices", "*network"]) {
            convert(line, "Pajek", "read_pajek")
        } else if begins(&["<"]) && opening.contains("<gexf") {
            convert(line, "GEXF", "read_gexf")
        } else if begins(&["<?xml", "<graphml", "<!"]) {
            convert(line, "GraphML, like other XML,", "read_graphml")
        } else if begins(&["leda.graph"]) {
            convert(line, "LEDA", "read_leda")
        } else if begins(&[">>sparse6<<"]) || begins(&[":"]) && is_packed(&first[1..]) {
            convert(line, "sparse6", "read_sparse6")
        } else if begins(&[">>digraph6<<"]) || begins(&["&"]) && is_packed(&first[1..]) && content.len() == 1
        {
            export(line, "digraph6")
        } else if begins(&["nodedef>"]) {
            export(line, "GDF")
        } else if begins(&["dl n=", "dl n ="]) {
            export(line, "UCINET's DL")
        } else if begins(&["flowchart ", "graph td", "graph lr"]) && opening.contains("--") {
            export(line, "Mermaid")
        } else {
            return Ok(());
        },
    )
}

/// Whether the text has only the characters into which nauty's formats pack their bits.
fn is_packed(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| (b'?'..=b'~').contains(&byte))
}
