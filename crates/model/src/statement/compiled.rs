//! A model that is ready to search.

use std::collections::BTreeSet;
use std::sync::Arc;

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Order, Outcome, Run, Scored, Sense, Stop,
    Ties, find, list, optimise, root_of,
};

use super::{Model, ModelError};
use crate::constraints::Constraint;
use crate::network::Poster;
use crate::search::{Blueprint, BranchOrder, BranchPhase, Projection, Solver};
use crate::store::{Cell, CellView, Domains};
use crate::variables::{Aliases, Ranges, Solution, Var};

/// A [`Model`] as bit sets and propagators. A [`Search`](backtrail_engine::Search) takes it, and so do
/// long counts and the lab.
///
/// A clone shares all of it.
#[derive(Clone)]
pub struct CompiledModel {
    blueprint: Arc<Blueprint>,
    /// As they were stated, for the checker.
    constraints: Arc<[Arc<dyn Constraint>]>,
    ranges: Arc<[(i64, i64)]>,
    phases: Arc<[BranchPhase]>,
}

impl Model {
    /// Compiles the model, and draws what follows from it before any guess.
    ///
    /// # Errors
    ///
    /// With the first mistake that was made in stating it.
    pub fn compile(&self) -> Result<CompiledModel, ModelError> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        let ranges = self.proved_ranges(self.ranges.clone());
        if self.first_open(&ranges).is_some() {
            Err(ModelError::Overflow)
        } else {
            Ok(self.compile_in(&ranges))
        }
    }

    /// Compiles it with the limit for any end that stays open.
    pub(crate) fn compile_within_limit(&self) -> CompiledModel {
        self.compile_in(&self.proved_ranges(self.ranges.clone()))
    }

    fn compile_in(&self, ranges: &Ranges) -> CompiledModel {
        let (mut aliases, mut others) = (Aliases::new(&ranges.clamped()), Vec::new());
        for constraint in &self.constraints {
            match constraint.alias(ranges) {
                Some((x, y, gap)) => aliases.join(x, y, gap),
                None => others.push(constraint),
            }
        }
        let mut store = Domains::new();
        let views = aliases.place_in(&mut store);
        let mut poster = Poster::new(store, &views);
        let is_posted =
            !aliases.is_refuted && others.iter().all(|constraint| constraint.post(&mut poster).is_ok());
        let (network, mut root) = poster.finish();
        let is_refuted = !is_posted || root.run(&network).is_err();

        let (auxiliaries, declared): (Vec<Var>, Vec<Var>) =
            self.vars.iter().partition(|var| self.is_auxiliary[var.index()]);
        let blueprint = Blueprint {
            plan: BranchOrder::new([(&self.phases, &declared), (&[], &auxiliaries)], &views, &root.store),
            objective: self.objective.map_or(CellView::default(), |var| views[var.index()]),
            tags: self.vars.iter().map(|var| var.tag).collect(),
            names: self.names.clone(),
            network,
            root,
            is_refuted,
            views,
        };
        let (constraints, phases) = (self.constraints[..].into(), self.phases[..].into());
        CompiledModel {
            blueprint: Arc::new(blueprint),
            constraints,
            ranges: self.ranges.clamped().into(),
            phases,
        }
    }
}

impl CompiledModel {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = &[Ability::Backtrack, Ability::Degrees, Ability::Random];

    /// Whether a solution is this model's and meets every constraint, by plain code that shares nothing with the search.
    pub fn is_solution(&self, solution: &Solution) -> bool {
        (Arc::ptr_eq(&solution.tags, &self.blueprint.tags) || solution.tags == self.blueprint.tags)
            && solution
                .values
                .iter()
                .zip(self.ranges.iter())
                .all(|(value, (lo, hi))| (lo..=hi).contains(&value))
            && self.constraints.iter().all(|constraint| constraint.holds(solution))
    }

