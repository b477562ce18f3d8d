//! Bounds of a short sum, added up afresh each time. It works in 128 bits, so it also serves sums that are very large.

use crate::network::{
    Addend, Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Sum, Trigger,
};
use crate::store::{CellLiteral, Domains, Side};

impl Addend {
    /// How far its side can move within `room`, which is less than it would take to cross the whole domain.
    #[inline(always)]
    fn steps_within(self, room: i128) -> i64 {
        if self.weight == 1 { room as i64 } else { (room / i128::from(self.weight)) as i64 }
    }
}

impl Sum {
    /// Explains a change by the ends of the other terms.
    pub(super) fn explain_ends(
        &self,
        is_equation: bool,
        because: &mut Because<'_>,
        scratch: &mut Scratch,
    ) -> Explained {
        because.exceed(self.terms.iter().copied(), self.bound, &mut scratch.terms).or_else(|| {
            let opposites = self.terms.iter().map(|&term| Addend { side: term.side.opposite(), ..term });
            because.exceed(opposites, -self.bound, &mut scratch.terms).filter(|()| is_equation)
        })
    }

    pub fn post_at_most(self, poster: &mut Poster<'_>, guard: CellLiteral) {
        let sides: Vec<Side> = self.terms.iter().map(|term| term.side).chain([guard.0]).collect();
        let scope = sides.iter().map(|side| side.cell());
        poster
            .add(Guarded::<false> { sum: self, guard }, Price::Cheap, scope)
            .on(sides.into_iter().map(Trigger::Rise));
    }

    pub fn post_equal(self, poster: &mut Poster<'_>, guard: CellLiteral) {
        let cells = self.cells();
        let scope = cells.iter().copied().chain([guard.cell()]);
        poster
            .add(Guarded::<true> { sum: self, guard }, Price::Cheap, scope)
            .on(cells.into_iter().flat_map(Trigger::ends).chain([Trigger::Rise(guard.0)]));
    }

    /// Enforces that the `guard` implies that the sum is at most the bound, or equal to it.
    #[inline(always)]
    pub fn narrow<const IS_EQUATION: bool>(&self, store: &mut Domains, guard: CellLiteral) -> Propagated {
        let (mut slack, mut surplus) = (self.bound, -self.bound);
        for &term in &self.terms {
            slack -= term.times(store.least(term.side));
            surplus += term.times(store.most(term.side));
        }
        if slack < 0 || (IS_EQUATION && surplus < 0) {
            store.make_true(!guard)?;
            return Ok(Sleep::Retired);
        }
        if store.is_false(guard) || (surplus <= 0 && (!IS_EQUATION || slack == 0)) {
            return Ok(Sleep::Retired);
        }
        if !store.is_true(guard) {
            return Ok(Sleep::Settled);
        }
        // An end that is rounded, or that skips a hole, goes further than the other terms have been told.
        let mut has_overshot = false;
        for &term in &self.terms {
            let (least, most) = (store.least(term.side), store.most(term.side));
            let width = term.times(most - least);
            if width > slack {
                let most = least + term.steps_within(slack);
                store.cap(term.side, most)?;
                has_overshot |= term.weight != 1 || store.most(term.side) != most;
            }
            if IS_EQUATION && width > surplus {
                let least = most - term.steps_within(surplus);
                store.raise(term.side, least)?;
                has_overshot |= term.weight != 1 || store.least(term.side) != least;
            }
        }
        Ok(Sleep::settled_if(!IS_EQUATION || !has_overshot))
    }
}

struct Guarded<const IS_EQUATION: bool> {
    sum: Sum,
    guard: CellLiteral,
}

impl<const IS_EQUATION: bool> Propagator for Guarded<IS_EQUATION> {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        self.sum.narrow::<IS_EQUATION>(store, self.guard)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        because.holds(self.guard);
        self.sum.explain_ends(IS_EQUATION, because, scratch)
    }
}
