//! Cells as the subjects of the learner's claims.

use backtrail_engine::{Claim, Comparison};

use super::{Cell, Domains, Narrowed, Side};

impl Cell {
    #[inline]
    pub fn claim(self, comparison: Comparison, value: i64) -> Claim {
        Claim { subject: self.0, comparison, value }
    }
}

impl Side {
    /// That it is at least this.
    #[inline]
    pub fn reaches(self, least: i64) -> Claim {
        let comparison = if self.is_negated() { Comparison::AtMost } else { Comparison::AtLeast };
        self.cell().claim(comparison, self.sign() * least)
    }
}

impl Domains {
    #[inline]
    pub fn enforce(&mut self, Claim { subject, comparison, value }: Claim) -> Narrowed {
        let view = Cell(subject).plus(0);
        match comparison {
            Comparison::AtLeast => self.at_least(view, value),
            Comparison::AtMost => self.at_most(view, value),
            Comparison::Is => self.fix(view, value),
            Comparison::IsNot => self.remove(view, value),
        }
    }

    /// Whether a claim is true of all the values that are left, or of none.
    #[inline]
    pub fn verdict(&self, claim: Claim) -> Option<bool> {
        let view = Cell(claim.subject).plus(0);
        let (first, last) = (claim.allows(self.lo(view)), claim.allows(self.hi(view)));
        let is_inner = matches!(claim.comparison, Comparison::Is | Comparison::IsNot)
            && !self.is_fixed(view)
            && self.contains(view, claim.value);
        (first == last && !is_inner).then_some(first)
    }
}
