//! A tour as a [`Problem`]: choosing the edges of one cycle through all *nodes*.
//!
//! The chosen edges form fragments, and each end of one knows the other, its *mate*. A path is a cycle in which the
//! two ends are mates from the start. A vertex of a directed graph is two nodes that are: one to leave by, and one to
//! enter by.
//!
//! A node takes the first of the edges that it is to have, which drops its earlier ones. Then all that is forced
//! follows: a node with enough edges drops the rest, one with none to spare takes them, and no fragment may close early.

use std::ops::Range;
use std::sync::Arc;

use backtrail_engine::bits::Trail;
use backtrail_engine::{Goal, Problem, sort_by_number};

use super::Tour;
use crate::route::wiring::Wiring;

#[derive(Clone, Copy)]
struct TourNode {
    /// The edges that it must still take, and those that it could.
    needs: u32,
    open: u32,
    mate: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EdgeFate {
    Open,
    Taken,
    Dropped,
}

struct Incidence {
    wiring: Wiring,
    /// The two nodes of each edge.
    ends: Vec<[usize; 2]>,
    /// For each node, its edges, each with the node at the other end.
    around: Vec<Vec<(usize, usize)>>,
}

#[derive(Clone)]
pub(super) struct TourModel<'a> {
    tour: &'a Tour,
    incidence: Arc<Incidence>,
    nodes: Trail<TourNode>,
    edges: Trail<EdgeFate>,
    /// The edges that are still to be taken, now and before each assignment.
    missing: usize,
    history: Vec<usize>,
    /// Scratch: nodes to look at, and the side of each node in [`can_be_joined`](Self::can_be_joined).
    pending: Vec<usize>,
    later: Vec<usize>,
    sides: Vec<i8>,
}

impl<'a> TourModel<'a> {
    pub(super) fn new(tour: &'a Tour, wiring: Wiring) -> Self {
        let per_vertex = 1 + usize::from(wiring.is_directed);
        let (exit, entry) =
            (|vertex: usize| per_vertex * vertex, |vertex: usize| per_vertex * (vertex + 1) - 1);
        let ends: Vec<[usize; 2]> = wiring.edges.iter().map(|&[from, to]| [exit(from), entry(to)]).collect();
        let mut around = vec![Vec::new(); per_vertex * wiring.vertices];
        for (edge, &[a, b]) in ends.iter().enumerate() {
            around[a].push((edge, b));
            around[b].push((edge, a));
        }
        // A neighbour with few edges is the likeliest to need this one.
        let degrees: Vec<usize> = around.iter().map(Vec::len).collect();
        around.iter_mut().for_each(|edges| sort_by_number(edges, |&(_, other)| degrees[other] as i64));

        let node = |node: usize| TourNode {
            needs: 2 / per_vertex as u32,
            open: degrees[node] as u32,
            mate: (node ^ (per_vertex - 1)) as u32,
        };
        let mut nodes: Vec<TourNode> = (0..around.len()).map(node).collect();
        if let Some([start, goal]) = wiring.ends {
            nodes[entry(start)].needs -= 1;
            nodes[exit(goal)].needs -= 1;
            (nodes[exit(start)].mate, nodes[entry(goal)].mate) = (entry(goal) as u32, exit(start) as u32);
        }
        Self {
            tour,
            missing: wiring.vertices - usize::from(wiring.ends.is_some()),
            sides: vec![0; nodes.len()],
            nodes: Trail::new(nodes),
            edges: Trail::new(vec![EdgeFate::Open; ends.len()]),
            incidence: Arc::new(Incidence { wiring, ends, around }),
            history: Vec::new(),
            pending: Vec::new(),
            later: Vec::new(),
        }
    }

    /// The next of a node's open edges from this `place` in its list on, with its place.
    fn next_open(&self, node: usize, place: usize) -> Option<(usize, usize)> {
        let later = self.incidence.around[node].iter().enumerate().skip(place);
        later.map(|(place, &(edge, _))| (place, edge)).find(|&(_, edge)| self.edges[edge] == EdgeFate::Open)
    }

    fn settle_edge(&mut self, edge: usize, fate: EdgeFate) {
        self.edges.set(edge, fate);
        for node in self.incidence.ends[edge] {
            let TourNode { needs, open, mate } = self.nodes[node];
            self.nodes.set(
                node,
                TourNode { needs: needs - u32::from(fate == EdgeFate::Taken), open: open - 1, mate },
            );
            self.pending.push(node);
        }
    }

    /// Returns `false` if one of its nodes has all its edges already.
    fn take(&mut self, edge: usize) -> bool {
        let ends = self.incidence.ends[edge].map(|node| self.nodes[node]);
        if ends.iter().any(|end| end.needs == 0) {
            return false;
        }
        self.settle_edge(edge, EdgeFate::Taken);
        self.missing -= 1;
        let [a, b] = ends.map(|end| end.mate as usize);
        self.nodes.set(a, TourNode { mate: b as u32, ..self.nodes[a] });
        self.nodes.set(b, TourNode { mate: a as u32, ..self.nodes[b] });
        self.keep_open(if self.incidence.around[a].len() < self.incidence.around[b].len() { a } else { b });
        true
    }

