//! An explanation in the making.
//!
//! A deduction is explained as a dead end: the domains are read as they stood before it, but with its cell in *focus*,
//! which means cut down to the values that it removed. So a constraint need only say why those domains violate it. What
//! it says that the focus or the root makes true is left out, and the rest are the causes.

use backtrail_engine::{Claim, Comparison};

use super::{Addend, Sum};
use crate::store::{Cell, CellLiteral, CellView, Domain, Domains, Side};

/// `None` if a constraint has found nothing sharper to say than all that its domains are.
pub type Explained = Option<()>;

/// Some values of a cell.
#[derive(Clone, Copy)]
struct Focus {
    cell: Cell,
    /// The least that each side is assumed to be.
    assumed: [i64; 2],
    /// The least that each side then is.
    ends: [i64; 2],
}

pub struct Because<'a> {
    store: &'a Domains,
    /// The number of entries that the log had.
    time: usize,
    focus: Focus,
    pub note: [i64; 2],
    pub(super) claims: &'a mut Vec<Claim>,
}

impl<'a> Because<'a> {
    /// For a change after the first `time` entries that made a `claim` hold, which must not say "is"; or for a failure.
    pub(super) fn new(
        store: &'a Domains,
        time: usize,
        claim: Option<Claim>,
        note: [i64; 2],
        claims: &'a mut Vec<Claim>,
    ) -> Self {
        let Claim { subject, comparison, value } =
            claim.map_or(Cell::ZERO.claim(Comparison::Is, 0), |claim| !claim);
        let assumed = match comparison {
            Comparison::AtLeast => [value, i64::MIN],
            Comparison::AtMost => [i64::MIN, -value],
            Comparison::Is | Comparison::IsNot => [value, -value],
        };
        let (cell, domain) = (Cell(subject), store.log.domain_at(Cell(subject), time));
        let end = |side: Side| {
            let least = domain.least(side).max(assumed[usize::from(side.is_negated())]);
            (least..)
                .find(|&own| store.had(cell, domain, side.sign() * own, time))
                .expect("the change removed a value")
        };
        Self {
            store,
            time,
            focus: Focus { cell, assumed, ends: [end(cell.side(false)), end(cell.side(true))] },
            note,
            claims,
        }
    }

    /// What was noted by [`Domains::note_all`].
    pub fn numbers(&self) -> &'a [i64] {
        &self.store.log.numbers[self.note[0] as usize..self.note[1] as usize]
    }

    #[inline]
    pub fn is_in_focus(&self, cell: Cell) -> bool {
        cell == self.focus.cell
    }

    #[inline]
    fn domain(&self, cell: Cell) -> Domain {
        self.store.log.domain_at(cell, self.time)
    }

    #[inline]
    pub fn least(&self, side: Side) -> i64 {
        if self.is_in_focus(side.cell()) {
            self.focus.ends[usize::from(side.is_negated())]
        } else {
            self.domain(side.cell()).least(side)
        }
    }

    #[inline]
    pub fn most(&self, side: Side) -> i64 {
        -self.least(side.opposite())
    }

    #[inline]
    pub fn lo(&self, view: CellView) -> i64 {
        self.least(view.cell.side(false)) + view.offset
    }

    #[inline]
    pub fn hi(&self, view: CellView) -> i64 {
        self.most(view.cell.side(false)) + view.offset
    }

    #[inline]
    pub fn value(&self, view: CellView) -> Option<i64> {
        Some(self.lo(view)).filter(|&lo| lo == self.hi(view))
    }

    #[inline]
    pub fn is_true(&self, literal: CellLiteral) -> bool {
        self.least(literal.0) >= literal.threshold()
    }

    #[inline]
    fn is_assumed_away(&self, cell: Cell, value: i64) -> bool {
        self.is_in_focus(cell) && (value < self.focus.assumed[0] || -value < self.focus.assumed[1])
    }

    #[inline]
    pub fn contains(&self, CellView { cell, offset }: CellView, value: i64) -> bool {
        !self.is_assumed_away(cell, value - offset)
            && self.store.had(cell, self.domain(cell), value - offset, self.time)
    }

    /// The view must take holes.
    pub fn values(&self, view: CellView) -> impl Iterator<Item = i64> + use<'a> {
        let (store, time, domain) = (self.store, self.time, self.domain(view.cell));
        (self.lo(view)..=self.hi(view))
            .filter(move |&value| store.had(view.cell, domain, value - view.offset, time))
    }

    /// The least that a side can be said to be at no cost.
    #[inline]
    pub fn given_least(&self, side: Side) -> i64 {
        let assumed = if self.is_in_focus(side.cell()) {
            self.focus.assumed[usize::from(side.is_negated())]
        } else {
            i64::MIN
        };
        self.store.log.root(side.cell()).least(side).max(assumed)
    }

    /// The ends that a view can be said to lie between at no cost.
    #[inline]
    pub fn given_ends(&self, CellView { cell, offset }: CellView) -> (i64, i64) {
        (self.given_least(cell.side(false)) + offset, offset - self.given_least(cell.side(true)))
    }

    /// Whether it would take a cause to say that a view lacks a value.
    #[inline]
    pub fn could_have(&self, CellView { cell, offset }: CellView, value: i64) -> bool {
        !self.is_assumed_away(cell, value - offset)
            && self.store.had(cell, self.store.log.root(cell), value - offset, 0)
    }
}

