//! FlatZinc, the language that MiniZinc compiles its models to.
//!
//! ```
//! use backtrail::problems::flatzinc::FlatZinc;
//! use backtrail::{Input, Search};
//!
//! let text = "var 1..9: x :: output_var; constraint int_times(x, x, 49); solve satisfy;";
//! let (model, _warnings) = FlatZinc::read(Input::from_bytes("square.fzn", text))?;
//! let solution = Search::new().first(&model).answer()?.expect("7 is one");
//! assert_eq!(model.text(&solution), "x = 7;\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod library;
mod output;
mod read;

use std::collections::HashMap;
use std::ops::ControlFlow;

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Run, Scored, Search, Sense, Stop,
    TREE_PLAN,
};
use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Input, InputError};

#[doc(hidden)]
pub use self::library::install;
use self::output::Output;
use crate::solve::Telling;
use crate::{CompiledModel, Solution};

/// A FlatZinc file, compiled.
///
/// If it has an objective, then a search for one solution finds the best, and a search for all lists each that beats
/// those before it. Otherwise a list has no two solutions that differ only in hidden variables which the compiler
/// introduced. A count is of the solutions that would be listed if there were no objective.
///
/// A search whose answer might be changed by values beyond [`LIMIT`](crate::LIMIT) ends with [`Stop::Unbounded`].
pub struct FlatZinc {
    compiled: CompiledModel,
    sense: Option<Sense>,
    outputs: Vec<Output>,
    /// The variables that tell solutions apart, if introduced ones could give two that agree on them all.
    telling: Option<Telling>,
}

impl std::fmt::Debug for FlatZinc {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("FlatZinc").field("model", self.compiled.model()).finish_non_exhaustive()
    }
}

impl FlatZinc {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] =
        &[Ability::Backtrack, Ability::Degrees, Ability::Learn, Ability::Random, Ability::RememberListed];

    /// What is to be said of a count by the plan `tree-1`.
    #[doc(hidden)]
    pub const CAVEAT: &str = "by the plan tree-1, solutions count as different even if they differ only in variables that the compiler introduced";

    /// Reads a file, and returns it with warnings of the search annotations that will not be followed.
    ///
    /// # Errors
    ///
    /// If it is not FlatZinc, or has floats, set variables or a constraint that is not known.
    pub fn read(input: Input) -> Result<(Self, Vec<InputError>), InputError> {
        read::read(input)
    }

    /// The same model, for a search that takes the annotations only as advice. A count still follows them.
    #[must_use]
    pub fn with_free_search(self) -> Self {
        Self { compiled: self.compiled.with_free_search(), ..self }
    }

    /// Which way the objective is better, if there is one.
    pub fn sense(&self) -> Option<Sense> {
        self.sense
    }

    /// The objective of a solution, if the file has one.
    pub fn objective(&self, solution: &Solution) -> Option<i64> {
        self.compiled.model().objective.map(|objective| solution[objective])
    }

    /// The name of a variable that neither its declaration nor the constraints keep within the limit, if there is one.
    pub fn unbounded_variable(&self) -> Option<&str> {
        let var = self.compiled.model().unbounded()?;
        Some(self.compiled.model().names.get(&var.index()).map_or("", String::as_str))
    }

    /// Whether any constraint has a name, or any Boolean is assumed.
    pub fn has_names(&self) -> bool {
        !self.compiled.model().constraint_names().is_empty()
    }

    /// As [`CompiledModel::conflict`], with the names of the file's constraints, and of the Booleans that it assumes.
    pub fn conflict(&self, search: &Search) -> Outcome<Option<Vec<String>>> {
        self.compiled.conflict(search)
    }

    /// Whether a solution meets every constraint, by plain code that shares nothing with the search.
    pub fn is_solution(&self, solution: &Solution) -> bool {
        self.compiled.is_solution(solution)
    }

    /// A solution as FlatZinc prints it: a line for each output variable or array.
    pub fn text(&self, solution: &Solution) -> String {
        let mut text = String::new();
        self.outputs.iter().for_each(|output| output.write(solution, &mut text));
        text
    }

    /// The model with the values that a solution shows, as any solver prints that.
    ///
    /// # Errors
    ///
    /// With the cause, if the `text` lacks a value or has one that cannot be read.
    #[doc(hidden)]
    pub fn showing(&self, text: &str) -> Result<CompiledModel, String> {
        // A solver may print other lines before a statement.
        let statements = text.split(';').filter_map(|statement| statement.rsplit_once('='));
        let shown = HashMap::<_, _>::from_iter(
            statements.map(|(name, value)| (name.split_whitespace().next_back(), value)),
        );
        let mut model = self.compiled.model().clone();
        for output in &self.outputs {
            let values = shown.get(&Some(&output.name)).and_then(|text| output.read(text));
            let values = values.ok_or_else(|| format!("it lacks the values of {}", excerpt(&output.name)))?;
            output
                .vars
                .iter()
                .zip(values)
                .for_each(|(&var, value)| model.narrow(var, Some(value), Some(value)));
        }
        Ok(model.compile_within_limit().with_free_search())
    }

    /// A solution as a JSON object. Each array is a flat list, and any objective is `_objective`.
    pub fn json(&self, solution: &Solution) -> String {
        let objective = self.objective(solution).map(|objective| ("_objective".to_owned(), objective.into()));
        let members = self.outputs.iter().map(|output| output.json(solution)).chain(objective);
        serde_json::Value::Object(members.collect()).to_string()
    }

    /// A solution beyond the limit might beat any bound, so a file with an unbounded variable gets none.
    fn optimise(
        &self,
        run: &Run,
        sense: Sense,
        goal: Goal,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Option<Scored<Solution>>> {
        if self.unbounded_variable().is_none() {
            return self.compiled.optimise(run, sense, goal, listener);
        }
        let bound = if sense == Sense::Minimise { i64::MIN } else { i64::MAX };
        let unbound = |best: Scored<Solution>| Scored::new(best.objective, bound, best.solution);
        let outcome = self
            .compiled
            .optimise(&run.without_bounds(), sense, goal, &mut |better| listener(unbound(better)));
        outcome.map(|best| best.map(unbound))
    }

    /// How a search ends that has been through all the values within the limit, given the best objective that it found.
    fn exhausted(&self, best: Option<(Sense, i64)>) -> Option<Stop> {
        let (lo, hi) = match best {
            None => (None, None),
            Some((Sense::Minimise, best)) => (None, Some(best - 1)),
            Some((Sense::Maximise, best)) => (Some(best + 1), None),
        };
        self.compiled.model().may_hide_solutions(lo, hi).then_some(Stop::Unbounded)
    }
}

