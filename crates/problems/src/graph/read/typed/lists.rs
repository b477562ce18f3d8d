//! A vertex and its neighbours after a colon: `a: b, c`.

use backtrail_io::text::table::{Row, SEPARATORS, mask_quoted};
use backtrail_message::{Remedy, message};

use super::unquoted;
use crate::graph::read::members::Members;
use crate::graph::read::names::{self};
use crate::graph::read::table::top;
use crate::graph::read::{Builder, GraphFormat, HashSet, Line, Result, headings};

/// The text before and after the colon that ends a list's head.
fn halves(text: &str) -> Option<(&str, &str)> {
    let masked = mask_quoted(text);
    let (head, rest) = masked.split_once(':')?;
    // In `a b 10:30` the colon belongs to a time.
    let is_time =
        head.contains(' ') && head.ends_with(char::is_numeric) && rest.starts_with(char::is_numeric);
    let is_head = !is_time && !head.trim().contains([',', ';', '\t']) && !rest.starts_with("//");
    is_head.then(|| (text[..head.len()].trim(), text[head.len() + 1..].trim().trim_end_matches(';')))
}

/// Whether at least half of the lines that could hold two names are lists, and no `from,to` heads them.
pub(super) fn fits(lines: &[Line<'_>]) -> bool {
    let lists = lines.iter().filter(|(_, text)| halves(text).is_some()).count();
    let divided = || lines.iter().filter(|(_, text)| text.contains([' ', ',', ';', '\t', '|', ':'])).count();
    lists > 0
        && !headings::is_from_and_to(&Vec::from_iter(lines[0].1.split(SEPARATORS)))
        && 2 * lists >= divided()
}

/// A row for each list, with its head and the rest. A name alone on its line has only the one cell.
fn rows<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>> {
    let mut rows = Vec::new();
    for &(line, text) in lines {
        // Several lists may share a line, as in `1:2,3 2:1`.
        let is_packed = text.split_whitespace().all(|entry| halves(entry).is_some());
        for entry in if is_packed { text.split_whitespace().collect() } else { vec![text] } {
            let cells = match halves(entry) {
                Some((head, rest)) if head.is_empty() || mask_quoted(rest).contains(':') => {
                    let cause = "expected one vertex and its neighbours, as in `a: b, c`";
                    let remedy =
                        message![Remedy::pair("columns", 1, 2), " for edges whose names hold colons"];
                    refuse!(line, "{cause}; give each a line of its own, or give "; remedy)
                }
                Some((head, rest)) => vec![unquoted(line, names::without_apostrophes(head))?, rest.into()],
                None => vec![unquoted(line, entry.trim().trim_end_matches(SEPARATORS))?],
            };
            rows.push(Row { line, cells, is_quoted: text.contains('"') });
        }
    }
    Ok(rows)
}

pub(super) fn read(lines: &[Line<'_>], builder: &mut Builder<'_>) -> Result<String> {
    let mut rows = rows(lines)?;
    let lists = || rows.iter().filter(|row| row.cells.len() > 1);
    let heads: HashSet<&str> = lists().map(|row| row.cell(0)).collect();
    let has_spaced_names =
        lists().any(|row| !row.is_quoted && row.cell(0).contains(' ') || row.cell(1).contains(" #"));
    let members =
        Members::new(&heads, lists().map(|row| row.cell(1)), if has_spaced_names { b',' } else { b' ' });
    let members = rows.iter().map(|row| members.of(row.line, row.cell(1))).collect::<Result<Vec<_>>>()?;

    // `ex:a ns:b` may be an edge. Lists that share a line have a head each, and mention one another.
    let are_groups = builder.options.has_groups();
    if let Some(packed) = rows.windows(2).find(|pair| pair[0].line == pair[1].line)
        && !(are_groups || builder.options.format == Some(GraphFormat::Adjacency))
        && !(heads.len() == rows.len() && members.iter().flatten().any(|member| heads.contains(&**member)))
    {
        let (as_edges, as_lists) = (Remedy::pair("columns", 1, 2), Remedy::word("format", "adjacency"));
        let remedy = message!["give ", as_edges, " for edges, or ", as_lists, " for lists"];
        refuse!(packed[0].line, "the colons could be part of the names, or start lists; "; remedy);
    }
    for (row, members) in rows.iter_mut().zip(members).filter(|(row, _)| row.cells.len() > 1) {
        // The empty cell shows that there was a colon.
        row.cells[1] = "".into();
        row.cells.extend(members.into_iter().map(Into::into));
    }
    let rows = &rows[top::above_records(&rows, builder)?..];
    super::check_names(rows)?;
    for row in rows.iter().filter(|row| row.cells.len() > 1 && !are_groups) {
        builder.vertex(row.line, row.cell(0))?;
    }
    for row in rows {
        builder.join(row.line, row.filled().skip(usize::from(are_groups && row.cells.len() > 1)))?;
    }
    Ok(builder.options.lists().to_owned())
}
