//! Edges drawn between names: `a -> b`, `a <- b`, `a -- b -- c` or `a-b`.

use std::collections::HashSet;

use super::statement::Statement;
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::cells::{SEPARATORS, divides};
use crate::graph::read::{Result, fault, headings, names};
use crate::text::escape::excerpt;

#[derive(Clone, Copy)]
enum Link {
    Plain,
    Right,
    Left,
    Both,
}

/// Each spelling comes before those that it starts with.
const LINKS: [(&str, Link); 15] = [
    ("<-->", Link::Both),
    ("<->", Link::Both),
    ("↔", Link::Both),
    ("-->", Link::Right),
    ("->", Link::Right),
    ("=>", Link::Right),
    ("→", Link::Right),
    ("<--", Link::Left),
    ("<-", Link::Left),
    ("←", Link::Left),
    ("---", Link::Plain),
    ("--", Link::Plain),
    (" - ", Link::Plain),
    (" – ", Link::Plain),
    (" — ", Link::Plain),
];
/// A hyphen is usually part of a name, but not in a file that has no other way to join two.
const HYPHEN: [(&str, Link); 1] = [("-", Link::Plain)];

/// A line's names, and the link after each but the last.
struct Chain<'a> {
    statement: &'a Statement,
    names: Vec<&'a str>,
    links: Vec<Link>,
}

fn has_link(outline: &str) -> bool {
    LINKS.iter().any(|(spelling, _)| outline.contains(spelling))
}

fn has_only_hyphens(statements: &[Statement]) -> bool {
    statements.iter().all(|statement| !statement.text.contains([' ', ':', '\t', ';', '|', ',']))
        && statements.iter().any(|statement| statement.outline().contains('-'))
}

/// Whether a line below the title has an arrow or `--`, or half of those that could hold two names have a link.
pub(super) fn fits(statements: &[Statement]) -> bool {
    let (mut linked, mut others) = (0, 0);
    for (index, statement) in statements.iter().enumerate() {
        let outline = statement.outline();
        let is_divided = SEPARATORS.iter().any(|&separator| divides(&outline, separator));
        if !is_divided && has_link(&outline) {
            if index > 0
                && LINKS.iter().any(|(spelling, _)| !spelling.starts_with(' ') && outline.contains(spelling))
            {
                return true;
            }
            linked += 1;
        } else if is_divided || outline.contains(' ') {
            others += 1;
        }
    }
    linked > 0 && linked >= others || has_only_hyphens(statements)
}

fn chain(statement: &Statement, hyphens_link: bool) -> Result<Chain<'_>> {
    let outline = statement.outline();
    let outline = outline.trim_end_matches([';', ',', '\t', ' ']);
    // Beside an arrow, `Leeds - North` is a name.
    let is_arrow = |(_, link): &&(&str, Link)| !matches!(link, Link::Plain);
    let has_arrow = LINKS.iter().filter(is_arrow).any(|(spelling, _)| outline.contains(spelling));
    let spellings = if hyphens_link && !has_link(outline) { &HYPHEN[..] } else { &LINKS[..] };
    let has_dashes = has_arrow || outline.contains("--");
    let spellings = || spellings.iter().filter(|(spelling, _)| !(has_dashes && spelling.starts_with(' ')));

    let (mut spans, mut links, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, _) in outline.char_indices() {
        if at >= start
            && let Some(&(spelling, link)) =
                spellings().find(|(spelling, _)| outline[at..].starts_with(spelling))
        {
            spans.push(start..at);
            links.push(link);
            start = at + spelling.len();
        }
    }
    spans.push(start..outline.len());

    let mut names = Vec::new();
    for span in spans {
        let (name, shape) = (statement.text[span.clone()].trim(), outline[span].trim());
        let is_decorated =
            shape.contains(SEPARATORS) || shape.contains(['=', '<', '>']) || shape.contains(": ");
        if !links.is_empty() && (name.is_empty() || is_decorated) {
            let remedy =
                "write one name at each end of a link, as in `a -> b`, and quote a name with punctuation";
            return Err(fault(
                statement.line,
                format!("{} is not an edge; {remedy}", excerpt(&statement.text)),
            ));
        }
        names::check(statement.line, shape)?;
        names.push(name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(name));
    }
    Ok(Chain { statement, names, links })
}

/// Refuses `a -> b 5`, whose last name would otherwise be `b 5`.
fn check_for_weights(chains: &[Chain<'_>], linked: &HashSet<&str>) -> Result<()> {
    let is_weighted = |name: &str| {
        name.rsplit_once(' ')
            .is_some_and(|(_, last)| names::is_number(last.trim_matches(['(', ')', '[', ']'])))
    };
    let mut edges = chains.iter().filter(|chain| !chain.links.is_empty());
    if edges.clone().all(|chain| !is_weighted(chain.names[0]) && is_weighted(chain.names[1]))
        && let Some(chain) =
            edges.find(|chain| chain.names[1].rsplit_once(' ').is_some_and(|(name, _)| linked.contains(name)))
    {
        let name = excerpt(chain.names[1]);
        return Err(fault(
            chain.statement.line,
            format!("{name} looks like a name and a weight; write such an edge as `a,b,5`"),
        ));
    }
    Ok(())
}

pub(super) fn read(statements: &[Statement], builder: &mut Builder) -> Result<String> {
    let hyphens_link = has_only_hyphens(statements);
    let mut chains =
        statements.iter().map(|statement| chain(statement, hyphens_link)).collect::<Result<Vec<_>>>()?;
    if let [first, rest @ ..] = &chains[..]
        && headings::is_from_and_to(&first.names)
        && rest.iter().all(|chain| chain.names.iter().all(|name| !first.names.contains(name)))
    {
        chains.remove(0);
    }
    let linked: HashSet<&str> = chains
        .iter()
        .filter(|chain| !chain.links.is_empty())
        .flat_map(|chain| &chain.names)
        .copied()
        .collect();
    check_for_weights(&chains, &linked)?;
    let has_spaced_names = linked.iter().any(|name| name.contains(' '));

    for (index, Chain { statement, names, links }) in chains.iter().enumerate() {
        let line = statement.line;
        let words: Vec<&str> = names[0].split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
        let is_unlinked = links.is_empty() && !linked.contains(names[0]) && !statement.text.contains('"');
        let is_pair = is_unlinked && words.len() == 2 && !has_spaced_names;
        if is_pair && (index > 0 || words.iter().any(|word| linked.contains(word))) {
            builder.star(line, words, Way::Unstated)?;
            continue;
        } else if is_unlinked && index == 0 && headings::is_title(names, linked.iter().copied()) {
            builder.skip_title(line, &statement.text);
            continue;
        } else if is_unlinked && words.len() > 1 {
            if !has_spaced_names {
                let remedy = "write `a -> b` or `a -- b`, or quote it if it is one name";
                return Err(fault(line, format!("{} is not an edge; {remedy}", excerpt(names[0]))));
            }
            names::check_lone(line, names[0], |name| linked.contains(name))?;
        }
        let ends = names.iter().map(|name| builder.vertex(line, name)).collect::<Result<Vec<_>>>()?;
        for (pair, link) in ends.windows(2).zip(links) {
            match link {
                Link::Plain => builder.edge(line, (pair[0], pair[1]), Way::Unstated)?,
                Link::Right => builder.edge(line, (pair[0], pair[1]), Way::Forward)?,
                Link::Left => builder.edge(line, (pair[1], pair[0]), Way::Forward)?,
                Link::Both => builder.edge(line, (pair[0], pair[1]), Way::Both)?,
            }
        }
    }
    Ok("edges drawn as links".to_owned())
}
