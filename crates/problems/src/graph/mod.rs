//! Graphs with named vertices, and reading them: what colouring and path finding share.

mod read;
mod weights;

use std::ops::Range;
use std::sync::Arc;

use backtrail_engine::{Links, Pulse, Stop};
pub use read::{GraphFormat, ReadOptions, Reading};
use unicode_normalization::UnicodeNormalization;
pub use weights::EdgeError;
use weights::Weights;

/// The most vertices that a graph may have.
#[doc(hidden)]
pub const MAX_VERTICES: usize = 1_000_000;
/// The most edges that a file may list.
#[doc(hidden)]
pub const MAX_EDGES: usize = 20_000_000;

/// A graph without loops or repeated edges. Vertices are numbered from 0, and have names. Edges may have
/// [weights](Self::from_weighted_edges).
///
/// Clones share their memory.
#[derive(Clone, Debug)]
pub struct Graph {
    names: Arc<[String]>,
    /// Each vertex's successors, in ascending order.
    successors: Arc<[Vec<u32>]>,
    /// The weights of the edges to those successors.
    weights: Option<Arc<[Vec<Weights>]>>,
    /// Whether every edge is known to go both ways.
    is_undirected: bool,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names && self.successors == other.successors && self.weights == other.weights
    }
}

// No weight is NaN.
impl Eq for Graph {}

impl Graph {
    /// An undirected graph whose vertices are named from `1`. Loops are dropped.
    ///
    /// # Panics
    ///
    /// If an edge has an end that is not below `vertices`.
    pub fn from_edges(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let arcs = edges.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        Self { is_undirected: true, ..Self::from_arcs(vertices, arcs) }
    }

    /// A directed graph, otherwise as [`from_edges`](Self::from_edges).
    ///
    /// # Panics
    ///
    /// If an arc has an end that is not below `vertices`.
    pub fn from_arcs(vertices: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::named((1..=vertices).map(|number| number.to_string()).collect(), arcs)
    }

    fn named(names: Arc<[String]>, arcs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut successors = vec![Vec::new(); names.len()];
        for (from, to) in arcs.into_iter().filter(|(from, to)| from != to) {
            assert!(to < names.len(), "vertex {to} is not in the graph");
            successors[from].push(to as u32);
        }
        for list in &mut successors {
            list.sort_unstable();
            list.dedup();
        }
        Self { names, successors: successors.into(), weights: None, is_undirected: false }
    }

    /// The vertices' numbers.
    pub fn vertices(&self) -> Range<usize> {
        0..self.names.len()
    }

    /// The name of a vertex.
    pub fn name(&self, vertex: usize) -> &str {
        &self.names[vertex]
    }

    /// The vertex with this name, or else the only one whose name differs from it just in case, or as `1.0` from `1`.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name: &str = &name.nfc().collect::<String>();
        let number = name.parse::<i32>().map(f64::from);
        let is_similar = |own: &str| {
            own.eq_ignore_ascii_case(name) || number.iter().any(|&number| own.parse() == Ok(number))
        };
        let mut similar = self.vertices().filter(|&vertex| is_similar(&self.names[vertex]));
        self.names
            .iter()
            .position(|own| own == name)
            .or_else(|| similar.next().filter(|_| similar.next().is_none()))
    }

    /// The vertices that an edge leads to from `vertex`, in ascending order.
    pub fn neighbours(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.successors[vertex].iter().map(|&neighbour| neighbour as usize)
    }

    /// The number of its [`neighbours`](Self::neighbours).
    #[inline]
    pub(crate) fn degree(&self, vertex: usize) -> usize {
        self.successors[vertex].len()
    }

    /// The one at this place among its [`neighbours`](Self::neighbours).
    pub(crate) fn neighbour(&self, vertex: usize, place: usize) -> Option<usize> {
        self.successors[vertex].get(place).map(|&neighbour| neighbour as usize)
    }

    /// Whether an edge leads from one vertex to the other.
    pub fn has_edge(&self, from: usize, to: usize) -> bool {
        self.place(from, to).is_some()
    }

    /// The place of `to` among the [`neighbours`](Self::neighbours) of `from`.
    fn place(&self, from: usize, to: usize) -> Option<usize> {
        self.successors.get(from)?.binary_search(&u32::try_from(to).ok()?).ok()
    }

    pub(crate) fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.vertices().flat_map(|from| self.neighbours(from).map(move |to| (from, to)))
    }

    /// The graph without names, weights or directions.
    pub(crate) fn links(&self) -> Links {
        Links::new(self.names.len(), self.arcs())
    }

    /// The number of pairs of vertices that are joined, one way or both.
    fn edge_count(&self) -> usize {
        self.arcs().filter(|&(from, to)| from < to || !self.has_edge(to, from)).count()
    }

    /// Whether it was made or read as a graph whose edges have no direction.
    pub(crate) fn is_undirected(&self) -> bool {
        self.is_undirected
    }

    pub(crate) fn reversed(&self) -> Self {
        if self.is_undirected {
            return self.clone();
        }
        Self::named(self.names.clone(), self.arcs().map(|(from, to)| (to, from)))
    }

    pub(crate) fn undirected(&self) -> Self {
        if self.is_undirected {
            return self.clone();
        }
        let arcs = self.arcs().flat_map(|(from, to)| [(from, to), (to, from)]);
        Self { is_undirected: true, ..Self::named(self.names.clone(), arcs) }
    }

    /// The graph on these vertices, which must be in ascending order, renumbered from 0.
    pub(crate) fn induced(&self, vertices: &[usize], pulse: &mut Pulse<'_>) -> Result<Self, Stop> {
        if vertices.len() == self.names.len() {
            return Ok(self.clone());
        }
        let (mut names, mut successors) = (Vec::new(), Vec::new());
        for &vertex in vertices {
            pulse.beat(self.degree(vertex))?;
            let inner = self.neighbours(vertex).filter_map(|other| vertices.binary_search(&other).ok());
            successors.push(inner.map(|index| index as u32).collect());
            names.push(self.names[vertex].clone());
        }
        Ok(Self { names: names.into(), successors: successors.into(), weights: None, ..*self })
    }

    /// The connected components among the vertices that are `kept`, each in ascending order.
    pub(crate) fn components(&self, kept: &[bool], pulse: &mut Pulse<'_>) -> Result<Vec<Vec<usize>>, Stop> {
        let mut unseen = kept.to_vec();
        let mut components = Vec::new();
        for start in self.vertices() {
            if !std::mem::take(&mut unseen[start]) {
                continue;
            }
            let (mut members, mut next) = (vec![start], 0);
            while let Some(&vertex) = members.get(next) {
                pulse.beat(self.degree(vertex))?;
                members.extend(self.neighbours(vertex).filter(|&other| std::mem::take(&mut unseen[other])));
                next += 1;
            }
            members.sort_unstable();
            components.push(members);
        }
        Ok(components)
    }
}
