//! A bit set whose size is only known at run time.

use std::ops::{Deref, DerefMut};

use bitvec::slice::BitSlice;
use bitvec::vec::BitVec;

use super::{BitSet, Values};

/// A set of numbers below a size of any length. It dereferences to a [`BitSlice`], so it has the methods of `bitvec`.
///
/// Those take several instructions to find a vector's words, and more to reach one bit. So a hot loop borrows the
/// [`words`](Self::words) once, and uses the methods of [`Words`].
#[derive(Clone, Debug)]
pub struct Bitmap(BitVec<u64>);

impl Bitmap {
    /// An empty set, with room for the numbers below `size`.
    pub fn new(size: usize) -> Self {
        // It has only whole words, since `bitvec` promises nothing about the bits past a vector's end.
        Self(BitVec::from_vec(vec![0; size.div_ceil(64)]))
    }

    /// Its words, for a hot loop.
    #[inline]
    pub fn words(&self) -> &[u64] {
        self.0.as_raw_slice()
    }

    /// Its words, for a hot loop that changes them.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.0.as_raw_mut_slice()
    }
}

impl Deref for Bitmap {
    type Target = BitSlice<u64>;

    #[inline]
    fn deref(&self) -> &BitSlice<u64> {
        &self.0
    }
}

impl DerefMut for Bitmap {
    #[inline]
    fn deref_mut(&mut self) -> &mut BitSlice<u64> {
        &mut self.0
    }
}

/// Words as a set of numbers, 64 to a word.
pub trait Words {
    /// Whether `member` is in the set. One past the last word is not.
    fn has(&self, member: usize) -> bool;

    /// Adds `member`, and returns whether it is new.
    fn insert(&mut self, member: usize) -> bool;

    /// Removes `member`.
    fn remove(&mut self, member: usize);

    /// The members in ascending order.
    fn members(&self) -> impl Iterator<Item = usize>;
}

impl Words for [u64] {
    #[inline]
    fn has(&self, member: usize) -> bool {
        self.get(member / 64).is_some_and(|word| word.has(member % 64))
    }

    #[inline]
    fn insert(&mut self, member: usize) -> bool {
        let word = &mut self[member / 64];
        let is_new = !word.has(member % 64);
        *word = word.with(member % 64);
        is_new
    }

    #[inline]
    fn remove(&mut self, member: usize) {
        self[member / 64] &= !u64::single(member % 64);
    }

    #[inline]
    fn members(&self) -> impl Iterator<Item = usize> {
        self.iter().enumerate().flat_map(|(index, word)| word.members().map(move |bit| 64 * index + bit))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn behaves_like_a_set() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in [1, 63, 64, 65, 200] {
            let start = rng.usize(..=size);
            let (mut bitmap, mut set) = (Bitmap::new(size), BTreeSet::from_iter(0..start));
            bitmap[..start].fill(true);
            for _ in 0..500 {
                let (added, removed, asked) = (rng.usize(..size), rng.usize(..size), rng.usize(..size + 100));
                assert_eq!(bitmap.words_mut().insert(added), set.insert(added));
                bitmap.words_mut().remove(removed);
                set.remove(&removed);
                assert_eq!(bitmap.words().has(asked), set.contains(&asked));
                assert!(bitmap.clone().words().members().eq(set.iter().copied()));
                assert!(bitmap.iter_ones().eq(set.iter().copied()));
            }
        }
    }
}
