//! graph6: the number of vertices, then a bit for each pair of them, six bits to a character.

use crate::graph::read::builder::{Builder, Way, check_size};
use crate::graph::read::source::Line;
use crate::graph::read::{Result, fault, no_graph};

const HEADER: &str = ">>graph6<<";
/// The character whose six bits are all 0, and the one whose bits are all 1.
const ZERO: u8 = b'?';
const FULL: u8 = b'~';

/// The number of vertices, and the characters that hold the edges.
fn split(text: &str) -> Option<(usize, &[u8])> {
    let bytes = text.trim().trim_start_matches(HEADER).as_bytes();
    if !bytes.iter().all(|byte| (ZERO..=FULL).contains(byte)) {
        return None;
    }
    let (size, edges) = match bytes {
        [FULL, FULL, rest @ ..] => rest.split_at_checked(6)?,
        [FULL, rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    Some((size.iter().fold(0, |size: usize, byte| size.saturating_mul(64) | usize::from(byte - ZERO)), edges))
}

fn characters_for(vertices: usize) -> usize {
    (vertices.saturating_mul(vertices.saturating_sub(1)) / 2).div_ceil(6)
}

/// Whether there is the header, or every line is a code: of the right length, or else like no name.
pub(crate) fn fits(content: &[&Line]) -> bool {
    let is_code = |line: &&Line| {
        split(&line.text).is_some_and(|(vertices, edges)| {
            edges.len() == characters_for(vertices)
                || edges.iter().any(|byte| b"?@^~".contains(byte)) && content.len() == 1
        })
    };
    content
        .first()
        .is_some_and(|first| first.text.trim_start().starts_with(HEADER) || content.iter().all(is_code))
}

pub(crate) fn read(lines: &[Line], builder: &mut Builder) -> Result<String> {
    let mut codes = lines.iter().filter(|line| !line.is_blank_or_comment() && line.text.trim() != HEADER);
    let Line { number: line, text } = codes.next().ok_or_else(no_graph)?;
    if let Some(second) = codes.next() {
        return Err(fault(second.number, "this is a second graph6 graph; give each graph a file of its own"));
    }
    let (vertices, edges) = split(text)
        .ok_or_else(|| fault(*line, "graph6 has only the characters from `?` to `~`; copy it again"))?;
    check_size(*line, vertices, 0)?;
    if edges.len() != characters_for(vertices) {
        let lengths =
            format!("{} characters of edges, but there are {}", characters_for(vertices), edges.len());
        return Err(fault(
            *line,
            format!("graph6 for {vertices} vertices has {lengths}; check that it is whole"),
        ));
    }
    builder.number_vertices(0, vertices);
    let pairs = (1..vertices).flat_map(|to| (0..to).map(move |from| (from, to)));
    let bits = edges.iter().flat_map(|byte| (0..6).rev().map(move |place| (byte - ZERO) >> place & 1 == 1));
    for (pair, _) in pairs.zip(bits).filter(|&(_, is_edge)| is_edge) {
        builder.edge(*line, pair, Way::Both)?;
    }
    Ok("a graph6 graph".to_owned())
}
