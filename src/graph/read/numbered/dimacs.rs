//! DIMACS graphs, and those of the PACE challenges, which leave out the `e` before each edge.

use super::{vertex, whole_number, words, wrong_count};
use crate::graph::read::builder::{Builder, Way, check_size};
use crate::graph::read::source::{Line, Source};
use crate::graph::read::{Result, fault};
use crate::text::escape::excerpt;

const DIMACS_KINDS: [&str; 4] = ["edge", "edges", "col", "sp"];
const PACE_KINDS: [&str; 7] = ["tw", "td", "tdp", "tww", "ds", "vc", "cep"];

#[derive(Clone, Copy)]
struct Header {
    line: u64,
    vertices: usize,
    edges: usize,
    is_pace: bool,
}

pub(crate) fn is_comment(line: &Line) -> bool {
    words(&line.text).next().is_none_or(|first| first.starts_with(['c', 'C', '#', '%']))
}

/// Whether the lines start with an edge, or have a header after at most a title.
pub(crate) fn is_announced(content: &[&Line]) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    content.iter().filter(|line| !is_comment(line)).enumerate().any(|(index, line)| {
        match words(&line.text).take(5).collect::<Vec<_>>()[..] {
            ["p" | "P", kind, _, ..] if DIMACS_KINDS.contains(&kind.to_lowercase().as_str()) => true,
            ["p" | "P", kind, vertices, edges, ..] => {
                kind.len() > 1 && !is_number(kind) && is_number(vertices) && is_number(edges)
            }
            ["e" | "E", from, to] => index == 0 && is_number(from) && is_number(to),
            _ => false,
        }
    })
}

fn header(line: u64, words: &[&str]) -> Result<Header> {
    const EXPECTED: &str = "the header must read `p edge VERTICES EDGES`";
    match *words {
        [kind, vertices, edges] if DIMACS_KINDS.contains(&kind) || PACE_KINDS.contains(&kind) => {
            let (vertices, edges) = (whole_number(line, vertices)?, whole_number(line, edges)?);
            check_size(line, vertices, edges)?;
            Ok(Header { line, vertices, edges, is_pace: PACE_KINDS.contains(&kind) })
        }
        ["cnf", ..] => {
            Err(fault(line, format!("this is a formula, for `backtrail sat`; for a graph, {EXPECTED}")))
        }
        [kind, _, _, ..] if !DIMACS_KINDS.contains(&kind) => Err(fault(
            line,
            format!(
                "{} is a kind of DIMACS problem that is not read; to use its edges alone, {EXPECTED}",
                excerpt(&format!("p {kind}"))
            ),
        )),
        _ => Err(fault(line, EXPECTED)),
    }
}

pub(crate) fn read(source: &mut Source, builder: &mut Builder) -> Result<String> {
    let (mut known, mut edges) = (None::<Header>, 0);
    while let Some(current) = source.next()? {
        if is_comment(&current) {
            continue;
        }
        let (line, text) = (current.number, current.text.to_ascii_lowercase());
        let words: Vec<&str> = words(&text).collect();
        let Some(Header { vertices, is_pace, .. }) = known else {
            match words[..] {
                ["p", ..] => builder.number_vertices(1, known.insert(header(line, &words[1..])?).vertices),
                ["e" | "a", from, ..] if whole_number(line, from).is_ok() => {
                    return Err(fault(
                        line,
                        "an edge comes before the header; start with `p edge VERTICES EDGES`",
                    ));
                }
                _ => builder.skip_title(line, &current.text),
            }
            continue;
        };
        let (from, to, way) = match words[..] {
            ["p", ..] => {
                return Err(fault(line, "this is a second header; give each graph a file of its own"));
            }
            [from, to] if is_pace => (from, to, Way::Unstated),
            ["e", from, to] | ["e", from, to, _] => (from, to, Way::Unstated),
            ["a", from, to] | ["a", from, to, _] => (from, to, Way::Forward),
            // Vertex weights and geometry mean nothing here.
            ["n" | "v" | "d" | "x", ..] => continue,
            _ => {
                let form = if is_pace { "FROM TO" } else { "e FROM TO" };
                let remedy = format!("write `{form}`, or start a comment with `c`");
                return Err(fault(line, format!("{} is not an edge; {remedy}", excerpt(&current.text))));
            }
        };
        builder.edge(line, (vertex(line, from, vertices)?, vertex(line, to, vertices)?), way)?;
        edges += 1;
    }
    let header =
        known.ok_or_else(|| fault(None, "there is no header; start with `p edge VERTICES EDGES`"))?;
    if header.is_pace && header.edges != edges {
        return Err(fault(header.line, wrong_count(header.edges, edges, "edges")));
    }
    // Published DIMACS files count an edge that is listed both ways as one, or as two.
    if ![edges, 2 * edges].contains(&header.edges) && 2 * header.edges != edges {
        builder.warn(header.line, wrong_count(header.edges, edges, "edges"));
    }
    Ok(if header.is_pace { "a PACE graph" } else { "a DIMACS graph" }.to_owned())
}
