//! One solution or the best, by backtracking alone.

use std::ops::ControlFlow;

use backtrail_engine::{
    Goal, Listener, Outcome, Problem, Run, Scored, Sense, Stop, Ties, find, optimise, root_of,
};

use super::CompiledModel;
use crate::network::Purpose;
use crate::search::{Ambition, Solver};
use crate::variables::Solution;

/// After this many improvements, branch and bound gives way to searches that each ask for a larger one.
const MOST_IMPROVEMENTS: usize = 1000;

type Best = Option<Scored<Solution>>;

impl CompiledModel {
    pub(super) fn find_plainly(
        &self,
        run: &Run,
        solver: Solver<'_>,
        goal: Goal,
    ) -> Outcome<Option<Solution>> {
        let is_alone = goal == Goal::First && solver.follows_plan && solver.plan.learns();
        find(&if is_alone { run.on_one_thread() } else { run.clone() }, root_of(solver), goal)
    }

    /// By [`Goal::First`], the solution is the same on any number of threads.
    ///
    /// Most orders go by the domains, and so by when each thread heard of each bound. Only the values of the plan's steady
    /// start can be relied on. So the solution that is returned is the first with those values and the best objective.
    /// If a limit ends the search for that, the optimum is proved all the same.
    pub(super) fn optimise_plainly(
        &self,
        run: &Run,
        sense: Sense,
        goal: Goal,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Best> {
        let (mut solver, blueprint) =
            (self.solver(run).towards(sense), self.blueprint(Purpose::Backtracking));
        let is_steady = goal == Goal::First && solver.follows_plan && run.heuristics().values.is_none();
        let steady = if is_steady { solver.plan.steady() } else { &[] };
        let ties = if steady.is_empty() { Ties::Any } else { Ties::Earliest };
        let mut improvements = 0;
        let mut outcome = optimise(run, root_of(solver.clone()), sense, ties, &mut |better| {
            listener(better)?;
            improvements += 1;
            if improvements < MOST_IMPROVEMENTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let has_leapt = improvements == MOST_IMPROVEMENTS;
        if let Some(best) = outcome.found.as_mut().filter(|_| has_leapt) {
            outcome.stop = self.leap(run, &solver, sense, best, listener).err();
        }
        if let (Goal::First, None, Some(best)) = (goal, outcome.stop, &mut outcome.found) {
            let mut settle = |givens, best: &mut Scored<Solution>| {
                solver.givens = givens;
                solver.givens.push((blueprint.objective, best.objective));
                if let Ok(Some(first)) = self.find_plainly(run, solver.clone(), Goal::First).answer() {
                    best.solution = first;
                }
            };
            if has_leapt && !steady.is_empty() {
                settle(Vec::new(), best);
            }
            settle(
                steady.iter().map(|&var| (blueprint.views[var.index()], best.solution[var])).collect(),
                best,
            );
        }
        outcome
    }

    /// Improves on the `best` solution until it is proved.
    fn leap(
        &self,
        run: &Run,
        solver: &Solver<'_>,
        sense: Sense,
        best: &mut Scored<Solution>,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Result<(), Stop> {
        let (objective, mut ambition) =
            (self.model().objective.expect("it has been improved"), Ambition::new());
        while best.bound != best.objective {
            let (mut solver, wanted) = (
                solver.clone(),
                sense.better_by(ambition.step(best.bound.abs_diff(best.objective)), best.objective),
            );
            solver.demand(wanted.clone());
            match self.find_plainly(run, solver, Goal::Any).answer()? {
                Some(solution) => {
                    *best = Scored::new(solution[objective], best.bound, solution);
                    ambition.note_success();
                    let standing = run.note_best(best);
                    listener(best.clone()).continue_value().ok_or(Stop::Cancelled).and(standing)?;
                }
                None => {
                    best.bound = if sense == Sense::Minimise { wanted.end() + 1 } else { wanted.start() - 1 };
                    ambition.note_failure();
                    run.note_best(best)?;
                }
            }
        }
        Ok(())
    }
}
