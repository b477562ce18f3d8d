//! What each edge adds to a longest route, and the most that the rest of a route can add.
//!
//! Weights become whole numbers of a decimal unit, so that sums are exact and routes of equal weight are known to be equal.

use backtrail_engine::bits::{Bitmap, Words};

use crate::graph::Graph;

/// The digits of a decimal that survive in an `f64`.
const SURE_DIGITS: f64 = 15.0;
/// The digits of a total. Twice such a number still fits an `i64`.
const TOTAL_DIGITS: f64 = 18.0;

pub(super) struct Gains {
    /// Each vertex's successors, with the gain of the edge to each, the greatest first.
    edges: Vec<Vec<(i64, usize)>>,
    greatest: i64,
    is_undirected: bool,
}

impl Gains {
    /// The gains of the edges among the `useful` vertices. A huge weight elsewhere would only cost digits.
    pub(super) fn new(graph: &Graph, useful: &Bitmap) -> Self {
        let weights = |from: usize| {
            let edges = graph.neighbours(from).enumerate().filter(move |&(_, to)| useful[from] && useful[to]);
            edges.map(move |(place, to)| (graph.weights(from, place).heaviest, to))
        };
        let heaviest_from = |from| weights(from).map(|(weight, _)| weight).fold(0.0, f64::max);
        let heaviest = graph.vertices().map(heaviest_from).fold(0.0, f64::max);
        let total: f64 = graph.vertices().map(heaviest_from).sum();
        let decimals = f64::min(SURE_DIGITS - heaviest.log10(), TOTAL_DIGITS - total.log10());
        let scale = 10_f64.powi((decimals.floor() as i32).min(f64::MAX_10_EXP));
        let gains = |from| {
            let mut gains =
                Vec::from_iter(weights(from).map(|(weight, to)| ((weight * scale).round() as i64, to)));
            gains.sort_unstable_by(|a, b| b.cmp(a));
            gains
        };
        Self {
            edges: graph.vertices().map(gains).collect(),
            greatest: (heaviest * scale).round() as i64,
            is_undirected: graph.is_undirected(),
        }
    }

    pub(super) fn of_step(&self, from: usize, to: usize) -> i64 {
        self.edges[from].iter().find(|&&(_, next)| next == to).map_or(0, |&(gain, _)| gain)
    }

    /// The most that a route from `head` to `goal` can gain, if it keeps to the `open` vertices and has at most
    /// this many `steps`.
    pub(super) fn most(&self, [head, goal]: [usize; 2], open: &[u64], steps: usize) -> i64 {
        let best = |from: usize, count: usize| -> i64 {
            let usable = self.edges[from]
                .iter()
                .filter(|&&(_, to)| open.has(to) && (self.is_undirected || to != head));
            usable.take(count).map(|&(gain, _)| gain).sum()
        };
        let by_vertices = if self.is_undirected {
            // A route has two edges at each vertex but its ends, and so each edge is counted twice.
            open.members().map(|at| best(at, if at == head || at == goal { 1 } else { 2 })).sum::<i64>() / 2
        } else {
            open.members().filter(|&at| at != goal).map(|at| best(at, 1)).sum()
        };
        by_vertices.min(self.greatest.saturating_mul(steps as i64))
    }
}
