//! An odd number of some Booleans are true.

use super::{Constraint, Parts};
use crate::network::{Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellLiteral, Domains, Narrowed};
use crate::variables::{Flag, Solution};

pub(crate) struct Parity(pub Vec<Flag>);

impl Constraint for Parity {
    fn holds(&self, solution: &Solution) -> bool {
        self.0.iter().filter(|&&flag| solution.is_true(flag)).count() % 2 == 1
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let literals: Vec<CellLiteral> = self.0.iter().map(|&flag| poster.literal(flag)).collect();
        let scope = literals.clone().into_iter().map(CellLiteral::cell);
        poster.add(Odd(literals), Price::Cheap, scope).on_each(Wakeup::Fix);
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("parity").flags(&self.0)
    }
}

struct Odd(Vec<CellLiteral>);

impl Propagator for Odd {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let (mut is_odd, mut open) = (false, None);
        for &literal in &self.0 {
            if store.is_true(literal) {
                is_odd = !is_odd;
            } else if !store.is_false(literal) && open.replace(literal).is_some() {
                return Ok(Sleep::Settled);
            }
        }
        let last = open.unwrap_or(CellLiteral::FALSE);
        store.make_true(if is_odd { !last } else { last })?;
        Ok(Sleep::Retired)
    }
}
