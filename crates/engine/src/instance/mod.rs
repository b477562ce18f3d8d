//! What a [`Search`](super::Search) can be asked about, and asking it.

mod ability;
mod any;
mod ask;

pub use self::ability::Ability;
pub use self::any::AnyInstance;
use super::cache::{by_keys, has_keys};
use super::contract::{Goal, Problem, Scored, Sense, Switch};
use super::count::{Division, Term};
use super::race::find_or_learn;
use super::run::{Outcome, Run, Stop};
use super::schedule::{Listener, Ties, list, optimise};
use super::tree::{prepared_root_of, root_of};
use crate::number::{Count, Digest};

/// Something to search: any [`Problem`], or a ready-made question such as
/// `Queens`, which picks its own model, symmetry breaking or kernel.
///
/// To search something of your own, implement [`Problem`]; this trait cannot be implemented directly.
pub trait Instance: Sync {
    /// What a solution is reported as.
    type Solution: Send;

    /// One solution, by [`Goal::First`] or [`Goal::Any`].
    #[doc(hidden)]
    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Self::Solution>>;

    /// Passes each solution to `listener`, and returns how many it passed.
    #[doc(hidden)]
    fn list_solutions(&self, run: &Run, listener: Listener<'_, Self::Solution>) -> Outcome<Count>;

    /// The best solution. The `listener` hears of each improvement. By default there is no objective to improve.
    #[doc(hidden)]
    fn find_best(
        &self,
        run: &Run,
        _sense: Sense,
        _listener: Listener<'_, Scored<Self::Solution>>,
    ) -> Outcome<Option<Scored<Self::Solution>>> {
        self.find_solution(run, Goal::First).map(|found| found.map(|solution| Scored::new(0, 0, solution)))
    }

    /// What the count is made of. An instance that has several plans keeps to `saved_plan` if it can.
    #[doc(hidden)]
    fn divide_count(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop>;

    /// Whether it has this ability.
    #[doc(hidden)]
    fn can(&self, ability: Ability) -> bool;

    /// A short description, and a digest of whatever else decides the count. Stored files hold both.
    #[doc(hidden)]
    fn identity(&self) -> (String, Digest);
}

impl<P: Problem> Instance for P {
    type Solution = P::Solution;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<P::Solution>> {
        find_or_learn(run, self, goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, P::Solution>) -> Outcome<Count> {
        list(run, root_of(self.clone()), listener)
    }

    fn find_best(
        &self,
        run: &Run,
        sense: Sense,
        listener: Listener<'_, Scored<P::Solution>>,
    ) -> Outcome<Option<Scored<P::Solution>>> {
        optimise(run, root_of(self.clone()), sense, Ties::Earliest, listener)
    }

    fn divide_count(&self, run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        let mut problem = self.clone();
        if !problem.prepare(Goal::Count) {
            return Ok(Division::product(Vec::new(), Count::ZERO));
        }
        let shortcut = (run.caching() != Switch::Off && has_keys(&problem)).then(|| by_keys(problem.clone()));
        Ok(Division::of(Term::new(prepared_root_of(problem), shortcut)))
    }

    fn can(&self, ability: Ability) -> bool {
        match ability {
            Ability::Backtrack => true,
            Ability::Degrees => {
                let mut root = self.clone();
                !root.prepare(Goal::All) || root.open_aspects().all(|aspect| root.degree(aspect).is_some())
            }
            Ability::Learn => self.rules().is_some(),
            Ability::Cache => has_keys(self),
            _ => false,
        }
    }

    fn identity(&self) -> (String, Digest) {
        ("a problem".to_owned(), Digest::default())
    }
}
