//! Finding one model, or that there is none: look-ahead, plain search and learning take turns.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use backtrail_engine::{
    Contender, Goal, Journal, Learning, Outcome, Race, Run, TreeCost, TreeSearch, find, root_of,
};

use super::clauses::Clauses;
use super::index::Index;
use super::model::Dpll;
use super::{Cnf, Propagation};

/// Where look-ahead can finish at all, it mostly does so first. So its end counts as this many times nearer.
const LOOK_AHEAD_TRUST: f64 = 50.0;

impl Cnf {
    /// One model. The `names` are as for [`root`](Self::root).
    pub(super) fn find_model(
        &self,
        names: Option<&[String]>,
        run: &Run,
        goal: Goal,
    ) -> Outcome<Option<Vec<bool>>> {
        if !run.may_learn(self.propagation.is_some()) {
            return find(run, self.root(names), goal);
        }
        let index = &LazyCell::new(|| Arc::new(Index::new(self)));
        let tree = |propagation| {
            let root = move || root_of(Dpll::new(Arc::clone(index), names, propagation));
            TreeSearch::new(root, goal, self.cost(propagation))
        };
        let trees: Vec<Box<dyn Contender<Vec<bool>>>> = vec![
            Box::new(tree(Propagation::LookAhead).trusted(LOOK_AHEAD_TRUST)),
            Box::new(tree(Propagation::Units)),
        ];
        let learning = self.learning(names.map_or(self.variables(), <[_]>::len), None);
        if run.is_observed()
            && let Some(outcome) =
                learning.as_ref().and_then(|learning| learning.in_view(run, &*self.root(names)))
        {
            return outcome;
        }
        run.finish_or_stop(Race::with_learning(trees, learning, goal, run).finish(run))
    }

    /// Learning, whose models have the first `reported` variables.
    pub(super) fn learning<'a>(
        &'a self,
        reported: usize,
        journal: Option<Journal<'a>>,
    ) -> Option<Learning<'a, Vec<bool>>> {
        let read = move |values: Vec<usize>| values[..reported].iter().map(|&value| value == 1).collect();
        Learning::new(Box::new(Clauses(Cow::Borrowed(self))), journal, read)
    }

    /// Each node surveys the clauses. Look-ahead also tries a share of the variables, and each can reach far.
    pub(super) fn cost(&self, propagation: Propagation) -> TreeCost {
        let survey = 20 + (self.variables() + self.literals.len()) as u64 / 6;
        let node_steps = match propagation {
            Propagation::Units => survey * (1 + self.variables() as u64 / 2000),
            Propagation::LookAhead => survey * (3 + self.variables() as u64 / 60) + self.long_scans(),
        };
        TreeCost { node_steps, bytes: 64 * self.variables() }
    }

    /// Each variable that look-ahead tries has its clauses read through, which shows only if they are very long.
    fn long_scans(&self) -> u64 {
        self.clauses()
            .map(|clause| clause.len() as u64)
            .filter(|&length| length > 100)
            .map(|length| length * length / 4)
            .sum()
    }
}
