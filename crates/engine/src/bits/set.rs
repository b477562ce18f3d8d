//! Sets of small numbers held in machine words.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Range};

/// The values that an aspect has left.
///
/// Every [`BitSet`] is one. So is a `Range<usize>`, for an aspect that takes
/// "the n-th of the options that remain" out of any number of them.
pub trait Values: Clone + Default + Send + Sync {
    /// How many values there are.
    fn size(&self) -> usize;

    /// Removes the least value and returns it.
    fn pop_first(&mut self) -> Option<usize>;

    /// The values in ascending order.
    #[inline]
    fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.pop_first())
    }
}

impl Values for Range<usize> {
    #[inline]
    fn size(&self) -> usize {
        self.len()
    }

    #[inline]
    fn pop_first(&mut self) -> Option<usize> {
        self.next()
    }
}

/// A set of numbers below [`CAPACITY`](Self::CAPACITY), one bit each: `u8` to `u128`, or [`Wide`](super::Wide).
///
/// Passing a number that is not below the capacity is a bug in the caller.
///
/// ```
/// use backtrail::bits::{BitSet, Values};
///
/// let set = u16::below(4).without(1).with(9);
/// assert_eq!(set.members().collect::<Vec<_>>(), [0, 2, 3, 9]);
/// ```
pub trait BitSet:
    Values
    + Copy
    + Debug
    + Eq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Not<Output = Self>
    + 'static
{
    /// The set with no members.
    const EMPTY: Self;
    /// The number of bits.
    const CAPACITY: usize;

    /// The set that holds only `member`.
    fn single(member: usize) -> Self;

    /// The set `0..end`, where `end` may equal the capacity.
    fn below(end: usize) -> Self;

    /// Subtracts `distance` from every member, and drops those that fall below 0.
    #[must_use]
    fn lowered(self, distance: usize) -> Self;

    /// The greatest member.
    fn greatest(self) -> Option<usize>;

    /// The least member.
    #[inline]
    fn least(mut self) -> Option<usize> {
        self.pop_first()
    }

    /// Whether the set has no members.
    #[inline]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether `member` is in the set.
    #[inline]
    fn has(self, member: usize) -> bool {
        !(self & Self::single(member)).is_empty()
    }

    /// The set with `member` added.
    #[inline]
    #[must_use]
    fn with(self, member: usize) -> Self {
        self | Self::single(member)
    }

    /// The set with `member` removed.
    #[inline]
    #[must_use]
    fn without(self, member: usize) -> Self {
        self & !Self::single(member)
    }
}

macro_rules! word_sets {
    ($($word:ty),*) => {$(
        impl Values for $word {
            #[inline]
            fn size(&self) -> usize {
                self.count_ones() as usize
            }

            #[inline]
            fn pop_first(&mut self) -> Option<usize> {
                if *self == 0 {
                    return None;
                }
                let least = self.trailing_zeros() as usize;
                *self &= *self - 1;
                Some(least)
            }
        }

        impl BitSet for $word {
            const EMPTY: Self = 0;
            const CAPACITY: usize = Self::BITS as usize;

            #[inline]
            fn single(member: usize) -> Self {
                1 << member
            }

            #[inline]
            fn below(end: usize) -> Self {
                !Self::MAX.unbounded_shl(end as u32)
            }

            #[inline]
            fn lowered(self, distance: usize) -> Self {
                self >> distance
            }

            #[inline]
            fn greatest(self) -> Option<usize> {
                self.checked_ilog2().map(|bit| bit as usize)
            }
        }
    )*};
}

word_sets!(u8, u16, u32, u64, u128);
