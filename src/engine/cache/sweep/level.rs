//! The states of one level, each with the number of ways that lead to it.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::engine::cache::Room;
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

    /// The memory of an entry while its level is being made.
    pub fn bytes(self) -> usize {
        8 * self.words() + 10
    }
}

pub(super) struct Level {
    /// How many levels have been decided.
    pub number: usize,
    pub layout: Layout,
    /// Lists of entries.
    pub lists: Vec<Vec<u64>>,
    /// More than the sum of the counts, in units of their highest word.
    pub bound: f64,
}

impl Level {
    pub fn first(state_words: usize) -> Self {
        let entry = [vec![0; state_words], vec![1]].concat();
        Self { number: 0, layout: Layout { state_words, count_words: 1 }, lists: vec![entry], bound: 2.0 }
    }

    pub fn len(&self) -> usize {
        self.bytes() / 8 / self.layout.words()
    }

    pub fn bytes(&self) -> usize {
        8 * self.lists.iter().map(Vec::len).sum::<usize>()
    }

    pub fn total(&self) -> Count {
        let entries = self.lists.iter().flat_map(|list| list.chunks(self.layout.words()));
        entries.map(|entry| Count::from_words(&entry[self.layout.state_words..])).sum()
    }
}

/// Some of the entries of a level that is being made.
#[derive(Default)]
pub(super) struct Table {
    pub entries: Vec<u64>,
    /// Where each entry starts.
    index: HashTable<u32>,
}

impl Table {
    pub fn with_capacity(entries: usize, layout: Layout) -> Self {
        Self {
            entries: Vec::with_capacity(entries * layout.words()),
            index: HashTable::with_capacity(entries),
        }
    }

    /// Takes in `mail`, in which a hash comes before each entry. Returns how many of the states are new.
    pub fn merge(&mut self, mail: &[u64], layout: Layout, room: Room) -> usize {
        let (Self { entries, index }, Layout { state_words, count_words }) = (self, layout);
        let before = index.len();
        for letter in mail.chunks_exact(1 + layout.words()) {
            let (state, count) = letter[1..].split_at(state_words);
            let state_at = |&start: &u32| &entries[start as usize..][..state_words];
            let is_same = |start: &u32| state_at(start).iter().zip(state).all(|(a, b)| a == b);
            match index.entry(letter[0], is_same, |start| room.hash(state_at(start))) {
                Entry::Occupied(known) => {
                    add(&mut entries[*known.get() as usize + state_words..][..count_words], count)
                }
                Entry::Vacant(place) => {
                    place.insert(
                        entries.len().try_into().expect("a stage keeps its tables smaller than this"),
                    );
                    entries.extend(&letter[1..]);
                }
            }
        }
        index.len() - before
    }
}

/// The layout leaves room for the sum.
#[inline]
fn add(sum: &mut [u64], other: &[u64]) {
    let mut carry = 0;
    for (word, &other) in sum.iter_mut().zip(other) {
        let wide = u128::from(*word) + u128::from(other) + carry;
        (*word, carry) = (wide as u64, wide >> 64);
    }
    assert!(carry == 0, "a count outgrew its words");
}
