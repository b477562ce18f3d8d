//! The graph formats that are not read, and how to convert each.

use std::collections::HashSet;

use super::source::Line;
use super::{Result, fault};

/// The way to read a SIF file, whose rows are `vertex relation vertex`.
const TGF_REFUSAL: &str = "TGF is not read; keep only the lines below the `#`, and give `.format(edges)`";
pub(super) const SIF_REMEDY: &str = "give `.columns(1,3)` if each row has one target";

/// The start of a file's content, in lower case.
struct Opening {
    lines: Vec<String>,
    joined: String,
}

impl Opening {
    fn begins(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.joined.starts_with(prefix))
    }

    fn has(&self, text: &str) -> bool {
        self.joined.contains(text)
    }

    /// `graph g {`, but not Python's `graph = {` or an edge from `graph` with networkx's attributes.
    fn is_dot(&self) -> bool {
        let has_brace = self.lines[0]
            .split_once('{')
            .is_some_and(|(name, rest)| !name.contains('=') && !rest.starts_with(['}', '\'']))
            || self.lines.get(1).is_some_and(|second| second.starts_with('{'));
        self.begins(&["/*"]) || self.begins(&["graph", "digraph", "strict "]) && has_brace
    }

    fn is_gml(&self) -> bool {
        self.begins(&["graph", "creator"]) && (self.has("graph [") || self.has("graph["))
    }

    fn is_sparse6(&self) -> bool {
        self.begins(&[">>sparse6<<"]) || self.is_packed_after(':')
    }

    fn is_digraph6(&self) -> bool {
        self.begins(&[">>digraph6<<"]) || self.is_packed_after('&') && self.lines.len() == 1
    }

    /// Whether the first line has this mark, then only the characters into which nauty's formats pack their bits.
    fn is_packed_after(&self, mark: char) -> bool {
        let is_packed =
            |code: &str| !code.is_empty() && code.bytes().all(|byte| (b'?'..=b'~').contains(&byte));
        self.lines[0].strip_prefix(mark).is_some_and(is_packed)
    }
}

/// A format's name, the function of networkx that reads it, and how to know it.
type Format = (&'static str, Option<&'static str>, fn(&Opening) -> bool);

const FORMATS: [Format; 11] = [
    ("DOT", Some("nx_pydot.read_dot"), Opening::is_dot),
    ("GML", Some("read_gml"), Opening::is_gml),
    ("Pajek", Some("read_pajek"), |file| file.begins(&["*vertices", "*network"])),
    ("GEXF", Some("read_gexf"), |file| file.begins(&["<"]) && file.has("<gexf")),
    ("GraphML, like other XML,", Some("read_graphml"), |file| file.begins(&["<?xml", "<graphml", "<!"])),
    ("LEDA", Some("read_leda"), |file| file.begins(&["leda.graph"])),
    ("sparse6", Some("read_sparse6"), Opening::is_sparse6),
    ("digraph6", None, Opening::is_digraph6),
    ("GDF", None, |file| file.begins(&["nodedef>"])),
    ("UCINET's DL", None, |file| file.begins(&["dl n=", "dl n ="])),
    ("Mermaid", None, |file| file.begins(&["flowchart ", "graph td", "graph lr"]) && file.has("--")),
];

/// Refuses the formats that look just like lists of names, so that only the file's name gives them away.
pub(super) fn refuse_extension(file: &str) -> Result<()> {
    let file = file.to_lowercase();
    match file.trim_end_matches(".gz").rsplit_once('.') {
        Some((_, "sif")) => Err(fault(None, format!("SIF is not read as such; {SIF_REMEDY}"))),
        Some((_, "tgf")) => Err(fault(None, TGF_REFUSAL)),
        _ => Ok(()),
    }
}

/// Refuses TGF: a line for each vertex with its number and label, a lone `#`, and then edges between the numbers.
pub(super) fn refuse_tgf(lines: &[Line]) -> Result<()> {
    let Some(middle) = lines.iter().position(|line| line.text.trim() == "#") else { return Ok(()) };
    let [vertices, edges] = [&lines[..middle], &lines[middle + 1..]].map(|half| {
        let rows = half.iter().filter(|line| !line.is_blank_or_comment());
        rows.map(|line| line.text.split_whitespace().take(2).collect()).collect::<Vec<Vec<&str>>>()
    });
    let ids: HashSet<&str> = vertices.iter().filter_map(|row| row.first().copied()).collect();
    let has_labels = |row: &Vec<&str>| row.iter().skip(1).all(|label| !ids.contains(label));
    let joins_ids = |row: &Vec<&str>| row.len() == 2 && row.iter().all(|end| ids.contains(end));
    if ids.len() == vertices.len()
        && vertices.iter().all(has_labels)
        && !edges.is_empty()
        && edges.iter().all(joins_ids)
    {
        return Err(fault(lines[middle].number, TGF_REFUSAL));
    }
    Ok(())
}

/// Refuses the formats that announce themselves in their first lines of `content`.
pub(super) fn refuse_content(content: &[&Line]) -> Result<()> {
    // JSON may be one line of any length, and every format has shown itself well before this.
    const LONGEST_OPENING: usize = 200;
    let Some(first) = content.first() else { return Ok(()) };
    let start =
        |line: &&Line| line.text.trim().chars().take(LONGEST_OPENING).collect::<String>().to_lowercase();
    let lines: Vec<String> = content.iter().map(start).collect();
    let opening = Opening { joined: lines.join(" "), lines };
    let Some((format, reader, _)) = FORMATS.iter().find(|(_, _, fits)| fits(&opening)) else { return Ok(()) };
    let remedy = match reader {
        Some(reader) => format!(
            "convert it to JSON with: python -c \"import json, networkx as nx; \
             print(json.dumps(nx.node_link_data(nx.{reader}('FILE'))))\""
        ),
        None => "export the edges as CSV, with the header `source,target`".to_owned(),
    };
    Err(fault(first.number, format!("{format} is not read; {remedy}")))
}
