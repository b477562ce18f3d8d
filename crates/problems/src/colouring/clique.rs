//! The search for a clique of a given size, as a [`Problem`]: each aspect is a member, and takes a vertex.
//!
//! The vertices are ranked so that each has few neighbours after it. The first member is the earliest, so all the
//! others are among those few, whose edges fit a small bit matrix. The candidates are coloured greedily at each
//! node. A clique has a colour for each member, so only the vertices of the last colours can be the next.

use std::ops::Range;
use std::sync::Arc;

use backtrail_engine::bits::{Bitmap, Values, Words};
use backtrail_engine::{Problem, Pulse, Stop, TreeCost, sort_by_number};

use crate::graph::Graph;

/// A graph's vertices, each with its neighbours of later rank.
pub(super) struct Ranked {
    /// The last in rank first, since the large cliques are among those.
    order: Vec<usize>,
    later: Vec<Vec<u32>>,
}

impl Ranked {
    /// Ranks first a vertex of least degree, takes it away, and so on.
    pub(super) fn new(graph: &Graph, pulse: &mut Pulse<'_>) -> Result<Self, Stop> {
        let mut degrees: Vec<usize> = graph.vertices().map(|vertex| graph.degree(vertex)).collect();
        let mut by_degree = vec![Vec::new(); degrees.iter().max().map_or(0, |most| most + 1)];
        graph.vertices().for_each(|vertex| by_degree[degrees[vertex]].push(vertex as u32));
        let (mut order, mut later) = (Vec::new(), vec![Vec::new(); degrees.len()]);
        let (mut is_ranked, mut least) = (vec![false; degrees.len()], 0);
        while order.len() < degrees.len() {
            let Some(vertex) = by_degree[least].pop().map(|vertex| vertex as usize) else {
                least += 1;
                continue;
            };
            if !std::mem::replace(&mut is_ranked[vertex], true) {
                pulse.beat(graph.degree(vertex))?;
                for other in graph.neighbours(vertex).filter(|&other| !is_ranked[other]) {
                    later[vertex].push(other as u32);
                    degrees[other] -= 1;
                    by_degree[degrees[other]].push(other as u32);
                }
                order.push(vertex);
                least = least.saturating_sub(1);
            }
        }
        order.reverse();
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
        later.iter_mut().for_each(|list| sort_by_number(list, |&other| places[other as usize] as i64));
        Ok(Self { order, later })
    }

