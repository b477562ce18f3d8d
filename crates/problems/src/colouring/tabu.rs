//! Tabu search for a colouring. It finds many that no tree search would, but can never show that there is none.
//!
//! It keeps a proper colouring of some of the vertices. A move gives one more vertex the colour that evicts the
//! fewest neighbours. For a while, those may not take that colour back. This is Blöchliger and Zufferey's PartialCol.

use backtrail_engine::{Contender, Goal, Random, Run, Standing, Stop, Ticker};

use super::greedy::UNCOLOURED;
use crate::graph::Graph;

/// The most pairs of a vertex and a colour that it keeps tables for.
const MAX_PAIRS: usize = 1 << 25;
/// The most waiting vertices that one move chooses from.
const MAX_CANDIDATES: usize = 256;

/// What is added to the time for which a colour is barred, each for a spell of this many moves.
const EXTRA_TENURES: [usize; 4] = [0, 20, 0, 40];
const SPELL: u32 = 50_000;

pub(super) struct Tabu {
    graph: Graph,
    k: usize,
    /// The colouring to start from, and then the current one.
    colours: Vec<usize>,
    waiting: Vec<usize>,
    /// For each vertex and colour, its neighbours of that colour; empty until the first turn.
    rivals: Vec<u32>,
    /// For each vertex and colour, the move at which it may take that colour again.
    barred_until: Vec<u32>,
    moves: u32,
    random: Random,
    steps: u64,
}

impl Tabu {
    /// A search that starts from as much of a proper `colouring` as fits `k` colours. `None` if it is too large.
    pub(super) fn new(graph: Graph, k: usize, colouring: Vec<usize>, seed: u64) -> Option<Self> {
        (k > 0 && colouring.len() * k <= MAX_PAIRS).then(|| Self {
            graph,
            k,
            colours: colouring,
            waiting: Vec::new(),
            rivals: Vec::new(),
            barred_until: Vec::new(),
            moves: 0,
            random: Random::new(seed),
            steps: 0,
        })
    }

    fn start(&mut self) {
        let pairs = self.colours.len() * self.k;
        (self.rivals, self.barred_until) = (vec![0; pairs], vec![0; pairs]);
        for vertex in self.graph.vertices() {
            match std::mem::replace(&mut self.colours[vertex], UNCOLOURED) {
                colour if colour < self.k => self.paint(vertex, colour),
                _ => self.waiting.push(vertex),
            }
        }
    }

    fn paint(&mut self, vertex: usize, colour: usize) {
        self.colours[vertex] = colour;
        self.graph.neighbours(vertex).for_each(|other| self.rivals[other * self.k + colour] += 1);
        self.steps += self.graph.degree(vertex) as u64 / 4;
    }

    /// A place among the waiting vertices, and a colour. Of the moves that are equally good, each is as likely.
    fn choose(&mut self) -> (usize, usize) {
        let mut best = (self.random.below(self.waiting.len()), self.random.below(self.k));
        let (mut fewest, mut ties) = (u32::MAX, 0);
        for (place, &vertex) in self.waiting.iter().enumerate().rev().take(MAX_CANDIDATES) {
            let pairs = vertex * self.k..(vertex + 1) * self.k;
            for (colour, (&rivals, &until)) in
                self.rivals[pairs.clone()].iter().zip(&self.barred_until[pairs]).enumerate()
            {
                if rivals <= fewest && (until <= self.moves || rivals == 0) {
                    ties = if rivals < fewest { 1 } else { ties + 1 };
                    fewest = rivals;
                    if self.random.below(ties) == 0 {
                        best = (place, colour);
                    }
                }
            }
        }
        self.steps += 10 + (self.waiting.len().min(MAX_CANDIDATES) * self.k) as u64 / 4;
        best
    }

    /// The moves for which a colour stays barred. Short bars search a region closely, and long ones leave it. Each
    /// graph has its own best length, so they come in turn.
    fn tenure(&self) -> usize {
        self.waiting.len() * 6 / 10 + EXTRA_TENURES[(self.moves / SPELL) as usize % EXTRA_TENURES.len()]
    }

    fn make_a_move(&mut self) {
        if self.moves == u32::MAX / 2 {
            self.moves = 0;
            self.barred_until.fill(0);
        }
        self.moves += 1;
        let (place, colour) = self.choose();
        let vertex = self.waiting.swap_remove(place);
        let tenure = self.tenure();
        for evicted in self.graph.neighbours(vertex) {
            if self.colours[evicted] == colour {
                self.colours[evicted] = UNCOLOURED;
                self.graph.neighbours(evicted).for_each(|other| self.rivals[other * self.k + colour] -= 1);
                self.steps += self.graph.degree(evicted) as u64 / 4;
                self.barred_until[evicted * self.k + colour] =
                    self.moves + (tenure + self.random.below(10)) as u32;
                self.waiting.push(evicted);
            }
        }
        self.paint(vertex, colour);
    }
}

impl Contender<Vec<usize>> for Tabu {
    fn take_turn(
        &mut self,
        run: &Run,
        _goal: Goal,
        steps: u64,
        _is_favourite: bool,
    ) -> Result<Standing<Vec<usize>>, Stop> {
        let (mut ticker, end) = (Ticker::new(run), self.steps + steps);
        if self.rivals.is_empty() {
            self.start();
        }
        while !self.waiting.is_empty() {
            if self.steps >= end {
                return Ok(Standing::Open);
            }
            ticker.tick()?;
            self.make_a_move();
        }
        Ok(Standing::Solved(self.colours.clone()))
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn shortest_turn(&self) -> u64 {
        if self.rivals.is_empty() { 1 + (self.colours.len() * self.k) as u64 / 4 } else { 1 }
    }
}
