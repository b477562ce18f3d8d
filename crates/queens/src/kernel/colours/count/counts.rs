//! One colour's counts, for one set of outer rows.

use backtrail_engine::simd::prelude::*;

use super::colour::Colour;

/// The index of a set of columns that is none of the colour's leftovers.
pub(super) const NOT_WANTED: u16 = u16::MAX;

/// The counts, by the set of inner rows and then by the leftover columns.
pub(super) struct Counts {
    /// A vector of zeros follows them.
    words: Vec<u32>,
    /// Where each set of columns is among the colour's leftovers.
    pub leftover_index: BySet,
    pub leftovers: usize,
}

impl Counts {
    pub(super) fn new() -> Self {
        Self { words: Vec::new(), leftover_index: BySet::new(), leftovers: 0 }
    }

    /// Lays the counts out for `colour`, all at 0.
    pub(super) fn reset(&mut self, colour: &Colour) {
        self.leftovers = colour.leftovers.len();
        self.words.clear();
        self.words.resize(colour.inner_rows.len() * self.leftovers + MAX_LANES, 0);
        self.leftover_index.reset(colour.inner_columns, NOT_WANTED);
        for (index, &leftover) in (0..).zip(&*colour.leftovers) {
            self.leftover_index.set(leftover, index);
        }
    }

    /// Those of one set of inner rows.
    #[inline(always)]
    pub(super) fn of_set(&mut self, set: usize) -> &mut [u32] {
        &mut self.words[set * self.leftovers..][..self.leftovers]
    }

    pub(super) fn all(&mut self) -> &mut [u32] {
        let len = self.words.len() - MAX_LANES;
        &mut self.words[..len]
    }

    /// Adds to the counts of one set of inner rows, from the leftover `first` on. Lanes past the last must be 0.
    #[inline(always)]
    pub(super) fn add_vector<S: Lanes>(&mut self, simd: S, set: usize, first: usize, vector: Vector<S>) {
        let words = &mut self.words[set * self.leftovers + first..][..S::LANES];
        (simd.load(words, 0) + vector).store_slice(words);
    }
}

/// A number for each set of columns of one size.
pub(super) struct BySet(Box<[u16; 1 << 15]>);

impl BySet {
    pub(super) fn new() -> Self {
        Self(Box::new([0; _]))
    }

    /// Gives `number` to every subset of `columns`.
    pub(super) fn reset(&mut self, columns: u16, number: u16) {
        self.0[..=usize::from(columns / 2)].fill(number);
    }

    /// The lowest bit follows from the size. Leaving it out halves the load on the cache.
    #[inline(always)]
    pub(super) fn get(&self, set: u16) -> u16 {
        self.0[usize::from(set / 2)]
    }

    pub(super) fn set(&mut self, set: u16, number: u16) {
        self.0[usize::from(set / 2)] = number;
    }
}
