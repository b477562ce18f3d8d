//! The states of one level, each with the number of ways that lead to it.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::cache::Room;
use crate::number::Count;

/// An *entry* is a state and then its count, whose lowest word comes first.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub state_words: usize,
    pub count_words: usize,
}

impl Layout {
    pub fn words(self) -> usize {
        self.state_words + self.count_words
    }
}

/// Lists of entries. All the entries of one state are in one pile, so each pile can be merged by itself.
pub(super) type Pile = Vec<Vec<u64>>;

pub(super) struct SweepLevel {
    /// How many levels have been decided.
    pub number: usize,
    pub layout: Layout,
    pub piles: Vec<Pile>,
    /// More than the sum of the counts, in units of their highest word.
    pub bound: f64,
}

impl SweepLevel {
    pub fn first(state_words: usize) -> Self {
        let entry = [vec![0; state_words], vec![1]].concat();
        Self {
            number: 0,
            layout: Layout { state_words, count_words: 1 },
            piles: vec![vec![entry]],
            bound: 2.0,
        }
    }

    pub fn entries(&self) -> usize {
        self.bytes() / 8 / self.layout.words()
    }

    pub fn bytes(&self) -> usize {
        8 * self.piles.iter().flatten().map(Vec::len).sum::<usize>()
    }

    pub fn total(&self) -> Count {
        let entries = self.piles.iter().flatten().flat_map(|list| list.chunks(self.layout.words()));
        entries.map(|entry| Count::from_words(&entry[self.layout.state_words..])).sum()
    }
}

/// Room in which to merge a pile.
#[derive(Default)]
pub(super) struct Merger {
    /// One for each state.
    pub entries: Vec<u64>,
    /// Where each entry starts.
    index: HashTable<usize>,
}

impl Merger {
    /// Replaces its entries by those of a `pile`. Returns how many of them had the state of an earlier one.
    pub fn merge(&mut self, pile: &Pile, layout: Layout, room: Room) -> u64 {
        let (Self { entries, index }, Layout { state_words, count_words }) = (self, layout);
        entries.clear();
        index.clear();
        let mut merges = 0;
        for entry in pile.iter().flat_map(|list| list.chunks_exact(layout.words())) {
            let (state, count) = entry.split_at(state_words);
            let state_at = |&start: &usize| &entries[start..][..state_words];
            let is_same = |start: &usize| state_at(start).iter().zip(state).all(|(a, b)| a == b);
            match index.entry(room.hash_words(state), is_same, |start| room.hash_words(state_at(start))) {
                Entry::Occupied(known) => {
                    add(&mut entries[known.get() + state_words..][..count_words], count);
                    merges += 1;
                }
                Entry::Vacant(place) => {
                    place.insert(entries.len());
                    entries.extend(entry);
                }
            }
        }
        merges
    }
}

#[inline]
fn add(sum: &mut [u64], other: &[u64]) {
    let mut carry = 0;
    for (word, &other) in sum.iter_mut().zip(other) {
        let wide = u128::from(*word) + u128::from(other) + carry;
        (*word, carry) = (wide as u64, wide >> 64);
    }
    assert!(carry == 0, "a count outgrew its words");
}

#[inline]
pub(super) fn multiply(product: &mut [u64], factor: u64) {
    let mut carry = 0;
    for word in product {
        let wide = u128::from(*word) * u128::from(factor) + carry;
        (*word, carry) = (wide as u64, wide >> 64);
    }
    assert!(carry == 0, "a count outgrew its words");
}
