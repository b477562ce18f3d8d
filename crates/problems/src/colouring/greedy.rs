//! Quick bounds: a colouring and a clique, neither promised to be the best.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::convert::Infallible;
use std::ops::Range;

use backtrail_engine::{Pulse, Stop, sort_by_number};

use crate::graph::Graph;

/// The neighbours that the search for a clique may look at: a fraction of a second's worth.
const CLIQUE_STEPS: usize = 60_000_000;

pub(super) const UNCOLOURED: usize = usize::MAX;

/// Gives a vertex the least colour that none of its neighbours has.
fn colour_least(graph: &Graph, colours: &mut [usize], vertex: usize) {
    let mut is_taken = vec![false; graph.degree(vertex) + 1];
    for neighbour in graph.neighbours(vertex) {
        if let Some(is_taken) = is_taken.get_mut(colours[neighbour]) {
            *is_taken = true;
        }
    }
    colours[vertex] = is_taken.iter().take_while(|&&is_taken| is_taken).count();
}

/// Gives each of the `vertices` in turn its least colour. That takes far less time than [`colouring`], and more colours.
pub(super) fn colour_in_turn(
    graph: &Graph,
    colours: &mut [usize],
    vertices: impl Iterator<Item = usize>,
    pulse: &mut Pulse<'_>,
) -> Result<(), Stop> {
    for vertex in vertices {
        pulse.beat(graph.degree(vertex))?;
        colour_least(graph, colours, vertex);
    }
    Ok(())
}

/// Colours the vertex with the most distinct colours around it, again and again, and never goes back.
pub(super) fn colouring(graph: &Graph, pulse: &mut Pulse<'_>) -> Result<Vec<usize>, Stop> {
    let mut colours = vec![UNCOLOURED; graph.vertices().len()];
    let mut around = ColoursAround::new(graph);
    let entry = |vertex: usize, saturation: usize| (saturation, graph.degree(vertex), Reverse(vertex));
    let mut queue: BinaryHeap<_> = graph.vertices().map(|vertex| entry(vertex, 0)).collect();
    while let Some((.., Reverse(vertex))) = queue.pop() {
        pulse.beat(graph.degree(vertex))?;
        if colours[vertex] == UNCOLOURED {
            colour_least(graph, &mut colours, vertex);
            for neighbour in graph.neighbours(vertex).filter(|&neighbour| colours[neighbour] == UNCOLOURED) {
                if let Some(saturation) = around.add(neighbour, colours[vertex] as u32) {
                    queue.push(entry(neighbour, saturation));
                }
            }
        }
    }
    Ok(colours)
}

/// The distinct colours among each vertex's neighbours, in ascending order. They share one list, since freeing a
/// million lists would hold up a run that has been told to stop.
struct ColoursAround {
    colours: Vec<u32>,
    /// Each vertex's part of the list, which has room to grow to its degree.
    parts: Vec<Range<usize>>,
}

impl ColoursAround {
    fn new(graph: &Graph) -> Self {
        let (mut parts, mut end) = (Vec::new(), 0);
        for vertex in graph.vertices() {
            parts.push(end..end);
            end += graph.degree(vertex);
        }
        Self { colours: vec![0; end], parts }
    }

    /// If the colour is new around `vertex`, returns how many there are now.
    fn add(&mut self, vertex: usize, colour: u32) -> Option<usize> {
        let part = &mut self.parts[vertex];
        let place = part.start + self.colours[part.clone()].binary_search(&colour).err()?;
        self.colours.copy_within(place..part.end, place + 1);
        self.colours[place] = colour;
        part.end += 1;
        Some(part.len())
    }
}

/// The largest of the cliques that grow from each vertex in turn.
pub(super) fn clique(graph: &Graph, pulse: &mut Pulse<'_>) -> Result<Vec<usize>, Stop> {
    let (mut grower, mut best) = (Grower::new(graph), Vec::new());
    for start in by_degree(graph) {
        if graph.degree(start) < best.len() || grower.steps > CLIQUE_STEPS {
            break;
        }
        best = std::cmp::max_by_key(grower.grow(start, |edges| pulse.beat(edges))?, best, Vec::len);
    }
    Ok(best)
}

/// Some cliques of this `size`, each in ascending order.
pub(super) fn cliques_of_size(graph: &Graph, size: usize) -> BTreeSet<Vec<usize>> {
    let (mut grower, mut cliques) = (Grower::new(graph), BTreeSet::new());
    for start in by_degree(graph) {
        if grower.steps > CLIQUE_STEPS / 4 {
            break;
        }
        let Ok(mut clique) = grower.grow::<Infallible>(start, |_| Ok(()));
        if clique.len() == size {
            clique.sort_unstable();
            cliques.insert(clique);
        }
    }
    cliques
}

/// The vertices, those with the most neighbours first.
fn by_degree(graph: &Graph) -> Vec<usize> {
    let mut vertices: Vec<usize> = graph.vertices().collect();
    sort_by_number(&mut vertices, |&vertex| -(graph.degree(vertex) as i64));
    vertices
}

/// Grows cliques, always by the candidate with the most neighbours among the candidates.
struct Grower<'a> {
    graph: &'a Graph,
    /// For each vertex, its neighbours among the candidates.
    inside: Vec<u32>,
    /// The neighbours that it has looked at.
    steps: usize,
}

impl<'a> Grower<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { graph, inside: vec![0; graph.vertices().len()], steps: 0 }
    }

    /// `beat` hears of the edges that are looked at, and may stop it.
    fn grow<E>(
        &mut self,
        start: usize,
        mut beat: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Vec<usize>, E> {
        let Self { graph, inside, steps } = self;
        let (mut clique, mut candidates) = (vec![start], Vec::from_iter(graph.neighbours(start)));
        for &candidate in &candidates {
            graph.neighbours(candidate).for_each(|other| inside[other] += 1);
            *steps += 2 * graph.degree(candidate);
            beat(2 * graph.degree(candidate))?;
        }
        while let Some(&chosen) =
            candidates.iter().max_by_key(|&&candidate| (inside[candidate], graph.degree(candidate)))
        {
            beat(candidates.len())?;
            clique.push(chosen);
            candidates.retain(|&candidate| {
                let stays = graph.has_edge(chosen, candidate);
                if !stays {
                    graph.neighbours(candidate).for_each(|other| inside[other] -= 1);
                }
                stays
            });
        }
        Ok(clique)
    }
}
