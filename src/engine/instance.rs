//! What a [`Search`](super::Search) can be asked about.

use std::ops::ControlFlow;

use super::{Count, Digest, Division, Formula, Goal, Outcome, Problem, Run, Stop, Term, tree_of};

/// Something to search: any [`Problem`], or a ready-made question such as
/// [`Queens`](crate::problems::queens::Queens), which picks its own model, symmetry breaking or kernel.
///
/// To search something of your own, implement [`Problem`]; this trait cannot be implemented directly.
pub trait Instance: Sync {
    /// What a solution is reported as.
    type Solution: Send;

    /// Meets the request within the run's limits, and returns the number of solutions found.
    #[doc(hidden)]
    fn serve(&self, run: &Run, request: Request<'_, Self::Solution>) -> Outcome<Count>;

    /// A short description, and a digest of whatever else decides the count. Stored files hold both.
    #[doc(hidden)]
    fn identity(&self) -> (String, Digest);
}

/// A goal, and where its solutions go.
pub enum Request<'a, S> {
    /// [`Goal::First`] or [`Goal::Any`].
    One(Goal, &'a mut Option<S>),
    All(&'a mut (dyn FnMut(S) -> ControlFlow<()> + Send)),
    Count,
    /// No search: the callback gets what the count is made of.
    Divide(&'a mut dyn FnMut(Division<'_>)),
    /// No search: the count is 1 if the problem has open aspects without a degree.
    LacksDegrees,
}

impl<S> Request<'_, S> {
    pub(crate) fn is_for_a_count(&self) -> bool {
        matches!(self, Self::Count | Self::Divide(_))
    }
}

impl Run {
    /// Serves a request [for a count](Request::is_for_a_count) of independent `parts`, each of whose
    /// combinations stands for `factor` solutions.
    pub(crate) fn serve_product<P: Problem>(
        &self,
        parts: &[P],
        factor: Count,
        request: Request<'_, P::Solution>,
    ) -> Outcome<Count> {
        match request {
            Request::Divide(take) => self.divide_product(parts, factor, take),
            _ => self.count_product(parts, factor),
        }
    }

    fn divide_product<P: Problem>(
        &self,
        parts: &[P],
        factor: Count,
        take: &mut dyn FnMut(Division<'_>),
    ) -> Outcome<Count> {
        let terms: Option<Vec<Term<'_>>> =
            parts.iter().map(|part| tree_of(part.clone()).map(Term::Tree)).collect();
        let factor = if terms.is_some() { factor } else { Count::ZERO };
        take(Division {
            formula: Formula { is_product: true, factor, divisor: 1 },
            terms: terms.unwrap_or_default(),
        });
        self.finish(Count::ZERO, None)
    }

    /// Completes a [`Request::One`] whose solution was found by other means than one plain search.
    pub(crate) fn deliver<S>(&self, found: Result<Option<S>, Stop>, slot: &mut Option<S>) -> Outcome<Count> {
        fill(slot, self.finish_or_stop(found))
    }
}

/// Moves an outcome's solution into `slot`, and counts it instead.
fn fill<S>(slot: &mut Option<S>, outcome: Outcome<Option<S>>) -> Outcome<Count> {
    outcome.map(|solution| {
        *slot = solution;
        Count::from(u64::from(slot.is_some()))
    })
}

impl<P: Problem> Instance for P {
    type Solution = P::Solution;

    fn serve(&self, run: &Run, request: Request<'_, P::Solution>) -> Outcome<Count> {
        match request {
            Request::One(goal, slot) => fill(slot, run.find(self, goal)),
            Request::All(callback) => run.all(self, callback),
            Request::Count => run.count(self),
            Request::Divide(take) => run.divide_product(std::slice::from_ref(self), Count::ONE, take),
            Request::LacksDegrees => {
                let mut root = self.clone();
                let lacks = root.prepare(Goal::All)
                    && root.open_aspects().any(|aspect| root.degree(aspect).is_none());
                run.finish(Count::from(u64::from(lacks)), None)
            }
        }
    }

    fn identity(&self) -> (String, Digest) {
        ("a problem".to_owned(), Digest::default())
    }
}
