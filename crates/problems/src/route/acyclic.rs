//! Routes through a directed graph that has no cycle. None can come back to a vertex, so where it is is all that
//! a cache needs to know of it.

use std::ops::Range;
use std::sync::Arc;

use backtrail_engine::{Key, Problem};

use super::wiring::Wiring;

/// The one open aspect is the vertex that the route has reached, and takes one of its edges.
#[derive(Clone)]
pub(super) struct AcyclicRoutes {
    successors: Arc<[Vec<usize>]>,
    route: Vec<usize>,
    goal: usize,
}

impl AcyclicRoutes {
    /// `None` unless the `wiring` is such a graph.
    pub(super) fn new(wiring: &Wiring) -> Option<Self> {
        let [start, goal] = wiring.ends.filter(|_| wiring.is_directed)?;
        let (mut successors, mut waiting) =
            (vec![Vec::new(); wiring.vertices], vec![0_usize; wiring.vertices]);
        for &[from, to] in &wiring.edges {
            successors[from].push(to);
            waiting[to] += 1;
        }
        // A vertex on a cycle never stops waiting for its predecessors.
        let mut free = Vec::from_iter((0..wiring.vertices).filter(|&vertex| waiting[vertex] == 0));
        while let Some(vertex) = free.pop() {
            for &next in &successors[vertex] {
                waiting[next] -= 1;
                if waiting[next] == 0 {
                    free.push(next);
                }
            }
        }
        waiting.iter().all(|&edges| edges == 0).then(|| Self {
            successors: successors.into(),
            route: vec![start],
            goal,
        })
    }
}

impl Problem for AcyclicRoutes {
    type Values = Range<usize>;
    type Solution = ();

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.route.last().copied().filter(|&vertex| vertex != self.goal).into_iter()
    }

    fn values(&self, vertex: usize) -> Range<usize> {
        0..self.successors[vertex].len()
    }

    fn assign(&mut self, vertex: usize, edge: usize) -> bool {
        self.route.push(self.successors[vertex][edge]);
        true
    }

    fn undo(&mut self, _vertex: usize, _edge: usize) {
        self.route.pop();
    }

    fn solution(&self) {}

    fn cache_key(&self, _vertices: &[usize], _key: &mut Key) {}
}