/// Naming causes. Each must be true of the domains that are read.
impl Because<'_> {
    #[inline]
    pub fn reaches(&mut self, side: Side, least: i64) {
        let given = self.given_least(side);
        if least <= given {
            return;
        }
        if self.is_in_focus(side.cell()) && given == self.focus.assumed[usize::from(side.is_negated())] {
            (given..least).for_each(|hole| self.is_not(side.cell().plus(0), side.sign() * hole));
        } else {
            self.claims.push(side.reaches(least));
        }
    }

    #[inline]
    pub fn at_least(&mut self, view: CellView, least: i64) {
        self.reaches(view.cell.side(false), least - view.offset);
    }

    #[inline]
    pub fn at_most(&mut self, view: CellView, most: i64) {
        self.reaches(view.cell.side(true), view.offset - most);
    }

    #[inline]
    pub fn holds(&mut self, literal: CellLiteral) {
        self.reaches(literal.0, literal.threshold());
    }

    #[inline]
    pub fn is(&mut self, view: CellView, value: i64) {
        let (lo, hi) = self.given_ends(view);
        if value == lo || value == hi || self.is_in_focus(view.cell) {
            self.at_least(view, value);
            self.at_most(view, value);
        } else {
            self.claims.push(view.cell.claim(Comparison::Is, value - view.offset));
        }
    }

    #[inline]
    pub fn is_not(&mut self, view: CellView, value: i64) {
        if self.could_have(view, value) {
            let (root, value) = (self.store.log.root(view.cell), value - view.offset);
            self.claims.push(match value {
                _ if value == root.lo() => view.cell.claim(Comparison::AtLeast, value + 1),
                _ if value == root.hi() => view.cell.claim(Comparison::AtMost, value - 1),
                _ => view.cell.claim(Comparison::IsNot, value),
            });
        }
    }

    /// A view has none of the values from `from` to `to`.
    pub fn avoids(&mut self, view: CellView, from: i64, to: i64) {
        let (lo, hi) = (self.lo(view), self.hi(view));
        match () {
            _ if from == to => self.is_not(view, from),
            _ if to < lo => self.at_least(view, to + 1),
            _ if from > hi => self.at_most(view, from - 1),
            _ => (from..=to).for_each(|value| self.is_not(view, value)),
        }
    }

    /// A view has only values that are `allowed`. Those must be few, and the view must take holes.
    pub fn keeps_to(&mut self, view: CellView, allowed: impl Fn(i64) -> bool) {
        let (given_lo, given_hi) = self.given_ends(view);
        let lo = (given_lo..self.lo(view))
            .rev()
            .find(|&value| !allowed(value))
            .map_or(given_lo, |value| value + 1);
        let hi =
            (self.hi(view) + 1..=given_hi).find(|&value| !allowed(value)).map_or(given_hi, |value| value - 1);
        self.at_least(view, lo);
        self.at_most(view, hi);
        (lo..=hi).filter(|&value| !allowed(value)).for_each(|value| self.is_not(view, value));
    }

    /// All that a cell's domain is.
    pub fn describe(&mut self, cell: Cell) {
        let (view, domain) = (cell.plus(0), self.domain(cell));
        let (lo, hi) = (self.lo(view), self.hi(view));
        if lo == hi {
            return self.is(view, lo);
        }
        self.at_least(view, lo);
        self.at_most(view, hi);
        for value in (lo..hi).take_while(|_| domain.may_have_holes()) {
            if !self.store.had(cell, domain, value, self.time) {
                self.is_not(view, value);
            }
        }
    }

    /// The terms add up to more than the `bound`. What they do so by is spent on making the causes weaker.
    #[inline]
    pub fn exceed(
        &mut self,
        terms: impl Iterator<Item = Addend>,
        bound: i128,
        scratch: &mut Vec<(Addend, i64)>,
    ) -> Explained {
        scratch.clear();
        let mut spare = -bound - 1;
        for term in terms {
            let least = self.least(term.side);
            spare += term.times(least);
            scratch.extend((least > self.given_least(term.side)).then_some((term, least)));
        }
        (spare >= 0).then_some(())?;
        scratch.retain(|&(term, least)| {
            let rise = term.times(least - self.given_least(term.side));
            let is_needed = rise > spare;
            spare -= if is_needed { 0 } else { rise };
            is_needed
        });
        for &(term, least) in scratch.iter() {
            let steps = if spare < term.weight.into() { 0 } else { (spare / i128::from(term.weight)) as i64 };
            spare -= term.times(steps);
            self.reaches(term.side, least - steps);
        }
        Some(())
    }

    /// The sum that was noted with [`Sum::as_numbers`] is exceeded, and its guards hold.
    pub fn exceed_noted(&mut self, scratch: &mut Vec<(Addend, i64)>) -> Explained {
        let (terms, bound, guards) = Sum::from_numbers(self.numbers());
        guards.for_each(|guard| self.holds(guard));
        self.exceed(terms, bound, scratch)
    }

    /// `one + other > bound`.
    #[inline]
    pub fn exceed_together(&mut self, one: Side, other: Side, bound: i64) -> Explained {
        let (least, other_least) = (self.least(one), self.least(other));
        (least + other_least > bound).then_some(())?;
        let (given, other_given) = (self.given_least(one), self.given_least(other));
        let least = if other_given + least > bound {
            bound + 1 - other_given
        } else {
            given.max(bound + 1 - other_least)
        };
        self.reaches(one, least);
        self.reaches(other, bound + 1 - least);
        Some(())
    }

    /// `first + gap <= second`.
    pub fn precedes(&mut self, first: CellView, gap: i64, second: CellView) -> Explained {
        self.exceed_together(
            first.cell.side(true),
            second.cell.side(false),
            first.offset + gap - second.offset - 1,
        )
    }

    /// Two views have no value in common.
    pub fn apart(&mut self, x: CellView, y: CellView) -> Explained {
        let ((x_lo, x_hi), (y_lo, y_hi)) = (self.given_ends(x), self.given_ends(y));
        if x_lo == x_hi || y_lo == y_hi {
            let (other, value) = if x_lo == x_hi { (y, x_lo) } else { (x, y_lo) };
            return (!self.contains(other, value)).then(|| self.is_not(other, value));
        }
        if self.precedes(x, 1, y).or_else(|| self.precedes(y, 1, x)).is_some() {
            return Some(());
        }
        // One view is kept to the range that they share, and each value of that is missing from one of them.
        let (lo, hi) = (self.lo(x).max(self.lo(y)), self.hi(x).min(self.hi(y)));
        self.at_least(if self.lo(x) == lo { x } else { y }, lo);
        self.at_most(if self.hi(x) == hi { x } else { y }, hi);
        for value in lo..=hi {
            if self.could_have(x, value) && self.could_have(y, value) {
                let lacking = [x, y].into_iter().find(|&view| !self.contains(view, value))?;
                self.is_not(lacking, value);
            }
        }
        Some(())
    }
}
