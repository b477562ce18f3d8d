//! Exact counts of any size.

use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul, MulAssign};

use num_bigint::BigUint;

/// An exact number of solutions, of any size. Below 2^128 it never allocates.
///
/// ```
/// use backtrail::Count;
///
/// assert_eq!(Count::from(6) * Count::from(7), 42);
/// assert_eq!(Count::from(10).pow(40).to_string().len(), 41);
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(Size);

/// `Large` holds only what `Small` cannot, which makes the derived comparisons right.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Size {
    Small(u128),
    Large(BigUint),
}

impl Count {
    /// No solutions.
    pub const ZERO: Self = Self::new(0);
    /// One solution.
    pub const ONE: Self = Self::new(1);

    /// A count of `number`.
    #[inline]
    pub const fn new(number: u128) -> Self {
        Self(Size::Small(number))
    }

    /// The count as a machine number, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match self.0 {
            Size::Small(number) => Some(number),
            Size::Large(_) => None,
        }
    }

    /// The count raised to a power.
    #[must_use]
    pub fn pow(&self, exponent: u32) -> Self {
        let small = self.to_u128().and_then(|base| base.checked_pow(exponent));
        small.map_or_else(|| Self::from_big(self.to_biguint().pow(exponent)), Self::new)
    }

    /// The count, or `u64::MAX` if it is larger.
    #[doc(hidden)]
    #[inline]
    pub fn saturating_u64(&self) -> u64 {
        self.to_u128().and_then(|number| number.try_into().ok()).unwrap_or(u64::MAX)
    }

    /// The quotient, rounded down.
    pub(crate) fn divided_by(&self, divisor: u64) -> Self {
        match self.to_u128() {
            Some(small) => Self::new(small / u128::from(divisor)),
            None => Self::from_big(self.to_biguint() / divisor),
        }
    }

    /// The nearest float, or infinity.
    #[doc(hidden)]
    pub fn to_f64(&self) -> f64 {
        self.to_u128()
            .map_or_else(|| self.to_string().parse().unwrap_or(f64::INFINITY), |number| number as f64)
    }

    /// The count with these words, least significant first.
    pub(crate) fn from_words(words: &[u64]) -> Self {
        match *words {
            [low] => low.into(),
            [low, high] => Self::new(u128::from(high) << 64 | u128::from(low)),
            _ => Self::from_big(BigUint::new(
                words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect(),
            )),
        }
    }

    /// The memory that it takes beside itself.
    pub(crate) fn heap_bytes(&self) -> usize {
        match &self.0 {
            Size::Small(_) => 0,
            Size::Large(number) => 16 + number.bits() as usize / 8,
        }
    }

    /// The slow way to add or multiply, which is kept out of the search loops.
    #[cold]
    fn combine_as_big(&self, other: &Self, operation: fn(BigUint, BigUint) -> BigUint) -> Self {
        Self::from_big(operation(self.to_biguint(), other.to_biguint()))
    }

    /// The count as a big integer.
    pub fn to_biguint(&self) -> BigUint {
        match &self.0 {
            Size::Small(number) => BigUint::from(*number),
            Size::Large(number) => number.clone(),
        }
    }

    /// The inverse of [`to_biguint`](Self::to_biguint).
    #[doc(hidden)]
    pub fn from_big(number: BigUint) -> Self {
        u128::try_from(&number).map_or(Self(Size::Large(number)), Self::new)
    }
}

impl Default for Count {
    #[inline]
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<u64> for Count {
    #[inline]
    fn from(number: u64) -> Self {
        Self::new(number.into())
    }
}

impl PartialEq<u64> for Count {
    #[inline]
    fn eq(&self, other: &u64) -> bool {
        self.to_u128() == Some((*other).into())
    }
}

macro_rules! arithmetic {
    ($Op:ident $op:ident, $OpAssign:ident $op_assign:ident, $checked:ident, $Fold:ident $fold:ident from $unit:ident) => {
        impl $OpAssign for Count {
            #[inline]
            fn $op_assign(&mut self, other: Self) {
                if let (Size::Small(left), Size::Small(right)) = (&mut self.0, &other.0)
                    && let Some(result) = left.$checked(*right)
                {
                    *left = result;
                } else {
                    *self = self.combine_as_big(&other, $Op::$op);
                }
            }
        }

        impl $Op for Count {
            type Output = Self;

            #[inline]
            fn $op(mut self, other: Self) -> Self {
                self.$op_assign(other);
                self
            }
        }

        impl $Fold for Count {
            fn $fold<I: Iterator<Item = Self>>(counts: I) -> Self {
                counts.fold(Self::$unit, $Op::$op)
            }
        }
    };
}

arithmetic!(Add add, AddAssign add_assign, checked_add, Sum sum from ZERO);
arithmetic!(Mul mul, MulAssign mul_assign, checked_mul, Product product from ONE);

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(number) => number.fmt(formatter),
            Size::Large(number) => number.fmt(formatter),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_exact_across_128_bits() {
        let just_over = Count::new(u128::MAX) + Count::ONE;
        assert_eq!(just_over.to_string(), "340282366920938463463374607431768211456");
        assert_eq!(just_over, Count::from(2).pow(128));
        assert_eq!(just_over, Count::new(1 << 64) * Count::new(1 << 64));
        assert!(just_over > Count::new(u128::MAX));
        assert_eq!(just_over.saturating_u64(), u64::MAX);
        assert_eq!(just_over.to_biguint(), BigUint::from(1_u8) << 128);
        assert_eq!(just_over * Count::ZERO, 0);
    }
}
