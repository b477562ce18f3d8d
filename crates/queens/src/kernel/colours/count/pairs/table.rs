//! Where the last pairs of queens are counted.
//!
//! A pass has a table with an *entry* for each leftover, which is one vector of 16-bit counters. The first entry takes
//! the pairs that leave any other set of columns, and is never read.

use backtrail_engine::simd::prelude::*;

use super::super::aligned::Aligned;
use super::super::counts::Counts;
use super::transpose;

/// There are at most 16 choose 8 leftovers. Entries are drained in blocks.
const MAX_ENTRIES: usize = 1 + 12_870_usize.next_multiple_of(MAX_LANES);

/// Two counters to a word.
pub(super) type PairTable = Aligned<u32>;

pub(super) fn empty_table() -> PairTable {
    Aligned::zeros(MAX_ENTRIES * MAX_LANES)
}

/// Moves all that a table holds to the counts.
pub(super) struct Drain<'a> {
    pub table: &'a mut [u32],
    /// The set of rows that each counter is for.
    pub row_sets: &'a [usize],
    pub counts: &'a mut Counts,
}

impl Kernel for Drain<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        match S::LANES {
            16 => self.in_blocks::<S, 16>(simd),
            8 => self.in_blocks::<S, 8>(simd),
            _ => unreachable!("pairs need 8 or 16 lanes"),
        }
    }
}

impl Drain<'_> {
    /// A block is as many entries as there are lanes, so it turns into a vector for each word of an entry.
    #[inline(always)]
    fn in_blocks<S: Lanes, const LANES: usize>(self, simd: S) {
        let Self { table, row_sets, counts } = self;
        let blocks = table[LANES..].chunks_exact_mut(LANES * LANES);
        for (first, block) in (0..counts.leftovers).step_by(LANES).zip(blocks) {
            let mut entries = [simd.splat(0); LANES];
            for (index, entry) in entries.iter_mut().enumerate() {
                *entry = simd.load(block, index * LANES);
                simd.splat(0).store_slice(&mut block[index * LANES..][..LANES]);
            }
            for (words, sets) in transpose::words::<S, LANES>(entries).iter().zip(row_sets.chunks(2)) {
                for (counters, &set) in [*words & 0xffff, *words >> 16].into_iter().zip(sets) {
                    counts.add_vector(simd, set, first, counters);
                }
            }
        }
    }
}