    /// Drops the edges that would close the fragment at `node` too early.
    fn keep_open(&mut self, node: usize) {
        for place in 0..self.incidence.around[node].len() {
            let (edge, other) = self.incidence.around[node][place];
            if other == self.nodes[node].mate as usize
                && self.edges[edge] == EdgeFate::Open
                && self.missing > 1
            {
                self.settle_edge(edge, EdgeFate::Dropped);
            }
        }
    }

    fn propagate(&mut self) -> bool {
        while let Some(node) = self.pending.pop() {
            let mut from = 0;
            while let TourNode { needs, open, .. } = self.nodes[node]
                && (needs == 0 && open > 0 || needs > 0 && needs >= open)
            {
                match self.next_open(node, from) {
                    Some((place, edge)) if needs == 0 => {
                        self.settle_edge(edge, EdgeFate::Dropped);
                        from = place;
                    }
                    Some((_, edge)) if needs == open && self.take(edge) => {}
                    _ => return false,
                }
            }
        }
        self.can_be_joined()
    }

    /// Whether the open edges connect all the fragments. Where they only lead from one side to another, as from
    /// black squares to white, both sides must also need as many.
    fn can_be_joined(&mut self) -> bool {
        let Self { incidence, nodes, edges, missing, pending, later, sides, .. } = self;
        sides.fill(0);
        later.clear();
        later.extend(nodes.iter().position(|node| node.needs > 0));
        let mut reached_needs = 0;
        while let Some(first) = later.pop() {
            if sides[first] != 0 {
                continue;
            }
            let (mut balance, mut has_sides) = (0, true);
            sides[first] = 1;
            pending.push(first);
            while let Some(node) = pending.pop() {
                let TourNode { needs, mate, .. } = nodes[node];
                (reached_needs, balance) =
                    (reached_needs + needs as usize, balance + i64::from(sides[node]) * i64::from(needs));
                later.push(mate as usize);
                for &(_, other) in
                    incidence.around[node].iter().filter(|&&(edge, _)| edges[edge] == EdgeFate::Open)
                {
                    has_sides &= sides[other] != sides[node];
                    if sides[other] == 0 {
                        sides[other] = -sides[node];
                        pending.push(other);
                    }
                }
            }
            if has_sides && balance != 0 {
                return false;
            }
        }
        reached_needs == 2 * *missing
    }

    fn name(&self, node: usize) -> &str {
        let vertex = node / (1 + usize::from(self.incidence.wiring.is_directed));
        if self.tour.graph.vertices().contains(&vertex) { self.tour.graph.name(vertex) } else { "an end" }
    }
}

impl Problem for TourModel<'_> {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&node| self.nodes[node].needs > 0)
    }

    fn values(&self, node: usize) -> Range<usize> {
        0..(self.nodes[node].open + 1 - self.nodes[node].needs) as usize
    }

    fn assign(&mut self, node: usize, rank: usize) -> bool {
        self.nodes.save();
        self.edges.save();
        self.history.push(self.missing);
        self.pending.clear();
        let mut from = 0;
        for earlier in (0..=rank).rev() {
            let (place, edge) = self.next_open(node, from).expect("the rank is one of the node's values");
            from = place;
            if earlier > 0 {
                self.settle_edge(edge, EdgeFate::Dropped);
            } else {
                self.take(edge);
            }
        }
        self.propagate()
    }

    fn undo(&mut self, _node: usize, _rank: usize) {
        self.nodes.restore();
        self.edges.restore();
        self.missing = self.history.pop().expect("an assignment is in force");
    }

    fn solution(&self) -> Vec<usize> {
        let wiring = &self.incidence.wiring;
        let taken = wiring.edges.iter().zip(self.edges.iter()).filter(|&(_, &fate)| fate == EdgeFate::Taken);
        self.tour.follow(wiring, taken.map(|(&edge, _)| edge))
    }

    fn prepare(&mut self, _goal: Goal) -> bool {
        (0..self.nodes.len()).for_each(|node| self.keep_open(node));
        self.pending.extend(0..self.nodes.len());
        !self.nodes.is_empty() && self.propagate()
    }

    /// Of the nodes with the fewest values, the end of a fragment goes first.
    fn most_constrained(&self) -> Option<usize> {
        self.open_aspects().min_by_key(|&node| (self.values(node).end, self.nodes[node].needs))
    }

    fn degree(&self, node: usize) -> Option<usize> {
        Some(self.nodes[node].open as usize)
    }

    fn label(&self, node: usize, _rank: usize) -> String {
        let taken = self.edges.changed().find(|&edge| self.edges[edge] == EdgeFate::Taken);
        let other = taken.and_then(|edge| self.incidence.ends[edge].into_iter().find(|&end| end != node));
        format!("{}={}", self.name(node), other.map_or("", |other| self.name(other)))
    }
}
