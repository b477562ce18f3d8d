//! A question about routes, reduced to choosing edges.

use backtrail_engine::{Pulse, Stop};

use super::network::RouteNetwork;
use crate::graph::MAX_VERTICES;

/// A graph whose chosen edges are to form one path between two ends, or one cycle. Edges may be parallel.
#[derive(Clone, Debug)]
pub(super) struct Wiring {
    pub vertices: usize,
    pub edges: Vec<[usize; 2]>,
    /// Whether an edge leads only from its first vertex. None then leads to the start, or from the goal.
    pub is_directed: bool,
    /// The start and the goal, which differ; `None` for a cycle.
    pub ends: Option<[usize; 2]>,
    /// Whether the route must visit every vertex.
    pub visits_all: bool,
}

impl Wiring {
    /// The routes through a network, without the places that none can pass. Its goals become one vertex.
    ///
    /// `None` if the start is a goal, or there are too many places.
    pub fn of_routes(network: &impl RouteNetwork, pulse: &mut Pulse<'_>) -> Result<Option<Self>, Stop> {
        const GOAL: usize = 0;
        if network.is_goal(network.start()) {
            return Ok(None);
        }
        let is_blind = network.blind_alleys();
        let mut numbers = vec![None; network.places()];
        network.goals().iter().for_each(|&goal| numbers[goal] = Some(GOAL as u32));
        numbers[network.start()] = Some(1);
        let (mut reached, mut edges, mut is_directed) = (vec![network.start()], Vec::new(), false);
        for from in 1.. {
            let Some(&place) = reached.get(from - 1) else { break };
            if reached.len() >= MAX_VERTICES {
                return Ok(None);
            }
            for next in network.successors(place).filter(|&next| !is_blind[next]) {
                pulse.beat(8)?;
                let to = *numbers[next].get_or_insert_with(|| {
                    reached.push(next);
                    reached.len() as u32
                });
                edges.push([from, to as usize]);
            }
            is_directed |= !network.successors(place).eq(network.predecessors(place));
        }
        edges.retain(|&[from, to]| to == GOAL || if is_directed { to != 1 } else { from < to });
        Ok(Some(Self {
            vertices: reached.len() + 1,
            edges,
            is_directed,
            ends: Some([1, GOAL]),
            visits_all: false,
        }))
    }
}
