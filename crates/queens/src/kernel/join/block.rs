//! Testing one half board against a whole block of others with a few table lookups.
//!
//! A *block* is as many halves as a vector has bits. Transposed, it is one vector for each diagonal, whose
//! bits say which halves leave that diagonal free. The diagonals are cut into *chunks*, and a table holds the
//! AND of those vectors for every subset of each chunk. The partners of another half are then the AND of one
//! table entry for each chunk.

use backtrail_engine::simd::prelude::*;

use super::list::{Diagonals, View, for_each_vector};

/// The widest chunk. The entries in use should fit in the L1 cache.
const CHUNK_BITS: u32 = 7;
/// The halves whose table offsets are worked out at one time.
const BATCH: usize = 256;

/// Any `u16` is a valid offset, which spares the lookups their bounds checks.
#[repr(align(64))]
struct Entries([u32; (1 << u16::BITS) + MAX_LANES]);

/// For each chunk and probe, the offsets of its entries for the two directions, side by side in one word.
#[repr(align(64))]
struct Offsets<const CHUNKS: usize>([[u32; BATCH]; CHUNKS]);

/// The tables of one block.
pub(super) struct Tables {
    entries: Box<Entries>,
    /// The diagonals in each direction.
    width: u32,
}

/// The number of halves in a block.
pub(super) const fn block_len<S: Lanes>() -> usize {
    32 * S::LANES
}

impl Tables {
    pub(super) fn new(width: u32) -> Self {
        Self { entries: Box::new(Entries([0; _])), width }
    }

    /// The pairs of a probe and a half of the padded `block` that have no diagonal in common, `settled` aside.
    #[inline(always)]
    pub(super) fn count<S: Lanes>(
        &mut self,
        simd: S,
        block: View<'_>,
        probes: View<'_>,
        settled: Diagonals,
    ) -> u64 {
        match self.width.div_ceil(CHUNK_BITS) {
            ..=3 => self.count_in_chunks::<S, 3>(simd, block, probes, settled),
            4 => self.count_in_chunks::<S, 4>(simd, block, probes, settled),
            _ => self.count_in_chunks::<S, 5>(simd, block, probes, settled),
        }
    }

    #[inline(always)]
    fn count_in_chunks<S: Lanes, const CHUNKS: usize>(
        &mut self,
        simd: S,
        block: View<'_>,
        probes: View<'_>,
        settled: Diagonals,
    ) -> u64 {
        for (direction, settled) in settled.into_iter().enumerate() {
            let free = transpose(simd, block, direction);
            for chunk in 0..CHUNKS {
                let (first, mask) = self.chunk::<CHUNKS>(chunk);
                let table = &mut self.entries.0[table_start::<S, CHUNKS>(direction, chunk)..];
                tabulate(simd, &free[first as usize..], mask & !(settled >> first), free[31], table);
            }
        }
        let mut count = 0;
        let mut offsets = Offsets([[0; BATCH]; CHUNKS]);
        for start in (0..probes.len).step_by(BATCH) {
            let batch = probes.part(start, BATCH.min(probes.len - start));
            self.locate(simd, batch, settled, &mut offsets);
            count += u64::from(self.look_up(simd, &offsets, batch.len));
        }
        count
    }

    /// The first diagonal of a chunk, and a mask as wide as it.
    #[inline(always)]
    fn chunk<const CHUNKS: usize>(&self, chunk: usize) -> (u32, u32) {
        let edge = |chunk: usize| self.width * chunk as u32 / CHUNKS as u32;
        (edge(chunk), (1 << (edge(chunk + 1) - edge(chunk))) - 1)
    }

    #[inline(always)]
    fn locate<S: Lanes, const CHUNKS: usize>(
        &self,
        simd: S,
        batch: View<'_>,
        settled: Diagonals,
        offsets: &mut Offsets<CHUNKS>,
    ) {
        let mut at = 0;
        for_each_vector!(simd, words in batch => {
            let words = [words[0] & !settled[0], words[1] & !settled[1]];
            for chunk in 0..CHUNKS {
                let (first, mask) = self.chunk::<CHUNKS>(chunk);
                let entries = words[0] >> first & mask | (words[1] >> first & mask) << 16;
                let starts = table_start::<S, CHUNKS>(0, chunk) | table_start::<S, CHUNKS>(1, chunk) << 16;
                (entries << S::LANES.ilog2() | starts as u32).store_slice(&mut offsets.0[chunk][at..at + S::LANES]);
            }
            at += S::LANES;
        });
    }

