//! A bit set of several words.

use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{BitSet, Values};

/// A [`BitSet`] of `64 * WORDS` bits that is still `Copy`, for domains too large for `u128`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wide<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Default for Wide<WORDS> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const WORDS: usize> Values for Wide<WORDS> {
    #[inline]
    fn size(&self) -> usize {
        self.0.iter().map(Values::size).sum()
    }

    #[inline]
    fn pop_first(&mut self) -> Option<usize> {
        // Which word holds the least member is hard to predict, so it is found without a branch.
        let occupied =
            self.0.iter().rev().fold(0_u64, |occupied, &word| occupied << 1 | u64::from(word != 0));
        let index = if WORDS <= 8 { occupied.least() } else { self.0.iter().position(|&word| word != 0) }?;
        Some(64 * index + self.0[index].pop_first()?)
    }
}

impl<const WORDS: usize> BitSet for Wide<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);
    const CAPACITY: usize = 64 * WORDS;

    #[inline]
    fn single(member: usize) -> Self {
        Self::EMPTY.with(member)
    }

    fn below(end: usize) -> Self {
        Self(array::from_fn(|index| u64::below(end.saturating_sub(64 * index).min(64))))
    }

    #[inline]
    fn lowered(self, distance: usize) -> Self {
        let word = |index: usize| u128::from(self.0.get(index + distance / 64).copied().unwrap_or(0));
        Self(array::from_fn(|index| ((word(index + 1) << 64 | word(index)) >> (distance % 64)) as u64))
    }

    #[inline]
    fn greatest(self) -> Option<usize> {
        let mut words = self.0.iter().enumerate().rev();
        words.find_map(|(index, word)| Some(64 * index + word.greatest()?))
    }

    #[inline]
    fn has(self, member: usize) -> bool {
        self.0[member / 64].has(member % 64)
    }

    #[inline]
    fn with(mut self, member: usize) -> Self {
        self.0[member / 64] |= u64::single(member % 64);
        self
    }
}

impl<const WORDS: usize> Not for Wide<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

macro_rules! word_by_word {
    ($($Op:ident $op:ident $OpAssign:ident $op_assign:ident),*) => {$(
        impl<const WORDS: usize> $Op for Wide<WORDS> {
            type Output = Self;

            #[inline]
            fn $op(self, other: Self) -> Self {
                Self(array::from_fn(|index| self.0[index].$op(other.0[index])))
            }
        }

        impl<const WORDS: usize> $OpAssign for Wide<WORDS> {
            #[inline]
            fn $op_assign(&mut self, other: Self) {
                *self = self.$op(other);
            }
        }
    )*};
}

word_by_word!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(set: impl BitSet) -> Vec<usize> {
        set.members().collect()
    }

    #[test]
    fn behaves_like_one_long_word() {
        let mut rng = fastrand::Rng::with_seed(1);
        let widen = |word: u128| word.members().fold(Wide::<2>::EMPTY, BitSet::with);
        for _ in 0..2000 {
            let (a, b, bit) = (rng.u128(..) >> rng.u32(..128), rng.u128(..), rng.usize(..128));
            let (wide_a, wide_b) = (widen(a), widen(b));
            assert_eq!(listed(wide_a & !wide_b), listed(a & !b));
            assert_eq!(listed((wide_a | wide_b) ^ Wide::single(bit)), listed((a | b) ^ 1 << bit));
            assert_eq!(listed(wide_a.lowered(bit)), listed(a >> bit));
            assert_eq!(listed(Wide::<2>::below(bit + 1)), Vec::from_iter(0..=bit));
            assert_eq!(listed(u128::below(bit + 1)), Vec::from_iter(0..=bit));
            assert_eq!(wide_a.greatest(), listed(a).pop());
            assert_eq!((wide_a.size(), wide_a.has(bit)), (a.size(), a.has(bit)));
        }
    }
}
