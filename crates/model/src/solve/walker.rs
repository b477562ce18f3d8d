//! Plain search that takes turns.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use backtrail_engine::{Contender, Goal, Outlook, Run, Sense, Standing, Stop, TreeCost, TreeSearch, root_of};

use crate::search::{Cost, Findings, NO_COST, Solver, is_further_on};
use crate::store::Domains;
use crate::variables::{Solution, Var};

/// What the engine takes a node to cost. The real steps come from the solver.
const NOMINAL_STEPS: u64 = 100;
const BYTES_A_CELL: usize = 200;
/// Its end is in sight if it needs no more than this many times the nodes so far.
const HORIZON: f64 = 3.0;

pub(super) struct Walker<'a> {
    tree: TreeSearch<'a, Solution>,
    steps: &'a AtomicU64,
    cost: Cost,
    objective: Option<(Sense, Var)>,
}

impl<'a> Walker<'a> {
    pub fn new(
        mut solver: Solver<'a>,
        steps: &'a AtomicU64,
        cost: Cost,
        objective: Option<(Sense, Var)>,
    ) -> Self {
        let tree_cost = TreeCost { node_steps: NOMINAL_STEPS, bytes: BYTES_A_CELL * solver.plan.roles.len() };
        solver.steps = Some(steps);
        Self {
            tree: TreeSearch::new(move || root_of(solver), Goal::First, tree_cost),
            steps,
            cost,
            objective,
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    pub fn is_near_its_end(&self) -> bool {
        matches!(self.tree.outlook(), Outlook::StepsLeft(left) if left <= HORIZON * self.tree.steps() as f64)
    }

    /// Whether it is further on in the model's order than another search, which has this `store`.
    pub fn is_ahead_of(&mut self, store: &Domains) -> Option<bool> {
        is_further_on(&self.tree.path(), store)
    }

    /// Searches on from the record in the `findings`, until it has taken `end` steps in all. If it `spreads`, it walks in
    /// several places at once, on all threads.
    pub fn take_turn(
        &mut self,
        run: &Run,
        findings: &mut Findings,
        end: u64,
        spreads: bool,
    ) -> Result<(), Stop> {
        while self.steps() < end && !findings.record.is_closed() {
            if let Some((sense, _)) = self.objective {
                let best = self.cost.convert(findings.record.cost);
                self.tree.demand(
                    sense,
                    if findings.record.cost == NO_COST {
                        i64::MIN..=i64::MAX
                    } else {
                        sense.better_by(1, best)
                    },
                );
            }
            // Later nodes may be far dearer than those so far, so they are granted by and by.
            let nodes = 1 + self.tree.steps() / NOMINAL_STEPS;
            let more =
                ((end - self.steps()) / (1 + self.steps() / nodes) / 2).clamp(1, nodes).max(nodes / 256);
            match self.tree.take_turn(run, Goal::First, more * NOMINAL_STEPS, spreads)? {
                Standing::Solved(solution) => {
                    self.steps.fetch_add(100 + solution.values.len() as u64, Relaxed);
                    findings
                        .add(self.objective.map_or(0, |(_, var)| self.cost.convert(solution[var])), solution);
                }
                Standing::Refuted => findings.record.raise_bound(NO_COST),
                Standing::Open => {}
            }
        }
        Ok(())
    }
}
