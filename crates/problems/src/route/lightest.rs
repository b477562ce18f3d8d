//! The route of least weight, by Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use backtrail_engine::{Run, Stop, Ticker};

use crate::graph::Graph;

pub(super) fn route(graph: &Graph, start: usize, goal: usize, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
    let mut ticker = Ticker::new(run);
    let mut distances = vec![f64::INFINITY; graph.vertices().len()];
    let mut came_from = vec![None; graph.vertices().len()];
    distances[start] = 0.0;
    // Numbers that are not negative are in the same order as their bits.
    let mut queue = BinaryHeap::from([Reverse((distances[start].to_bits(), start))]);
    while let Some(Reverse((bits, vertex))) = queue.pop() {
        if bits != distances[vertex].to_bits() {
            continue;
        }
        ticker.tick()?;
        if vertex == goal {
            let mut route = Vec::from_iter(std::iter::successors(Some(goal), |&vertex| came_from[vertex]));
            route.reverse();
            return Ok(Some(route));
        }
        for (place, next) in graph.neighbours(vertex).enumerate() {
            let distance = distances[vertex] + graph.weights(vertex, place).lightest;
            if distance < distances[next] {
                (distances[next], came_from[next]) = (distance, Some(vertex));
                queue.push(Reverse((distance.to_bits(), next)));
            }
        }
    }
    Ok(None)
}
