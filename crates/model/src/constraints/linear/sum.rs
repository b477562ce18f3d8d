//! Bounds of a short sum, added up afresh each time. It works in 128 bits, so it also serves sums that are very large.

use crate::network::{Cost, Poster, Propagated, Propagator, Scratch, Sleep, Trigger};
use crate::store::{Cell, CellLiteral, Domains, Side};

/// A side times a positive weight.
#[derive(Clone, Copy)]
pub(super) struct Addend {
    pub side: Side,
    pub weight: i64,
}

impl Addend {
    #[inline(always)]
    pub fn times(self, value: i64) -> i128 {
        i128::from(self.weight) * i128::from(value)
    }

    /// How far its side can move within `room`, which is less than it would take to cross the whole domain.
    #[inline(always)]
    fn steps_within(self, room: i128) -> i64 {
        if self.weight == 1 { room as i64 } else { (room / i128::from(self.weight)) as i64 }
    }
}

/// Terms of different cells, and what their sum is compared with.
#[derive(Clone)]
pub(super) struct Sum {
    pub terms: Vec<Addend>,
    pub bound: i128,
}

impl Sum {
    /// Divides by the weights' greatest common divisor, rounding the bound down. Returns whether that was exact.
    pub fn reduce(&mut self) -> bool {
        let divisor = self.terms.iter().fold(0, |divisor, term| gcd(divisor, term.weight)).max(1);
        self.terms.iter_mut().for_each(|term| term.weight /= divisor);
        let is_exact = self.bound % i128::from(divisor) == 0;
        self.bound = self.bound.div_euclid(divisor.into());
        is_exact
    }

    /// The negative of both sides, with `extra` added to the bound.
    pub fn negated(&self, extra: i128) -> Self {
        let terms = self.terms.iter().map(|&term| Addend { side: term.side.opposite(), ..term });
        Self { terms: terms.collect(), bound: extra - self.bound }
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.terms.iter().map(|term| term.side.cell()).collect()
    }

    pub fn post_at_most(self, poster: &mut Poster<'_>, guard: CellLiteral) {
        let sides: Vec<Side> = self.terms.iter().map(|term| term.side).chain([guard.0]).collect();
        let scope = sides.iter().map(|side| side.cell());
        poster
            .add(Guarded::<false> { sum: self, guard }, Cost::Cheap, scope)
            .on(sides.into_iter().map(Trigger::Rise));
    }

    pub fn post_equal(self, poster: &mut Poster<'_>, guard: CellLiteral) {
        let cells = self.cells();
        let scope = cells.iter().copied().chain([guard.cell()]);
        poster
            .add(Guarded::<true> { sum: self, guard }, Cost::Cheap, scope)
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

fn gcd(one: i64, other: i64) -> i64 {
    if other == 0 { one } else { gcd(other, one % other) }
}

struct Guarded<const IS_EQUATION: bool> {
    sum: Sum,
    guard: CellLiteral,
}

impl<const IS_EQUATION: bool> Propagator for Guarded<IS_EQUATION> {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        self.sum.narrow::<IS_EQUATION>(store, self.guard)
    }
}
