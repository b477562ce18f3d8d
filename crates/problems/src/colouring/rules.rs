//! Colouring for a search that learns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail_engine::{Fact, Facts, Rules};

use super::greedy;
use crate::graph::Graph;

/// The colours that the clique leaves must first appear in order, among this many vertices.
const ORDERED_VERTICES: usize = 64;

pub(super) struct ColouringRules {
    pub graph: Graph,
    pub colours: usize,
    /// Vertices that take the first colours.
    pub clique: Vec<usize>,
}

impl ColouringRules {
    /// Vertices outside the clique, each with as many neighbours as can be among the clique and those before it.
    fn most_linked(&self) -> Vec<usize> {
        let graph = &self.graph;
        let mut links: Vec<Option<usize>> = vec![Some(0); graph.vertices().len()];
        let (mut queue, mut chosen) = (BinaryHeap::new(), Vec::new());
        let mut clique = self.clique.iter().copied();
        while chosen.len() < self.clique.len() + ORDERED_VERTICES
            && let Some(vertex) = clique.next().or_else(|| queue.pop().map(|(_, _, Reverse(vertex))| vertex))
        {
            if links[vertex].take().is_some() {
                chosen.push(vertex);
                for other in graph.neighbours(vertex) {
                    if let Some(count) = &mut links[other] {
                        *count += 1;
                        queue.push((*count, graph.degree(other), Reverse(other)));
                    }
                }
            }
        }
        chosen.split_off(self.clique.len())
    }
}

impl Rules for ColouringRules {
    fn sizes(&self) -> Vec<usize> {
        vec![self.colours; self.graph.vertices().len()]
    }

    fn nogoods(&self, forbid: &mut dyn FnMut(&[Fact])) {
        self.clique.iter().enumerate().for_each(|(colour, &vertex)| forbid(&[Fact::IsNot(vertex, colour)]));
        // The other colours are interchangeable, so each may as well wait for the one before it.
        let ordered = self.most_linked();
        for colour in self.clique.len() + 1..self.colours {
            let mut nogood = Vec::new();
            for &vertex in &ordered {
                forbid(&[&nogood[..], &[Fact::Is(vertex, colour)]].concat());
                nogood.push(Fact::IsNot(vertex, colour - 1));
            }
        }
        // A clique with as many vertices as there are colours needs every one of them.
        if self.clique.len() == self.colours {
            for clique in greedy::cliques_of_size(&self.graph, self.colours) {
                for colour in 0..self.colours {
                    forbid(&clique.iter().map(|&vertex| Fact::IsNot(vertex, colour)).collect::<Vec<_>>());
                }
            }
        }
    }

    fn deduce(&self, fact: Fact, facts: &mut Facts) {
        if let Fact::Is(vertex, colour) = fact {
            self.graph.neighbours(vertex).for_each(|other| facts.imply(Fact::IsNot(other, colour)));
        }
    }
}
