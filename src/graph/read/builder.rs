//! Gathering a graph as it is read, within the limits.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::{Fault, Result, fault};
use crate::graph::{Graph, MAX_EDGES, MAX_VERTICES};
use crate::text::escape::excerpt;

/// What a file says about the direction of an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// Nothing, so the caller's option decides.
    Unstated,
    Forward,
    Both,
}

#[derive(Default)]
pub(crate) struct Builder {
    directed: bool,
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    arcs: Vec<(u32, u32)>,
    edges: usize,
    has_one_way_edges: bool,
    /// The line of the first loop, and how many there are.
    loops: (u64, usize),
    warnings: Vec<Fault>,
    /// The remedies that [`warn_once`](Self::warn_once) has given.
    remedies: Vec<&'static str>,
}

/// A word without its case, width, punctuation and spacing; `None` for single letters and for codes with digits.
fn fold(name: &str) -> Option<String> {
    let folded: String =
        name.nfkc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    (folded.chars().filter(|letter| letter.is_alphabetic()).count() > 1
        && !folded.contains(|letter: char| letter.is_ascii_digit()))
    .then_some(folded)
}

/// Refuses a header that announces a graph past the limits.
pub(super) fn check_size(line: u64, vertices: usize, edges: usize) -> Result<()> {
    if vertices > MAX_VERTICES || edges > MAX_EDGES {
        let limits = format!("the limits are {MAX_VERTICES} vertices and {MAX_EDGES} edges");
        return Err(fault(line, format!("the graph is too large: {limits}")));
    }
    Ok(())
}

impl Builder {
    pub(super) fn new(directed: bool) -> Self {
        Self { directed, ..Self::default() }
    }

    pub(super) fn warn(&mut self, line: u64, message: impl Into<String>) {
        self.warnings.push(fault(line, message));
    }

    /// Warns only of the first of the lines that have this remedy.
    pub(super) fn warn_once(&mut self, line: u64, text: &str, verdict: &str, remedy: &'static str) {
        if !self.remedies.contains(&remedy) {
            self.remedies.push(remedy);
            self.warn(line, format!("{} {verdict}; {remedy}", excerpt(text)));
        }
    }

    pub(super) fn skip_title(&mut self, line: u64, text: &str) {
        self.warn(line, format!("skipped {} as a title", excerpt(text.trim())));
    }

    /// Makes the vertices of a format that has no names: `count` of them, named from `first`.
    pub(super) fn number_vertices(&mut self, first: usize, count: usize) {
        self.names = (first..first + count).map(|number| number.to_string()).collect();
    }

    /// The number of the vertex with this name, which is added if it is new.
    pub(super) fn vertex(&mut self, line: u64, name: &str) -> Result<usize> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        if name.contains(|letter: char| letter.is_control() && letter != '\t') {
            let cause = "holds a line break or a control character; remove it, or check the quotes";
            return Err(fault(line, format!("the name {} {cause}", excerpt(name))));
        }
        check_size(line, self.names.len() + 1, 0)?;
        self.numbers.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }

    pub(super) fn edge(&mut self, line: u64, (from, to): (usize, usize), way: Way) -> Result<()> {
        self.edges += 1;
        check_size(line, 0, self.edges)?;
        if from == to {
            self.loops = (if self.loops.1 == 0 { line } else { self.loops.0 }, self.loops.1 + 1);
        }
        self.arcs.push((from as u32, to as u32));
        if way == Way::Both || way == Way::Unstated && !self.directed {
            self.arcs.push((to as u32, from as u32));
        } else {
            self.has_one_way_edges = true;
        }
        Ok(())
    }

    /// Adds the vertices that are named, and an edge from the first to each of the others.
    pub(super) fn star<'a>(
        &mut self,
        line: u64,
        names: impl IntoIterator<Item = &'a str>,
        way: Way,
    ) -> Result<()> {
        let mut centre = None;
        for name in names {
            let vertex = self.vertex(line, name)?;
            match centre {
                Some(centre) => self.edge(line, (centre, vertex), way)?,
                None => centre = Some(vertex),
            }
        }
        Ok(())
    }

    /// Adds the vertices that are named, and an edge between each two.
    pub(super) fn clique<'a>(&mut self, line: u64, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut members = Vec::new();
        for name in names {
            let vertex = self.vertex(line, name)?;
            members.iter().try_for_each(|&member| self.edge(line, (member, vertex), Way::Unstated))?;
            members.push(vertex);
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> (Graph, Vec<Fault>) {
        if let (line, count @ 1..) = self.loops {
            self.warn(line, format!("dropped an edge from a vertex to itself ({count} in all)"));
        }
        let mut folded = HashMap::new();
        let mut words = self.names.iter();
        if let Some((first, second)) = words.find_map(|name| Some((folded.insert(fold(name)?, name)?, name)))
        {
            let names = format!("{} and {}", excerpt(first), excerpt(second));
            self.warnings
                .push(fault(None, format!("{names} are two vertices; if they are one, spell them alike")));
        }
        let (names, places) = in_numeric_order(self.names);
        let arcs = self.arcs.into_iter().map(|(from, to)| (places[from as usize], places[to as usize]));
        (Graph { is_undirected: !self.has_one_way_edges, ..Graph::named(names.into(), arcs) }, self.warnings)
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
