//! Statements about an integer, as a [`Theory`](crate::Theory) writes them.

use std::ops::Not;

/// How a claim compares its subject with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Comparison {
    /// `>=`.
    AtLeast,
    /// `<=`.
    AtMost,
    /// `==`.
    Is,
    /// `!=`.
    IsNot,
}

/// A statement about one of a theory's integers. `!claim` is its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Claim {
    /// The integer's number, from 0.
    pub subject: u32,
    /// How it stands to the value.
    pub comparison: Comparison,
    /// What it is compared with.
    pub value: i64,
}

impl Claim {
    /// Whether it is true if its subject has this value.
    #[inline]
    pub fn allows(self, value: i64) -> bool {
        match self.comparison {
            Comparison::AtLeast => value >= self.value,
            Comparison::AtMost => value <= self.value,
            Comparison::Is => value == self.value,
            Comparison::IsNot => value != self.value,
        }
    }

    /// Whether the `other` is true whenever this is.
    #[inline]
    pub(crate) fn implies(self, other: Self) -> bool {
        self.subject == other.subject
            && match (self.comparison, other.comparison) {
                (Comparison::Is, _) => other.allows(self.value),
                (_, Comparison::IsNot) => !self.allows(other.value),
                (own, others) => own == others && other.allows(self.value),
            }
    }
}

impl Not for Claim {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        let (comparison, step) = match self.comparison {
            Comparison::AtLeast => (Comparison::AtMost, -1),
            Comparison::AtMost => (Comparison::AtLeast, 1),
            Comparison::Is => (Comparison::IsNot, 0),
            Comparison::IsNot => (Comparison::Is, 0),
        };
        Self { comparison, value: self.value + step, ..self }
    }
}
