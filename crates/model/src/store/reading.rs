//! Asking what values are left.

use super::{Cell, CellLiteral, CellView, Domain, Domains, MOST_WITH_HOLES, Side, WORD, shifted, windows};

impl Domains {
    #[inline(always)]
    pub fn domain(&self, cell: Cell) -> Domain {
        self.records[cell.index()].domain
    }

    #[inline(always)]
    pub fn least(&self, side: Side) -> i64 {
        self.records[side.cell().index()].domain.least(side)
    }

    #[inline(always)]
    pub fn most(&self, side: Side) -> i64 {
        -self.least(side.opposite())
    }

    #[inline(always)]
    pub fn is_true(&self, literal: CellLiteral) -> bool {
        self.least(literal.0) >= literal.threshold()
    }

    #[inline(always)]
    pub fn is_false(&self, literal: CellLiteral) -> bool {
        self.is_true(!literal)
    }

    #[inline(always)]
    pub fn lo(&self, view: CellView) -> i64 {
        self.domain(view.cell).lo() + view.offset
    }

    #[inline(always)]
    pub fn hi(&self, view: CellView) -> i64 {
        self.domain(view.cell).hi() + view.offset
    }

    #[inline(always)]
    pub fn is_fixed(&self, view: CellView) -> bool {
        self.domain(view.cell).is_fixed()
    }

    #[inline(always)]
    pub fn is_narrow(&self, view: CellView) -> bool {
        self.domain(view.cell).is_narrow()
    }

    /// The only value, if only one is left.
    #[inline(always)]
    pub fn value(&self, view: CellView) -> Option<i64> {
        self.is_fixed(view).then(|| self.lo(view))
    }

    /// Whether a value between its ends can be removed.
    #[inline]
    pub fn takes_holes(&self, view: CellView) -> bool {
        self.is_narrow(view) || !self.is_vast(view.cell)
    }

    /// Whether values between its ends may be missing.
    #[inline]
    pub fn may_have_holes(&self, view: CellView) -> bool {
        self.domain(view.cell).may_have_holes()
    }

    #[inline(always)]
    pub fn size(&self, view: CellView) -> u64 {
        let domain = self.domain(view.cell);
        if domain.is_narrow() { domain.bits.count_ones().into() } else { self.wide_size(view.cell) }
    }

    #[inline(always)]
    pub fn contains(&self, view: CellView, value: i64) -> bool {
        let domain = self.domain(view.cell);
        let place = value - view.offset - domain.lo();
        if domain.is_narrow() {
            (0..WORD).contains(&place) && domain.bits >> place & 1 == 1
        } else {
            (0..=domain.span()).contains(&place) && !self.is_hole(view.cell, value - view.offset)
        }
    }

    /// Like [`contains`](Self::contains), but without a branch, and for a wide view it looks only at the ends.
    #[inline(always)]
    pub fn may_contain(&self, view: CellView, value: i64) -> bool {
        let domain = self.domain(view.cell);
        let place = (value - view.offset - domain.lo()) as u64;
        (place <= domain.span() as u64)
            & (!domain.is_narrow() | (domain.bits.wrapping_shr(place as u32) & 1 == 1))
    }

    /// The values of a narrow view, as bits from its least on.
    #[inline(always)]
    pub fn bits(&self, view: CellView) -> u64 {
        self.domain(view.cell).bits
    }

    /// Which of the 64 values from `from` on are left.
    #[inline(always)]
    pub fn window(&self, view: CellView, from: i64) -> u64 {
        let (domain, from) = (self.domain(view.cell), from - view.offset);
        if domain.is_narrow() {
            shifted(domain.bits, domain.lo() - from)
        } else {
            self.wide_window(view.cell, from)
        }
    }

    #[inline(always)]
    pub fn values(&self, view: CellView) -> impl Iterator<Item = i64> {
        let (mut from, hi) = (self.lo(view), self.hi(view));
        let mut bits = self.window(view, from);
        // `flat_map` would say the same, at several times the cost.
        std::iter::from_fn(move || {
            while bits == 0 {
                from += WORD;
                bits = (from <= hi).then(|| self.window(view, from))?;
            }
            let value = from + i64::from(bits.trailing_zeros());
            bits &= bits - 1;
            Some(value)
        })
    }

    /// The least value of each cell.
    pub fn least_values(&self) -> Vec<i64> {
        self.records.iter().map(|record| record.domain.lo()).collect()
    }

    /// Whether some value is left to both.
    #[inline]
    pub fn overlap(&self, x: CellView, y: CellView) -> bool {
        let (lo, hi) = (self.lo(x).max(self.lo(y)), self.hi(x).min(self.hi(y)));
        // Neither of two so wide has any holes.
        hi - lo >= MOST_WITH_HOLES
            || windows(lo, hi).any(|from| self.window(x, from) & self.window(y, from) != 0)
    }
}
