//! The DIMACS graph format.

use super::builder::Builder;
use super::{MAX_EDGES, MAX_VERTICES};
use crate::text::escape::excerpt;
use crate::text::{InputError, Lines};

fn words(line: &str) -> Vec<String> {
    line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
}

fn is_comment(words: &[String]) -> bool {
    words.first().is_none_or(|first| first.starts_with(['c', '#', '%']))
}

/// Whether a DIMACS header or edge comes before any other content but a title.
pub(super) fn is_next(lines: &mut Lines) -> Result<bool, InputError> {
    lines.mark();
    let (mut found, mut others) = (false, 0);
    while !found
        && others < 3
        && let Some(line) = lines.next()?
    {
        let (words, is_cut) = (words(&line.text()), line.is_cut);
        found = match &words[..] {
            [p, kind, _, ..] if p == "p" => ["edge", "edges", "col", "sp", "cnf"].contains(&kind.as_str()),
            [e, ends @ ..] if e == "e" && others == 0 => {
                ends.len() == 2 && ends.iter().all(|end| end.parse::<u64>().is_ok())
            }
            _ => false,
        };
        others += usize::from(!is_comment(&words) || is_cut);
    }
    lines.rewind();
    Ok(found)
}

pub(super) fn read(lines: &mut Lines, builder: &mut Builder) -> Result<(), InputError> {
    // The header's line, vertices and edges.
    let mut header: Option<(u64, usize, usize)> = None;
    let mut edges = 0;
    while let Some((line, text)) = lines.next_whole()? {
        let words = words(&text);
        let fault = |message: String| lines.error(line, message);
        let number = |word: &str| {
            word.parse::<u128>()
                .map_err(|_| fault(format!("{} is not a whole number; correct it", excerpt(word))))
        };
        match (&words.iter().map(String::as_str).collect::<Vec<_>>()[..], header) {
            _ if is_comment(&words) => {}
            (["p", "edge" | "edges" | "col" | "sp", vertices, claimed], None) => {
                let (vertices, claimed) = (number(vertices)?, number(claimed)?);
                if vertices > MAX_VERTICES as u128 || claimed > MAX_EDGES as u128 {
                    return Err(fault(format!(
                        "the graph is too large: the limits are {MAX_VERTICES} vertices and {MAX_EDGES} edges"
                    )));
                }
                builder.number_vertices(vertices as usize);
                header = Some((line, vertices as usize, claimed as usize));
            }
            (["p", ..], None) => {
                return Err(fault("the header must read `p edge VERTICES EDGES`".to_owned()));
            }
            (["p", ..], Some(_)) => {
                return Err(fault("this is a second header; give each graph a file of its own".to_owned()));
            }
            (["e" | "a", from, ..], None) if number(from).is_ok() => {
                return Err(fault(
                    "an edge comes before the header; start with `p edge VERTICES EDGES`".to_owned(),
                ));
            }
            ([kind @ ("e" | "a"), from, to] | [kind @ ("e" | "a"), from, to, _], Some((_, vertices, _))) => {
                let end = |word| match number(word)? {
                    end if (1..=vertices as u128).contains(&end) => Ok(end as usize - 1),
                    end => Err(fault(format!(
                        "there is no vertex {end}: the header numbers them 1 to {vertices}; correct one of the two"
                    ))),
                };
                builder.edge(line, (end(from)?, end(to)?), *kind == "a")?;
                edges += 1;
            }
            // Vertex weights and geometry mean nothing here.
            (["n" | "v" | "d" | "x", ..], Some(_)) => {}
            (_, None) => builder.warn(line, format!("skipped {} as a title", excerpt(&text))),
            _ => {
                return Err(fault(format!(
                    "{} is not an edge; write `e FROM TO`, or start a comment with `c`",
                    excerpt(&text)
                )));
            }
        }
    }
    let Some((line, _, claimed)) = header else {
        return Err(builder.error(None, "there is no header; start with `p edge VERTICES EDGES`"));
    };
    // Published files count an edge that is listed both ways as one, or as two.
    if ![edges, 2 * edges].contains(&claimed) && 2 * claimed != edges {
        builder.warn(
            line,
            format!("the header says {claimed} edges, but {edges} are listed; check that the file is whole"),
        );
    }
    Ok(())
}
