//! What a [`Search`](super::Search) can be asked about.

use std::ops::ControlFlow;

use super::{Count, Goal, Outcome, Problem, Run, Stop};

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
}

/// A goal, and where its solutions go.
pub enum Request<'a, S> {
    /// [`Goal::First`] or [`Goal::Any`].
    One(Goal, &'a mut Option<S>),
    All(&'a mut (dyn FnMut(S) -> ControlFlow<()> + Send)),
    Count,
    /// No search: the count is 1 if the problem has open aspects without a degree.
    LacksDegrees,
}

impl Run {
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
            Request::LacksDegrees => {
                let mut root = self.clone();
                let lacks = root.prepare(Goal::All)
                    && root.open_aspects().any(|aspect| root.degree(aspect).is_none());
                run.finish(Count::from(u64::from(lacks)), None)
            }
        }
    }
}
