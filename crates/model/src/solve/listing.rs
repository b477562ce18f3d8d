//! Listing and counting solutions that are told apart by only some of the variables.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use backtrail_engine::{Count, Digest, Division, Listener, Outcome, Run, list, root_of};

use super::CompiledModel;
use crate::network::Purpose;
use crate::search::{Blueprint, BranchOrder, Projection};
use crate::store::{Cell, CellView};
use crate::variables::{Solution, Var};

/// What a set takes for each list of values, beside the values, with its room to grow.
const ENTRY_BYTES: usize = 96;

/// The variables that tell solutions apart.
pub(crate) struct Telling {
    vars: Vec<Var>,
    /// The order that takes them before all others.
    order: OnceLock<BranchOrder>,
}

impl Telling {
    pub fn new(vars: Vec<Var>) -> Self {
        Self { vars, order: OnceLock::new() }
    }

    fn order(&self, compiled: &CompiledModel) -> &BranchOrder {
        self.order.get_or_init(|| {
            let (Blueprint { views, root, .. }, model) =
                (compiled.blueprint(Purpose::Backtracking), compiled.model());
            let cells: BTreeSet<Cell> = self.vars.iter().map(|var| views[var.index()].cell).collect();
            let mut phases = model.phases.clone();
            phases
                .iter_mut()
                .for_each(|phase| phase.vars.retain(|var| cells.contains(&views[var.index()].cell)));
            BranchOrder::new([(&phases, &self.vars), (&model.phases, &model.vars)], views, &root.store)
        })
    }

    fn projection<'a>(&'a self, compiled: &'a CompiledModel, run: &Run) -> Projection<'a> {
        let mut solver = compiled.solver(run);
        solver.plan = self.order(compiled);
        Projection::new(solver)
    }

    pub fn divide_count<'a>(&'a self, compiled: &'a CompiledModel, run: &Run) -> Division<'a> {
        let digest =
            Digest::default().with_all(self.order(compiled).declared_cells().map(|cell| cell.0.into()));
        Division {
            tree_plan: "projected-1",
            digest,
            ..Division::of_tree(root_of(self.projection(compiled, run)))
        }
    }

    /// Lists one solution for each combination of their values.
    ///
    /// The model's own order may come to a combination twice, so it must remember them. When those fill the memory, the
    /// search starts again with these variables first, and skips what it has listed.
    pub fn list(
        &self,
        compiled: &CompiledModel,
        run: &Run,
        listener: Listener<'_, Solution>,
    ) -> Outcome<Count> {
        let all_views = &compiled.blueprint(Purpose::Backtracking).views;
        let views: Vec<CellView> = self.vars.iter().map(|var| all_views[var.index()]).collect();
        let room = run.threads.memory() / (ENTRY_BYTES + size_of::<i64>() * views.len());
        let (mut solver, mut seen, mut is_full) = (compiled.solver(run), HashSet::new(), false);
        solver.telling = Some(&views);
        let outcome = list(run, root_of(solver), &mut |solution| {
            if seen.insert(solution.values(&self.vars)) {
                listener(solution)?;
            }
            is_full = seen.len() > room;
            if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if !is_full {
            return outcome;
        }
        list(run, root_of(self.projection(compiled, run)), &mut |solution| {
            if seen.contains(&solution.values(&self.vars)) {
                ControlFlow::Continue(())
            } else {
                listener(solution)
            }
        })
    }
}
