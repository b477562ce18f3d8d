//! Edges under a count of the vertices and perhaps of the edges, as textbooks and contests list them.

use std::collections::BTreeSet;

use backtrail_io::text::table::Row;

use crate::graph::read::numbered::whole_number;
use crate::graph::read::{Builder, Result, Way, check_size, say_which};

/// The vertices and the edges that `7 6`, `7 7 6`, `7` above `6`, or `7` alone counts, and the rows below.
fn counts<'a, 'b>(rows: &'b [Row<'a>]) -> Option<(usize, Option<usize>, &'b [Row<'a>])> {
    let numbers = |row: &Row<'_>| row.filled().map(|cell| cell.parse().ok()).collect::<Option<Vec<usize>>>();
    match (&numbers(&rows[0])?[..], rows.get(1).and_then(numbers).as_deref()) {
        (&[vertices], Some(&[edges])) => Some((vertices, Some(edges), &rows[2..])),
        (&[vertices], _) => Some((vertices, None, &rows[1..])),
        (&[vertices, edges], _) => Some((vertices, Some(edges), &rows[1..])),
        (&[vertices, columns, edges], _) if vertices == columns => Some((vertices, Some(edges), &rows[1..])),
        _ => None,
    }
}

fn ends(row: &Row<'_>) -> Result<[usize; 2]> {
    if row.width() < 2 {
        refuse!(row.line, "expected the two ends of an edge; add the second");
    }
    Ok([whole_number(row.line, row.cell(0))?, whole_number(row.line, row.cell(1))?])
}

/// Refuses a first row that could be counts or part of the graph, unless the graph is the same either way.
pub(super) fn refuse_doubt(rows: &[Row<'_>], builder: &Builder<'_>) -> Result<()> {
    let Some((vertices, edges, body)) =
        counts(rows).filter(|(_, edges, body)| edges.is_none_or(|edges| edges == body.len()))
    else {
        return Ok(());
    };
    let Ok(pairs) = body.iter().map(ends).collect::<Result<Vec<_>>>() else { return Ok(()) };
    let used: BTreeSet<usize> = pairs.iter().flatten().copied().collect();
    let last = if used.contains(&0) { vertices.saturating_sub(1) } else { vertices };
    let are_counts = used.last().is_some_and(|&highest| highest <= last)
        || edges.is_none() && vertices == body.len() && !used.contains(&vertices);
    // As part of the graph, the counts are one or two vertices, and if they share a row, an edge.
    let (from, to) = (vertices, edges.unwrap_or(vertices));
    let is_listed = pairs.contains(&[from, to]) || !builder.options.directed && pairs.contains(&[to, from]);
    let adds_an_edge = rows[0].width() > 1 && from != to && !is_listed;
    let has_same_vertices = used.iter().copied().eq(1..=vertices) && used.contains(&to);
    // Under a row of two, rows of three would pass for adjacency lists.
    if are_counts && (adds_an_edge || !has_same_vertices || body.iter().all(|row| row.width() > 2)) {
        let remedy = say_which("counted", "edges");
        refuse!(rows[0].line, "this row could count the vertices and edges, or be part of the graph; "; remedy);
    }
    Ok(())
}

pub(super) fn read(rows: &[Row<'_>], builder: &mut Builder<'_>) -> Result<String> {
    let line = rows[0].line;
    let Some((vertices, edges, body)) = counts(rows) else {
        refuse!(line, "expected the numbers of vertices and of edges, as in `7 6`");
    };
    check_size(line, vertices, edges.unwrap_or(0))?;
    let pairs = body.iter().map(ends).collect::<Result<Vec<_>>>()?;
    builder.check_count(line, edges.unwrap_or(body.len()), body.len(), "edges")?;
    let first = usize::from(!pairs.as_flattened().contains(&0));
    builder.number_vertices(first, vertices);
    for (row, [from, to]) in body.iter().zip(pairs) {
        if from.max(to) - first >= vertices {
            let cause =
                format!("there is no vertex {}: the header counts {vertices}, from {first}", from.max(to));
            refuse!(row.line, "{cause}; correct one of the two");
        }
        builder.edge(row.line, (from - first, to - first), Way::Unstated, super::fields(row))?;
    }
    Ok("an edge list under its counts".to_owned())
}