    #[inline(always)]
    fn look_up<S: Lanes, const CHUNKS: usize>(&self, simd: S, offsets: &Offsets<CHUNKS>, len: usize) -> u32 {
        let zero = simd.splat(0);
        let (mut ones, mut twos, mut fours) = (zero, zero, zero);
        let whole = len.min(BATCH) / 4 * 4;
        // Carry-save adders leave one population count in four.
        for at in (0..whole).step_by(4) {
            let mut carries = [zero; 2];
            for (pair, carry) in carries.iter_mut().enumerate() {
                let (a, b) = (
                    self.partners(simd, offsets, at + 2 * pair),
                    self.partners(simd, offsets, at + 2 * pair + 1),
                );
                *carry = add_bits::<S>(&mut ones, a, b);
            }
            fours += add_bits::<S>(&mut twos, carries[0], carries[1]).count_ones();
        }
        let mut total = (fours << 2) + (twos.count_ones() << 1) + ones.count_ones();
        for at in whole..len {
            total += self.partners(simd, offsets, at).count_ones();
        }
        total.reduce_sum()
    }

    #[inline(always)]
    fn partners<S: Lanes, const CHUNKS: usize>(
        &self,
        simd: S,
        offsets: &Offsets<CHUNKS>,
        at: usize,
    ) -> Vector<S> {
        let mut partners = simd.splat(u32::MAX);
        for offsets in &offsets.0 {
            let both = offsets[at] as usize;
            partners &= simd.load(&self.entries.0, both & 0xffff) & simd.load(&self.entries.0, both >> 16);
        }
        partners
    }
}

#[inline(always)]
const fn table_start<S: Lanes, const CHUNKS: usize>(direction: usize, chunk: usize) -> usize {
    ((direction * CHUNKS + chunk) << CHUNK_BITS) * S::LANES
}

/// Adds `a` and `b` to `sum` in every bit, and returns the carries.
#[inline(always)]
fn add_bits<S: Lanes>(sum: &mut Vector<S>, a: Vector<S>, b: Vector<S>) -> Vector<S> {
    let either = a ^ b;
    let carry = (a & b) | (*sum & either);
    *sum ^= either;
    carry
}

/// For each diagonal of one direction, the halves that leave it free. No half has a diagonal 31, so that
/// vector marks the halves that exist.
#[inline(always)]
fn transpose<S: Lanes>(simd: S, block: View<'_>, direction: usize) -> [Vector<S>; 32] {
    let mut rows = [simd.splat(0); 32];
    let words = &block.words[direction][..block.len.next_multiple_of(S::LANES)];
    for (row, words) in rows.iter_mut().zip(words.chunks_exact(S::LANES)) {
        *row = !simd.load(words, 0);
    }
    // Each lane is a 32 x 32 matrix of bits, whose off-diagonal quarters swap at every scale.
    swap_quarters::<S, 16>(&mut rows, 0x0000_ffff);
    swap_quarters::<S, 8>(&mut rows, 0x00ff_00ff);
    swap_quarters::<S, 4>(&mut rows, 0x0f0f_0f0f);
    swap_quarters::<S, 2>(&mut rows, 0x3333_3333);
    swap_quarters::<S, 1>(&mut rows, 0x5555_5555);
    rows
}

#[inline(always)]
fn swap_quarters<S: Lanes, const SIZE: usize>(rows: &mut [Vector<S>; 32], low_bits: u32) {
    for pair in 0..16 {
        let upper = pair / SIZE * 2 * SIZE + pair % SIZE;
        let (a, b) = (rows[upper], rows[upper + SIZE]);
        rows[upper] = (a & low_bits) | (b << SIZE as u32 & !low_bits);
        rows[upper + SIZE] = (a >> SIZE as u32 & low_bits) | (b & !low_bits);
    }
}

/// Fills the entry of every subset of `diagonals` with the halves that leave all of them free.
#[inline(always)]
fn tabulate<S: Lanes>(simd: S, free: &[Vector<S>], diagonals: u32, all: Vector<S>, table: &mut [u32]) {
    let table = &mut table[..S::LANES << CHUNK_BITS];
    // The three lowest diagonals are combined in registers, eight entries at a time.
    let high = diagonals & !7;
    let mut lows = [all; 8];
    for subset in 1..8_usize {
        lows[subset] = lows[subset & (subset - 1)] & free[subset.trailing_zeros() as usize];
    }
    let mut subset = 0_u32;
    loop {
        let base = match subset {
            0 => all,
            _ => {
                simd.load(table, (subset & (subset - 1)) as usize * S::LANES)
                    & free[subset.trailing_zeros() as usize]
            }
        };
        let entries = &mut table[subset as usize * S::LANES..][..lows.len() * S::LANES];
        for (entry, &low) in entries.chunks_exact_mut(S::LANES).zip(&lows) {
            (base & low).store_slice(entry);
        }
        subset = subset.wrapping_sub(high) & high;
        if subset == 0 {
            return;
        }
    }
}
