//! DIMACS graphs, and those of the PACE challenges, which leave out the `e` before each edge.

use super::{vertex, whole_number, words};
use crate::graph::read::{Builder, Line, Result, Way, check_size, content, excerpt};

const DIMACS_KINDS: [&str; 4] = ["edge", "edges", "col", "sp"];
const PACE_KINDS: [&str; 7] = ["tw", "td", "tdp", "tww", "ds", "vc", "cep"];
const EXPECTED: &str = "the header must read `p edge VERTICES EDGES`";

struct DimacsHeader {
    line: u64,
    vertices: usize,
    edges: usize,
    is_pace: bool,
}

fn statements(text: &str) -> impl Iterator<Item = Line<'_>> {
    content(text).filter(|(_, text)| words(text).next().is_some_and(|first| !first.starts_with(['c', 'C'])))
}

/// Whether the lines start with an edge, or have a header after at most a title of two.
pub(crate) fn fits(text: &str) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    statements(text).take(3).enumerate().any(|(index, (_, text))| {
        match Vec::from_iter(words(text).take(5))[..] {
            ["p" | "P", kind, _, ..] if DIMACS_KINDS.contains(&kind.to_lowercase().as_str()) => true,
            ["p" | "P", kind, vertices, edges, ..] => {
                kind.len() > 1 && !is_number(kind) && is_number(vertices) && is_number(edges)
            }
            ["e" | "E", from, to] => index == 0 && is_number(from) && is_number(to),
            _ => false,
        }
    })
}

fn header<'a>(statements: impl Iterator<Item = Line<'a>>, builder: &mut Builder<'_>) -> Result<DimacsHeader> {
    for (line, text) in statements {
        match Vec::from_iter(words(&text.to_ascii_lowercase()))[..] {
            ["p", kind, vertices, edges] if DIMACS_KINDS.contains(&kind) || PACE_KINDS.contains(&kind) => {
                let (vertices, edges) = (whole_number(line, vertices)?, whole_number(line, edges)?);
                check_size(line, vertices, edges)?;
                return Ok(DimacsHeader { line, vertices, edges, is_pace: PACE_KINDS.contains(&kind) });
            }
            ["p", "cnf", ..] => {
                refuse!(line, "this is a formula, for `backtrail sat`; for a graph, {EXPECTED}")
            }
            ["p", kind, _, _, ..] if !DIMACS_KINDS.contains(&kind) => {
                let kind = excerpt(&format!("p {kind}"));
                refuse!(
                    line,
                    "{kind} is a kind of DIMACS problem that is not read; to use its edges alone, {EXPECTED}"
                )
            }
            ["p", ..] => refuse!(line, "{EXPECTED}"),
            ["e" | "a", from, ..] if whole_number(line, from).is_ok() => {
                refuse!(line, "an edge comes before the header; start with `p edge VERTICES EDGES`")
            }
            _ => builder.skip_title(line, text),
        }
    }
    refuse!(None, "there is no header; start with `p edge VERTICES EDGES`")
}

pub(crate) fn read(builder: &mut Builder<'_>) -> Result<&'static str> {
    let mut statements = statements(builder.text);
    let DimacsHeader { line: header_line, vertices, edges, is_pace } = header(&mut statements, builder)?;
    builder.number_vertices(1, vertices);
    let (mut listed, mut loops, mut latest, mut is_sorted) = (0, 0, 0, true);
    for (line, text) in statements {
        let (from, to, rest, way) = match &Vec::from_iter(words(text))[..] {
            ["p" | "P", ..] => refuse!(line, "this is a second header; give each graph a file of its own"),
            &[from, to] if is_pace => (from, to, None, Way::Unstated),
            &["e" | "E", from, to, ref rest @ ..] if rest.len() < 2 => {
                (from, to, rest.first().copied(), Way::Unstated)
            }
            &["a" | "A", from, to, ref rest @ ..] if rest.len() < 2 => {
                (from, to, rest.first().copied(), Way::Forward)
            }
            // The weights and the places of vertices change no colouring and no route.
            ["n" | "N" | "v" | "V" | "d" | "D" | "x" | "X", ..] => continue,
            _ => {
                let form = if is_pace { "FROM TO" } else { "e FROM TO" };
                refuse!(line, "{} is not an edge; write `{form}`, or start a comment with `c`", excerpt(text))
            }
        };
        let (from, to) = (vertex(line, from, vertices)?, vertex(line, to, vertices)?);
        builder.edge(line, (from, to), way, rest.map(|weight| ("weight", weight)))?;
        listed += 1;
        loops += usize::from(from == to);
        is_sorted &= from >= std::mem::replace(&mut latest, from);
    }
    // Published files may leave loops out of the count, or count once what they list both ways. Some count twice what
    // they list once, and only a list that runs in order up to the last vertex tells those from half a file.
    let is_counted_twice = edges == 2 * listed && is_sorted && latest + 1 == vertices;
    if is_pace || !(listed - loops == edges || listed == 2 * edges || is_counted_twice) {
        builder.check_count(header_line, edges, listed, "edges")?;
    }
    Ok(if is_pace { "a PACE graph" } else { "a DIMACS graph" })
}
