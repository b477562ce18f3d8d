//! Variables that have different values, but for some values that any number of them may have.

use std::ops::RangeInclusive;

use super::Taken;
use crate::constraints::{Constraint, Parts, Shape};
use crate::network::{Because, Poster, Reflex, Trigger};
use crate::store::{Cell, Change, Domains, Narrowed};
use crate::variables::{Solution, Var};

pub(crate) struct AllDifferentExcept {
    pub vars: Vec<Var>,
    pub shared: Vec<RangeInclusive<i64>>,
}

impl Constraint for AllDifferentExcept {
    fn holds(&self, solution: &Solution) -> bool {
        let mut values = solution.values(&self.vars);
        values.retain(|value| !self.shared.iter().any(|range| range.contains(value)));
        values.sort_unstable();
        values.windows(2).all(|pair| pair[0] != pair[1])
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let views = poster.views(&self.vars);
        let claims = Claims { taken: Taken(views.clone()), shared: self.shared.clone() };
        for place in (0..views.len()).filter(|&place| views[place].is_constant()) {
            claims.claim(&mut poster.store, place)?;
        }
        poster.add_reflex(claims, views.iter().map(|view| Trigger::Fix(view.cell)));
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("all different except").vars(&self.vars).ranges(&self.shared)
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }
}

/// Takes a fixed view's value from the others, unless it is shared.
struct Claims {
    taken: Taken,
    shared: Vec<RangeInclusive<i64>>,
}

impl Claims {
    fn claim(&self, store: &mut Domains, place: usize) -> Narrowed {
        let value = store.lo(self.taken.0[place]);
        let is_shared = self.shared.iter().any(|range| range.contains(&value));
        if is_shared { Ok(()) } else { self.taken.take(store, place) }
    }
}

impl Reflex for Claims {
    fn notice(&self, store: &mut Domains, place: usize, _: &Change) -> Narrowed {
        self.claim(store, place)
    }

    fn explain(&self, because: &mut Because<'_>, place: usize, cell: Cell) {
        self.taken.explain(because, place, cell);
    }
}