    /// The most neighbours that any vertex has after it.
    fn width(&self) -> usize {
        self.later.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// The vertices that could join the members so far, by their places among the first member's later neighbours.
#[derive(Clone)]
struct SearchLevel {
    candidates: Bitmap,
    /// Those to try as the next member, the last coloured first.
    branches: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Clique {
    graph: Arc<Ranked>,
    size: usize,
    members: Vec<usize>,
    /// The edges among the first member's later neighbours: a row for each of at most `width`, in whole words.
    matrix: Bitmap,
    width: usize,
    /// One for each member, and spare ones.
    levels: Vec<SearchLevel>,
    /// Scratch: each vertex's place in the matrix, and the candidates with no colour yet and fit for this one.
    places: Vec<Option<u32>>,
    uncoloured: Bitmap,
    fitting: Bitmap,
}

impl Clique {
    pub(super) fn new(graph: Arc<Ranked>, size: usize) -> Self {
        let width = graph.width();
        let empty = Bitmap::new(width);
        Self {
            size,
            members: Vec::new(),
            matrix: Bitmap::new(width * width.next_multiple_of(64)),
            width,
            levels: vec![SearchLevel { candidates: empty.clone(), branches: Vec::new() }; size],
            places: vec![None; graph.order.len()],
            uncoloured: empty.clone(),
            fitting: empty,
            graph,
        }
    }

    pub(super) fn cost(&self) -> TreeCost {
        let width = self.width;
        TreeCost {
            node_steps: 10 + (width * (1 + width / 128)) as u64 / 2,
            bytes: 8 * self.places.len() + width * (width / 4 + 64),
        }
    }

    fn start_from(&mut self, first: usize) {
        let later = &self.graph.later;
        let (matrix, words) = (self.matrix.words_mut(), self.width.div_ceil(64));
        matrix[..later[first].len() * words].fill(0);
        later[first].iter().zip(0..).for_each(|(&vertex, place)| self.places[vertex as usize] = Some(place));
        for (place, &vertex) in later[first].iter().enumerate() {
            for other in later[vertex as usize].iter().filter_map(|&other| self.places[other as usize]) {
                matrix[place * words..].insert(other as usize);
                matrix[other as usize * words..].insert(place);
            }
        }
        later[first].iter().for_each(|&vertex| self.places[vertex as usize] = None);
        self.levels[0].candidates.fill(false);
        self.levels[0].candidates[..later[first].len()].fill(true);
    }

    /// Fills one colour too few for the members that are missing. The candidates left over are the branches.
    fn find_branches(&mut self) {
        let level = &mut self.levels[self.members.len() - 1];
        let (uncoloured, fitting) = (self.uncoloured.words_mut(), self.fitting.words_mut());
        let (matrix, words) = (self.matrix.words(), uncoloured.len());
        uncoloured.copy_from_slice(level.candidates.words());
        level.branches.clear();
        let mut colour = 0;
        while uncoloured.iter().any(|&word| word != 0) {
            colour += 1;
            fitting.copy_from_slice(uncoloured);
            for index in 0..words {
                while let Some(bit) = fitting[index].pop_first() {
                    let place = 64 * index + bit;
                    let neighbours = &matrix[place * words..][..words];
                    fitting.iter_mut().zip(neighbours).for_each(|(word, neighbours)| *word &= !neighbours);
                    uncoloured.remove(place);
                    if self.members.len() + colour >= self.size {
                        level.branches.push(place);
                    }
                }
            }
        }
        level.branches.reverse();
    }
}

impl Problem for Clique {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.members.len()..self.size).take(1)
    }

    fn values(&self, member: usize) -> Range<usize> {
        0..member.checked_sub(1).map_or(self.graph.order.len(), |before| self.levels[before].branches.len())
    }

    fn assign(&mut self, member: usize, branch: usize) -> bool {
        if let [.., before, level] = &mut self.levels[..=member] {
            let place = before.branches[branch];
            self.members.push(self.graph.later[self.members[0]][place] as usize);
            let candidates = level.candidates.words_mut();
            let neighbours = &self.matrix.words()[place * candidates.len()..];
            for ((word, earlier), neighbours) in
                candidates.iter_mut().zip(before.candidates.words()).zip(neighbours)
            {
                *word = earlier & neighbours;
            }
            before.branches[..branch].iter().for_each(|&tried| candidates.remove(tried));
        } else {
            let first = self.graph.order[branch];
            self.members.push(first);
            if 1 + self.graph.later[first].len() < self.size {
                return false;
            }
            self.start_from(first);
        }
        self.find_branches();
        true
    }

    fn undo(&mut self, _member: usize, _branch: usize) {
        self.members.pop();
    }

    fn solution(&self) -> Vec<usize> {
        self.members.clone()
    }
}

#[cfg(test)]
mod tests {
    use backtrail_engine::{Run, Search};

    use super::*;

    #[test]
    fn every_clique_is_found_once() {
        for seed in 0..60 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let edges = Vec::from_iter((0..rng.usize(..150)).map(|_| (rng.usize(..12), rng.usize(..12))));
            let graph = Graph::from_edges(12, edges);
            let is_clique = |members: &Vec<usize>| {
                members.iter().all(|&a| members.iter().all(|&b| a == b || graph.has_edge(a, b)))
            };
            let subsets =
                (0..1 << 12).map(|bits| Vec::from_iter((0..12).filter(|vertex| bits >> vertex & 1 == 1)));
            let cliques: Vec<Vec<usize>> = subsets.filter(is_clique).collect();
            let run = Run::start(&Search::new());
            let ranked = Arc::new(Ranked::new(&graph, &mut Pulse::new(&run)).unwrap());
            for size in 1..=12 {
                let problem = Clique::new(Arc::clone(&ranked), size);
                let expected = cliques.iter().filter(|clique| clique.len() == size).count() as u64;
                assert_eq!(
                    Search::new().threads(1).count(&problem).answer().unwrap(),
                    expected,
                    "seed {seed}"
                );
                assert!(Search::new().first(&problem).answer().unwrap().iter().all(is_clique));
            }
        }
    }
}
