//! The classes of the puzzles that have been seen.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::Grid;

/// A canonical grid, at ten bits for each three cells. Keys are compared in full, so no two classes can be confused.
type ClassKey = [u8; 34];

/// Where a puzzle stands: the name of its input, and its line there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuzzlePlace {
    /// The input's name; empty for puzzles in memory.
    pub input: Arc<str>,
    /// The line from 1, or for puzzles in memory, the index from 0.
    pub line: u64,
}

/// Puzzles up to equivalence, for [`Batch::against`](crate::Batch::against). Each class takes 40 bytes,
/// and 6 to 17 more in an index.
#[derive(Clone, Default)]
pub struct PuzzleClasses {
    /// Each key, and the low bytes of its line.
    members: Vec<(ClassKey, [u8; 6])>,
    index: HashTable<u32>,
    hasher: RandomState,
    /// Each input's first member, and its name.
    inputs: Vec<(usize, Arc<str>)>,
}

fn key(canonical: &Grid) -> ClassKey {
    let mut key = [0; 34];
    for (triple, cells) in canonical.cells.chunks(3).enumerate() {
        let bits = cells.iter().fold(0, |number, &digit| 10 * number + u16::from(digit)) << (10 * triple % 8);
        key[10 * triple / 8] |= bits as u8;
        key[10 * triple / 8 + 1] |= (bits >> 8) as u8;
    }
    key
}

impl PuzzleClasses {
    /// How many classes there are.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Where the first puzzle of this one's class stands, if there is one.
    pub(crate) fn find(&self, canonical: &Grid) -> Option<PuzzlePlace> {
        self.find_key(&key(canonical))
    }

    fn find_key(&self, key: &ClassKey) -> Option<PuzzlePlace> {
        let member =
            *self.index.find(self.hasher.hash_one(key), |&member| self.members[member as usize].0 == *key)?
                as usize;
        let (_, input) = &self.inputs[self.inputs.partition_point(|&(first, _)| first <= member) - 1];
        let line = self.members[member].1.iter().rfold(0, |line, &byte| line << 8 | u64::from(byte));
        Some(PuzzlePlace { input: input.clone(), line })
    }

    /// As [`find`](Self::find), but a class that is new is added.
    pub(crate) fn find_or_add(&mut self, canonical: &Grid, input: &str, line: u64) -> Option<PuzzlePlace> {
        let key = key(canonical);
        if let Some(first) = self.find_key(&key) {
            return Some(first);
        }
        let Self { members, index, hasher, inputs } = self;
        if inputs.last().is_none_or(|(_, name)| **name != *input) {
            inputs.push((members.len(), input.into()));
        }
        let number = u32::try_from(members.len()).expect("memory runs out before four billion classes");
        members.push((key, std::array::from_fn(|byte| line.to_le_bytes()[byte])));
        let hash = |&member: &u32| hasher.hash_one(members[member as usize].0);
        if index.len() == index.capacity() {
            // Going through the members in order is far quicker than the table's own way to grow.
            *index = HashTable::new();
            index.reserve(2 * number as usize, hash);
            (0..number).for_each(|member| _ = index.insert_unique(hash(&member), member, hash));
        }
        index.insert_unique(hash(&number), number, hash);
        None
    }

    /// A checksum by which a checkpoint knows them.
    pub(crate) fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        self.members
            .iter()
            .for_each(|(key, line)| [&key[..], line].iter().for_each(|bytes| checksum.update(bytes)));
        checksum.finalize()
    }
}

impl std::fmt::Debug for PuzzleClasses {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("PuzzleClasses").field("len", &self.len()).finish_non_exhaustive()
    }
}
