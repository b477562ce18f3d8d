//! The order in which a model's variables are branched on.

use super::split::Split;
use crate::network::Network;
use crate::store::{Cell, CellView, Domains};
use crate::variables::Var;

/// The variables that no phase names are taken in groups of this many, so that a node of a large model stays cheap.
const GROUP: usize = 8192;

/// Which open variable to branch on. Of equals, it is the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pick {
    /// The first.
    InOrder,
    /// The one with the fewest values.
    #[default]
    FewestValues,
    /// The one with the most values.
    MostValues,
    /// The one with the least value.
    Smallest,
    /// The one with the greatest value.
    Largest,
    /// The one in the most constraints.
    MostConstraints,
    /// The one with the fewest values, and of those the one in the most constraints.
    MostConstrained,
    /// The one whose two least values are furthest apart.
    GreatestRegret,
    /// The one with the fewest values for its constraints and the dead ends that they have met. Since it learns, it looks
    /// for a first solution on one thread, and a count goes by the constraints alone.
    MostConflicts,
}

/// Variables that are all fixed before the search goes on to others.
#[derive(Clone)]
pub struct BranchPhase {
    pub vars: Vec<Var>,
    pub pick: Pick,
    pub split: Split,
}

#[derive(Default)]
pub struct BranchOrder {
    /// Each open cell once, seen as the first variable that has it.
    pub order: Vec<CellView>,
    /// Where each phase ends in that order.
    phases: Vec<(usize, Pick)>,
    /// Where the variables start that no phase of the model names.
    pub unnamed: usize,
    /// Where the variables start that only stand for expressions.
    pub auxiliaries: usize,
    /// The variables at the start that are searched in an order that no bound on the objective can change.
    steady: Vec<Var>,
    /// For each cell in the order, the variable that it is seen as.
    pub roles: Vec<Option<(Var, Split)>>,
}

impl BranchOrder {
    /// First the phases and then the rest of the `declared` variables, and then likewise for the `auxiliaries`.
    pub fn new(
        [(phases, declared), (auxiliary_phases, auxiliaries)]: [(&[BranchPhase], &[Var]); 2],
        views: &[CellView],
        store: &Domains,
    ) -> Self {
        let mut plan = Self { roles: vec![None; store.cells()], ..Self::default() };
        for BranchPhase { vars, pick, split } in phases {
            let is_steady_so_far = plan.steady.len() == plan.order.len();
            plan.add_phase(vars, *pick, *split, views, store);
            if is_steady_so_far && *pick == Pick::InOrder && split.is_steady() {
                let added =
                    plan.order[plan.steady.len()..].iter().filter_map(|view| plan.roles[view.cell.index()]);
                plan.steady.extend(added.map(|(var, _)| var));
            }
        }
        plan.unnamed = plan.order.len();
        for vars in declared.chunks(GROUP) {
            plan.add_phase(vars, Pick::FewestValues, Split::Each, views, store);
        }
        plan.auxiliaries = plan.order.len();
        for BranchPhase { vars, pick, split } in auxiliary_phases {
            plan.add_phase(vars, *pick, *split, views, store);
        }
        for vars in auxiliaries.chunks(GROUP) {
            plan.add_phase(vars, Pick::FewestValues, Split::Each, views, store);
        }
        plan
    }

    fn add_phase(&mut self, vars: &[Var], pick: Pick, split: Split, views: &[CellView], store: &Domains) {
        for &var in vars {
            let view = views[var.index()];
            if !store.is_fixed(view) && self.roles[view.cell.index()].is_none() {
                self.roles[view.cell.index()] = Some((var, split));
                self.order.push(view);
            }
        }
        self.phases.push((self.order.len(), pick));
    }

    pub fn learns(&self) -> bool {
        self.phases.iter().any(|&(_, pick)| pick == Pick::MostConflicts)
    }

    /// The variables whose values alone decide which of two solutions comes first, if they differ.
    pub fn steady(&self) -> &[Var] {
        &self.steady
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.order.iter().map(|view| view.cell)
    }

    /// Those that come before the auxiliaries.
    pub fn declared_cells(&self) -> impl Iterator<Item = Cell> {
        self.cells().take(self.auxiliaries)
    }

    /// What is offered to the engine's own orders from `start` on: auxiliaries only once nothing else is left.
    pub(super) fn offered(&self, start: usize) -> &[CellView] {
        &self.order[start..if start < self.auxiliaries { self.auxiliaries } else { self.order.len() }]
    }

    /// About the work of a [`pick`](Self::pick).
    #[inline]
    pub fn pick_steps(&self, start: usize) -> u64 {
        match self.phases.get(self.phases.partition_point(|&(end, _)| end <= start)) {
            None | Some((_, Pick::InOrder)) => 0,
            Some(&(end, _)) => (end - start) as u64 / 4,
        }
    }

    /// The cell to branch on, if the first that is open is at `start`. `conflicts` is by cell, or empty.
    #[inline(always)]
    pub fn pick(&self, start: usize, store: &Domains, network: &Network, conflicts: &[u32]) -> Option<Cell> {
        let &(end, pick) = self.phases.get(self.phases.partition_point(|&(end, _)| end <= start))?;
        let mut open = self.order[start..end].iter().copied().filter(|&view| !store.is_fixed(view));
        let degree = |view: CellView| network.degree(view.cell) as i64;
        let size = |view: CellView| network.size(store, view);
        let view = match pick {
            Pick::InOrder => open.next(),
            Pick::FewestValues => fewest_values(open, size),
            Pick::MostValues => open.min_by_key(|&view| !size(view)),
            Pick::Smallest => open.min_by_key(|&view| store.lo(view)),
            Pick::Largest => open.min_by_key(|&view| -store.hi(view)),
            Pick::MostConstraints => open.min_by_key(|&view| -degree(view)),
            Pick::MostConstrained => open.min_by_key(|&view| (size(view), -degree(view))),
            Pick::GreatestRegret => {
                open.min_by_key(|&view| store.values(view).nth(1).map(|next| store.lo(view) - next))
            }
            Pick::MostConflicts => open.min_by_key(|&view| {
                let weight =
                    1 + degree(view) + conflicts.get(view.cell.index()).map_or(0, |&count| count.into());
                // The bits of floats that are not negative are in the order of their values.
                (size(view) as f64 / weight as f64).to_bits()
            }),
        };
        view.map(|view| view.cell)
    }
}

#[inline(always)]
fn fewest_values(open: impl Iterator<Item = CellView>, size: impl Fn(CellView) -> u64) -> Option<CellView> {
    let (mut best, mut fewest) = (None, u64::MAX);
    for view in open {
        let size = size(view);
        if size < fewest {
            (best, fewest) = (Some(view), size);
            if size == 2 {
                break;
            }
        }
    }
    best
}
