//! The classes of the puzzles that have been seen.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::{Grid, Shape};

/// So many of the low bytes of a line's number are kept.
const LINE_BYTES: usize = 6;

/// A canonical grid, packed. Keys are compared in full, so no two classes can be confused.
type ClassKey = SmallVec<[u8; 64]>;

/// Where a puzzle stands: the name of its input, and its line there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuzzlePlace {
    /// The input's name; empty for puzzles in memory.
    pub input: Arc<str>,
    /// The line from 1, or for puzzles in memory, the index from 0.
    pub line: u64,
}

/// Puzzles up to equivalence, for [`Batch::against`](crate::Batch::against). Each class of 9x9 puzzles takes 40 bytes,
/// and 6 to 17 more in an index.
#[derive(Clone, Default)]
pub struct PuzzleClasses {
    by_shape: Vec<ClassTable>,
}

/// The classes of one shape.
#[derive(Clone)]
struct ClassTable {
    shape: Shape,
    key_bytes: usize,
    /// Each key, followed by its line.
    members: Vec<u8>,
    index: HashTable<u32>,
    hasher: RandomState,
    /// Each input's first member, and its name.
    inputs: Vec<(usize, Arc<str>)>,
}

/// Up to 9x9, ten bits for each three cells. Stored checkpoints fix that.
fn key(canonical: &Grid) -> ClassKey {
    if canonical.shape.size() > 9 {
        return ClassKey::from_slice(&canonical.cells);
    }
    let mut key = [0; 34];
    for (triple, cells) in canonical.cells.chunks(3).enumerate() {
        let bits = cells.iter().fold(0, |number, &digit| 10 * number + u16::from(digit)) << (10 * triple % 8);
        key[10 * triple / 8] |= bits as u8;
        key[10 * triple / 8 + 1] |= (bits >> 8) as u8;
    }
    ClassKey::from_slice(&key)
}

impl PuzzleClasses {
    /// How many classes there are.
    pub fn len(&self) -> usize {
        self.by_shape.iter().map(|table| table.index.len()).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_shape.is_empty()
    }

    /// Where the first puzzle of this one's class stands, if there is one.
    pub(crate) fn find(&self, canonical: &Grid) -> Option<PuzzlePlace> {
        self.by_shape.iter().find(|table| table.shape == canonical.shape)?.find(&key(canonical))
    }

    /// As [`find`](Self::find), but a class that is new is added.
    pub(crate) fn find_or_add(&mut self, canonical: &Grid, input: &str, line: u64) -> Option<PuzzlePlace> {
        let (key, shape) = (key(canonical), canonical.shape);
        let place = self.by_shape.iter().take_while(|table| table.shape != shape).count();
        if place == self.by_shape.len() {
            let (members, index, hasher, inputs) = Default::default();
            self.by_shape.push(ClassTable { shape, key_bytes: key.len(), members, index, hasher, inputs });
        }
        let first = self.by_shape[place].find(&key);
        if first.is_none() {
            self.by_shape[place].add(&key, input, line);
        }
        first
    }

    /// A checksum by which a checkpoint knows them.
    pub(crate) fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        self.by_shape.iter().for_each(|table| checksum.update(&table.members));
        checksum.finalize()
    }
}

/// A member's key and its line.
fn member(members: &[u8], key_bytes: usize, number: u32) -> (&[u8], &[u8]) {
    let length = key_bytes + LINE_BYTES;
    members[number as usize * length..][..length].split_at(key_bytes)
}

impl ClassTable {
    fn find(&self, key: &[u8]) -> Option<PuzzlePlace> {
        let member = |number| member(&self.members, self.key_bytes, number);
        let number = *self.index.find(self.hasher.hash_one(key), |&number| member(number).0 == key)?;
        let (_, input) =
            &self.inputs[self.inputs.partition_point(|&(first, _)| first <= number as usize) - 1];
        let line = member(number).1.iter().rfold(0, |line, &byte| line << 8 | u64::from(byte));
        Some(PuzzlePlace { input: input.clone(), line })
    }

    fn add(&mut self, key: &[u8], input: &str, line: u64) {
        let Self { members, index, hasher, inputs, .. } = self;
        if inputs.last().is_none_or(|(_, name)| **name != *input) {
            inputs.push((index.len(), input.into()));
        }
        let newest = u32::try_from(index.len()).expect("memory runs out before four billion classes");
        members.extend_from_slice(key);
        members.extend_from_slice(&line.to_le_bytes()[..LINE_BYTES]);
        let hash = |&number: &u32| hasher.hash_one(member(members, key.len(), number).0);
        if index.len() == index.capacity() {
            // Going through the members in order is far quicker than the table's own way to grow.
            *index = HashTable::new();
            index.reserve(2 * newest as usize, hash);
            (0..newest).for_each(|number| _ = index.insert_unique(hash(&number), number, hash));
        }
        index.insert_unique(hash(&newest), newest, hash);
    }
}

impl std::fmt::Debug for PuzzleClasses {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("PuzzleClasses").field("len", &self.len()).finish_non_exhaustive()
    }
}
