//! The counts of parts, by their keys, for all threads.
//!
//! It is cut into shelves, each with a lock. When the newer half of a shelf is full, the older half is forgotten,
//! and the newer takes its place. A count that is found in the older half moves to the newer.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use hashbrown::HashTable;

use crate::cache::{Room, table_of};
use crate::number::Count;
use crate::run::lock;

const MAX_SHELVES: usize = 256;
const MIN_SHELF_BYTES: usize = 1 << 20;

pub(super) struct Table {
    pub room: Room,
    shelves: Vec<Mutex<Shelf>>,
    has_forgotten: AtomicBool,
}

#[derive(Default)]
struct Shelf {
    newer: ShelfHalf,
    older: ShelfHalf,
}

#[derive(Default)]
struct ShelfHalf {
    /// Where each key is among the `keys`, and its count.
    counts: HashTable<(Range<usize>, Count)>,
    keys: Vec<u8>,
    /// The memory of the counts that are too large to lie in the table.
    large_bytes: usize,
}

impl ShelfHalf {
    fn get(&self, hash: u64, key: &[u8]) -> Option<Count> {
        self.counts.find(hash, |(place, _)| self.keys[place.clone()] == *key).map(|(_, count)| count.clone())
    }

    fn bytes(&self) -> usize {
        self.counts.allocation_size() + self.keys.len() + self.large_bytes
    }
}

impl Table {
    pub fn new(room: Room) -> Self {
        let shelves = (room.bytes / MIN_SHELF_BYTES).min(MAX_SHELVES).next_power_of_two();
        Self { room, shelves: (0..shelves).map(|_| Mutex::default()).collect(), has_forgotten: false.into() }
    }

    fn shelf(&self, number: usize) -> MutexGuard<'_, Shelf> {
        lock(&self.shelves[number])
    }

    pub fn get(&self, key: &[u8]) -> Option<Count> {
        let hash = self.room.hash(key);
        let mut shelf = self.shelf(table_of(hash, self.shelves.len()));
        shelf.newer.get(hash, key).or_else(|| {
            shelf.older.get(hash, key).inspect(|count| self.put(&mut shelf, hash, key, count.clone()))
        })
    }

    pub fn insert(&self, key: &[u8], count: Count) {
        let hash = self.room.hash(key);
        self.put(&mut self.shelf(table_of(hash, self.shelves.len())), hash, key, count);
    }

    fn put(&self, shelf: &mut Shelf, hash: u64, key: &[u8], count: Count) {
        // A hash table that is full doubles.
        let is_about_to_grow = shelf.newer.counts.len() == shelf.newer.counts.capacity();
        let growth = if is_about_to_grow { shelf.newer.counts.allocation_size() } else { 0 };
        if shelf.newer.bytes() + growth > self.room.bytes / self.shelves.len() / 2 {
            self.has_forgotten.fetch_or(!shelf.older.counts.is_empty(), Relaxed);
            shelf.older = std::mem::take(&mut shelf.newer);
        }
        let ShelfHalf { counts, keys, large_bytes } = &mut shelf.newer;
        *large_bytes += count.heap_bytes();
        keys.extend(key);
        let rehash = |(place, _): &(Range<usize>, Count)| self.room.hash(&keys[place.clone()]);
        counts.insert_unique(hash, (keys.len() - key.len()..keys.len(), count), rehash);
    }

    pub fn bytes(&self) -> usize {
        let shelves = (0..self.shelves.len()).map(|number| self.shelf(number));
        shelves.map(|shelf| shelf.newer.bytes() + shelf.older.bytes()).sum()
    }

    pub fn has_forgotten(&self) -> bool {
        self.has_forgotten.load(Relaxed)
    }
}
