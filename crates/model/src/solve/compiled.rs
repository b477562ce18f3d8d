//! A model that is ready to search.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Order, Outcome, Run, Scored, Sense, Stop,
    TREE_PLAN, list, root_of,
};

use crate::network::Purpose;
use crate::search::{Blueprint, BranchPhase, Solver};
use crate::statement::{Model, ModelError};
use crate::variables::{Ranges, Solution, Var};

/// A [`Model`] as bit sets and propagators. A [`Search`](backtrail_engine::Search) takes it, and so do
/// long counts and the lab.
///
/// A clone shares all of it.
#[derive(Clone)]
pub struct CompiledModel {
    editions: Arc<Editions>,
    /// Whether a search may depart from the model's phases.
    pub(super) is_free: bool,
}

/// A model, and its blueprint for each purpose.
struct Editions {
    model: Model,
    /// With all the ends that could be proved.
    ranges: Ranges,
    backtracking: Blueprint,
    first_plan: OnceLock<Blueprint>,
    learning: OnceLock<Blueprint>,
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
            Ok(self.clone().compile_in(ranges))
        }
    }

    /// Compiles it with the limit for any end that stays open.
    pub(crate) fn compile_within_limit(self) -> CompiledModel {
        let ranges = self.proved_ranges(self.ranges.clone());
        self.compile_in(ranges)
    }

    fn compile_in(self, ranges: Ranges) -> CompiledModel {
        let backtracking = self.blueprint(&ranges, Purpose::Backtracking);
        let editions = Editions {
            model: self,
            ranges,
            backtracking,
            first_plan: OnceLock::new(),
            learning: OnceLock::new(),
        };
        CompiledModel { editions: Arc::new(editions), is_free: false }
    }
}

impl CompiledModel {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] =
        &[Ability::Backtrack, Ability::Degrees, Ability::Learn, Ability::Random];

    /// Whether a solution is this model's and meets every constraint, by plain code that shares nothing with the search.
    pub fn is_solution(&self, solution: &Solution) -> bool {
        let (Model { vars, ranges, constraints, .. }, tags) =
            (self.model(), &self.editions.backtracking.tags);
        (Arc::ptr_eq(&solution.tags, tags) || solution.tags == *tags)
            && vars.iter().all(|&var| ranges.clamped(var).contains(&solution[var]))
            && constraints.iter().all(|constraint| constraint.holds(solution))
    }

    /// The same model, for searches for one solution or the best that take its [`branch`](Model::branch) calls only as advice.
    #[must_use]
    pub fn with_free_search(self) -> Self {
        Self { is_free: true, ..self }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.editions.model
    }

    pub(super) fn blueprint(&self, purpose: Purpose) -> &Blueprint {
        let Editions { model, ranges, backtracking, first_plan, learning } = &*self.editions;
        match purpose {
            Purpose::Backtracking => backtracking,
            Purpose::Learning => learning.get_or_init(|| model.blueprint(ranges, purpose)),
            Purpose::FirstPlan => first_plan.get_or_init(|| model.blueprint(ranges, purpose)),
        }
    }

    /// By [`Goal::First`], the solution is the same on any number of threads.
    pub(crate) fn optimise(
        &self,
        run: &Run,
        sense: Sense,
        goal: Goal,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Option<Scored<Solution>>> {
        if self.learns(run) {
            self.contest(run, Some(sense), goal, listener)
        } else {
            self.optimise_plainly(&self.plain_run(run), sense, goal, listener)
        }
    }

    /// The view of a run for a plain search. A free one goes by its dead ends.
    pub(crate) fn plain_run(&self, run: &Run) -> Run {
        run.with_heuristics(|own| own.order = own.order.or(self.is_free.then_some(Order::DomWdeg)))
    }

    pub(super) fn solver(&self, run: &Run) -> Solver<'_> {
        self.solver_for(Purpose::Backtracking, run)
    }

    fn solver_for(&self, purpose: Purpose, run: &Run) -> Solver<'_> {
        let (mut solver, heuristics) = (Solver::new(self.blueprint(purpose)), run.heuristics());
        let is_unadvised = solver.plan.unnamed == 0;
        let has_formula =
            heuristics.aspect_ranking.as_ref().is_some_and(|own| !(own.is_fewest_values() && is_unadvised));
        solver.follows_plan = heuristics.order() == Order::Mrv && heuristics.policy.is_none() && !has_formula;
        solver.seed = heuristics.seed;
        solver
    }
}

impl Instance for CompiledModel {
    type Solution = Solution;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Solution>> {
        if !self.learns(run) {
            let run = &self.plain_run(run);
            return self.find_plainly(run, self.solver(run), goal);
        }
        self.contest(run, None, goal, &mut |_| ControlFlow::Continue(()))
            .map(|best| best.map(|best| best.solution))
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Solution>) -> Outcome<Count> {
        list(run, root_of(self.solver(run)), listener)
    }

    fn find_best(
        &self,
        run: &Run,
        sense: Sense,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Option<Scored<Solution>>> {
        self.optimise(run, sense, Goal::First, listener)
    }

    fn divide_count(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        let is_first = saved_plan.is_some_and(|plan| plan.starts_with(TREE_PLAN));
        let (tree_plan, purpose) =
            if is_first { (TREE_PLAN, Purpose::FirstPlan) } else { ("model-1", Purpose::Backtracking) };
        Ok(Division { tree_plan, ..Division::of_tree(root_of(self.solver_for(purpose, run))) })
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        let Model { vars, ranges, constraints, phases, .. } = self.model();
        let indices = |vars: &[Var]| vars.iter().map(|var| var.index() as u64).collect::<Vec<_>>();
        let ends = vars.iter().flat_map(|&var| <[i64; 2]>::from(ranges.clamped(var).into_inner()));
        let mut digest = Digest::default().with_all(ends.map(|end| end as u64));
        for parts in constraints.iter().map(|constraint| constraint.parts()) {
            let numbers = parts.numbers.iter().map(|&number| number as u64);
            digest = digest.with_text(parts.name).with_all(indices(&parts.vars)).with_all(numbers);
        }
        for BranchPhase { vars, pick, split } in phases {
            digest = digest.with_all(indices(vars)).with(*pick as u64).with(*split as u64);
        }
        let cells = self.blueprint(Purpose::FirstPlan).plan.cells();
        ("a constraint model".to_owned(), digest.with_all(cells.map(|cell| cell.0.into())))
    }
}

impl std::fmt::Debug for CompiledModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("CompiledModel")
            .field("variables", &self.model().vars.len())
            .finish_non_exhaustive()
    }
}
