//! Statements about one aspect, as a problem writes them.

use std::ops::Not;

/// A statement about an aspect and a value, in that order. `!fact` is its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// The aspect takes the value.
    Is(usize, usize),
    /// The aspect does not take the value.
    IsNot(usize, usize),
}

impl Fact {
    /// The aspect that it is about.
    #[inline]
    pub fn aspect(self) -> usize {
        let (Self::Is(aspect, _) | Self::IsNot(aspect, _)) = self;
        aspect
    }

    /// The value that it gives or denies.
    #[inline]
    pub fn value(self) -> usize {
        let (Self::Is(_, value) | Self::IsNot(_, value)) = self;
        value
    }
}

impl Not for Fact {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Is(aspect, value) => Self::IsNot(aspect, value),
            Self::IsNot(aspect, value) => Self::Is(aspect, value),
        }
    }
}
