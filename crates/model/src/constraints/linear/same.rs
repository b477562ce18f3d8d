//! Whether two views are equal, by their whole domains.

use crate::network::{
    Because, CellRule, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Trigger, Wakeup,
};
use crate::store::{CellLiteral, CellView, Domains};

struct Same {
    x: CellView,
    y: CellView,
    truth: CellLiteral,
}

pub(super) fn post(poster: &mut Poster<'_>, x: CellView, y: CellView, truth: CellLiteral) {
    if truth == CellLiteral::FALSE {
        for (fixed, other) in [(x, y), (y, x)] {
            let rule =
                CellRule::Avoid { fixed: fixed.cell, gap: fixed.offset - other.offset, other: other.cell };
            poster.on(Trigger::Fix(fixed.cell), rule);
        }
    } else {
        poster.add(Same { x, y, truth }, Price::Cheap, [x.cell, y.cell, truth.cell()]).on_each(Wakeup::Loss);
    }
}

impl Propagator for Same {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let Self { x, y, truth } = *self;
        if store.is_true(truth) {
            store.equate(x, y)?;
            return Ok(Sleep::settled_if(
                store.is_narrow(x) && store.bits(x) == store.window(y, store.lo(x)),
            ));
        }
        if store.is_false(truth) {
            if let Some(value) = store.value(x) {
                store.remove(y, value)?;
            } else if let Some(value) = store.value(y) {
                store.remove(x, value)?;
            }
        }
        if !store.overlap(x, y) {
            store.make_true(!truth)?;
        } else if store.is_fixed(x) && store.is_fixed(y) {
            store.make_true(truth)?;
        } else {
            return Ok(Sleep::Settled);
        }
        Ok(Sleep::Retired)
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        because.is_true(self.truth).then(|| because.holds(self.truth))?;
        because.apart(self.x, self.y)
    }
}
