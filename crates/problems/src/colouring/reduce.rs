//! Taking a graph apart before searching it: peeling easy vertices, and splitting the rest into components.

use backtrail_engine::{Count, Division, Pulse, Run, Stop, Term};

use super::model::{self, Propagation};
use super::{cached, greedy};
use crate::graph::Graph;

/// When counting, only neighbourhoods up to this size are checked for being cliques.
const MAX_PEELED_DEGREE: usize = 16;

/// A graph taken apart.
pub(super) struct Peeled {
    /// The vertices that were removed, in order, each with the number of neighbours that it had left.
    pub removed: Vec<(usize, usize)>,
    /// The vertices of each component that remains.
    pub components: Vec<Vec<usize>>,
}

/// Removes vertices for as long as one `can_go`, given its number of neighbours that are left and which
/// vertices are left.
pub(super) fn peel(
    graph: &Graph,
    pulse: &mut Pulse<'_>,
    can_go: &dyn Fn(usize, usize, &[bool]) -> bool,
) -> Result<Peeled, Stop> {
    let mut degrees: Vec<usize> = graph.vertices().map(|vertex| graph.degree(vertex)).collect();
    let mut is_left = vec![true; degrees.len()];
    let (mut removed, mut to_check) = (Vec::new(), Vec::from_iter(graph.vertices()));
    while let Some(vertex) = to_check.pop() {
        pulse.beat(degrees[vertex])?;
        if is_left[vertex] && can_go(vertex, degrees[vertex], &is_left) {
            is_left[vertex] = false;
            removed.push((vertex, degrees[vertex]));
            graph.neighbours(vertex).for_each(|neighbour| degrees[neighbour] -= 1);
            to_check.extend(graph.neighbours(vertex));
        }
    }
    Ok(Peeled { removed, components: graph.components(&is_left, pulse)? })
}

/// The count of all colourings, as a product over the components.
///
/// A vertex whose `d` neighbours form a clique has `k - d` colours, however the rest is done.
pub(super) fn divide<'a>(graph: &Graph, k: usize, run: &Run) -> Result<Division<'a>, Stop> {
    let pulse = &mut Pulse::new(run);
    let Peeled { removed, components } = peel(graph, pulse, &|vertex, degree, is_left| {
        degree <= MAX_PEELED_DEGREE && {
            let left: Vec<usize> = graph.neighbours(vertex).filter(|&other| is_left[other]).collect();
            left.iter().all(|&a| left.iter().all(|&b| a == b || graph.has_edge(a, b)))
        }
    })?;
    let with_degree = |degree| removed.iter().filter(|&&(_, own)| own == degree).count() as u32;
    let factor = (0..=MAX_PEELED_DEGREE)
        .map(|degree| Count::from(k.saturating_sub(degree) as u64).pow(with_degree(degree)))
        .product();
    let mut parts = Vec::new();
    for vertices in &components {
        let part = graph.induced(vertices, pulse)?;
        let clique = greedy::clique(&part, pulse)?;
        let shortcut = cached::shortcut(part.clone(), k);
        parts.push(Term::Either(model::root(part, k, Propagation::default(), clique), shortcut));
    }
    Ok(Division::product(parts, factor))
}
