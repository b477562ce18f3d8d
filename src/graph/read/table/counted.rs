//! Edges under a count of the vertices and perhaps of the edges, as textbooks and contests list them.

use super::Row;
use crate::graph::read::builder::{Builder, Way, check_size};
use crate::graph::read::numbered::{whole_number, wrong_count};
use crate::graph::read::{Result, fault};

struct Counts<'a> {
    line: u64,
    vertices: usize,
    edges: Option<usize>,
    body: &'a [Row],
}

fn numbers(row: &Row) -> Option<Vec<usize>> {
    row.filled().map(|cell| cell.parse().ok()).collect()
}

/// Reads `7 6`, `7 7 6`, `7` above `6`, or `7` alone.
fn counts(rows: &[Row]) -> Option<Counts<'_>> {
    let first = rows.first().filter(|first| !first.is_edge)?;
    let (vertices, edges, taken) = match (&numbers(first)?[..], rows.get(1).and_then(numbers).as_deref()) {
        (&[vertices], Some(&[edges])) => (vertices, Some(edges), 2),
        (&[vertices], _) => (vertices, None, 1),
        (&[vertices, edges], _) => (vertices, Some(edges), 1),
        (&[vertices, columns, edges], _) if vertices == columns => (vertices, Some(edges), 1),
        _ => return None,
    };
    Some(Counts { line: first.line, vertices, edges, body: &rows[taken..] })
}

fn ends(row: &Row) -> Result<(usize, usize)> {
    if row.width() < 2 {
        return Err(fault(row.line, "expected the two ends of an edge; add the second"));
    }
    Ok((whole_number(row.line, row.cell(0))?, whole_number(row.line, row.cell(1))?))
}

/// Refuses a first row that could be counts or part of the graph, unless the graph is the same either way.
pub(super) fn refuse_doubt(rows: &[Row], builder: &mut Builder) -> Result<()> {
    let Some(Counts { line, vertices, edges, body }) = counts(rows) else { return Ok(()) };
    if body.is_empty() || edges.is_some_and(|edges| edges != body.len()) {
        return Ok(());
    }
    let Ok(pairs) = body.iter().map(ends).collect::<Result<Vec<_>>>() else { return Ok(()) };
    let mut used: Vec<usize> = pairs.iter().flat_map(|&(from, to)| [from, to]).collect();
    used.sort_unstable();
    used.dedup();
    let are_counts = used.last().is_some_and(|&highest| highest <= vertices)
        || edges.is_none() && vertices == body.len() && !used.contains(&vertices);
    // Under a row of two, rows of three would otherwise pass for adjacency lists.
    let has_weights = body.len() > 1 && body.iter().all(|row| row.width() > 2);
    let is_same_graph = !has_weights
        && used.iter().copied().eq(1..=vertices)
        && edges.is_none_or(|edges| {
            rows[0].width() == 1 && edges <= vertices
                || edges == vertices
                || pairs.contains(&(vertices, edges))
                || pairs.contains(&(edges, vertices))
        });
    let is_a_vertex = edges.is_none() && used.contains(&vertices) && used[0] == 0;
    if are_counts && !is_same_graph && !is_a_vertex {
        let remedy = "say which with `.format(counted)` or `.format(edges)`";
        return Err(fault(
            line,
            format!("this row could count the vertices and edges, or be part of the graph; {remedy}"),
        ));
    }
    if are_counts && rows[0].width() == 2 {
        builder.warn(
            line,
            "this row is read as an edge; if it counts the vertices and edges, give `.format(counted)`",
        );
    }
    Ok(())
}

pub(super) fn read(rows: &[Row], builder: &mut Builder) -> Result<String> {
    let Counts { line, vertices, edges, body } = counts(rows).ok_or_else(|| {
        fault(rows.first().map(|row| row.line), "expected the numbers of vertices and of edges, as in `7 6`")
    })?;
    check_size(line, vertices, edges.unwrap_or(0))?;
    let pairs = body.iter().map(ends).collect::<Result<Vec<_>>>()?;
    if let Some(edges) = edges.filter(|&edges| edges != body.len()) {
        return Err(fault(line, wrong_count(edges, body.len(), "edges")));
    }
    let first = usize::from(pairs.iter().all(|&(from, to)| from > 0 && to > 0));
    builder.number_vertices(first, vertices);
    for (row, (from, to)) in body.iter().zip(pairs) {
        if from.max(to) - first >= vertices {
            let cause =
                format!("there is no vertex {}: the header counts {vertices}, from {first}", from.max(to));
            return Err(fault(row.line, format!("{cause}; correct one of the two")));
        }
        builder.edge(row.line, (from - first, to - first), Way::Unstated)?;
    }
    Ok("an edge list under its counts".to_owned())
}
