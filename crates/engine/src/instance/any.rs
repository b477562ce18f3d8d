//! Instances of different types behind one type.

use super::{Ability, Instance};
use crate::contract::{Goal, Scored, Sense};
use crate::count::Division;
use crate::number::{Count, Digest};
use crate::run::{Outcome, Run, Stop};
use crate::schedule::Listener;

/// Any [`Instance`], with its solutions turned into an `S`. It is searched just as fast as the one that it holds,
/// and shares its checkpoints.
///
/// ```
/// use backtrail::problems::magic::Magic;
/// use backtrail::problems::queens::Queens;
/// use backtrail::{AnyInstance, Search};
///
/// let questions = [
///     AnyInstance::mapping(Queens::new(4)?, |board| board.to_string()),
///     AnyInstance::mapping(Magic::new(3)?, |square| square.to_string()),
/// ];
/// let search = Search::new();
/// assert_eq!(search.first(&questions[0]).answer()?.as_deref(), Some("3 1 4 2"));
/// assert_eq!(search.count(&questions[1]).answer()?, 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct AnyInstance<S = ()>(Box<dyn Instance<Solution = S> + Send>);

impl AnyInstance {
    /// Holds an instance whose solutions are only to be counted, or known to exist.
    pub fn new(instance: impl Instance + Send + 'static) -> Self {
        Self::mapping(instance, drop)
    }
}

impl<S: Send> AnyInstance<S> {
    /// Holds an instance, and passes each of its solutions through `convert`.
    pub fn mapping<I: Instance + Send + 'static>(
        instance: I,
        convert: impl Fn(I::Solution) -> S + Send + Sync + 'static,
    ) -> Self {
        Self(Box::new(Mapped { instance, convert }))
    }
}

impl<S: Send> Instance for AnyInstance<S> {
    type Solution = S;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<S>> {
        self.0.find_solution(run, goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, S>) -> Outcome<Count> {
        self.0.list_solutions(run, listener)
    }

    fn find_best(
        &self,
        run: &Run,
        sense: Sense,
        listener: Listener<'_, Scored<S>>,
    ) -> Outcome<Option<Scored<S>>> {
        self.0.find_best(run, sense, listener)
    }

    fn divide_count(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        self.0.divide_count(run, saved_plan)
    }

    fn can(&self, ability: Ability) -> bool {
        self.0.can(ability)
    }

    fn identity(&self) -> (String, Digest) {
        self.0.identity()
    }
}

struct Mapped<I, F> {
    instance: I,
    convert: F,
}

impl<I: Instance, S: Send, F: Fn(I::Solution) -> S + Sync> Instance for Mapped<I, F> {
    type Solution = S;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<S>> {
        self.instance.find_solution(run, goal).map(|found| found.map(&self.convert))
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, S>) -> Outcome<Count> {
        self.instance.list_solutions(run, &mut |solution| listener((self.convert)(solution)))
    }

    fn find_best(
        &self,
        run: &Run,
        sense: Sense,
        listener: Listener<'_, Scored<S>>,
    ) -> Outcome<Option<Scored<S>>> {
        let outcome = self.instance.find_best(run, sense, &mut |better| listener(better.map(&self.convert)));
        outcome.map(|found| found.map(|best| best.map(&self.convert)))
    }

    fn divide_count(&self, run: &Run, saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        self.instance.divide_count(run, saved_plan)
    }

    fn can(&self, ability: Ability) -> bool {
        self.instance.can(ability)
    }

    fn identity(&self) -> (String, Digest) {
        self.instance.identity()
    }
}
