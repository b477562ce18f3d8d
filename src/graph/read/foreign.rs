//! The graph formats that are not read, and how to convert each.

use std::collections::HashSet;

use super::{ReadOptions, Result, content, lines};

/// The way to read a SIF file, whose rows are `vertex relation vertex`.
pub(super) const SIF_REMEDY: &str = "give `.columns(1,3)` if each row has one target";
const TGF_REFUSAL: &str = "TGF is not read; keep only the lines below the `#`, add a line with the number of each \
                           vertex that has no edge, and give `.format(edges)`";
/// JSON may be one line of any length, and every format has shown itself well before this.
const LONGEST_OPENING: usize = 200;

/// networkx wants GML in ASCII, with no edge twice unless it is a multigraph, and with labels that differ.
const READ_GML: &str = "nx.parse_gml(open(f, encoding='utf-8-sig').read().encode('ascii', 'xmlcharrefreplace').decode()\
                        .replace('[', '[ multigraph 1 ', 1), label=None); L = nx.get_node_attributes(G, 'label'); \
                        G = nx.relabel_nodes(G, L if len(set(L.values())) == len(G) else {})";
const DOT_TO_CSV: &str = r#"BEGIN{print("source\ttarget\tdirected\tweight")} N{print($.name, "\t")} E{print($.tail.name, "\t", $.head.name, "\t", isDirect($G), "\t", hasAttr($, "weight") ? $.weight : "")}"#;
const AS_CSV: &str = "export the edges as CSV, with the header `source,target`";

/// The format that announces itself in these first lines.
fn announced(lines: &[String]) -> Option<&'static str> {
    let (first, all) = (lines.first()?, lines.join(" "));
    let begins = |prefixes: &[&str]| prefixes.iter().any(|prefix| all.starts_with(prefix));
    // `graph g {`, but not Python's `graph = {` or an edge from `graph` with networkx's attributes.
    let has_brace = all.contains('{') && !["= {", "={", "{}", "{'"].iter().any(|sign| first.contains(sign));
    // nauty's formats have a mark, and then only the characters into which they pack their bits.
    let is_packed = first.len() > 1 && first.bytes().skip(1).all(|byte| (b'?'..=b'~').contains(&byte));
    let formats = [
        ("DOT", begins(&["/*"]) || begins(&["graph", "digraph", "strict "]) && has_brace),
        ("GML", begins(&["graph", "creator"]) && (all.contains("graph [") || all.contains("graph["))),
        ("Pajek", begins(&["*vertices", "*network"])),
        ("GEXF", begins(&["<"]) && all.contains("<gexf")),
        ("GraphML or other XML", begins(&["<?xml", "<graphml", "<!"])),
        ("LEDA", begins(&["leda.graph"])),
        ("sparse6", begins(&[">>sparse6<<"]) || begins(&[":"]) && is_packed),
        ("digraph6", begins(&[">>digraph6<<"]) || begins(&["&"]) && is_packed && lines.len() == 1),
        ("GDF", begins(&["nodedef>"])),
        ("UCINET's DL", begins(&["dl n=", "dl n ="])),
        ("Mermaid", begins(&["flowchart ", "graph td", "graph lr"]) && all.contains("--")),
    ];
    formats.into_iter().find(|&(_, fits)| fits).map(|(format, _)| format)
}

/// How to convert this text, which is in lower case. networkx is not asked where it would lose edges or directions.
fn remedy(format: &str, text: &str) -> String {
    let has = |mark: &str| text.contains(mark);
    let has_no_labels = content(text).nth(1).is_some_and(|(_, second)| second.starts_with("*edges"));
    let read = match format {
        "DOT" if text.matches('{').count() > 1 => {
            return format!("convert it with Graphviz: gvpr '{DOT_TO_CSV}' FILE");
        }
        "DOT" => "nx.nx_pydot.read_dot(f)",
        "GML" => READ_GML,
        "Pajek" if has("*edgeslist") || has("*arcslist") || has("*edges") && has("*arcs") => {
            return AS_CSV.into();
        }
        "Pajek" if has_no_labels => {
            return "delete `*Vertices` and `*Edges`, and give `.format(counted)`".into();
        }
        "Pajek" => "nx.read_pajek(f)",
        "GEXF" => "nx.read_gexf(f)",
        "GraphML or other XML" => "nx.read_graphml(f)",
        "LEDA" => "nx.read_leda(f)",
        "sparse6" => "nx.read_sparse6(f)",
        _ => return AS_CSV.into(),
    };
    let graph = "dict(directed=G.is_directed(), nodes=list(G), edges=list(G.edges(data=True)))";
    let program = format!("import json, networkx as nx; f = 'FILE'; G = {read}; print(json.dumps({graph}))");
    format!("convert it to JSON with: python -c \"{program}\"")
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
        Some("sif") => refuse!(None, "SIF is not read as such; {SIF_REMEDY}"),
        Some("tgf") => refuse!(None, "{TGF_REFUSAL}"),
        _ if text.contains('#') && tgf_mark(text).is_some() => refuse!(tgf_mark(text), "{TGF_REFUSAL}"),
        _ => {}
    }
    let opening =
        |(_, text): (_, &str)| String::from_iter(text.trim().chars().take(LONGEST_OPENING)).to_lowercase();
    let Some(format) = announced(&Vec::from_iter(content(text).take(3).map(opening))) else { return Ok(()) };
    let line = content(text).next().map(|(line, _)| line);
    refuse!(line, "{format} is not read; {}", remedy(format, &text.to_lowercase()))
}
