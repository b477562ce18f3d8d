//! A count of one tree that can pause.

use super::collector::Counter;
use super::scheduler;
use super::scout::CountingScout;
use crate::number::Count;
use crate::run::{Run, Stop};
use crate::tree::{Branch, Root, Tactics};

pub(crate) struct PausingCount {
    /// The solutions and the nodes so far.
    pub found: Count,
    pub nodes: u64,
    left: Vec<Branch>,
}

impl PausingCount {
    pub fn new() -> Self {
        Self { found: Count::ZERO, nodes: 0, left: vec![Branch::default()] }
    }

    /// Goes on in a prepared `tree` for about this many `nodes`, and says whether that finishes it. After an error
    /// it cannot go on.
    pub fn advance(&mut self, run: &Run, tree: &dyn Root, nodes: u64) -> Result<bool, Stop> {
        let limit = run.solution_limit().map(|limit| limit.saturating_sub(self.found.saturating_u64()));
        let (tactics, branches) = (Tactics::ascending(run), std::mem::take(&mut self.left));
        let nodes_each = nodes.div_ceil(run.threads.count() as u64);
        let counter = &Counter::new(limit);
        let (outcome, left) = scheduler::search(
            &|| Box::new(CountingScout(tree.explorer(&tactics), counter)),
            counter,
            run,
            branches,
            nodes_each,
        );
        run.budget.add_stats(&outcome.stats);
        self.found += outcome.found;
        (self.nodes, self.left) = (self.nodes + outcome.stats.nodes, left);
        outcome.stop.map_or(Ok(self.left.is_empty()), Err)
    }
}