impl Instance for FlatZinc {
    type Solution = Solution;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Solution>> {
        let mut outcome = match self.sense {
            None => self.compiled.find_solution(run, goal),
            Some(sense) => {
                let ignore = &mut |_| ControlFlow::Continue(());
                let best = self.optimise(run, sense, goal, ignore);
                best.map(|best| best.map(|best| best.solution))
            }
        };
        if outcome.is_complete() && (self.sense.is_some() || outcome.found.is_none()) {
            outcome.stop =
                self.exhausted(self.sense.zip(outcome.found.as_ref().and_then(|best| self.objective(best))));
        }
        outcome
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Solution>) -> Outcome<Count> {
        let (limit, run) = (run.solution_limit(), run.with_solution_limit(None));
        let (mut listed, mut best) = (0, None);
        let mut list = |solution: Solution| {
            (listed, best) = (listed + 1, self.objective(&solution));
            listener(solution)?;
            if Some(listed) == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let Outcome { stop, stats, .. } = match self.sense {
            _ if limit == Some(0) => run.finish((), None),
            None => match &self.telling {
                Some(telling) => {
                    telling.list(&self.compiled, &self.compiled.plain_run(&run), &mut list).map(drop)
                }
                None => self.compiled.list_solutions(&self.compiled.plain_run(&run), &mut list).map(drop),
            },
            Some(sense) => {
                self.optimise(&run, sense, Goal::Any, &mut |better| list(better.solution)).map(drop)
            }
        };
        let stop = if Some(listed) == limit {
            Some(Stop::SolutionLimit)
        } else if self.sense.is_none() && listed > 0 {
            stop.or_else(|| self.unbounded_variable().map(|_| Stop::Unbounded))
        } else {
            stop.or_else(|| self.exhausted(self.sense.zip(best)))
        };
        Outcome { found: listed.into(), stop, stats }
    }

    fn find_best(
        &self,
        run: &Run,
        sense: Sense,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Option<Scored<Solution>>> {
        let mut outcome = self.optimise(run, sense, Goal::First, listener);
        outcome.stop = outcome
            .stop
            .or_else(|| self.exhausted(outcome.found.as_ref().map(|best| (sense, best.objective))));
        if let (None, Some(best)) = (outcome.stop, &mut outcome.found) {
            best.bound = best.objective;
        }
        outcome
    }

    fn divide_count(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        if self.unbounded_variable().is_some() {
            return Err(Stop::Unbounded);
        }
        match &self.telling {
            None => self.compiled.divide_count(run, saved_plan),
            Some(_) if saved_plan.is_some_and(|plan| plan.starts_with(TREE_PLAN)) => {
                Ok(Division { caveat: Some(Self::CAVEAT), ..self.compiled.divide_count(run, saved_plan)? })
            }
            Some(telling) => Ok(telling.divide_count(&self.compiled, run)),
        }
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        ("fzn".to_owned(), self.compiled.identity().1)
    }
}
