//! The weights of edges. Only the shortest and the longest route depend on them.

use std::sync::Arc;

use super::Graph;

/// The greatest weight of an edge. No route's total can then overflow.
const MAX_WEIGHT: f64 = 1e300;

/// The weights of the edges that lead from one vertex to another. They differ only if the edge is repeated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights {
    pub lightest: f64,
    pub heaviest: f64,
}

/// Why a weighted edge cannot be part of a graph.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EdgeError {
    /// One of its ends is not below the number of vertices.
    #[error("vertex {0} is not in the graph")]
    NoSuchVertex(usize),
    /// Its weight is negative, above 10³⁰⁰ or not a number.
    #[error("the weight {0:?} cannot be used: a weight is a number from 0 to {MAX_WEIGHT:e}")]
    BadWeight(f64),
}

pub(super) fn check(weight: f64) -> Result<f64, EdgeError> {
    if (0.0..=MAX_WEIGHT).contains(&weight) { Ok(weight.abs()) } else { Err(EdgeError::BadWeight(weight)) }
}

impl Graph {
    /// As [`from_edges`](Self::from_edges), with a weight on each edge, such as its length.
    ///
    /// An edge that is given twice is two parallel edges: a shortest route takes the lighter, and a longest route the
    /// heavier. Counts and colourings take no notice of weights.
    ///
    /// ```
    /// use backtrail::Search;
    /// use backtrail::graph::Graph;
    /// use backtrail::problems::route::Journey;
    ///
    /// let graph = Graph::from_weighted_edges(3, [(0, 2, 5.0), (0, 1, 0.1), (1, 2, 0.2)])?;
    /// let route = Journey::new(&graph, 0, 2).unwrap().shortest(&Search::new()).answer()?.unwrap();
    /// assert_eq!((graph.lightest_total(&route), route), (Some(0.3), vec![0, 1, 2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an end is not below `vertices`, or a weight is not from 0 to 10³⁰⁰.
    pub fn from_weighted_edges(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, EdgeError> {
        let arcs = edges.into_iter().flat_map(|(a, b, weight)| [(a, b, weight), (b, a, weight)]);
        Ok(Self { is_undirected: true, ..Self::from_weighted_arcs(vertices, arcs)? })
    }

    /// A directed graph, otherwise as [`from_weighted_edges`](Self::from_weighted_edges).
    ///
    /// # Errors
    ///
    /// If an end is not below `vertices`, or a weight is not from 0 to 10³⁰⁰.
    pub fn from_weighted_arcs(
        vertices: usize,
        arcs: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, EdgeError> {
        let mut checked = Vec::new();
        for (from, to, weight) in arcs {
            if from.max(to) >= vertices {
                return Err(EdgeError::NoSuchVertex(from.max(to)));
            } else if from != to {
                checked.push((from, to, check(weight)?));
            }
        }
        Ok(Self::from_arcs(vertices, checked.iter().map(|&(from, to, _)| (from, to))).weighed(checked))
    }

    /// The graph with these weights, which must cover all its arcs.
    pub(super) fn weighed(self, arcs: impl IntoIterator<Item = (usize, usize, f64)>) -> Self {
        let none_yet = Weights { lightest: f64::INFINITY, heaviest: 0.0 };
        let mut weights = Vec::from_iter(self.successors.iter().map(|list| vec![none_yet; list.len()]));
        for (from, to, weight) in arcs {
            if let Some(place) = self.place(from, to) {
                let Weights { lightest, heaviest } = &mut weights[from][place];
                (*lightest, *heaviest) = (lightest.min(weight), heaviest.max(weight));
            }
        }
        Self { weights: Some(Arc::from(weights)), ..self }
    }

    /// Whether its edges have weights. If they have none, each counts as 1.
    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The weights of the edge to the [`neighbour`](Self::neighbour) at this place.
    pub(crate) fn weights(&self, vertex: usize, place: usize) -> Weights {
        self.weights.as_ref().map_or(Weights { lightest: 1.0, heaviest: 1.0 }, |all| all[vertex][place])
    }

    /// The weight of a route that takes the lightest of any parallel edges, or `None` if a step has no edge.
    pub fn lightest_total(&self, route: &[usize]) -> Option<f64> {
        self.total(route, |weights| weights.lightest)
    }

    /// The weight of a route that takes the heaviest of any parallel edges, or `None` if a step has no edge.
    pub fn heaviest_total(&self, route: &[usize]) -> Option<f64> {
        self.total(route, |weights| weights.heaviest)
    }

    fn total(&self, route: &[usize], pick: fn(Weights) -> f64) -> Option<f64> {
        // Kahan's summation: `excess` is what rounding has added so far.
        let (mut total, mut excess) = (0.0, 0.0);
        for step in route.windows(2) {
            let weight = pick(self.weights(step[0], self.place(step[0], step[1])?)) - excess;
            excess = (total + weight) - total - weight;
            total += weight;
        }
        // Only 15 digits of a fraction are sure. Without the others, 0.1 and 0.2 make 0.3.
        if total.fract() == 0.0 { Some(total) } else { format!("{total:.14e}").parse().ok() }
    }
}
