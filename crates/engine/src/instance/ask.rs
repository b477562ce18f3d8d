//! The ways to start a search.

use std::ops::ControlFlow;

use backtrail_message::{Remedy, message};

use super::{Ability, Instance};
use crate::contract::{Goal, Order, Scored, Sense, Unsupported};
use crate::count::evaluate;
use crate::number::Count;
use crate::run::{Outcome, Run, Search};

impl Search {
    /// Finds the solution that one thread would find first, however many threads there are.
    pub fn first<I: Instance + ?Sized>(&self, instance: &I) -> Outcome<Option<I::Solution>> {
        self.in_one_run(|run| instance.find_solution(run, Goal::First))
    }

    /// Finds whichever solution some thread reaches first.
    pub fn any<I: Instance + ?Sized>(&self, instance: &I) -> Outcome<Option<I::Solution>> {
        self.in_one_run(|run| instance.find_solution(run, Goal::Any))
    }

    /// Passes each solution to `callback` as it is found, and returns how many it passed.
    ///
    /// Calls never overlap. They come in search order only on one thread. `Break` cancels the search.
    pub fn all<I: Instance + ?Sized>(
        &self,
        instance: &I,
        mut callback: impl FnMut(I::Solution) -> ControlFlow<()> + Send,
    ) -> Outcome<Count> {
        self.in_one_run(|run| instance.list_solutions(run, &mut callback))
    }

    /// Counts the solutions without building them. A count that reaches the limit is the limit.
    pub fn count(&self, instance: &(impl Instance + ?Sized)) -> Outcome<Count> {
        let run = Run::start(self);
        match instance.divide_count(&run, None) {
            Ok(division) => evaluate(&run, division),
            Err(stop) => run.finish(Count::ZERO, Some(stop)),
        }
    }

    /// Finds a solution with the least [`objective`](crate::Problem::objective): the same on any number of threads.
    ///
    /// After a stop, [`Outcome::so_far`] is the best that was found, which is not proved to be the best there is.
    pub fn minimise<I: Instance + ?Sized>(&self, instance: &I) -> Outcome<Option<Scored<I::Solution>>> {
        self.optimise(instance, Sense::Minimise, |_| ControlFlow::Continue(()))
    }

    /// As [`minimise`](Self::minimise), for the greatest objective.
    pub fn maximise<I: Instance + ?Sized>(&self, instance: &I) -> Outcome<Option<Scored<I::Solution>>> {
        self.optimise(instance, Sense::Maximise, |_| ControlFlow::Continue(()))
    }

    /// Minimises or maximises, and passes each solution that beats all before it to `callback`.
    ///
    /// Calls never overlap, and `Break` cancels the search. The solution that is returned has the objective of the last
    /// call, but need not be the same one.
    pub fn optimise<I: Instance + ?Sized>(
        &self,
        instance: &I,
        sense: Sense,
        mut callback: impl FnMut(Scored<I::Solution>) -> ControlFlow<()> + Send,
    ) -> Outcome<Option<Scored<I::Solution>>> {
        self.in_one_run(|run| instance.find_best(run, sense, &mut callback))
    }

    /// Starts a run, and gives what `search` finds the statistics of all of it.
    fn in_one_run<T>(&self, search: impl FnOnce(&Run) -> Outcome<T>) -> Outcome<T> {
        let run = Run::start(self);
        let Outcome { found, stop, .. } = search(&run);
        run.finish(found, stop)
    }

    /// Whether these heuristics suit an instance and a goal. Those that do not still search it correctly,
    /// but not in the way that their names promise.
    ///
    /// # Errors
    ///
    /// With the names of those that do suit it.
    pub fn check(&self, instance: &(impl Instance + ?Sized), goal: Goal) -> Result<(), Unsupported> {
        self.check_heuristics(&|| instance.can(Ability::Degrees), goal)
    }

    /// [`check`](Self::check), which is compiled only once.
    fn check_heuristics(&self, has_degrees: &dyn Fn() -> bool, goal: Goal) -> Result<(), Unsupported> {
        if self.heuristics.restarts.is_some() && !goal.wants_one() {
            let [first, any] = ["first", "any"].map(Remedy::setting);
            let cause = "restarts only suit a search for one solution";
            return Err(Unsupported::new(message![cause, "; use ", first, " or ", any, ", or drop them"]));
        }
        let order = self.heuristics.order();
        if order.needs_degrees() && !has_degrees() {
            let others: Vec<&str> =
                Order::ALL.iter().filter(|order| !order.needs_degrees()).map(|order| order.name()).collect();
            return Err(Unsupported::new(format!(
                "this problem has no degrees for the order {}; it supports {}",
                order.name(),
                others.join(", ")
            )));
        }
        self.heuristics.rankings().try_for_each(|ranking| ranking.check(has_degrees))
    }
}
