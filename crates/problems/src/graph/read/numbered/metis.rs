//! METIS: `VERTICES EDGES [FORMAT [WEIGHTS]]`, then a line of neighbours for each vertex, empty if it has none.

use backtrail_message::{Message, Remedy, message};

use super::{vertex, whole_number, words};
use crate::graph::read::{
    Builder, HashSet, Line, ReadOptions, Result, Way, check_size, content, is_content, lines, no_graph,
};

fn otherwise() -> Message {
    message!["or if this is not METIS, name its layout with ", Remedy::setting("format")]
}

struct File<'a> {
    header: Line<'a>,
    vertices: usize,
    edges: usize,
    /// The numbers that come before the neighbours on each line: the vertex's size and weights.
    leading: usize,
    /// The numbers for each neighbour: two if edges have weights.
    stride: usize,
    /// The vertices' lines.
    body: Vec<Line<'a>>,
}

fn split(text: &str) -> Result<File<'_>> {
    let is_blank = |(_, text): &Line<'_>| words(text).next().is_none();
    let mut lines = lines(text).filter(|line| is_content(line.1) || is_blank(line));
    let header @ (line, first) = lines.find(|line| !is_blank(line)).ok_or_else(no_graph)?;
    let numbers = words(first).take(5).map(|word| whole_number(line, word)).collect::<Result<Vec<_>>>()?;
    // The format's digits say whether there are vertex sizes, vertex weights and edge weights.
    let (format, weights) = (numbers.get(2).unwrap_or(&0), numbers.get(3).map_or(1, |&count| count.max(1)));
    let digits = [format / 100, format / 10 % 10, format % 10];
    if !(2..=4).contains(&numbers.len()) || digits.iter().any(|&digit| digit > 1) {
        refuse!(line, "a METIS header reads `VERTICES EDGES`, then perhaps a format such as `011`");
    }
    let (vertices, edges, mut body) = (numbers[0], numbers[1], Vec::from_iter(lines));
    while body.len() > vertices && body.pop_if(|last| is_blank(last)).is_some() {}
    let leading = (digits[1] * weights).saturating_add(digits[0]);
    Ok(File { header, vertices, edges, leading, stride: 1 + digits[2], body })
}

/// Whether the lines bear out their header. A file with one flaw still does, so that it gets an error and not
/// another reading, unless it looks like an edge list: its rows are all alike, but for names alone.
pub(crate) fn fits(text: &str) -> bool {
    let is_possible = |file: &File<'_>| file.vertices > 0 && file.edges / file.vertices <= file.vertices / 2;
    let Some(file) = split(text).ok().filter(is_possible) else { return false };
    let width = words(file.header.1).count();
    if content(text).all(|(_, text)| [0, 1, width].contains(&words(text).count())) {
        return file.body.len() == file.vertices
            && read(&mut Builder::new(text, &ReadOptions::new())).is_ok();
    }
    let mut listed = Vec::new();
    for (from, (_, text)) in (1..).zip(&file.body) {
        listed.extend(
            words(text).skip(file.leading).step_by(file.stride).map(|to| (from, to.parse().unwrap_or(0))),
        );
    }
    let arcs: HashSet<(usize, usize)> = listed.iter().copied().collect();
    // Of a file that is cut short, the lines that are left still mention one another.
    let is_whole = |vertex: usize| vertex < file.body.len();
    let mut inner = arcs.iter().filter(|&&(from, to)| is_whole(from) && is_whole(to)).peekable();
    let are_mutual =
        inner.peek().is_some() && inner.all(|&(from, to)| from != to && arcs.contains(&(to, from)));
    let are_vertices = arcs.iter().all(|(_, to)| (1..=file.vertices).contains(to));
    if file.body.len() == file.vertices {
        are_vertices || listed.len() == file.edges.saturating_mul(2)
    } else {
        are_vertices && are_mutual
    }
}

pub(crate) fn read(builder: &mut Builder<'_>) -> Result<&'static str> {
    let File { header: (line, _), vertices, edges, leading, stride, body } = split(builder.text)?;
    check_size(line, vertices, edges)?;
    builder.number_vertices(1, vertices);
    let mut arcs = Vec::new();
    for (from, &(line, text)) in body.iter().enumerate().take(vertices) {
        let words = Vec::from_iter(words(text));
        let Some(neighbours) = words.get(leading..).filter(|rest| rest.len() % stride == 0) else {
            refuse!(line, "a weight that the METIS header calls for is missing; add it, "; otherwise());
        };
        words.iter().try_for_each(|word| whole_number(line, word).map(drop))?;
        for neighbour in neighbours.chunks(stride) {
            arcs.push((from, vertex(line, neighbour[0], vertices)?, neighbour.get(1).copied()));
        }
    }
    if body.len() != vertices || arcs.len() != 2 * edges {
        let listed = format!("{} and {} are listed", body.len(), arcs.len() / 2);
        let cause = format!("the header says {vertices} vertices and {edges} edges, but {listed}");
        refuse!(line, "{cause}; check that the file is whole, "; otherwise());
    }
    arcs.sort_unstable();
    for &(from, to, weight) in &arcs {
        if arcs.binary_search(&(to, from, weight)).is_err() {
            let cause = format!("the edge from {} to {} is not the same at its other end", from + 1, to + 1);
            refuse!(body[from].0, "{cause}; list it at both, "; otherwise());
        } else if from <= to {
            builder.edge(body[from].0, (from, to), Way::Both, weight.map(|weight| ("weight", weight)))?;
        }
    }
    Ok("a METIS graph")
}
