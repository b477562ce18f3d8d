//! Counting the ways to add the last queen, without making them.

use backtrail_engine::simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::super::aligned::CACHE_LINE;
use super::super::colour::Quarter;
use super::super::counts::{BySet, Counts};
use super::super::lists::{CAPACITY, PlacementList, RowShifts};
use super::super::row_tree::Ending;
use super::tables::{ADDRESS_UNIT, CountTable, CountTables, ENTRY, LastRows, ROWS, drain};

/// The placements that are added between two checks for full bytes.
const RUN: usize = MAX_LANES;
/// A byte below this can take another run.
const FULL: u8 = (256 - RUN) as u8;

/// A list this long touches most of a table, so it pays to fetch all of that first.
const WARM_FROM: usize = 2048;

/// For each placement of a list, the safe columns of a table's rows, in 16 bits each.
pub(super) type SafeSquares = [[u32; 2]; CAPACITY];

/// Adds to the tables the safe squares that each placement of a list leaves in each of some last rows.
pub(super) struct LastQueen<'a> {
    pub list: &'a PlacementList,
    pub quarter: Quarter,
    /// Those of every table.
    pub last_rows: &'a [LastRows],
    /// The rows that the list has filled.
    pub stem: u16,
    pub counts: &'a mut Counts,
    pub tables: &'a mut CountTables,
    pub safe: &'a mut SafeSquares,
}

impl Kernel for LastQueen<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let Self { list, quarter, last_rows, stem, counts, tables, safe } = self;
        let padded = list.len.min(CAPACITY).next_multiple_of(RUN);
        let tables_and_rows = tables.memory.as_chunks_mut().0.iter_mut().zip(last_rows);
        for (table, LastRows { endings, .. }) in tables_and_rows.filter(|(_, last)| last.stem == stem) {
            // Where rows are lacking, others are counted twice and read once.
            let mut rows = [RowShifts::new(simd, [0; 2]); ROWS];
            for (row, ending) in rows.iter_mut().zip(endings.iter().cycle()) {
                *row = RowShifts::new(simd, quarter.diagonals(ending.rows.trailing_zeros() as usize));
            }
            for at in (0..padded).step_by(S::LANES) {
                let placements = list.load(simd, at);
                let low = rows[0].safe_columns(placements) | rows[1].safe_columns(placements) << 16;
                let high = rows[2].safe_columns(placements) | rows[3].safe_columns(placements) << 16;
                let (first, second) = low.interleave(high);
                let words = safe[at..at + S::LANES].as_flattened_mut();
                first.store_slice(&mut words[..S::LANES]);
                second.store_slice(&mut words[S::LANES..]);
            }

            if padded >= WARM_FROM {
                warm(&table[..tables.entries * ENTRY]);
            }
            for (free, safe) in list.columns[..padded].as_chunks().0.iter().zip(safe.as_chunks().0) {
                if add_run(simd, table, &tables.addresses, free, safe) {
                    drain_full(simd, table, &tables.addresses, free, endings, counts);
                }
            }
        }
    }
}

/// Reads a byte of each cache line. Memory delivers them far faster in order than one by one, as they are needed.
#[inline(never)]
fn warm(bytes: &[u8]) {
    for line in bytes.chunks_exact(CACHE_LINE) {
        std::hint::black_box(line[0]);
    }
}

/// Adds the `safe` squares of each placement to its entry, a bit to a byte. Returns whether some byte is now full.
#[inline(always)]
fn add_run<S: Lanes>(
    simd: S,
    table: &mut CountTable,
    addresses: &BySet,
    free: &[u32; RUN],
    safe: &[[u32; 2]; RUN],
) -> bool {
    let own_bit: u8x64<S> = u64x8::from_fn(simd, |word| 0x0101_0101_0101_0101 << word).bitcast();
    let mut most = u8x64::splat(simd, 0);
    for (&free, &[low, high]) in free.iter().zip(safe) {
        let entry = entry(table, addresses, free);
        let bits: u8x64<S> = u64x8::splat(simd, u64::from(high) << 32 | u64::from(low)).bitcast();
        let sum = u8x64::from_slice(simd, entry) + (bits & own_bit).min(1);
        sum.store_slice(entry);
        most = most.max(sum);
    }
    most.simd_ge(FULL).any_true()
}

/// Empties those entries of a run that have a full byte.
#[inline(always)]
fn drain_full<S: Lanes>(
    simd: S,
    table: &mut CountTable,
    addresses: &BySet,
    free: &[u32],
    endings: &[Ending],
    counts: &mut Counts,
) {
    // Lanes past the end of the list have no columns.
    for &free in free.iter().filter(|&&free| free != 0) {
        let entry = entry(table, addresses, free);
        if u8x64::from_slice(simd, entry).simd_ge(FULL).any_true() {
            drain(entry, free as u16, endings, counts);
        }
    }
}

#[inline(always)]
fn entry<'t>(table: &'t mut CountTable, addresses: &BySet, free: u32) -> &'t mut [u8] {
    &mut table[usize::from(addresses.get(free as u16)) * ADDRESS_UNIT..][..ENTRY]
}
