//! Counting routes by a sweep, which takes or leaves an edge at each level.
//!
//! The edges taken so far form *fragments* of the route. A state says, for each vertex that has both earlier and later
//! edges, whether it is untouched, inside a fragment, or at the end of one; and if so, where the other end is.

use backtrail_engine::bits::Field;
use backtrail_engine::{
    Burden, Frontier, Heirs, Links, Pulse, Room, Run, Slots, Started, sort_by_number, sweep,
};

use super::wiring::Wiring;

/// A vertex's byte is one of these, or else that of an [`end`].
const UNTOUCHED: u64 = 0;
const INSIDE: u64 = 1;
/// In place of a slot: the other end of the fragment is an end of the whole route.
const START: usize = 125;
const GOAL: usize = 126;

/// The byte of an end, by the slot of the `other` end, and by whether the route goes on from here in a directed graph.
fn end(other: usize, is_head: bool) -> u64 {
    2 + 2 * other as u64 + u64::from(is_head)
}

fn byte(slot: usize) -> Field {
    Field::nth(slot, 8)
}

pub(super) fn start<'a>(wiring: &Wiring, run: &Run, room: Room) -> Started<'a> {
    let pulse = &mut Pulse::new(run);
    let graph = Links::new(wiring.vertices, wiring.edges.iter().map(|&[a, b]| (a, b)));
    let places = graph.narrow_order(Burden::Edges, pulse)?.places();
    let mut edges = wiring.edges.clone();
    // The sort is stable, so this orders them by their earlier end, and then by the later.
    sort_by_number(&mut edges, |&[a, b]| places[a].max(places[b]) as i64);
    sort_by_number(&mut edges, |&[a, b]| places[a].min(places[b]) as i64);
    let slots = Slots::new(wiring.vertices, edges.iter().copied());
    Ok((!edges.is_empty() && slots.len() <= START)
        .then(|| sweep(Fragments::new(wiring, &edges, slots), room)))
}

/// A vertex, as a level sees it.
#[derive(Clone, Copy)]
struct Port {
    slot: usize,
    /// The other end of its fragment while it is untouched: itself, unless it is an end of the route.
    own_other: usize,
}

struct EdgeStep {
    from: Port,
    to: Port,
    /// The slots that are left after it, each with whether its vertex must be on the route.
    leavers: Vec<(Field, bool)>,
    /// If every vertex must be visited: the vertices that have not left yet.
    unsettled: Option<usize>,
}

struct Fragments {
    levels: Vec<EdgeStep>,
    slots: Slots,
    is_directed: bool,
    is_cycle: bool,
}

impl Fragments {
    fn new(wiring: &Wiring, edges: &[[usize; 2]], slots: Slots) -> Self {
        let role = |vertex: usize| {
            wiring.ends?.into_iter().zip([START, GOAL]).find(|&(end, _)| end == vertex).map(|(_, role)| role)
        };
        let port = |vertex: usize| Port {
            slot: slots.of(vertex),
            own_other: role(vertex).unwrap_or(slots.of(vertex)),
        };
        let leaver = |&vertex: &usize| (byte(slots.of(vertex)), wiring.visits_all || role(vertex).is_some());
        let (mut levels, mut unsettled) = (Vec::new(), wiring.vertices);
        for (level, &[from, to]) in edges.iter().enumerate() {
            let leavers: Vec<_> = slots.leavers(level).iter().map(leaver).collect();
            let left = unsettled - leavers.len();
            levels.push(EdgeStep {
                from: port(from),
                to: port(to),
                leavers,
                unsettled: wiring.visits_all.then_some(unsettled),
            });
            unsettled = left;
        }
        Self { levels, slots, is_directed: wiring.is_directed, is_cycle: wiring.ends.is_none() }
    }

    /// The other end of the fragment at a `port`, if an edge can be added there that leaves it or else enters it.
    #[inline]
    fn other_end(&self, state: &[u64], port: Port, leaves: bool) -> Option<usize> {
        match byte(port.slot).get(state) {
            UNTOUCHED => Some(port.own_other),
            INSIDE => None,
            code => (!self.is_directed || (code % 2 == 1) == leaves).then_some((code as usize - 2) / 2),
        }
    }

    /// Whether the edge of a `level`, which completes a route, leaves no fragment and no vertex over.
    fn is_whole(&self, level: &EdgeStep, state: &[u64]) -> bool {
        let others = (0..self.slots.len()).filter(|slot| ![level.from.slot, level.to.slot].contains(slot));
        let codes = others.map(|slot| byte(slot).get(state));
        codes.clone().all(|code| code <= INSIDE)
            && level
                .unsettled
                .is_none_or(|vertices| vertices == 2 + codes.filter(|&code| code == INSIDE).count())
    }
}

impl EdgeStep {
    /// Clears the slots that are left, unless that would strand a fragment or skip a vertex.
    #[inline]
    fn clear_leavers(&self, state: &mut [u64]) -> bool {
        self.leavers.iter().all(|&(field, is_needed)| {
            let code = field.take(state);
            code == INSIDE || code == UNTOUCHED && !is_needed
        })
    }
}

impl Frontier for Fragments {
    fn slots(&self) -> &Slots {
        &self.slots
    }

    fn words(&self) -> usize {
        self.slots.len().div_ceil(8)
    }

    fn most_ways(&self) -> u64 {
        2
    }

    fn expand(&self, number: usize, state: &[u64], heirs: &mut Heirs<'_>) {
        // A route is counted at the edge that completes it, so no state may outlast the levels.
        let (level, goes_on) = (&self.levels[number], number + 1 < self.levels.len());
        heirs.add(1, |state| goes_on && level.clear_leavers(state));

        let (Some(tail), Some(head)) =
            (self.other_end(state, level.from, true), self.other_end(state, level.to, false))
        else {
            return;
        };
        let closes_a_cycle = tail == level.to.slot;
        if closes_a_cycle || tail.min(head) >= START {
            if closes_a_cycle == self.is_cycle && self.is_whole(level, state) {
                heirs.add_solution();
            }
            return;
        }
        heirs.add(1, |state| {
            byte(level.from.slot).set(state, INSIDE);
            byte(level.to.slot).set(state, INSIDE);
            if tail < START {
                byte(tail).set(state, end(head, false));
            }
            if head < START {
                byte(head).set(state, end(tail, self.is_directed));
            }
            goes_on && level.clear_leavers(state)
        });
    }
}