    /// An optimum, but not always the same one.
    pub(crate) fn improve(
        &self,
        run: &Run,
        sense: Sense,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Option<Scored<Solution>>> {
        optimise(run, root_of(self.solver(run).towards(sense)), sense, Ties::Any, listener)
    }

    /// Lists solutions, and leaves out most of those that agree with an earlier one on all the `telling` variables.
    pub(crate) fn list_told_by(
        &self,
        run: &Run,
        telling: &[Var],
        listener: Listener<'_, Solution>,
    ) -> Outcome<Count> {
        let views: Vec<CellView> = telling.iter().map(|var| self.blueprint.views[var.index()]).collect();
        let mut solver = self.solver(run);
        solver.telling = Some(&views);
        list(run, root_of(solver), listener)
    }

    /// An order that takes the `telling` variables before all others.
    pub(crate) fn order_for(&self, telling: &[Var]) -> BranchOrder {
        let Blueprint { views, tags, root, .. } = &*self.blueprint;
        let cells: BTreeSet<Cell> = telling.iter().map(|var| views[var.index()].cell).collect();
        let mut phases = self.phases.to_vec();
        phases.iter_mut().for_each(|phase| phase.vars.retain(|var| cells.contains(&views[var.index()].cell)));
        let all: Vec<Var> = (0..).zip(tags.iter()).map(|(number, &tag)| Var { number, tag }).collect();
        BranchOrder::new([(&phases, telling), (&self.phases, &all)], views, &root.store)
    }

    /// The count of the values of the telling variables of an `order`.
    pub(crate) fn divide_projected<'a>(&'a self, run: &Run, order: &'a BranchOrder) -> Division<'a> {
        let mut solver = self.solver(run);
        solver.plan = order;
        let digest = Digest::default().with_all(order.declared_cells().map(|cell| cell.0.into()));
        Division { tree_plan: "projected-1", digest, ..Division::of_tree(root_of(Projection::new(solver))) }
    }

    fn solver(&self, run: &Run) -> Solver<'_> {
        let (mut solver, heuristics) = (Solver::new(&self.blueprint), run.heuristics());
        solver.follows_plan = heuristics.order() == Order::Mrv && heuristics.policy.is_none();
        solver.seed = heuristics.seed;
        solver
    }

    fn find_with(&self, run: &Run, solver: Solver<'_>, goal: Goal) -> Outcome<Option<Solution>> {
        let is_alone = goal == Goal::First && solver.follows_plan && self.blueprint.plan.learns();
        find(&if is_alone { run.on_one_thread() } else { run.clone() }, root_of(solver), goal)
    }
}

impl Instance for CompiledModel {
    type Solution = Solution;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Solution>> {
        self.find_with(run, self.solver(run), goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Solution>) -> Outcome<Count> {
        list(run, root_of(self.solver(run)), listener)
    }

    /// Most orders go by the domains, and so by when each thread heard of each bound. Only the values of the plan's steady
    /// start can be relied on. So the solution that is returned is the first with those values and the best objective.
    /// If a limit ends the search for that, the optimum is proved all the same.
    fn find_best(
        &self,
        run: &Run,
        sense: Sense,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Option<Scored<Solution>>> {
        let mut solver = self.solver(run).towards(sense);
        let steady = if solver.follows_plan && run.heuristics().values.is_none() {
            self.blueprint.plan.steady()
        } else {
            &[]
        };
        let ties = if steady.is_empty() { Ties::Any } else { Ties::Earliest };
        let mut outcome = optimise(run, root_of(solver.clone()), sense, ties, listener);
        if let (None, Some(best)) = (outcome.stop, &mut outcome.found) {
            solver.givens =
                steady.iter().map(|&var| (self.blueprint.views[var.index()], best.solution[var])).collect();
            solver.givens.push((self.blueprint.objective, best.objective));
            if let Ok(Some(first)) = self.find_with(run, solver, Goal::First).answer() {
                best.solution = first;
            }
        }
        outcome
    }

    fn divide_count(&self, run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        Ok(Division::of_tree(root_of(self.solver(run))))
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        let indices = |vars: &[Var]| vars.iter().map(|var| var.index() as u64).collect::<Vec<_>>();
        let mut digest =
            Digest::default().with_all(self.ranges.iter().flat_map(|&(lo, hi)| [lo as u64, hi as u64]));
        for parts in self.constraints.iter().map(|constraint| constraint.parts()) {
            let numbers = parts.numbers.iter().map(|&number| number as u64);
            digest = digest.with_text(parts.name).with_all(indices(&parts.vars)).with_all(numbers);
        }
        for BranchPhase { vars, pick, split } in self.phases.iter() {
            digest = digest.with_all(indices(vars)).with(*pick as u64).with(*split as u64);
        }
        (
            "a constraint model".to_owned(),
            digest.with_all(self.blueprint.plan.cells().map(|cell| cell.0.into())),
        )
    }
}

impl std::fmt::Debug for CompiledModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("CompiledModel").field("variables", &self.ranges.len()).finish_non_exhaustive()
    }
}
