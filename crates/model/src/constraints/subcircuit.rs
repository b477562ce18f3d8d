//! Successors that lead through some of the nodes in one round. Each other node is its own successor.

use super::circuit::explain_round;
use super::{Constraint, Parts, Strength, all_different, index_views, item_at, narrow_to_indices};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellView, Conflict, Domains, Narrowed};
use crate::variables::{Ranges, Solution, Var};

/// The nodes are numbered from `first`. The round may be empty.
pub(crate) struct Subcircuit {
    pub successors: Vec<Var>,
    pub first: i64,
    pub strength: Strength,
}

impl Constraint for Subcircuit {
    fn holds(&self, solution: &Solution) -> bool {
        let successors = solution.values(&self.successors);
        let visited: Vec<i64> = (self.first..)
            .zip(&successors)
            .filter(|&(node, &next)| node != next)
            .map(|(node, _)| node)
            .collect();
        let Some(&start) = visited.first() else { return true };
        let walk = std::iter::successors(Some(start), |&node| item_at(&successors, self.first, node));
        walk.skip(1).take(visited.len()).position(|node| node == start) == Some(visited.len() - 1)
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let successors = index_views(poster, &self.successors, self.first);
        let last = successors.len() as i64 - 1;
        successors.iter().try_for_each(|&view| poster.store.within(view, 0, last))?;
        let scope = successors.iter().map(|view| view.cell);
        poster.add(OneRound(successors.clone()), Price::Dear, scope).on_each(Wakeup::Loss);
        all_different::post(poster, successors, self.strength)
    }

    fn parts(&self) -> Parts {
        Parts::of("subcircuit").vars(&self.successors).numbers([self.first, self.strength as i64])
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        narrow_to_indices(ranges, &self.successors, self.first, self.successors.len());
    }
}

/// A chain of fixed successors may close only if no node outside it must be visited.
struct OneRound(Vec<CellView>);

impl OneRound {
    /// The fixed successor of a node, if that is another node.
    fn next(&self, store: &Domains, node: i64) -> Option<i64> {
        store.value(self.0[node as usize]).filter(|&next| next != node)
    }

    fn walk(&self, store: &Domains, start: i64) -> impl Iterator<Item = i64> {
        std::iter::successors(Some(start), move |&node| self.next(store, node).filter(|&next| next != start))
    }

    fn must_visit(&self, store: &Domains, node: i64) -> bool {
        !store.contains(self.0[node as usize], node)
    }

    /// Makes each node that is not on the closed round through `start` its own successor.
    fn leave_out_the_rest(&self, store: &mut Domains, start: i64, is_on_it: &mut [i64]) -> Propagated {
        is_on_it.fill(0);
        self.walk(store, start).for_each(|node| is_on_it[node as usize] = 1);
        for node in (0..self.0.len()).filter(|&node| is_on_it[node] == 0) {
            store.fix(self.0[node], node as i64)?;
        }
        Ok(Sleep::Retired)
    }
}

impl Propagator for OneRound {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let (nodes, Scratch { numbers: predecessors, pairs: early_closings, .. }) =
            (0..self.0.len() as i64, scratch);
        predecessors.clear();
        predecessors.resize(self.0.len(), 0);
        nodes
            .clone()
            .filter_map(|node| self.next(store, node))
            .for_each(|next| predecessors[next as usize] += 1);
        if predecessors.iter().any(|&count| count > 1) {
            return Err(Conflict);
        }

        // Nodes on a chain are marked with -1, so those that keep a predecessor are on a closed round.
        let to_visit = nodes.clone().filter(|&node| self.must_visit(store, node)).count();
        early_closings.clear();
        for start in nodes.clone() {
            if predecessors[start as usize] == 0 && self.next(store, start).is_some() {
                let (mut end, mut visited) = (start, 0);
                for node in self.walk(store, start) {
                    (end, predecessors[node as usize]) = (node, -1);
                    visited += usize::from(self.must_visit(store, node));
                }
                early_closings.extend((visited < to_visit).then_some((end, start)));
            }
        }

        if let Some(start) = nodes.clone().find(|&node| predecessors[node as usize] == 1) {
            return self.leave_out_the_rest(store, start, predecessors);
        }
        early_closings.iter().try_for_each(|&(end, start)| store.remove(self.0[end as usize], start))?;
        Ok(Sleep::Lightly)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        explain_round(&self.0, because, scratch)
    }
}
