//! The most constrained vertex of a large graph, without a look at all of them.

use backtrail_engine::bits::Trail;

use crate::graph::Graph;

/// The key of a vertex that has its colour.
const OUT: u64 = u64::MAX;

/// A binary tree in which each node holds the least key below it. The leaves are the vertices.
#[derive(Clone, Debug)]
pub(super) struct Tournament {
    pub keys: Trail<u64>,
}

impl Tournament {
    /// `left` gives each vertex's number of colours, or `None` if it is coloured.
    pub(super) fn new(graph: &Graph, left: impl Fn(usize) -> Option<usize>) -> Self {
        let mut keys = vec![OUT; graph.vertices().len()];
        keys.extend(graph.vertices().map(|vertex| key(graph, vertex, left(vertex))));
        for node in (1..graph.vertices().len()).rev() {
            keys[node] = keys[2 * node].min(keys[2 * node + 1]);
        }
        Self { keys: Trail::new(keys) }
    }

    pub(super) fn update(&mut self, graph: &Graph, vertex: usize, left: Option<usize>) {
        let (mut node, mut least) = (graph.vertices().len() + vertex, key(graph, vertex, left));
        while node > 0 && self.keys[node] != least {
            self.keys.set(node, least);
            (node, least) = (node / 2, least.min(self.keys[node ^ 1]));
        }
    }

    /// The vertex with the fewest colours left, and of those the one with the most neighbours.
    pub(super) fn winner(&self) -> Option<usize> {
        self.keys.get(1).filter(|&&key| key != OUT).map(|&key| key as u32 as usize)
    }
}

fn key(graph: &Graph, vertex: usize, left: Option<usize>) -> u64 {
    let inverse_degree = u16::MAX - graph.degree(vertex).try_into().unwrap_or(u16::MAX);
    left.map_or(OUT, |left| (left as u64) << 48 | u64::from(inverse_degree) << 32 | vertex as u64)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;

    #[test]
    fn the_winner_is_the_one_that_a_look_at_all_finds() {
        let mut rng = fastrand::Rng::with_seed(3);
        for size in 1..20 {
            let graph = Graph::from_edges(
                size,
                Vec::from_iter((0..2 * size).map(|_| (rng.usize(..size), rng.usize(..size)))),
            );
            let mut left = vec![Some(4); size];
            let mut tournament = Tournament::new(&graph, |vertex| left[vertex]);
            for _ in 0..200 {
                let vertex = rng.usize(..size);
                left[vertex] = rng.bool().then(|| rng.usize(..5));
                tournament.update(&graph, vertex, left[vertex]);
                let open = graph.vertices().filter(|&vertex| left[vertex].is_some());
                let best = open.min_by_key(|&vertex| (left[vertex], Reverse(graph.degree(vertex))));
                assert_eq!(tournament.winner(), best);
            }
        }
    }
}
