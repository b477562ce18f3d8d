//! A user's own test of some variables' values.

use std::sync::Arc;

use super::{Constraint, Parts};
use crate::network::{Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellView, Domains, Narrowed};
use crate::variables::{Solution, Var};

type Test = Arc<dyn Fn(&[i64]) -> bool + Send + Sync>;

pub(crate) struct Predicate {
    pub vars: Vec<Var>,
    pub test: Test,
}

impl Constraint for Predicate {
    fn holds(&self, solution: &Solution) -> bool {
        (self.test)(&solution.values(&self.vars))
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let views = poster.views(&self.vars);
        let scope = views.clone().into_iter().map(|view| view.cell);
        poster.add(Trial { views, test: self.test.clone() }, Price::Dear, scope).on_each(Wakeup::Fix);
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("predicate").vars(&self.vars)
    }
}

/// Once only one cell is open, tries each of its values.
struct Trial {
    views: Vec<CellView>,
    test: Test,
}

impl Propagator for Trial {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let mut open = self.views.iter().filter(|&&view| !store.is_fixed(view)).map(|view| view.cell);
        let last = open.next().unwrap_or_default().plus(0);
        if open.any(|cell| cell != last.cell) || !store.takes_holes(last) {
            return Ok(Sleep::Settled);
        }
        let Scratch { supports: [passing, ..], numbers: arguments, .. } = scratch;
        passing.begin(store, last);
        for value in store.values(last) {
            arguments.clear();
            arguments.extend(self.views.iter().map(|&view| store.value(view).unwrap_or(value + view.offset)));
            if (self.test)(arguments) {
                passing.add(value);
            }
        }
        passing.apply(store)?;
        Ok(Sleep::Retired)
    }
}
