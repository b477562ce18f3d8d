//! Gathering a graph as it is read, within the limits.

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::lists::RawValue;
use backtrail_io::text::{Fault, check_decoded, fault};
use backtrail_message::{Message, Remedy, message};

use super::weights::Candidates;
use super::{HashMap, ReadOptions, Reading, Result, names};
use crate::graph::{Graph, MAX_EDGES, MAX_VERTICES};

pub(super) const NO_FIELDS: [(&str, &str); 0] = [];
/// networkx puts the attributes of a multigraph's edge inside those of its keys.
const DEPTH: usize = 2;

/// What a file says about the direction of an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// Nothing, so the caller's option decides.
    Unstated,
    Forward,
    Both,
    /// Something that is not understood.
    Unclear,
}

impl Way {
    /// What a field such as `directed`, `oneway` or Gephi's `Type` says.
    pub(super) fn of(name: &str, text: &str) -> Option<Self> {
        const HEADINGS: [&str; 8] =
            ["directed", "oneway", "undirected", "twoway", "bidirectional", "direction", "dir", "type"];
        let letters = name.trim_start_matches("is").bytes().filter(u8::is_ascii_alphabetic);
        let is = |own: &str| letters.clone().map(|letter| letter.to_ascii_lowercase()).eq(own.bytes());
        let (yes, no) = match HEADINGS.into_iter().find(|own| is(own))? {
            "directed" | "oneway" => (Self::Forward, Self::Both),
            "undirected" | "twoway" | "bidirectional" => (Self::Both, Self::Forward),
            _ => (Self::Unclear, Self::Unclear),
        };
        match text.to_lowercase().replace(['-', '_', ' '], "").as_str() {
            "directed" | "oneway" => Some(Self::Forward),
            "undirected" | "twoway" | "bidirectional" => Some(Self::Both),
            _ if text.is_empty() || is("type") => None,
            // `-1` is one way, but backwards.
            _ if text.starts_with('-') => Some(Self::Unclear),
            "forward" => Some(Self::Forward),
            "both" => Some(Self::Both),
            "true" | "t" | "yes" | "y" | "1" | "1.0" => Some(yes),
            "false" | "f" | "no" | "n" | "0" | "0.0" => Some(no),
            _ => Some(Self::Unclear),
        }
    }
}

pub(super) struct Builder<'a> {
    /// The whole file.
    pub text: &'a str,
    pub options: &'a ReadOptions,
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    /// The ends of each edge, and whether it goes both ways.
    edges: Vec<(u32, u32, bool)>,
    /// The other fields of those edges, unless weights are ignored.
    pub candidates: Option<Candidates>,
    /// The columns that hold the ends of the edges, if the file is a table.
    pub columns: Option<[String; 2]>,
    /// The line of the first loop, and how many there are.
    loops: Option<(u64, usize)>,
    warnings: Vec<Fault>,
}

/// Refuses a graph past the limits.
pub(super) fn check_size(line: u64, vertices: usize, edges: usize) -> Result<()> {
    if vertices > MAX_VERTICES || edges > MAX_EDGES {
        refuse!(line, "the graph is too large: the limits are {MAX_VERTICES} vertices and {MAX_EDGES} edges");
    }
    Ok(())
}

impl<'a> Builder<'a> {
    pub(super) fn new(text: &'a str, options: &'a ReadOptions) -> Self {
        Self {
            text,
            options,
            names: Vec::new(),
            numbers: HashMap::default(),
            edges: Vec::new(),
            candidates: (!options.ignores("weights")).then(Candidates::default),
            columns: None,
            loops: None,
            warnings: Vec::new(),
        }
    }

    pub(super) fn warn(&mut self, line: u64, message: impl Into<Message>) {
        self.warnings.push(fault(line, message));
    }

    pub(super) fn skip_title(&mut self, line: u64, text: &str) {
        self.warn(line, format!("skipped {} as a title", excerpt(text.trim())));
    }

    /// Makes the vertices of a format that has no names: `count` of them, named from `first`.
    pub(super) fn number_vertices(&mut self, first: usize, count: usize) {
        self.names = (first..first + count).map(|number| number.to_string()).collect();
    }

