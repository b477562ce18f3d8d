//! Counting the ways to add the last queen, without making them.

use std::ops::Range;

use backtrail_engine::simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use super::colour::Quarter;
use super::lists::{CAPACITY, PlacementList, RowShifts};
use super::row_tree::LastRow;
use super::tables::{CountTable, CountTables, Counts, ENTRY, STEP};

/// The placements that are added between two checks for full bytes.
const RUN: usize = MAX_LANES;
/// A byte below this can take another run.
const FULL: u8 = (256 - RUN) as u8;

/// A list this long touches most of a table, so it pays to fetch all of that first.
const WARM_FROM: usize = 2048;

/// What is worked out for each placement before it is added.
#[repr(C, align(64))]
pub(super) struct LastQueenScratch {
    /// The safe columns of one row, and in the high half those of another.
    safe: [u32; CAPACITY],
    addresses: [u16; CAPACITY],
}

impl LastQueenScratch {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { safe: [0; _], addresses: [0; _] })
    }
}

/// Adds to the tables the safe squares that each placement of a list leaves in each of some last rows.
pub(super) struct LastQueen<'a> {
    pub list: &'a PlacementList,
    pub quarter: Quarter,
    /// Those of every table.
    pub last_rows: &'a [Vec<LastRow>],
    /// The tables to add to.
    pub indices: Range<usize>,
    pub tables: &'a mut CountTables,
    pub scratch: &'a mut LastQueenScratch,
}

impl Kernel for LastQueen<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let Self { list, quarter, last_rows, indices, tables, scratch } = self;
        let free = &list.columns[..list.len.min(CAPACITY)];
        let padded = free.len().next_multiple_of(RUN);
        for (address, &free) in scratch.addresses.iter_mut().zip(free) {
            *address = tables.addresses.get(free as u16);
        }
        scratch.addresses[free.len()..padded].fill(0);

        for index in indices {
            // A lone row is counted twice, and read once.
            let last_rows = &last_rows[index][..];
            let first = RowShifts::new(simd, quarter.diagonals(last_rows[0].row));
            let second = RowShifts::new(simd, quarter.diagonals(last_rows[last_rows.len() - 1].row));
            for at in (0..padded).step_by(S::LANES) {
                let placements = list.load(simd, at);
                let safe = first.safe_columns(placements) | second.safe_columns(placements) << 16;
                safe.store_slice(&mut scratch.safe[at..at + S::LANES]);
            }

            let table = &mut tables.memory.tables()[index];
            if free.len() >= WARM_FROM {
                warm(&table[..tables.entries * ENTRY]);
            }
            let runs = scratch.addresses[..padded].as_chunks().0.iter().zip(scratch.safe.as_chunks().0);
            for (run, (addresses, safe)) in runs.enumerate() {
                if add_run(simd, table, addresses, safe) {
                    drain_full(simd, table, addresses, &free[run * RUN..], last_rows, &mut tables.counts);
                }
            }
        }
    }
}

/// Reads a byte of each cache line. Memory delivers them far faster in order than one by one, as they are needed.
#[inline(always)]
fn warm(bytes: &[u8]) {
    const CACHE_LINE: usize = 64;
    let mut mixed = 0;
    for line in bytes.chunks_exact(CACHE_LINE) {
        mixed ^= line[0];
    }
    std::hint::black_box(mixed);
}

/// Adds each word of `safe` squares to its entry, a bit to a byte. Returns whether some byte is now full.
#[inline(always)]
fn add_run<S: Lanes>(simd: S, table: &mut CountTable, addresses: &[u16; RUN], safe: &[u32; RUN]) -> bool {
    let own_bit: u8x32<S> = u32x8::from_fn(simd, |lane| 0x0101_0101 << lane).bitcast();
    let mut most = u8x32::splat(simd, 0);
    for (&address, &safe) in addresses.iter().zip(safe) {
        let entry = entry(table, address);
        let bits: u8x32<S> = u32x8::splat(simd, safe).bitcast();
        let sum = u8x32::from_slice(simd, entry) + (bits & own_bit).min(1);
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
    addresses: &[u16],
    free: &[u32],
    last_rows: &[LastRow],
    counts: &mut Counts,
) {
    for (&address, &free) in addresses.iter().zip(free) {
        let entry = entry(table, address);
        if u8x32::from_slice(simd, entry).simd_ge(FULL).any_true() {
            counts.drain(entry, free as u16, last_rows);
        }
    }
}

#[inline(always)]
fn entry(table: &mut CountTable, address: u16) -> &mut [u8] {
    &mut table[usize::from(address) * STEP..][..ENTRY]
}
