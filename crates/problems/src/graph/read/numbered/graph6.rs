//! graph6: the number of vertices, then a bit for each pair of them, six bits to a character.

use crate::graph::read::{Builder, NO_FIELDS, Result, Way, check_size, content, no_graph};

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
pub(crate) fn fits(text: &str) -> bool {
    let head: Vec<&str> = content(text).take(3).map(|(_, text)| text.trim()).collect();
    let is_odd = |edges: &[u8]| head.len() == 1 && edges.iter().any(|byte| b"?@^~".contains(byte));
    let is_code = |code: &&str| {
        split(code).is_some_and(|(size, edges)| edges.len() == characters_for(size) || is_odd(edges))
    };
    head.first().is_some_and(|first| first.starts_with(HEADER) || head.iter().all(is_code))
}

pub(crate) fn read(builder: &mut Builder<'_>) -> Result<&'static str> {
    let mut codes = content(builder.text).filter(|(_, text)| text.trim() != HEADER);
    let (line, text) = codes.next().ok_or_else(no_graph)?;
    if let Some((line, _)) = codes.next() {
        refuse!(line, "this is a second graph6 graph; give each graph a file of its own");
    }
    let Some((vertices, edges)) = split(text) else {
        refuse!(line, "graph6 has only the characters from `?` to `~`; copy it again");
    };
    check_size(line, vertices, 0)?;
    let (needed, found) = (characters_for(vertices), edges.len());
    if found != needed {
        refuse!(line, "graph6 calls for {needed} characters of edges, not {found}; check that it is whole");
    }
    builder.number_vertices(0, vertices);
    let pairs = (1..vertices).flat_map(|to| (0..to).map(move |from| (from, to)));
    let bits = edges.iter().flat_map(|byte| (0..6).rev().map(move |place| (byte - ZERO) >> place & 1 == 1));
    for (pair, _) in pairs.zip(bits).filter(|&(_, is_edge)| is_edge) {
        builder.edge(line, pair, Way::Both, NO_FIELDS)?;
    }
    Ok("a graph6 graph")
}
