//! The graph formats that are not read, and how to convert each.

use backtrail_message::{Message, Remedy, message};

use super::{HashSet, ReadOptions, Result, content, lines};

/// JSON may be one line of any length, and every format has shown itself well before this.
const LONGEST_OPENING: usize = 200;

/// networkx wants GML in ASCII, with no edge twice unless it is a multigraph, and with labels that differ.
const READ_GML: &str = "nx.parse_gml(open(f, encoding='utf-8-sig').read().encode('ascii', 'xmlcharrefreplace').decode()\
                        .replace('[', '[ multigraph 1 ', 1), label=None); L = nx.get_node_attributes(G, 'label'); \
                        G = nx.relabel_nodes(G, L if len(set(L.values())) == len(G) else {})";
const WITH_GRAPHVIZ: &str = r#"convert it with Graphviz: gvpr 'BEGIN{print("source\ttarget\tdirected\tweight")} N{print($.name, "\t")} E{print($.tail.name, "\t", $.head.name, "\t", isDirect($G), "\t", hasAttr($, "weight") ? $.weight : "")}' FILE"#;
const AS_CSV: &str = "export the edges as CSV, with the header `source,target`";

/// The way to read a SIF file, whose rows are `vertex relation vertex`.
pub(super) fn sif_remedy() -> Message {
    message!["give ", Remedy::pair("columns", 1, 3), " if each row has one target"]
}

fn refuse_tgf(line: Option<u64>) -> Result<()> {
    let steps =
        "keep only the lines below the `#`, add a line with the number of each vertex that has no edge";
    refuse!(line, "TGF is not read; {steps}, and give "; Remedy::word("format", "edges"))
}

fn with_networkx(read: &str) -> Message {
    let graph = "dict(directed=G.is_directed(), nodes=list(G), edges=list(G.edges(data=True)))";
    let program = format!("import json, networkx as nx; f = 'FILE'; G = {read}; print(json.dumps({graph}))");
    format!("convert it to JSON with: python -c \"{program}\"").into()
}

/// The format that announces itself in the first `lines` of the `text`, and how to convert it. networkx is not asked
/// where it would lose edges or directions.
fn announced(lines: &[String], text: &str) -> Option<(&'static str, Message)> {
    let (first, all) = (lines.first()?, lines.join(" "));
    let begins = |prefixes: &[&str]| prefixes.iter().any(|prefix| all.starts_with(prefix));
    let has = |mark: &str| text.to_lowercase().contains(mark);
    // `graph g {`, but not Python's `graph = {` or an edge from `graph` with networkx's attributes.
    let has_brace = all.contains('{') && !["= {", "={", "{}", "{'"].iter().any(|sign| first.contains(sign));
    // nauty's formats have a mark, and then only the characters into which they pack their bits.
    let is_packed = first.len() > 1 && first.bytes().skip(1).all(|byte| (b'?'..=b'~').contains(&byte));
    let is_dot = begins(&["/*"]) || begins(&["graph", "digraph", "strict "]) && has_brace;
    let is_gml = begins(&["graph", "creator"]) && (all.contains("graph [") || all.contains("graph["));
    let is_pajek = begins(&["*vertices", "*network"]);
    let is_mixed = || has("*edgeslist") || has("*arcslist") || has("*edges") && has("*arcs");
    let is_sparse6 = begins(&[">>sparse6<<"]) || begins(&[":"]) && is_packed;
    let is_digraph6 = begins(&[">>digraph6<<"]) || begins(&["&"]) && is_packed && lines.len() == 1;
    let as_counted =
        message!["delete `*Vertices` and `*Edges`, and give ", Remedy::word("format", "counted")];
    let formats = [
        ("DOT", is_dot && text.matches('{').count() > 1, WITH_GRAPHVIZ.into()),
        ("DOT", is_dot, with_networkx("nx.nx_pydot.read_dot(f)")),
        ("GML", is_gml, with_networkx(READ_GML)),
        ("Pajek", is_pajek && is_mixed(), AS_CSV.into()),
        ("Pajek", is_pajek && lines.get(1).is_some_and(|own| own.starts_with("*edges")), as_counted),
        ("Pajek", is_pajek, with_networkx("nx.read_pajek(f)")),
        ("GEXF", begins(&["<"]) && all.contains("<gexf"), with_networkx("nx.read_gexf(f)")),
        ("GraphML or other XML", begins(&["<?xml", "<graphml", "<!"]), with_networkx("nx.read_graphml(f)")),
        ("LEDA", begins(&["leda.graph"]), with_networkx("nx.read_leda(f)")),
        ("sparse6", is_sparse6, with_networkx("nx.read_sparse6(f)")),
        ("digraph6", is_digraph6, AS_CSV.into()),
        ("GDF", begins(&["nodedef>"]), AS_CSV.into()),
        ("UCINET's DL", begins(&["dl n=", "dl n ="]), AS_CSV.into()),
        ("Mermaid", begins(&["flowchart ", "graph td", "graph lr"]) && all.contains("--"), AS_CSV.into()),
    ];
    formats.into_iter().find(|&(_, fits, _)| fits).map(|(format, _, remedy)| (format, remedy))
}

/// The lone `#` of TGF. Above it is a line for each vertex with its number and label, and below are edges between the numbers.
fn tgf_mark(text: &str) -> Option<u64> {
    let (middle, _) = lines(text).find(|(_, text)| text.trim() == "#")?;
    let pairs = content(text).map(|(line, text)| (line, Vec::from_iter(text.split_whitespace().take(2))));
    let (vertices, edges): (Vec<_>, Vec<_>) = pairs.partition(|&(line, _)| line < middle);
    let ids: HashSet<&str> = vertices.iter().map(|(_, row)| row[0]).collect();
    let has_labels = vertices.iter().all(|(_, row)| row[1..].iter().all(|label| !ids.contains(label)));
    let joins_ids = edges.iter().all(|(_, row)| row.len() == 2 && row.iter().all(|end| ids.contains(end)));
    (ids.len() == vertices.len() && has_labels && !edges.is_empty() && joins_ids).then_some(middle)
}

pub(super) fn refuse(file: &str, text: &str, options: &ReadOptions) -> Result<()> {
    // These two look so like lists of names that a setting overrules the signs of them.
    match file.to_lowercase().trim_end_matches(".gz").rsplit('.').next().filter(|_| file.contains('.')) {
        _ if !options.is_open() => {}
        Some("sif") => refuse!(None, "SIF is not read as such; "; sif_remedy()),
        Some("tgf") => refuse_tgf(None)?,
        _ if text.contains('#') && tgf_mark(text).is_some() => refuse_tgf(tgf_mark(text))?,
        _ => {}
    }
    let opening =
        |(_, text): (_, &str)| String::from_iter(text.trim().chars().take(LONGEST_OPENING)).to_lowercase();
    let first_lines = Vec::from_iter(content(text).take(3).map(opening));
    let Some((format, remedy)) = announced(&first_lines, text) else { return Ok(()) };
    refuse!(content(text).next().map(|(line, _)| line), "{format} is not read; "; remedy)
}
