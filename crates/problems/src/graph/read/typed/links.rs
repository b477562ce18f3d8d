//! Edges drawn between names: `a -> b`, `a <- b`, `a -- b -- c` or `a-b`.

use backtrail_io::text::table::{Row, SEPARATORS, mask_quoted};

use super::unquoted;
use crate::graph::read::table::top;
use crate::graph::read::{Builder, Line, NO_FIELDS, Result, Way, excerpt};

/// Each spelling comes before those that it starts with.
const ARROWS: [&str; 12] = ["<-->", "<->", "↔", "-->", "->", "=>", "→", "<--", "<-", "←", "---", "--"];
/// Beside an arrow, `Leeds - North` is a name.
const DASHES: [&str; 3] = [" - ", " – ", " — "];
/// A hyphen is usually part of a name, but not in a file that has no other way to join two.
const HYPHEN: [&str; 1] = ["-"];

fn has_any(masked: &str, spellings: &[&str]) -> bool {
    masked.contains(['-', '=', '↔', '→', '←', '–', '—']) && spellings.iter().any(|link| masked.contains(link))
}

fn has_only_hyphens(lines: &[Line<'_>]) -> bool {
    lines.iter().all(|(_, text)| !text.trim().contains([' ', ':', '\t', ';', '|', ',']))
        && lines.iter().any(|(_, text)| mask_quoted(text).contains('-'))
}

/// Whether a line below the title has an arrow or `--`, or half of those that could hold two names have a link.
pub(super) fn fits(lines: &[Line<'_>]) -> bool {
    let (mut linked, mut others) = (0, 0);
    for (index, (_, text)) in lines.iter().enumerate() {
        let masked = mask_quoted(text.trim().trim_matches(SEPARATORS));
        // A line with an odd quote may be part of a table's cell.
        let is_divided = masked.contains(SEPARATORS) || masked.matches('"').count() % 2 == 1;
        if !is_divided && index > 0 && has_any(&masked, &ARROWS) {
            return true;
        } else if !is_divided && (has_any(&masked, &ARROWS) || has_any(&masked, &DASHES)) {
            linked += 1;
        } else if is_divided || masked.contains(' ') {
            others += 1;
        }
    }
    linked > 0 && linked >= others || has_only_hyphens(lines)
}

/// A line's names, and the link after each but the last.
fn chain<'a>((line, text): Line<'a>, hyphens_link: bool) -> Result<(Row<'a>, Vec<&'static str>)> {
    let text = text.trim().trim_matches(SEPARATORS);
    let masked = mask_quoted(text);
    let spellings: &[&str] = if has_any(&masked, &ARROWS) {
        &ARROWS
    } else if hyphens_link {
        &HYPHEN
    } else {
        &DASHES
    };
    let (mut spans, mut links, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, _) in masked.char_indices().filter(|(_, letter)| !letter.is_alphanumeric()) {
        if let Some(link) = spellings.iter().find(|&link| at >= start && masked[at..].starts_with(link)) {
            spans.push(start..at);
            links.push(*link);
            start = at + link.len();
        }
    }
    spans.push(start..text.len());
    let is_odd = |name: &str| {
        name.is_empty() || name.contains(SEPARATORS) || name.contains(['=', '<', '>']) || name.contains(": ")
    };
    if !links.is_empty() && spans.iter().any(|span| is_odd(masked[span.clone()].trim())) {
        let remedy =
            "write one name at each end of a link, as in `a -> b`, and quote a name with punctuation";
        refuse!(line, "{} is not an edge; {remedy}", excerpt(text));
    }
    let cells = spans.into_iter().map(|span| unquoted(line, text[span].trim())).collect::<Result<_>>()?;
    Ok((Row { line, cells, is_quoted: text.contains('"') }, links))
}

pub(super) fn read(lines: &[Line<'_>], builder: &mut Builder<'_>) -> Result<String> {
    let hyphens_link = has_only_hyphens(lines);
    let chains = lines.iter().map(|&line| chain(line, hyphens_link));
    let (rows, links): (Vec<_>, Vec<_>) = chains.collect::<Result<_>>()?;
    let start = top::above_records(&rows, builder)?;
    super::check_names(&rows[start..])?;
    let has_spaced_names =
        rows.iter().any(|row| row.cells.len() > 1 && row.cell(0).contains(' ') || row.cell(1).contains(' '));
    for (row, links) in rows.iter().zip(links).skip(start) {
        if links.is_empty() && !has_spaced_names && !row.is_quoted && row.cell(0).contains([' ', '\t', ',']) {
            refuse!(row.line, "{} is not an edge; write `a -- b`, or quote the name", excerpt(row.cell(0)));
        }
        let ends = row.cells.iter().map(|name| builder.vertex(row.line, name)).collect::<Result<Vec<_>>>()?;
        for (pair, link) in ends.windows(2).zip(links) {
            let (ends, way) = match (link.starts_with(['<', '←', '↔']), link.ends_with(['>', '→', '↔']))
            {
                (true, true) => ((pair[0], pair[1]), Way::Both),
                (false, true) => ((pair[0], pair[1]), Way::Forward),
                (true, false) => ((pair[1], pair[0]), Way::Forward),
                (false, false) => ((pair[0], pair[1]), Way::Unstated),
            };
            builder.edge(row.line, ends, way, NO_FIELDS)?;
        }
    }
    Ok("edges drawn as links".to_owned())
}
