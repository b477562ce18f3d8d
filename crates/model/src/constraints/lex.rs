//! One array comes before another in a dictionary.

use super::{Constraint, Parts, Shape};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Trigger};
use crate::store::{CellView, Conflict, Domains, Narrowed, Slot};
use crate::variables::{Solution, Var};

pub(crate) struct Lex {
    pub lesser: Vec<Var>,
    pub greater: Vec<Var>,
    pub may_be_equal: bool,
}

impl Constraint for Lex {
    fn holds(&self, solution: &Solution) -> bool {
        let order = solution.values(&self.lesser).cmp(&solution.values(&self.greater));
        order.is_lt() || (order.is_eq() && self.may_be_equal)
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let pairs: Vec<(CellView, CellView)> =
            poster.views(&self.lesser).into_iter().zip(poster.views(&self.greater)).collect();
        let sides: Vec<_> = pairs.iter().flat_map(|(x, y)| [x.cell.side(false), y.cell.side(true)]).collect();
        let allows_a_tie = self.lesser.len() < self.greater.len() + usize::from(self.may_be_equal);
        let before = Before { pairs, allows_a_tie, tied: poster.store.memory.reserve([0]) };
        poster
            .add(before, Price::Cheap, sides.iter().map(|side| side.cell()))
            .on(sides.into_iter().map(Trigger::Rise));
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("lex").vars(&self.lesser).vars(&self.greater).numbers([self.may_be_equal.into()])
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }
}

struct Before {
    pairs: Vec<(CellView, CellView)>,
    /// Whether all the pairs may be equal.
    allows_a_tie: bool,
    /// How many pairs at the front are fixed and equal.
    tied: Slot,
}

impl Propagator for Before {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        for place in store.memory.get(self.tied) as usize..self.pairs.len() {
            let (x, y) = self.pairs[place];
            if store.hi(x) < store.lo(y) {
                return Ok(Sleep::Retired);
            }
            let mut best_orders = self.pairs[place + 1..].iter().map(|&(x, y)| store.lo(x).cmp(&store.hi(y)));
            let must_differ = store.lo(x) < store.hi(y)
                && best_orders.find(|order| order.is_ne()).map_or(!self.allows_a_tie, |order| order.is_gt());
            let gap = i64::from(must_differ);
            store.at_most(x, store.hi(y) - gap)?;
            store.at_least(y, store.lo(x) + gap)?;
            if !store.is_fixed(x) || store.value(x) != store.value(y) {
                store.memory.set(self.tied, place as i64);
                return Ok(Sleep::Settled);
            }
        }
        if self.allows_a_tie { Ok(Sleep::Retired) } else { Err(Conflict) }
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        for &(x, y) in &self.pairs {
            if because.precedes(y, 1, x).is_some() {
                return Some(());
            }
            because.precedes(y, 0, x)?;
        }
        (!self.allows_a_tie).then_some(())
    }

    fn steps(&self, cells: usize) -> usize {
        8 + cells / 4
    }
}
