//! Whether a sum differs from its bound. Nothing follows until at most one term is open.

use crate::network::{Poster, Price, Propagated, Propagator, Scratch, Sleep, Sum, Trigger};
use crate::store::{CellLiteral, Domains};

struct Differs {
    sum: Sum,
    truth: CellLiteral,
}

pub(super) fn post(poster: &mut Poster<'_>, sum: Sum, truth: CellLiteral) {
    let cells = sum.cells();
    poster
        .add(Differs { sum, truth }, Price::Cheap, cells.iter().copied().chain([truth.cell()]))
        .on(cells.into_iter().map(Trigger::Fix).chain([Trigger::Rise(truth.0)]));
}

impl Propagator for Differs {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let (mut rest, mut open) = (self.sum.bound, None);
        for &term in &self.sum.terms {
            if store.domain(term.side.cell()).is_fixed() {
                rest -= term.times(store.least(term.side));
            } else if open.replace(term).is_some() {
                return Ok(Sleep::Settled);
            }
        }
        let Some(term) = open else {
            store.make_true(if rest == 0 { !self.truth } else { self.truth })?;
            return Ok(Sleep::Retired);
        };
        let is_in_range =
            (term.times(store.least(term.side))..=term.times(store.most(term.side))).contains(&rest);
        if is_in_range && rest % i128::from(term.weight) == 0 {
            let (view, value) = (term.side.cell().plus(0), (rest / i128::from(term.weight)).abs() as i64);
            if store.is_true(self.truth) {
                store.remove(view, value)?;
            }
            if store.contains(view, value) {
                return Ok(Sleep::Settled);
            }
        }
        store.make_true(self.truth)?;
        Ok(Sleep::Retired)
    }
}
