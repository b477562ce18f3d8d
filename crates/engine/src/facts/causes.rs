//! An explanation in the making.

use super::{Fact, Facts, Literal};

/// The causes of a deduction, to which [`Rules::explain`](crate::Rules::explain) adds.
///
/// The search has moved on by then, so this shows the facts as they were when the deduction was made.
pub struct Causes<'a> {
    pub(crate) facts: &'a Facts,
    /// The place of the deduction.
    pub(crate) before: u32,
    pub(crate) list: &'a mut Vec<Literal>,
}

impl Causes<'_> {
    /// Whether `fact` held before the deduction.
    #[inline]
    pub fn held(&self, fact: Fact) -> bool {
        let literal = self.facts.numbering.literal(fact);
        self.facts.is_true(literal) && self.facts.origin(literal).place < self.before
    }

    /// Names one of the causes.
    ///
    /// # Panics
    ///
    /// If it had not [`held`](Self::held) before the deduction.
    #[inline]
    pub fn add(&mut self, fact: Fact) {
        assert!(self.held(fact), "{fact:?} is given as a cause of a deduction, but did not hold before it");
        self.list.push(self.facts.numbering.literal(fact));
    }
}
