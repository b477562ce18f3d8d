//! An object with `nodes` and with `edges` or `links`, as networkx and D3 write it.

use std::collections::HashSet;

use super::document::Node;
use super::{Members, expected, member};
use crate::graph::read::builder::{Builder, Way};
use crate::graph::read::{ReadOptions, Result, fault, no_graph};
use crate::text::escape::excerpt;

/// A node's name. networkx writes a tuple as an array, whose text is then the name.
fn name(node: Node<'_>) -> Result<String> {
    let name = node.cell()?;
    if name.is_empty() || node.text.starts_with('{') {
        Err(expected("the name of a vertex", node))
    } else {
        Ok(name)
    }
}

/// The names of the nodes, and whether they are only labels, so that a link may give a node's place instead.
fn read_nodes(list: Node<'_>, builder: &mut Builder) -> Result<(Vec<String>, bool)> {
    let (mut names, mut are_labels) = (Vec::new(), false);
    for node in list.items().ok_or_else(|| expected("a list of nodes", list))? {
        let id = match node.members() {
            Some(members) => {
                let id = member(&members, &["id", "key"]);
                are_labels |= id.is_none();
                id.or(member(&members, &["name", "label"]))
                    .ok_or_else(|| expected("a node with an `id`", node))?
            }
            None => node,
        };
        let name = name(id)?;
        if builder.vertex(node.line(), &name)? < names.len() {
            return Err(fault(
                node.line(),
                format!("the node {} is listed twice; remove one", excerpt(&name)),
            ));
        }
        names.push(name);
    }
    Ok((names, are_labels))
}

fn ends<'a>(edge: Node<'a>, options: &ReadOptions) -> Result<[Node<'a>; 2]> {
    let ends = match (edge.members(), &options.columns) {
        (Some(members), Some([from, to])) => member(&members, &[from]).zip(member(&members, &[to])),
        (Some(members), None) => {
            member(&members, &["source", "from"]).zip(member(&members, &["target", "to"]))
        }
        (None, _) => edge.items().and_then(|items| Some((*items.first()?, *items.get(1)?))),
    };
    let remedy = "give it a `source` and a `target`, or name their keys with `.columns(A,B)`";
    ends.map(Into::into)
        .ok_or_else(|| fault(edge.line(), format!("{} is not an edge; {remedy}", excerpt(edge.text))))
}

pub(super) fn read(
    members: &Members<'_>,
    edges: Node<'_>,
    options: &ReadOptions,
    builder: &mut Builder,
) -> Result<String> {
    let way = match member(members, &["directed"]).map(|value| value.text) {
        Some("true") => Way::Forward,
        Some("false") => Way::Both,
        _ => Way::Unstated,
    };
    let nodes = member(members, &["nodes", "vertices"]);
    let (names, are_labels) = nodes.map(|list| read_nodes(list, builder)).transpose()?.unwrap_or_default();
    let known: HashSet<&String> = names.iter().collect();
    let edges = edges.items().ok_or_else(|| expected("a list of edges", edges))?;
    if names.is_empty() && edges.is_empty() {
        return Err(no_graph());
    }
    let vertex = |end: Node<'_>| {
        let by_place =
            end.text.parse::<usize>().ok().filter(|_| are_labels).and_then(|place| names.get(place));
        let name = by_place.cloned().map_or_else(|| name(end), Ok)?;
        if nodes.is_some() && !known.contains(&name) {
            return Err(fault(
                end.line(),
                format!("{} is not among the nodes; add it, or correct it", excerpt(&name)),
            ));
        }
        Ok(name)
    };
    for edge in edges {
        let [from, to] = ends(edge, options)?;
        builder.star(edge.line(), [vertex(from)?.as_str(), vertex(to)?.as_str()], way)?;
    }
    Ok(if nodes.is_some() { "nodes and links" } else { "an edge list" }.to_owned())
}
