//! A bit set whose size is only known at run time.

use std::ops::{Deref, DerefMut};

use bitvec::vec::BitVec;

use super::{BitSet, Values};

/// A set of numbers below a size of any length. It dereferences to its words, which have the methods of [`Words`].
///
/// `bitvec` takes several instructions to find a vector's words, and more to reach one bit. So a hot loop borrows the
/// words once, as in `let seen = &mut *self.seen`, and works on those.
#[derive(Clone, Debug)]
pub struct Bitmap(BitVec<u64>);

impl Bitmap {
    /// An empty set, with room for the numbers below `size`.
    pub fn new(size: usize) -> Self {
        // It has only whole words, since `bitvec` promises nothing about the bits past a vector's end.
        Self(BitVec::from_vec(vec![0; size.div_ceil(64)]))
    }
}

impl Deref for Bitmap {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        self.0.as_raw_slice()
    }
}

impl DerefMut for Bitmap {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        self.0.as_raw_mut_slice()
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

    /// Makes it the set `0..end`.
    fn fill_below(&mut self, end: usize);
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

    #[inline]
    fn fill_below(&mut self, end: usize) {
        for (index, word) in self.iter_mut().enumerate() {
            *word = u64::below(end.saturating_sub(64 * index).min(64));
        }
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
            bitmap.fill_below(start);
            for _ in 0..500 {
                let (added, removed, asked) = (rng.usize(..size), rng.usize(..size), rng.usize(..size + 100));
                assert_eq!(bitmap.insert(added), set.insert(added));
                bitmap.remove(removed);
                set.remove(&removed);
                assert_eq!(bitmap.has(asked), set.contains(&asked));
                assert!(bitmap.clone().members().eq(set.iter().copied()));
            }
        }
    }
}
