//! Orders of the vertices in which few are ever on the border between those that are done and the rest.
//!
//! The best such orders are hard to find. These are greedy, and go by the edges, not by the vertices' numbers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::number::sort_by_number;
use crate::run::{Pulse, Stop};

/// A narrow order is tried from several starts, as long as they have no more than this many edges between them.
const EFFORT: usize = 8000;
const MAX_STARTS: usize = 8;
/// Elimination gives up at a vertex with more neighbours than this, or after looking at this many.
const MAX_ELIMINATION_WIDTH: usize = 500;
const MAX_ELIMINATION_EFFORT: usize = 50_000_000;

pub struct VertexOrder {
    pub vertices: Vec<usize>,
    /// The most vertices that are on a border.
    pub width: usize,
}

impl VertexOrder {
    /// Each vertex's place in the order.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.vertices.len()];
        self.vertices.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
        places
    }
}

/// What makes a border costly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Burden {
    /// Each vertex on it. The best border of a grid is then a diagonal.
    Vertices,
    /// Each vertex, and more so if several edges cross to it. The best border of a grid is then a row.
    Edges,
}

/// Which vertex of the border to take next. Each way suits other graphs.
#[derive(Clone, Copy)]
enum Preference {
    /// The one that adds the fewest vertices to the border, and then the oldest. This suits lattices.
    FewestThenOldest,
    /// The same, but then the newest. This finishes one branch of a tree before the next.
    FewestThenNewest,
    /// The one that adds the fewest edges across the border, and then the newest. This goes row by row.
    FewestEdges,
    /// The oldest, unless one adds no vertex. This keeps a front straight.
    Oldest,
}

impl Preference {
    const ALL: [Self; 4] = [Self::FewestThenOldest, Self::FewestThenNewest, Self::FewestEdges, Self::Oldest];
}

/// An undirected graph of what is tied to what, such as the variables that share a clause.
pub struct Links {
    /// Each vertex's neighbours, in ascending order.
    neighbours: Vec<Vec<u32>>,
}

impl Links {
    /// The most vertices that are worth ordering.
    pub(super) const MAX_VERTICES: usize = 1_000_000;

    /// The graph of these edges, without loops or repeats.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::of_edges(vertices, &mut edges.into_iter())
    }

    fn of_edges(vertices: usize, edges: &mut dyn Iterator<Item = (usize, usize)>) -> Self {
        let mut neighbours = vec![Vec::new(); vertices];
        for (a, b) in edges.filter(|(a, b)| a != b) {
            neighbours[a].push(b as u32);
            neighbours[b].push(a as u32);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Self { neighbours }
    }

    fn vertices(&self) -> Range<usize> {
        0..self.neighbours.len()
    }

    /// An order in which, at each place, few later vertices have an earlier neighbour.
    pub fn narrow_order(&self, burden: Burden, pulse: &mut Pulse<'_>) -> Result<VertexOrder, Stop> {
        let mut by_degree = Vec::from_iter(self.vertices());
        sort_by_number(&mut by_degree, |&vertex| self.neighbours[vertex].len() as i64);
        let arcs: usize = self.neighbours.iter().map(Vec::len).sum();
        let starts = (EFFORT / (1 + by_degree.len() + arcs)).clamp(1, MAX_STARTS);
        let mut best = (f64::INFINITY, VertexOrder { vertices: Vec::new(), width: 0 });
        // Good starts lie at the rim: vertices of low degree, and those at which another try has ended.
        for &low in by_degree.iter().take(starts) {
            for (preference, is_mirrored) in
                Preference::ALL.into_iter().flat_map(|each| [(each, false), (each, true)])
            {
                let mut start = low;
                for _ in 0..2 {
                    let (cost, order) = Growth::new(self, preference, is_mirrored)
                        .finish(start, &by_degree, burden, pulse)?;
                    start = order.vertices[by_degree.len() - 1];
                    best = if cost < best.0 { (cost, order) } else { best };
                }
            }
        }
        Ok(best.1)
    }

    /// An order in which each vertex has few later neighbours, even though the later
    /// neighbours of each vertex are joined to each other. Taken from the end, it cuts the graph into pieces.
    pub fn elimination_order(&self, pulse: &mut Pulse<'_>) -> Result<VertexOrder, Stop> {
        let mut neighbours = self.neighbours.clone();
        let mut queue =
            BinaryHeap::from_iter(self.vertices().map(|vertex| Reverse((neighbours[vertex].len(), vertex))));
        let (mut is_gone, mut effort) = (vec![false; neighbours.len()], 0);
        let mut order = VertexOrder { vertices: Vec::new(), width: 0 };
        while let Some(Reverse((degree, vertex))) = queue.pop() {
            if is_gone[vertex] || degree != neighbours[vertex].len() {
                continue;
            }
            if degree > MAX_ELIMINATION_WIDTH || effort > MAX_ELIMINATION_EFFORT {
                order.width = order.width.max(neighbours.len() - order.vertices.len());
            } else {
                order.width = order.width.max(degree);
                let around = std::mem::take(&mut neighbours[vertex]);
                for &other in &around {
                    let list = &mut neighbours[other as usize];
                    list.extend(&around);
                    // This sort merges the two runs in linear time.
                    list.sort();
                    list.dedup();
                    list.retain(|&member| member != other && member as usize != vertex);
                    effort += list.len();
                    pulse.beat(list.len())?;
                    queue.push(Reverse((list.len(), other as usize)));
                }
            }
            is_gone[vertex] = true;
            order.vertices.push(vertex);
        }
        Ok(order)
    }
}

