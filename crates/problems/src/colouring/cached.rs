//! Counting colourings with a cache.
//!
//! A sweep colours a vertex at each level. The colours are all alike, so a state only says which of the vertices
//! that still have an uncoloured neighbour share one.

use backtrail_engine::bits::{BitSet, Field};
use backtrail_engine::{
    Burden, Fact, Frontier, Heirs, Pulse, Room, Rules, Run, Shortcut, Slots, Started, by_nogoods,
    suits_a_sweep, sweep,
};

use crate::graph::Graph;

/// The most vertices in a state.
const MAX_WIDTH: usize = 120;
/// The most pairs of an edge and a colour that are listed as nogoods.
const MAX_NOGOODS: usize = 10_000_000;

pub(super) fn shortcut<'a>(graph: Graph, colours: usize) -> Shortcut<'a> {
    let (node_steps, arcs) = (super::model::cost(&graph, colours).node_steps, graph.arcs().count());
    let start = move |run: &Run, room: Room| -> Started<'a> {
        let pulse = &mut Pulse::new(run);
        let links = graph.links();
        let mut order = links.narrow_order(Burden::Edges, pulse)?;
        let elimination_width = links.elimination_order(pulse)?.width;
        if order.width < MAX_WIDTH && suits_a_sweep(order.width, elimination_width) {
            // Backwards, it is the earlier vertices that are few.
            order.vertices.reverse();
            return Ok(Classes::new(&graph, colours, &order.vertices, &order.places())
                .map(|classes| sweep(classes, room)));
        }
        if elimination_width >= MAX_WIDTH || arcs / 2 * colours > MAX_NOGOODS {
            return Ok(None);
        }
        by_nogoods(Clashes { graph: graph.clone(), colours }, |_| true, run, room)
    };
    Shortcut { node_steps, setup_steps: 100_000 + 200 * arcs as u64, start: Box::new(start) }
}

/// A state has a byte for each slot: 0 if that is empty, and else its vertex's class. Classes are numbered from 1
/// in the order of the slots.
struct Classes {
    colours: u64,
    /// For each level, its vertex and then the neighbours that come before it.
    levels: Vec<Vec<usize>>,
    slots: Slots,
}

fn byte(slot: usize) -> Field {
    Field::nth(slot, 8)
}

impl Classes {
    /// `None` if there is no vertex.
    fn new(graph: &Graph, colours: usize, order: &[usize], places: &[usize]) -> Option<Self> {
        let level = |&vertex: &usize| {
            let earlier = graph.neighbours(vertex).filter(|&other| places[other] < places[vertex]);
            [vertex].into_iter().chain(earlier).collect()
        };
        let levels: Vec<Vec<usize>> = order.iter().map(level).collect();
        let slots = Slots::new(order.len(), levels.iter().map(|about| about.iter().copied()));
        (!levels.is_empty()).then_some(Self { colours: colours as u64, levels, slots })
    }

    fn renumber(&self, state: &mut [u64]) {
        let (mut numbers, mut classes) = ([0_u8; MAX_WIDTH + 2], 0);
        for field in (0..self.slots.len()).map(byte) {
            let class = field.get(state) as usize;
            if class != 0 && numbers[class] == 0 {
                classes += 1;
                numbers[class] = classes;
            }
            field.set(state, numbers[class].into());
        }
    }
}

impl Frontier for Classes {
    fn slots(&self) -> &Slots {
        &self.slots
    }

    fn words(&self) -> usize {
        self.slots.len().div_ceil(8)
    }

    fn most_ways(&self) -> u64 {
        self.colours
    }

    fn expand(&self, level: usize, state: &[u64], heirs: &mut Heirs<'_>) {
        let field = |&vertex: &usize| byte(self.slots.of(vertex));
        let (vertex, neighbours) = self.levels[level].split_first().expect("a level has a vertex");
        let taken =
            neighbours.iter().fold(0_u128, |taken, other| taken.with(field(other).get(state) as usize));
        let classes = (0..self.slots.len()).map(|slot| byte(slot).get(state)).max().unwrap_or(0);
        for class in (1..=self.colours.min(classes + 1)).filter(|&class| !taken.has(class as usize)) {
            heirs.add(if class > classes { self.colours - classes } else { 1 }, |state| {
                field(vertex).set(state, class);
                self.slots.leavers(level).iter().for_each(|leaver| field(leaver).set(state, 0));
                self.renumber(state);
                true
            });
        }
    }
}

/// The ends of an edge must not take the same colour.
struct Clashes {
    graph: Graph,
    colours: usize,
}

impl Rules for Clashes {
    fn sizes(&self) -> Vec<usize> {
        vec![self.colours; self.graph.vertices().len()]
    }

    fn nogoods(&self, forbid: &mut dyn FnMut(&[Fact])) {
        for (a, b) in self.graph.arcs().filter(|(a, b)| a < b) {
            (0..self.colours).for_each(|colour| forbid(&[Fact::Is(a, colour), Fact::Is(b, colour)]));
        }
    }
}
