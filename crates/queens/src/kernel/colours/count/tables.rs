//! One colour's counts, for one set of outer rows.
//!
//! Counts are first kept in *tables* of bytes, one table for each pair of last rows. A table has an *entry* for each
//! set of columns that is free before the last queen, and an entry has a byte for each square of the two rows. So one
//! vector addition counts all the last queens of a placement. The bytes are gathered when they fill up, and at the end.
//!
//! An entry is eight words. With `a` and `b` for the two rows, word `i` counts these squares:
//!
//! ```text
//! byte     0      1        2      3
//! square   a[i]   a[i+8]   b[i]   b[i+8]
//! ```

use backtrail_engine::bits::{BitSet, Values};

use super::colour::Colour;
use super::row_tree::LastRow;

/// The bytes in an entry.
pub(super) const ENTRY: usize = 32;
/// The *address* of an entry counts in steps of this many bytes, so that it fits in a `u16`: there are
/// at most 16 choose 8, or 12,870, sets.
pub(super) const STEP: usize = 8;
/// Any `u16` is a valid address, which spares the additions their bounds checks. Only the start is ever touched.
pub(super) type CountTable = [u8; (STEP << u16::BITS) + 2 * ENTRY];

/// Each of a group's 20 sets might need a table of its own.
const MAX_TABLES: usize = 20;
/// So many tables are gathered in one go.
const AT_ONCE: usize = 4;
const NOT_WANTED: u16 = u16::MAX;

/// A number for each set of columns of one size.
pub(super) struct BySet([u16; 1 << 15]);

impl BySet {
    fn new() -> Self {
        Self([0; _])
    }

    /// Gives `number` to every subset of `columns`.
    fn reset(&mut self, columns: u16, number: u16) {
        self.0[..=usize::from(columns / 2)].fill(number);
    }

    /// The lowest bit follows from the size. Leaving it out halves the load on the cache.
    #[inline(always)]
    pub(super) fn get(&self, set: u16) -> u16 {
        self.0[usize::from(set / 2)]
    }

    fn set(&mut self, set: u16, number: u16) {
        self.0[usize::from(set / 2)] = number;
    }
}

/// The counts themselves: by the set of inner rows, and then by the leftover columns.
pub(super) struct Counts {
    pub all: Vec<u32>,
    /// Where each set of columns is among the colour's leftovers.
    slots: BySet,
    leftovers: usize,
}

impl Counts {
    /// Takes the counts out of the entry for these `free` columns.
    #[cold]
    pub(super) fn drain(&mut self, entry: &mut [u8], free: u16, last_rows: &[LastRow]) {
        for column in free.members() {
            let slot = self.slots.get(free.without(column));
            if slot != NOT_WANTED {
                for (last, bytes) in last_rows.iter().zip([&entry[..], &entry[2..]]) {
                    self.all[last.set * self.leftovers + usize::from(slot)] +=
                        u32::from(bytes[byte_of(column)]);
                }
            }
        }
        entry.fill(0);
    }
}

/// The byte of an entry for a column of the first row. That of the second row is two further on.
fn byte_of(column: usize) -> usize {
    column % 8 * 4 + column / 8
}

/// The tables, and the counts that they go into.
pub(super) struct CountTables {
    pub counts: Counts,
    /// The entry of each set of free columns. Those that lead to no leftover of the colour share the first.
    pub addresses: BySet,
    pub memory: TableMemory,
    /// How many each table has.
    pub entries: usize,
    /// For each leftover and each column that it lacks, the byte that counts the last queens in that column.
    sources: Vec<u32>,
    /// For each leftover, the sums of some tables: the first row's in the low half of a word, and the second's above.
    sums: Vec<[u32; AT_ONCE]>,
}

impl CountTables {
    pub(super) fn new() -> Self {
        Self {
            counts: Counts { all: Vec::new(), slots: BySet::new(), leftovers: 0 },
            addresses: BySet::new(),
            memory: TableMemory(vec![0; MAX_TABLES * size_of::<CountTable>() + ENTRY]),
            entries: 0,
            sources: Vec::new(),
            sums: Vec::new(),
        }
    }

    /// Lays the tables out for `colour`, with nothing counted.
    pub(super) fn reset(&mut self, colour: &Colour) {
        let Counts { all: counts, slots, leftovers } = &mut self.counts;
        *leftovers = colour.leftovers.len();
        counts.clear();
        counts.resize(colour.inner_rows.len() * *leftovers, 0);
        slots.reset(colour.inner_columns, NOT_WANTED);
        self.addresses.reset(colour.inner_columns, 0);
        self.sources.clear();
        self.sums.resize(*leftovers, [0; AT_ONCE]);
        self.entries = 1;
        for (slot, &leftover) in (0..).zip(&colour.leftovers) {
            slots.set(leftover, slot);
            for column in (colour.inner_columns ^ leftover).members() {
                let free = leftover.with(column);
                if self.addresses.get(free) == 0 {
                    self.addresses.set(free, (self.entries * ENTRY / STEP) as u16);
                    self.entries += 1;
                }
                self.sources.push((usize::from(self.addresses.get(free)) * STEP + byte_of(column)) as u32);
            }
        }
    }

    /// Moves all that the tables hold to the counts.
    #[inline(always)]
    pub(super) fn gather(&mut self, last_rows: &[Vec<LastRow>]) {
        let Counts { all: counts, leftovers, .. } = &mut self.counts;
        let groups = self.memory.tables().as_chunks_mut::<AT_ONCE>().0;
        for (tables, last_rows) in groups.iter_mut().zip(last_rows.chunks(AT_ONCE)) {
            for (sums, sources) in
                self.sums.iter_mut().zip(self.sources.chunks_exact(self.sources.len() / *leftovers))
            {
                *sums = sum_bytes(tables, sources);
            }
            for (index, (table, last_rows)) in tables.iter_mut().zip(last_rows).enumerate() {
                for (last, shift) in last_rows.iter().zip([0, 16]) {
                    for (count, sums) in counts[last.set * *leftovers..].iter_mut().zip(&self.sums) {
                        *count += sums[index] >> shift & 0xffff;
                    }
                }
                table[..self.entries * ENTRY].fill(0);
            }
        }
    }
}

/// For each table, the sum of its bytes at `sources`, and in the high half of the word that of the second row's.
#[inline(always)]
fn sum_bytes(tables: &[CountTable; AT_ONCE], sources: &[u32]) -> [u32; AT_ONCE] {
    let mut sums = [0; AT_ONCE];
    for &source in sources {
        let at = source as usize % (STEP << u16::BITS);
        for (sum, table) in sums.iter_mut().zip(tables) {
            *sum += u32::from_le_bytes(*table[at..].first_chunk().expect("a table has slack")) & 0x00ff_00ff;
        }
    }
    sums
}

/// The memory of the tables.
pub(super) struct TableMemory(Vec<u8>);

impl TableMemory {
    /// They start where no entry straddles two cache lines.
    #[inline(always)]
    pub(super) fn tables(&mut self) -> &mut [CountTable] {
        let start = self.0.as_ptr().align_offset(ENTRY);
        self.0[start..].as_chunks_mut().0
    }
}
