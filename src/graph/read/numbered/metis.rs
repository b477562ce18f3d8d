//! METIS: `VERTICES EDGES [FORMAT [WEIGHTS]]`, then a line of neighbours for each vertex, empty if it has none.

use super::{vertex, whole_number, words, wrong_count};
use crate::graph::read::builder::{Builder, Way, check_size};
use crate::graph::read::source::Line;
use crate::graph::read::{Result, fault, no_graph};

struct Header {
    line: u64,
    vertices: usize,
    edges: usize,
    /// The numbers that come before the neighbours on each line: the vertex's size and weights.
    leading: usize,
    /// The numbers for each neighbour: two if edges have weights.
    stride: usize,
}

impl Header {
    fn neighbours<'a>(&self, line: &'a Line) -> impl Iterator<Item = &'a str> {
        words(&line.text).skip(self.leading).step_by(self.stride)
    }
}

fn is_blank(line: &Line) -> bool {
    words(&line.text).next().is_none()
}

/// The header and the vertices' lines, without comments and the empty lines after the last vertex.
fn split(lines: &[Line]) -> Result<(Header, Vec<&Line>)> {
    let mut lines = lines.iter().filter(|line| !line.text.trim_start().starts_with(['%', '#']));
    let first = lines.find(|line| !is_blank(line)).ok_or_else(no_graph)?;
    let line = first.number;
    let numbers =
        words(&first.text).take(5).map(|word| whole_number(line, word)).collect::<Result<Vec<_>>>()?;
    let expected =
        || fault(line, "a METIS header reads `VERTICES EDGES`, then perhaps a format such as `011`");
    let (vertices, edges, format, weights) = match numbers[..] {
        [vertices, edges] => (vertices, edges, 0, 1),
        [vertices, edges, format] => (vertices, edges, format, 1),
        [vertices, edges, format, weights] => (vertices, edges, format, weights.max(1)),
        _ => return Err(expected()),
    };
    // The format's digits say whether there are vertex sizes, vertex weights and edge weights.
    let digits = [format / 100, format / 10 % 10, format % 10];
    if digits.iter().any(|&digit| digit > 1) {
        return Err(expected());
    }
    let leading = (digits[1] * weights).saturating_add(digits[0]);
    let mut body: Vec<&Line> = lines.collect();
    while body.len() > vertices && body.pop_if(|last| is_blank(last)).is_some() {}
    Ok((Header { line, vertices, edges, leading, stride: 1 + digits[2] }, body))
}

pub(crate) fn has_header(head: &[Line]) -> bool {
    split(head)
        .is_ok_and(|(header, _)| header.vertices > 0 && header.edges / header.vertices <= header.vertices / 2)
}

/// Whether the lines bear out their header. A file with one flaw still does, so that it gets an error and not
/// another reading, unless it looks like an edge list: its rows are all alike, but for names alone.
pub(crate) fn fits(lines: &[Line]) -> bool {
    let Ok((header, body)) = split(lines) else { return false };
    let mut widths =
        lines.iter().filter(|line| !line.is_blank_or_comment()).map(|line| words(&line.text).count());
    let first_width = widths.next();
    if widths.all(|width| width <= 1 || Some(width) == first_width) {
        return adjacency(&header, &body).is_ok();
    }
    let neighbours = || body.iter().flat_map(|line| header.neighbours(line));
    let signs = [
        body.len() == header.vertices,
        neighbours().count() == header.edges.saturating_mul(2),
        neighbours().all(|word| vertex(header.line, word, header.vertices).is_ok()),
    ];
    signs.into_iter().filter(|&holds| holds).count() >= 2
}

/// Each vertex's neighbours, in ascending order.
fn adjacency(header: &Header, body: &[&Line]) -> Result<Vec<Vec<usize>>> {
    check_size(header.line, header.vertices, header.edges)?;
    if body.len() != header.vertices {
        return Err(fault(header.line, wrong_count(header.vertices, body.len(), "vertices")));
    }
    let mut lists = Vec::new();
    for line in body {
        let count =
            words(&line.text).map(|word| whole_number(line.number, word)).collect::<Result<Vec<_>>>()?.len();
        if count.checked_sub(header.leading).is_none_or(|rest| rest % header.stride != 0) {
            return Err(fault(line.number, "a weight that the header calls for is missing; add it"));
        }
        let neighbours = header.neighbours(line).map(|word| vertex(line.number, word, header.vertices));
        let mut list = neighbours.collect::<Result<Vec<_>>>()?;
        list.sort_unstable();
        lists.push(list);
    }
    for (from, list) in lists.iter().enumerate() {
        if let Some(to) = list.iter().find(|&&to| lists[to].binary_search(&from).is_err()) {
            let cause = format!("vertex {} lists {}, but is not on that one's line", from + 1, to + 1);
            return Err(fault(body[from].number, format!("{cause}; list each edge at both ends")));
        }
    }
    let ends: usize = lists.iter().map(Vec::len).sum();
    if ends != 2 * header.edges {
        return Err(fault(header.line, wrong_count(header.edges, ends / 2, "edges")));
    }
    Ok(lists)
}

pub(crate) fn read(lines: &[Line], builder: &mut Builder) -> Result<String> {
    let (header, body) = split(lines)?;
    let lists = adjacency(&header, &body).map_err(|error| {
        fault(
            error.line,
            format!("{}, or if this is not METIS, name its layout with `.format()`", error.message),
        )
    })?;
    builder.number_vertices(1, header.vertices);
    for (from, list) in lists.iter().enumerate() {
        for &to in list.iter().filter(|&&to| to >= from) {
            builder.edge(body[from].number, (from, to), Way::Both)?;
        }
    }
    Ok("a METIS graph".to_owned())
}
