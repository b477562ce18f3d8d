//! Where the last queens are counted.
//!
//! Counts are first kept in *tables* of bytes, one table for up to four last rows. A table has an *entry* for each
//! set of columns that is free before the last queen, and an entry has a byte for each square of those rows. So one
//! vector addition counts all the last queens of a placement. The bytes are gathered when they fill up, and at the end.
//!
//! An entry is eight words. With `a` to `d` for the rows, word `i` counts these squares:
//!
//! ```text
//! byte     0      1        2      3        4      5        6      7
//! square   a[i]   a[i+8]   b[i]   b[i+8]   c[i]   c[i+8]   d[i]   d[i+8]
//! ```

use backtrail_engine::bits::{BitSet, Values};

use super::super::aligned::Aligned;
use super::super::colour::Colour;
use super::super::counts::{BySet, Counts, NOT_WANTED};
use super::super::row_tree::Ending;

/// The rows that a table counts.
pub(super) const ROWS: usize = 4;
/// The bytes in an entry.
pub(super) const ENTRY: usize = 16 * ROWS;
/// The *address* of an entry counts in units of this many bytes, so that it fits in a `u16`: there are
/// at most 16 choose 8, or 12,870, sets.
pub(super) const ADDRESS_UNIT: usize = 16;
/// Any `u16` is a valid address, which spares the additions their bounds checks. Only the start is ever touched.
pub(super) type CountTable = [u8; (ADDRESS_UNIT << u16::BITS) + 3 * ENTRY];

/// Each of a group's 20 sets might need a table of its own.
const MAX_TABLES: usize = 20_usize.next_multiple_of(AT_ONCE);
/// So many tables are gathered in one go.
const AT_ONCE: usize = 3;

/// Moves to `counts` what the entry for these `free` columns holds.
#[cold]
pub(super) fn drain(entry: &mut [u8], free: u16, endings: &[Ending], counts: &mut Counts) {
    for column in free.members() {
        let index = counts.leftover_index.get(free.without(column));
        if index != NOT_WANTED {
            for (row, ending) in endings.iter().enumerate() {
                counts.of_set(ending.set)[usize::from(index)] += u32::from(entry[byte_of(column) + 2 * row]);
            }
        }
    }
    entry.fill(0);
}

/// The byte of an entry for a column of the first row. That of each next row is two further on.
fn byte_of(column: usize) -> usize {
    column % 8 * 8 + column / 8
}

/// The rows that a table counts, and the stem that they end.
pub(super) struct LastRows {
    pub stem: u16,
    pub endings: Vec<Ending>,
}

/// The tables, and how to find things in them.
pub(super) struct CountTables {
    /// The entry of each set of free columns. Those that lead to no leftover of the colour share the first.
    pub addresses: BySet,
    pub memory: Aligned<u8>,
    /// How many each table has.
    pub entries: usize,
    /// For each leftover and each column that it lacks, the byte that counts the last queens in that column.
    sources: Vec<u32>,
    /// For some tables and each leftover, the sums of the rows, in 16 bits each.
    sums: [Vec<u64>; AT_ONCE],
}

impl CountTables {
    pub(super) fn new() -> Self {
        Self {
            addresses: BySet::new(),
            memory: Aligned::zeros(MAX_TABLES * size_of::<CountTable>()),
            entries: 0,
            sources: Vec::new(),
            sums: Default::default(),
        }
    }

    /// Lays the tables out for `colour`, with nothing counted.
    pub(super) fn reset(&mut self, colour: &Colour) {
        self.addresses.reset(colour.inner_columns, 0);
        self.sources.clear();
        self.sums.iter_mut().for_each(|sums| sums.resize(colour.leftovers.len(), 0));
        self.entries = 1;
        for &leftover in &*colour.leftovers {
            for column in (colour.inner_columns ^ leftover).members() {
                let free = leftover.with(column);
                if self.addresses.get(free) == 0 {
                    self.addresses.set(free, (self.entries * ENTRY / ADDRESS_UNIT) as u16);
                    self.entries += 1;
                }
                self.sources
                    .push((usize::from(self.addresses.get(free)) * ADDRESS_UNIT + byte_of(column)) as u32);
            }
        }
    }

    /// Moves all that the tables hold to the counts.
    #[inline(always)]
    pub(super) fn gather(&mut self, last_rows: &[LastRows], counts: &mut Counts) {
        let groups = self.memory.as_chunks_mut().0.as_chunks_mut::<AT_ONCE>().0;
        for (tables, last_rows) in groups.iter_mut().zip(last_rows.chunks(AT_ONCE)) {
            sum_bytes(tables, &self.sources, &mut self.sums);
            for ((table, sums), last_rows) in tables.iter_mut().zip(&self.sums).zip(last_rows) {
                for (row, ending) in last_rows.endings.iter().enumerate() {
                    for (count, sums) in counts.of_set(ending.set).iter_mut().zip(sums) {
                        *count += u32::from((sums >> (16 * row)) as u16);
                    }
                }
                table[..self.entries * ENTRY].fill(0);
            }
        }
    }
}

/// Adds up the bytes at each leftover's `sources`, for all the rows of each table.
#[inline(never)]
fn sum_bytes(tables: &[CountTable; AT_ONCE], sources: &[u32], [a, b, c]: &mut [Vec<u64>; AT_ONCE]) {
    for (((sources, a), b), c) in sources.chunks_exact(sources.len() / a.len()).zip(a).zip(b).zip(c) {
        let mut sums = [0; AT_ONCE];
        for &source in sources {
            let at = source as usize % (ADDRESS_UNIT << u16::BITS);
            for (sum, table) in sums.iter_mut().zip(tables) {
                let bytes = table[at..].first_chunk().expect("a table has slack");
                *sum += u64::from_le_bytes(*bytes) & 0x00ff_00ff_00ff_00ff;
            }
        }
        [*a, *b, *c] = sums;
    }
}