    /// Refuses a file that lists more or fewer things than its header says.
    pub(super) fn check_count(&self, line: u64, claimed: usize, listed: usize, things: &str) -> Result<()> {
        if claimed != listed && !self.options.ignores("count") {
            let remedy = message!["check that the file is whole, or give ", Remedy::word("ignore", "count")];
            refuse!(line, "the header says {claimed} {things}, but {listed} are listed; "; remedy);
        }
        Ok(())
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The number of the vertex with this name, which is added if it is new.
    pub(super) fn vertex(&mut self, line: u64, name: &str) -> Result<usize> {
        if let Some(number) = self.find(name) {
            return Ok(number);
        }
        check_decoded(line, name)?;
        if name.contains(|letter: char| letter.is_control() && letter != '\t') {
            let cause = "holds a line break or a control character";
            refuse!(line, "the name {} {cause}; remove it, or check the quotes", excerpt(name));
        }
        check_size(line, self.names.len() + 1, 0)?;
        self.numbers.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }

    /// Adds an edge. `fields` has the name and the text of all else that its record holds.
    pub(super) fn edge(
        &mut self,
        line: u64,
        (from, to): (usize, usize),
        mut way: Way,
        fields: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<()> {
        if from == to {
            let (_, count) = self.loops.get_or_insert((line, 0));
            *count += 1;
            return check_size(line, 0, *count);
        }
        self.candidates.iter_mut().for_each(|all| all.lines.push(line));
        fields.into_iter().for_each(|(name, text)| self.field(name.as_ref(), text.as_ref(), DEPTH, &mut way));
        let is_stated = way != Way::Unstated && !self.options.ignores("directions");
        if is_stated && way == Way::Unclear {
            let remedy =
                message!["write `directed` or `undirected`, or give ", Remedy::word("ignore", "directions")];
            refuse!(line, "what the file says about this edge's direction is not clear; "; remedy);
        }
        let is_two_way = if is_stated { way == Way::Both } else { !self.options.directed };
        self.edges.push((from as u32, to as u32, is_two_way));
        check_size(line, 0, self.edges.len())
    }

    /// Takes note of a field of the latest edge. Attributes such as `{'weight': 3}` are fields too, down to this `depth`.
    fn field(&mut self, name: &str, text: &str, depth: usize, way: &mut Way) {
        if text.starts_with('{') && depth > 0 {
            if self.candidates.is_some() || !self.options.ignores("directions") {
                let attributes = RawValue::new(text.as_bytes()).members().into_iter();
                attributes.for_each(|field| self.field(&field.name(), &field.string(), depth - 1, way));
            }
        } else if let Some(stated) = Way::of(name, text) {
            *way = stated;
        } else if let Some(all) = self.candidates.as_mut().filter(|_| !text.is_empty()) {
            all.add(name, text);
        }
    }

    /// Adds the vertices that are named, and an edge from the first to each other, or in a group, between each two.
    pub(super) fn join<'b>(&mut self, line: u64, names: impl Iterator<Item = &'b str>) -> Result<()> {
        let mut earlier = Vec::new();
        for name in names {
            let vertex = self.vertex(line, name)?;
            earlier.iter().try_for_each(|&from| self.edge(line, (from, vertex), Way::Unstated, NO_FIELDS))?;
            if earlier.is_empty() || self.options.has_groups() {
                earlier.push(vertex);
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self, mut layout: String) -> Result<(Reading, Vec<Fault>)> {
        if let Some((line, count)) = self.loops {
            self.warn(line, format!("dropped an edge from a vertex to itself ({count} in all)"));
        }
        if let Some([first, second]) = names::alike(&self.names).map(|pair| pair.map(excerpt)) {
            let cause = format!("{first} and {second} are two vertices; if they are one, spell them alike");
            self.warnings.push(fault(None, cause));
        }
        let (names, places) = in_numeric_order(self.names);
        let arcs = self.edges.iter().enumerate().flat_map(|(index, &(from, to, is_two_way))| {
            let (from, to) = (places[from as usize], places[to as usize]);
            [(from, to, index)].into_iter().chain(is_two_way.then_some((to, from, index)))
        });
        let mut graph = Graph::named(names.into(), arcs.clone().map(|(from, to, _)| (from, to)));
        graph.is_undirected = self.edges.iter().all(|&(.., is_two_way)| is_two_way);
        match self.candidates.map_or(Ok(None), |all| all.weights(self.options.weight.as_deref())) {
            Ok(Some((column, weights))) => {
                graph = graph.weighed(arcs.map(|(from, to, index)| (from, to, weights[index])));
                layout += &format!(", with the weights in column {}", excerpt(&column));
            }
            Ok(None) => {}
            Err(doubt) if self.options.needs_weights => return Err(doubt),
            Err(doubt) => self.warnings.push(doubt),
        }
        Ok((Reading { graph, layout, columns: self.columns }, self.warnings))
    }
}

/// The names, sorted if they are all whole numbers, and the new place of each.
fn in_numeric_order(names: Vec<String>) -> (Vec<String>, Vec<usize>) {
    // pandas writes `2.0` in a column that has an empty cell, and `2` in the column beside it.
    let has_plain_numbers = names.iter().any(|name| name.parse::<i64>().is_ok());
    let key = |name: &'_ String| {
        let name = name.strip_suffix(".0").filter(|_| has_plain_numbers).unwrap_or(name);
        Some((name.parse::<i64>().ok()?, name.to_owned()))
    };
    let Some(keys) = names.iter().map(key).collect::<Option<Vec<_>>>() else {
        let places = (0..names.len()).collect();
        return (names, places);
    };
    let mut sorted = keys.clone();
    sorted.sort_unstable();
    sorted.dedup();
    let places = keys.iter().map(|key| sorted.partition_point(|other| other < key)).collect();
    (sorted.into_iter().map(|(_, name)| name).collect(), places)
}
