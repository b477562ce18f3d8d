//! Gathering a graph as it is read, within the limits.

use std::collections::HashMap;

use super::weights::{DEPTH, Fields};
use super::{ReadOptions, Reading, Result, names};
use crate::graph::{Graph, MAX_EDGES, MAX_VERTICES};
use crate::text::escape::excerpt;
use crate::text::{Fault, check_decoded, fault};

pub(super) const NO_FIELDS: [(&str, &str); 0] = [];

/// What a file says about the direction of an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// Nothing, so the caller's option decides.
    Unstated,
    Forward,
    Both,
}

impl Way {
    /// What a field such as `directed`, `oneway` or Gephi's `Type` says.
    pub(super) fn of(name: &str, text: &str) -> Option<Self> {
        let is_any = |names: &[&str]| names.iter().any(|own| name.eq_ignore_ascii_case(own));
        let is_yes_or_no = is_any(&["directed", "oneway", "one_way", "one way", "one-way"]);
        match (is_yes_or_no || is_any(&["type", "direction"])).then(|| text.to_lowercase())?.as_str() {
            "directed" => Some(Self::Forward),
            "undirected" => Some(Self::Both),
            "true" | "yes" | "1" if is_yes_or_no => Some(Self::Forward),
            "false" | "no" | "0" if is_yes_or_no => Some(Self::Both),
            _ => None,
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
    fields: Option<Fields>,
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
        let (names, numbers, edges, loops, warnings) = Default::default();
        let fields = (!options.ignores("weights")).then(Fields::default);
        Self { text, options, names, numbers, edges, fields, loops, warnings }
    }

    pub(super) fn warn(&mut self, line: u64, message: impl Into<String>) {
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
            let remedy = "check that the file is whole, or give `.ignore(count)`";
            refuse!(line, "the header says {claimed} {things}, but {listed} are listed; {remedy}");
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
        way: Way,
        fields: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)> + Clone,
    ) -> Result<()> {
        if from == to {
            let (_, count) = self.loops.get_or_insert((line, 0));
            *count += 1;
            return check_size(line, 0, *count);
        }
        let stated =
            fields.clone().into_iter().find_map(|(name, text)| Way::of(name.as_ref(), text.as_ref()));
        let way = stated.unwrap_or(way);
        let is_stated = way != Way::Unstated && !self.options.ignores("directions");
        let is_two_way = if is_stated { way == Way::Both } else { !self.options.directed };
        self.edges.push((from as u32, to as u32, is_two_way));
        if let Some(all) = &mut self.fields {
            all.lines.push(line);
            let others =
                fields.into_iter().filter(|(name, text)| Way::of(name.as_ref(), text.as_ref()).is_none());
            others.for_each(|(name, text)| all.add(name.as_ref(), text.as_ref(), DEPTH));
        }
        check_size(line, 0, self.edges.len())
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
        match self.fields.map_or(Ok(None), |fields| fields.weights(self.options.weight.as_deref())) {
            Ok(Some((column, weights))) => {
                graph = graph.weighed(arcs.map(|(from, to, index)| (from, to, weights[index])));
                layout += &format!(", with the weights in column {}", excerpt(&column));
            }
            Ok(None) => {}
            Err(doubt) if self.options.needs_weights => return Err(doubt),
            Err(doubt) => self.warnings.push(doubt),
        }
        Ok((Reading { graph, layout }, self.warnings))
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
