//! A problem at the root of its tree, for code that does not know its type.

use std::ops::RangeInclusive;

use super::backtracker::Backtracker;
use super::direct::Direct;
use super::guided::Guided;
use super::position::{Readable, Wrapped};
use super::sorter::Sorter;
use super::{Explorer, Finder};
use crate::contract::{Goal, Heuristics, Order, Problem, ValueOrder, View};
use crate::run::Run;
use crate::simd::Isa;

/// How an explorer is to branch.
pub struct Tactics<'a> {
    pub(crate) heuristics: &'a Heuristics,
    pub(crate) values: ValueOrder,
    /// Whether a policy's or a formula's order of values goes before `values`.
    pub(crate) takes_own_values: bool,
    /// Whether it is to restart, to optimise, or to show its steps.
    pub(crate) is_guided: bool,
    pub(crate) limits_discrepancies: bool,
    pub(crate) isa: Isa,
}

impl<'a> Tactics<'a> {
    /// Aspects as the run says, and values in ascending order, which is what a stored branch assumes.
    pub fn ascending(run: &'a Run) -> Self {
        Self {
            heuristics: run.heuristics(),
            values: ValueOrder::Ascending,
            takes_own_values: false,
            is_guided: false,
            limits_discrepancies: false,
            isa: run.isa(),
        }
    }

    /// The same choices, made by the code that serves every heuristic and not by the problem's own fast loop.
    pub fn by_general_code(self) -> Self {
        Self { is_guided: true, ..self }
    }

    /// The order, if the values can be taken straight from the problem.
    fn direct_order(&self) -> Option<Order> {
        let Heuristics { policy, value_ranking, .. } = self.heuristics;
        let is_own =
            policy.is_some() || value_ranking.is_some() || self.heuristics.own_aspect_ranking().is_some();
        let is_plain = !self.is_guided && self.values == ValueOrder::Ascending && !is_own;
        is_plain.then(|| self.heuristics.order())
    }
}

/// A problem before any move.
pub trait Root: Sync {
    /// As [`Problem::prepare`].
    fn prepare(&mut self, goal: Goal) -> bool;

    /// As [`Problem::value_order`].
    fn value_order(&self) -> ValueOrder;

    /// As [`Problem::objective`].
    fn objective(&self) -> RangeInclusive<i64>;

    /// The problem as an observer sees it.
    fn view(&self) -> &dyn View;

    /// A copy, which can be prepared on its own.
    fn duplicate(&self) -> Box<dyn Root + '_>;

    /// An explorer for one thread, on its own copy of the problem.
    fn explorer(&self, tactics: &Tactics<'_>) -> Box<dyn Explorer + '_>;
}

/// A root whose solutions are of type `S`.
pub trait Solvable<S>: Root {
    /// As [`Root::explorer`], with the solutions.
    fn finder<'a>(&self, tactics: &Tactics<'_>) -> Box<dyn Finder<S> + 'a>
    where
        Self: 'a;
}

/// A problem behind a type that the schedulers take.
pub fn root_of<'a, P: Problem + 'a>(problem: P) -> Box<dyn Solvable<P::Solution> + 'a> {
    Box::new(Erased { problem: Wrapped(problem), is_prepared: false })
}

/// [`root_of`] a problem that has been prepared already, with success.
pub(crate) fn prepared_root_of<'a, P: Problem + 'a>(problem: P) -> Box<dyn Solvable<P::Solution> + 'a> {
    Box::new(Erased { problem: Wrapped(problem), is_prepared: true })
}

#[derive(Clone)]
struct Erased<P> {
    problem: Wrapped<P>,
    is_prepared: bool,
}

impl<P: Problem> Root for Erased<P> {
    fn prepare(&mut self, goal: Goal) -> bool {
        self.is_prepared || self.problem.0.prepare(goal)
    }

    fn value_order(&self) -> ValueOrder {
        self.problem.0.value_order()
    }

    fn objective(&self) -> RangeInclusive<i64> {
        self.problem.0.objective()
    }

    fn view(&self) -> &dyn View {
        &self.problem
    }

    fn duplicate(&self) -> Box<dyn Root + '_> {
        Box::new(self.clone())
    }

    fn explorer(&self, tactics: &Tactics<'_>) -> Box<dyn Explorer + '_> {
        self.finder(tactics)
    }
}

impl<P: Problem> Solvable<P::Solution> for Erased<P> {
    fn finder<'a>(&self, tactics: &Tactics<'_>) -> Box<dyn Finder<P::Solution> + 'a>
    where
        Self: 'a,
    {
        let (problem, isa) = (self.problem.clone(), tactics.isa);
        match tactics.direct_order() {
            Some(order @ (Order::Mrv | Order::Static)) => {
                Box::new(Backtracker::new(Direct { problem, is_most_constrained: order == Order::Mrv, isa }))
            }
            _ => guided(Box::new(problem), tactics),
        }
    }
}

#[inline(never)]
fn guided<'a, S: 'a>(problem: Box<dyn Readable<S> + 'a>, tactics: &Tactics<'_>) -> Box<dyn Finder<S> + 'a> {
    Box::new(Backtracker::new(Guided { problem, sorter: Sorter::new(tactics) }))
}