/// One try at a narrow order.
struct Growth<'a> {
    graph: &'a Links,
    preference: Preference,
    /// Whether neighbours arrive in descending order. That decides along which side of a grid the rows run.
    is_mirrored: bool,
    vertices: Vec<Vertex>,
    /// The vertices that have been on the border, and those on it now that have several taken neighbours.
    reached: usize,
    crowded: usize,
    /// The border. A vertex comes again whenever its rank falls.
    queue: BinaryHeap<Reverse<((isize, isize), usize)>>,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// How many vertices were on the border before it.
    arrival: Option<isize>,
    is_taken: bool,
    reached_neighbours: isize,
    taken_neighbours: isize,
}

impl<'a> Growth<'a> {
    fn new(graph: &'a Links, preference: Preference, is_mirrored: bool) -> Self {
        let vertices = vec![Vertex::default(); graph.vertices().len()];
        Self { graph, preference, is_mirrored, vertices, reached: 0, crowded: 0, queue: BinaryHeap::new() }
    }

    /// The order, and its cost if each vertex on a border doubles the work. Further components start from `others`.
    fn finish(
        mut self,
        start: usize,
        others: &[usize],
        burden: Burden,
        pulse: &mut Pulse<'_>,
    ) -> Result<(f64, VertexOrder), Stop> {
        let (mut order, mut cost) = (VertexOrder { vertices: Vec::new(), width: 0 }, 0.0);
        for &first in [start].iter().chain(others) {
            self.reach(first);
            while let Some(Reverse((_, vertex))) = self.queue.pop() {
                pulse.beat(1)?;
                if !self.vertices[vertex].is_taken {
                    self.take(vertex);
                    order.vertices.push(vertex);
                    let border = self.reached - order.vertices.len();
                    order.width = order.width.max(border);
                    let doublings = border + if burden == Burden::Edges { self.crowded / 2 } else { 0 };
                    cost += 2_f64.powi(doublings.min(900) as i32);
                }
            }
        }
        Ok((cost, order))
    }

    fn take(&mut self, vertex: usize) {
        self.vertices[vertex].is_taken = true;
        self.crowded -= usize::from(self.vertices[vertex].taken_neighbours > 1);
        let neighbours = &self.graph.neighbours[vertex];
        for place in 0..neighbours.len() {
            let other =
                neighbours[if self.is_mirrored { neighbours.len() - 1 - place } else { place }] as usize;
            if !self.vertices[other].is_taken {
                self.vertices[other].taken_neighbours += 1;
                self.crowded += usize::from(self.vertices[other].taken_neighbours == 2);
                self.reach(other);
                self.queue_up(other);
            }
        }
    }

    fn reach(&mut self, vertex: usize) {
        if self.vertices[vertex].arrival.is_none() {
            self.vertices[vertex].arrival = Some(self.reached as isize);
            self.reached += 1;
            self.queue_up(vertex);
            for other in self.graph.neighbours[vertex].iter().map(|&other| other as usize) {
                self.vertices[other].reached_neighbours += 1;
                self.queue_up(other);
            }
        }
    }

    fn queue_up(&mut self, vertex: usize) {
        let Vertex { arrival: Some(arrival), is_taken: false, reached_neighbours, taken_neighbours } =
            self.vertices[vertex]
        else {
            return;
        };
        let degree = self.graph.neighbours[vertex].len() as isize;
        let rank = match self.preference {
            Preference::FewestThenOldest => (degree - reached_neighbours, arrival),
            Preference::FewestThenNewest => (degree - reached_neighbours, -arrival),
            Preference::FewestEdges => (degree - 2 * taken_neighbours, -arrival),
            Preference::Oldest => ((degree - reached_neighbours).min(1), arrival),
        };
        self.queue.push(Reverse((rank, vertex)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Run, Search};

    fn shuffled(vertices: usize, edges: impl Iterator<Item = (usize, usize)>, seed: u64) -> Links {
        let mut names = Vec::from_iter(0..vertices);
        fastrand::Rng::with_seed(seed).shuffle(&mut names);
        Links::new(vertices, edges.map(|(a, b)| (names[a], names[b])))
    }

    fn widths(graph: &Links) -> [usize; 2] {
        let run = Run::start(&Search::new());
        let pulse = &mut Pulse::new(&run);
        [graph.narrow_order(Burden::Edges, pulse), graph.elimination_order(pulse)].map(|order| {
            let VertexOrder { mut vertices, width } = order.unwrap();
            vertices.sort_unstable();
            assert!(vertices.into_iter().eq(graph.vertices()));
            width
        })
    }

    #[test]
    fn a_shuffled_grid_is_about_as_narrow_as_its_short_side() {
        for (seed, (rows, columns)) in (0..).zip([(12, 12), (16, 16), (5, 60), (9, 14), (1, 7)]) {
            let cells = rows * columns;
            let across = (0..cells).filter(|cell| (cell + 1) % columns != 0).map(|cell| (cell, cell + 1));
            let down = (columns..cells).map(|cell| (cell - columns, cell));
            let [narrow, _] = widths(&shuffled(cells, across.chain(down), seed));
            assert!((rows..=rows + 1).contains(&narrow), "{rows} by {columns}: {narrow}");
        }
    }

    #[test]
    fn a_shuffled_tree_is_taken_a_branch_at_a_time() {
        let [narrow, eliminated] =
            widths(&shuffled(1023, (1..1023).map(|child| ((child - 1) / 2, child)), 0));
        assert!(narrow <= 12 && eliminated == 1, "{narrow}, {eliminated}");
        assert_eq!(widths(&Links::new(3, [])), [0, 0]);
    }
}
