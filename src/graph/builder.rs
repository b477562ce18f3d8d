//! Gathering a graph as it is read, within the limits.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::{Graph, MAX_EDGES, MAX_VERTICES};
use crate::text::InputError;
use crate::text::escape::excerpt;

pub(super) struct Builder {
    file: String,
    directed: bool,
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    arcs: Vec<(u32, u32)>,
    edges: usize,
    /// The line of the first loop, and how many there are.
    loops: (u64, usize),
    warnings: Vec<InputError>,
}

/// A word without its case, width, punctuation and spacing; `None` for single letters and for codes with digits.
fn fold(name: &str) -> Option<String> {
    let folded: String =
        name.nfkc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    (folded.chars().filter(|letter| letter.is_alphabetic()).count() > 1
        && !folded.contains(|letter: char| letter.is_ascii_digit()))
    .then_some(folded)
}

impl Builder {
    pub(super) fn new(file: &str, directed: bool) -> Self {
        let (names, numbers, arcs, warnings) = Default::default();
        Self { file: file.to_owned(), directed, names, numbers, arcs, edges: 0, loops: (0, 0), warnings }
    }

    pub(super) fn error(&self, line: impl Into<Option<u64>>, message: impl Into<String>) -> InputError {
        InputError::new(&self.file, line, message)
    }

    pub(super) fn warn(&mut self, line: u64, message: String) {
        self.warnings.push(self.error(line, message));
    }

    pub(super) fn number_vertices(&mut self, count: usize) {
        self.names = (1..=count).map(|number| number.to_string()).collect();
    }

    /// The number of the vertex with this name, which is added if it is new.
    pub(super) fn vertex(&mut self, line: u64, name: &str) -> Result<usize, InputError> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        if self.names.len() == MAX_VERTICES {
            return Err(self.error(
                line,
                format!("the graph has more than {MAX_VERTICES} vertices, which is the limit"),
            ));
        }
        self.numbers.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }

    pub(super) fn edge(
        &mut self,
        line: u64,
        (from, to): (usize, usize),
        is_arrow: bool,
    ) -> Result<(), InputError> {
        self.edges += 1;
        if self.edges > MAX_EDGES {
            return Err(
                self.error(line, format!("the graph has more than {MAX_EDGES} edges, which is the limit"))
            );
        }
        if from == to {
            self.loops = (if self.loops.1 == 0 { line } else { self.loops.0 }, self.loops.1 + 1);
        }
        self.arcs.push((from as u32, to as u32));
        self.arcs.extend((!is_arrow && !self.directed).then_some((to as u32, from as u32)));
        Ok(())
    }

    pub(super) fn finish(mut self) -> (Graph, Vec<InputError>) {
        if let (line, count @ 1..) = self.loops {
            self.warn(line, format!("dropped an edge from a vertex to itself ({count} in all)"));
        }
        let mut folded = HashMap::new();
        let mut words = self.names.iter();
        if let Some((first, second)) = words.find_map(|name| Some((folded.insert(fold(name)?, name)?, name)))
        {
            let message = format!(
                "{} and {} are two vertices; if they are one, spell them alike",
                excerpt(first),
                excerpt(second)
            );
            self.warnings.push(self.error(None, message));
        }
        (
            Graph::named(self.names, self.arcs.into_iter().map(|(from, to)| (from as usize, to as usize))),
            self.warnings,
        )
    }
}
