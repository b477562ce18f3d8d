//! Guessing a tree's size from one random path, after Knuth.
//!
//! A node that the path reaches with probability `1 / n` stands for `n` nodes like it. Most of that guess's
//! error comes from the bottom of the tree, so the largest small subtree on the path is counted exactly.

use std::time::{Duration, Instant};

use crate::number::{Count, Random};
use crate::run::{Run, Stop, Stride};
use crate::tree::{Branch, Explorer, Move};

/// An unbiased guess, and what it cost.
#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// The guess at the nodes of the whole tree.
    pub nodes: f64,
    /// The guess at its solutions.
    pub solutions: f64,
    /// Whether the whole tree was small enough to count.
    pub is_exact: bool,
    /// The random path.
    pub path: Vec<Move>,
    /// The nodes that were really searched.
    pub searched: u64,
    /// How long those took.
    pub search_time: Duration,
}

/// What follows a node.
pub enum Children {
    /// Nothing: it is a solution with this weight.
    Solved(Count),
    /// The moves that are not dead ends, and how many there are with those.
    Live(Vec<Move>, usize),
}

/// Tries each move from where the `explorer` is, and leaves it there.
pub fn children(explorer: &mut dyn Explorer, run: &Run) -> Result<Children, Stop> {
    let Some(moves) = explorer.moves() else { return Ok(Children::Solved(explorer.weight())) };
    let mut live = Vec::new();
    for &step in &moves {
        run.check()?;
        if explorer.push(step) {
            live.push(step);
        }
        explorer.pop();
    }
    Ok(Children::Live(live, moves.len()))
}

/// The solutions and the nodes under the end of `path`, unless those are more than `quota`.
pub fn count_if_small(
    explorer: &mut dyn Explorer,
    path: &[Move],
    quota: u64,
    run: &Run,
) -> Result<Option<(Count, u64)>, Stop> {
    explorer.enter(&Branch::under(path.to_vec()));
    let (mut solutions, before) = (Count::ZERO, explorer.stats().nodes);
    let mut stride = Stride::new();
    while let left @ 1.. = quota - (explorer.stats().nodes - before) {
        run.check()?;
        if explorer.count(stride.next(Instant::now()).min(left), &mut solutions) {
            return Ok(Some((solutions, explorer.stats().nodes - before)));
        }
    }
    Ok(None)
}

/// Follows a random path, and counts subtrees of up to `quota` nodes exactly.
pub fn probe(explorer: &mut dyn Explorer, mut random: Random, quota: u64, run: &Run) -> Result<Probe, Stop> {
    let mut probe = Probe::default();
    // For the root and each node that the path chose among several: its depth, its scale and the nodes above.
    let mut forks = vec![(0, 1.0, 0.0)];
    let mut scale = 1.0;
    explorer.enter(&Branch::default());
    loop {
        let (live, tried) = match children(explorer, run)? {
            Children::Live(live, tried) => (live, tried),
            Children::Solved(weight) => {
                probe.solutions = times(scale, weight.to_f64());
                break;
            }
        };
        probe.nodes += times(scale, tried as f64);
        let Some(&step) = live.get(random.below(live.len())) else { break };
        explorer.push(step);
        probe.path.push(step);
        scale *= live.len() as f64;
        if live.len() > 1 {
            forks.push((probe.path.len(), scale, probe.nodes));
        }
    }

    let (started, before) = (Instant::now(), explorer.stats().nodes);
    for (depth, scale, above) in forks.into_iter().rev() {
        let Some((solutions, nodes)) = count_if_small(explorer, &probe.path[..depth], quota, run)? else {
            break;
        };
        probe.nodes = above + times(scale, nodes as f64);
        (probe.solutions, probe.is_exact) = (times(scale, solutions.to_f64()), depth == 0);
    }
    (probe.searched, probe.search_time) = (explorer.stats().nodes - before, started.elapsed());
    Ok(probe)
}

/// A product in which nothing times infinitely many is nothing.
pub fn times(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}
