//! Taking values away.

use super::{
    Cell, CellLiteral, CellView, Conflict, Domain, Domains, Narrowed, Side, WORD, ones, shifted, up_to,
    windows,
};

impl Domains {
    #[inline(always)]
    pub fn raise(&mut self, side: Side, least: i64) -> Narrowed {
        if least <= self.least(side) { Ok(()) } else { self.move_end(side, least) }
    }

    #[inline(always)]
    pub fn cap(&mut self, side: Side, most: i64) -> Narrowed {
        self.raise(side.opposite(), -most)
    }

    #[inline(always)]
    pub fn at_least(&mut self, view: CellView, least: i64) -> Narrowed {
        self.raise(view.cell.side(false), least - view.offset)
    }

    #[inline(always)]
    pub fn at_most(&mut self, view: CellView, most: i64) -> Narrowed {
        self.cap(view.cell.side(false), most - view.offset)
    }

    #[inline(always)]
    pub fn within(&mut self, view: CellView, least: i64, most: i64) -> Narrowed {
        self.at_least(view, least)?;
        self.at_most(view, most)
    }

    #[inline(always)]
    pub fn make_true(&mut self, literal: CellLiteral) -> Narrowed {
        if !self.domain(literal.cell()).is_fixed() {
            self.replace(literal.cell(), Domain::of_bits(literal.threshold(), 1));
        } else if !self.is_true(literal) {
            return Err(Conflict);
        }
        Ok(())
    }

    #[inline]
    pub fn fix(&mut self, view: CellView, value: i64) -> Narrowed {
        if !self.contains(view, value) {
            return Err(Conflict);
        }
        if !self.is_fixed(view) {
            self.replace(view.cell, Domain::of_bits(value - view.offset, 1));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn remove(&mut self, view: CellView, value: i64) -> Narrowed {
        let domain = self.domain(view.cell);
        if !domain.is_narrow() {
            return self.remove_from_wide(view.cell, value - view.offset);
        }
        let place = value - view.offset - domain.lo();
        if (0..WORD).contains(&place) { self.keep_bits(view.cell, !(1 << place)) } else { Ok(()) }
    }

    /// Removes the values `from + bit`.
    #[inline]
    pub fn remove_window(&mut self, view: CellView, from: i64, bits: u64) -> Narrowed {
        if self.is_narrow(view) {
            return self.keep_bits(view.cell, !shifted(bits, from - self.lo(view)));
        }
        ones(from, bits & self.window(view, from)).try_for_each(|value| self.remove(view, value))
    }

    /// Keeps only some values of a narrow cell, given as bits from its least value on.
    #[inline(always)]
    pub fn keep_bits(&mut self, cell: Cell, bits: u64) -> Narrowed {
        let domain = self.domain(cell);
        if domain.bits & !bits == 0 {
            return Ok(());
        }
        if domain.bits & bits == 0 {
            return Err(Conflict);
        }
        self.replace(cell, Domain::of_bits(domain.lo(), domain.bits & bits));
        Ok(())
    }

    /// Removes from each what the other lacks.
    #[inline]
    pub fn equate(&mut self, x: CellView, y: CellView) -> Narrowed {
        self.confine(x, y)?;
        self.confine(y, x)
    }

    #[inline]
    fn confine(&mut self, view: CellView, to: CellView) -> Narrowed {
        if self.is_narrow(view) {
            return self.keep_bits(view.cell, self.window(to, self.lo(view)));
        }
        self.within(view, self.lo(to), self.hi(to))?;
        if self.may_have_holes(to) {
            for from in windows(self.lo(view), self.hi(view)) {
                self.remove_window(view, from, !self.window(to, from))?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn move_end(&mut self, side: Side, least: i64) -> Narrowed {
        if least > self.most(side) {
            return Err(Conflict);
        }
        let (cell, domain) = (side.cell(), self.domain(side.cell()));
        let narrowed = if !domain.is_narrow() {
            self.with_end_moved(side, least)
        } else if side.is_negated() {
            Domain::of_bits(domain.lo(), domain.bits & up_to(-least - domain.lo()))
        } else {
            Domain::of_bits(least, domain.bits >> (least - domain.lo()))
        };
        self.replace(cell, narrowed);
        Ok(())
    }
}
