//! How long a plain count would take, from a few random paths.

use super::probe::{Children, children};
use crate::number::Random;
use crate::run::{Run, Stop};
use crate::tree::{Branch, Root, Tactics};

/// No machine could take this many steps, so a probe that has found them goes no deeper.
pub(super) const HOPELESS: f64 = 1e19;
const MAX_PROBES: u64 = 1000;

/// It hangs on nothing but the tree and the effort.
pub(super) struct Forecast {
    node_steps: u64,
    probes: u64,
    /// The sum of the probes' guesses at the nodes.
    guesses: f64,
    /// The nodes that the probes visited.
    visited: u64,
}

impl Forecast {
    pub fn new(node_steps: u64) -> Self {
        Self { node_steps, probes: 0, guesses: 0.0, visited: 0 }
    }

    pub fn steps(&self) -> f64 {
        self.guesses / self.probes.max(1) as f64 * self.node_steps as f64
    }

    /// Probes until it has taken this many `steps` in all, or more probes would change little.
    pub fn refine(&mut self, tree: &dyn Root, steps: u64, run: &Run) -> Result<(), Stop> {
        let mut explorer = None;
        while self.visited.saturating_mul(self.node_steps) < steps
            && self.probes < MAX_PROBES
            && self.steps() < HOPELESS
        {
            let explorer = explorer.get_or_insert_with(|| tree.explorer(&Tactics::ascending(run)));
            explorer.enter(&Branch::default());
            let (mut random, mut scale) = (Random::new(self.probes), 1.0);
            self.probes += 1;
            while self.steps() < HOPELESS
                && let Children::Live(live, tried) = children(&mut **explorer, run)?
            {
                (self.guesses, self.visited) =
                    (self.guesses + scale * tried as f64, self.visited + 1 + tried as u64);
                let Some(&step) = live.get(random.below(live.len())) else { break };
                explorer.push(step);
                scale *= live.len() as f64;
            }
        }
        Ok(())
    }
}
