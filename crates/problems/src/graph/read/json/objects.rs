//! A graph in one object: each vertex's neighbours, or the `nodes` with their `links` or `adjacency` of networkx and D3.

use backtrail_io::text::lists::RawValue;
use backtrail_io::text::table::cells::column_numbered;
use backtrail_message::Remedy;

use super::{Document, arrays, cell, is_object, member};
use crate::graph::read::names::is_number;
use crate::graph::read::{Builder, GraphFormat, Result, Way, excerpt, headings, no_graph};

const FORMS: &str = "write `[[\"a\", \"b\"], ...]` or `{\"a\": [\"b\", ...], ...}`, \
                     or use pandas' `orient='records'` or networkx's `node_link_data`";
const EDGES: [&str; 3] = ["edges", "links", "adjacency"];

struct ObjectReader<'a, 'b> {
    json: &'a Document<'a>,
    builder: &'a mut Builder<'b>,
    way: Way,
    /// The number of nodes, if there is a list of them.
    nodes: Option<usize>,
    /// Whether the nodes have labels but no ids, so that a link may give a node's place.
    are_labels: bool,
}

/// The key of a member, as a value.
fn key(member: RawValue<'_>) -> RawValue<'_> {
    RawValue::new(member.key.unwrap_or(&member.text[..0]))
}

/// What a graph's own members, or graphology's `options`, say of its edges. In a `mixed` one they are directed unless marked.
fn way(members: &[RawValue<'_>]) -> Way {
    let options = member(members, &["options"]).map_or(Vec::new(), RawValue::members);
    let is_mixed = member(&options, &["type"]).is_some_and(|kind| cell(kind) == "mixed");
    let usual = if is_mixed { Way::Forward } else { Way::Unstated };
    let mut said = members.iter().chain(&options).filter(|own| !own.is_bracket());
    said.find_map(|own| Way::of(&own.name(), &cell(*own))).unwrap_or(usual)
}

pub(super) fn read(json: &Document<'_>, object: RawValue<'_>, builder: &mut Builder<'_>) -> Result<String> {
    let (members, nodes) = (object.members(), ["nodes", "vertices"]);
    let (keys, nodes) =
        (Vec::from_iter(members.iter().map(|member| member.name())), member(&members, &nodes));
    let lists = members.iter().filter(|list| EDGES.contains(&list.name().to_lowercase().as_str()));
    let mut reader = ObjectReader { json, builder, way: Way::Unstated, nodes: None, are_labels: false };
    match Vec::from_iter(lists.copied())[..] {
        [] if members.is_empty() => Err(no_graph()),
        [] if headings::is_from_and_to(&keys) && !members.iter().any(|value| value.is_bracket()) => {
            arrays::read(json, &[object], reader.builder)
        }
        [] if headings::is_from_and_to(&keys)
            || reader.builder.options.columns.is_some()
            || nodes.is_some() =>
        {
            refuse!(json.line(object), "this object has no list of edges; {FORMS}")
        }
        [] => reader.read_neighbours(object),
        [edges] if edges.is_bracket() && members.iter().all(|member| member.key.is_some()) => {
            reader.way = way(&members);
            let has_numbers = |list: &&RawValue<'_>| {
                (!is_object(**list) || list.name().to_lowercase().contains("weight"))
                    && list.key != nodes.and_then(|nodes| nodes.key)
                    && list.key != edges.key
                    && list.members().first().is_some_and(|&first| is_number(&cell(first)))
            };
            if let Some(all) = &mut reader.builder.candidates {
                all.list_apart = members.iter().find(has_numbers).map(|&list| json.line(list));
            }
            nodes.map_or(Ok(()), |nodes| reader.read_nodes(nodes))?;
            if reader.nodes.unwrap_or(0) == 0 && edges.members().is_empty() {
                Err(no_graph())
            } else if edges.name().eq_ignore_ascii_case("adjacency") {
                reader.read_neighbours(edges)
            } else {
                edges.members().into_iter().try_for_each(|edge| reader.read_link(edge))?;
                Ok(if nodes.is_some() { "nodes and links" } else { "an edge list" }.to_owned())
            }
        }
        _ => json.expected("an object with one list of edges", object),
    }
}

impl ObjectReader<'_, '_> {
    fn read_nodes(&mut self, list: RawValue<'_>) -> Result<()> {
        let nodes = list.members();
        if !list.is_bracket() || is_object(list) {
            return self.json.expected("a list of nodes", list);
        }
        for (place, &node) in nodes.iter().enumerate() {
            let members = if is_object(node) { node.members() } else { Vec::new() };
            let id = member(&members, &["id", "key"]);
            self.are_labels |= is_object(node) && id.is_none();
            let name = self.json.name(id.or(member(&members, &["name", "label"])).unwrap_or(node))?;
            if self.builder.vertex(self.json.line(node), &name)? < place {
                refuse!(self.json.line(node), "the node {} is listed twice; remove one", excerpt(&name));
            }
        }
        self.nodes = Some(nodes.len());
        Ok(())
    }

    fn vertex(&mut self, end: RawValue<'_>) -> Result<usize> {
        let (line, name) = (self.json.line(end), self.json.name(end)?);
        let Some(nodes) = self.nodes else { return self.builder.vertex(line, &name) };
        let place = name
            .parse()
            .ok()
            .filter(|&place| self.are_labels && place < nodes && name.as_bytes() == end.text);
        match place.or(self.builder.find(&name)) {
            Some(vertex) => Ok(vertex),
            None => refuse!(line, "{} is not among the nodes; add it, or correct it", excerpt(&name)),
        }
    }

    /// Adds an edge, whose fields are the `members` of its record but for the `ends`.
    fn edge(&mut self, from: usize, ends: &[RawValue<'_>], members: &[RawValue<'_>]) -> Result<()> {
        let is_end = |member: &RawValue<'_>| ends.iter().any(|end| std::ptr::eq(end.text, member.text));
        let others = (1..).zip(members).filter(|(_, member)| !is_end(member));
        let name = |place: usize, member: &RawValue<'_>| {
            if member.key.is_some() { member.name() } else { place.to_string() }
        };
        let fields = Vec::from_iter(others.map(|(place, member)| (name(place, member), cell(*member))));
        let end = ends[ends.len() - 1];
        let to = self.vertex(end)?;
        self.builder.edge(self.json.line(end), (from, to), self.way, fields)
    }

    fn read_link(&mut self, link: RawValue<'_>) -> Result<()> {
        let members = link.members();
        let (options, at) = (self.builder.options, |place: usize| members.get(place).copied());
        let find = |column: &str| member(&members, &[column]).or_else(|| at(column_numbered(column)?));
        let is_name = |&extra: &RawValue<'_>| extra.text.starts_with(b"\"") || extra.text.starts_with(b"'");
        let may_be_group = !is_object(link) && members.iter().skip(2).any(is_name);
        let ends = match &options.columns {
            Some([from, to]) => find(from).zip(find(to)),
            None if may_be_group && options.format != Some(GraphFormat::Edges) => {
                let remedy = Remedy::pair("columns", 1, 2);
                refuse!(self.json.line(link), "more than two names; pick the ends with "; remedy)
            }
            None if !is_object(link) => at(0).zip(at(1)),
            None => member(&members, &["source", "from"]).zip(member(&members, &["target", "to"])),
        };
        let Some((from, to)) = ends else {
            let cause = "is not an edge; give it a `source` and a `target`, or name their keys with";
            let remedy = Remedy::pair("columns", "A", "B");
            refuse!(self.json.line(link), "{} {cause} ", excerpt(&cell(link)); remedy);
        };
        let start = self.vertex(from)?;
        self.edge(start, &[from, to], &members)
    }

    /// Reads `{"a": ["b", "c"]}`, `{"a": {"b": 3}}`, or a list for each node in turn.
    fn read_neighbours(&mut self, all: RawValue<'_>) -> Result<String> {
        let (lists, format) = (all.members(), self.builder.options.format);
        if let Some(&odd) =
            lists.iter().find(|list| !list.is_bracket() || list.key.is_some() != is_object(all))
        {
            refuse!(self.json.line(odd), "{} is not a list of neighbours; {FORMS}", excerpt(&cell(odd)));
        } else if format == Some(GraphFormat::Groups) {
            for &list in &lists {
                let names = list
                    .members()
                    .into_iter()
                    .map(|name| self.json.name(name))
                    .collect::<Result<Vec<_>>>()?;
                self.builder.join(self.json.line(list), names.iter().map(String::as_str))?;
            }
            return Ok("groups".to_owned());
        }
        let heads = match self.nodes {
            _ if is_object(all) => lists.iter().map(|&list| self.vertex(key(list))).collect::<Result<_>>()?,
            Some(nodes) if nodes == lists.len() => Vec::from_iter(0..nodes),
            _ => return self.json.expected("a list of neighbours for each node", all),
        };
        // Keys of which none is a vertex may be the fields of records.
        let mut keys =
            lists.iter().flat_map(|list| list.members()).filter(|member| member.key.is_some()).peekable();
        if format.is_none()
            && lists.len() > 1
            && keys.peek().is_some()
            && keys.all(|key| self.builder.find(&key.name()).is_none())
        {
            let remedy = Remedy::word("format", "adjacency");
            refuse!(self.json.line(all), "the inner keys could be fields; for neighbours, give "; remedy);
        }
        for (list, head) in lists.iter().zip(heads) {
            list.members().into_iter().try_for_each(|neighbour| self.read_neighbour(head, neighbour))?;
        }
        Ok("adjacency lists".to_owned())
    }

    /// Reads `"b"`, `"b": 3`, `"b": {"weight": 3}` or `{"id": "b", "weight": 3}`.
    fn read_neighbour(&mut self, head: usize, value: RawValue<'_>) -> Result<()> {
        let text = cell(value).to_lowercase();
        let weight = RawValue { key: Some(b"weight"), ..value };
        match value.key {
            // pandas writes a matrix in this way, with 0 where there is no edge.
            Some(_) if text.is_empty() || text == "false" || text.parse() == Ok(0.0) => {
                self.vertex(key(value)).map(drop)
            }
            Some(_) if text == "true" => self.edge(head, &[key(value)], &[]),
            Some(_) if is_number(&text) || is_object(value) => self.edge(head, &[key(value)], &[weight]),
            None if is_object(value) => match member(&value.members(), &["id"]) {
                Some(id) => self.edge(head, &[id], &value.members()),
                None => self.json.expected("a neighbour with an `id`", value),
            },
            None if !value.is_bracket() || self.builder.find(&self.json.name(value)?).is_some() => {
                self.edge(head, &[value], &[])
            }
            _ => self.json.expected("a neighbour, or one with a weight as in `{\"b\": 3}`", value),
        }
    }
}
