//! How the bitmaps of a step are packed in vectors, so that their bits can be counted byte by byte.
//!
//! A step's safe squares come as a vector for each slot, with a word for each placement. They are turned so that a byte
//! holds one square of several placements. From those bytes, each counter then picks the two that it needs.

use backtrail_engine::simd::prelude::*;
use fearless_simd::u8x16;

use super::pass::{ByCounter, SLOTS};
use super::transpose;

pub(super) type ByteVector<S> = <S as Simd>::u8s;
pub(super) type Counters<S> = <S as Simd>::u16s;

/// A way to give each counter two bytes of a vector.
pub(super) trait Packing<S: Lanes> {
    /// Puts each counter's number in both its bytes.
    fn spread(simd: S, numbers: &ByCounter) -> ByteVector<S>;

    /// Turns the safe squares of each slot into bitmaps.
    fn turn(simd: S, safe: [Vector<S>; SLOTS]) -> [Vector<S>; 8];

    /// From what `turn` made, picks each counter's bitmap in one `column`. `halves` are spread, and name the slot and row.
    fn pick(turned: &[Vector<S>; 8], column: usize, halves: ByteVector<S>) -> ByteVector<S>;

    /// The bits that are set in each byte.
    fn ones(simd: S, bitmaps: ByteVector<S>) -> ByteVector<S>;

    /// The sum of each counter's bytes, each of which is at most 16 for each step.
    fn sums(simd: S, bytes: ByteVector<S>) -> Counters<S>;
}

/// For AVX-512: eight placements to a byte, and a counter's bytes side by side.
pub(super) struct WholeBytes;

impl<S: Lanes> Packing<S> for WholeBytes {
    #[inline(always)]
    fn spread(simd: S, numbers: &ByCounter) -> ByteVector<S> {
        ByteVector::<S>::from_fn(simd, |byte| numbers[byte / 2])
    }

    /// Vector `i` gets the columns `i` and `i + 8`. Its bytes go by the eight placements, slot, row and then column.
    #[inline(always)]
    fn turn(_: S, safe: [Vector<S>; SLOTS]) -> [Vector<S>; 8] {
        let mut vectors = transpose::words::<S, SLOTS>(safe);
        transpose::swap_bits::<S, 4>(&mut vectors);
        transpose::swap_bits::<S, 2>(&mut vectors);
        transpose::swap_bits::<S, 1>(&mut vectors);
        vectors
    }

    #[inline(always)]
    fn pick(turned: &[Vector<S>; 8], column: usize, halves: ByteVector<S>) -> ByteVector<S> {
        // A counter's second byte is for the next eight placements, which lie 32 bytes further on.
        let bytes = ((halves + halves).bitcast::<Counters<S>>() + (32 << 8)).bitcast::<ByteVector<S>>();
        turned[column % 8].bitcast::<ByteVector<S>>().swizzle_dyn(bytes + (column / 8) as u8)
    }

    #[inline(always)]
    fn ones(_: S, bitmaps: ByteVector<S>) -> ByteVector<S> {
        bitmaps.count_ones()
    }

    #[inline(always)]
    fn sums(_: S, bytes: ByteVector<S>) -> Counters<S> {
        bytes.pairwise_widening_add()
    }
}

/// For AVX2, which counts bits by looking up four at a time, and is slow to move bytes between the halves of a vector:
/// four placements to a byte, and a byte in each half for each counter.
pub(super) struct Nibbles;

impl<S: Lanes> Packing<S> for Nibbles {
    #[inline(always)]
    fn spread(simd: S, numbers: &ByCounter) -> ByteVector<S> {
        ByteVector::<S>::block_splat(u8x16::from_slice(simd, &numbers[..16]))
    }

    /// Vector `i` gets the columns `i` and `i + 4`, in its low and high nibbles, and vector `i + 4` the columns 8 further.
    /// The bytes of each half go by slot and then row.
    #[inline(always)]
    fn turn(simd: S, mut vectors: [Vector<S>; SLOTS]) -> [Vector<S>; 8] {
        const LOW_COLUMNS_FIRST: [u8; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15];
        let order = ByteVector::<S>::block_splat(LOW_COLUMNS_FIRST.simd_into(simd));
        for vector in &mut vectors {
            *vector = vector.bitcast::<ByteVector<S>>().swizzle_dyn_within_blocks(order).bitcast();
        }
        for _ in 0..3 {
            let before = vectors;
            for index in 0..4 {
                [vectors[2 * index], vectors[2 * index + 1]] =
                    simd.interleave_halfwords(before[index], before[index + 4]);
            }
        }
        transpose::swap_bits::<S, 2>(&mut vectors);
        transpose::swap_bits::<S, 1>(&mut vectors);
        vectors
    }

    #[inline(always)]
    fn pick(turned: &[Vector<S>; 8], column: usize, halves: ByteVector<S>) -> ByteVector<S> {
        let nibbles = turned[column / 8 * 4 + column % 4] >> (column & 4) as u32 & 0x0f0f_0f0f;
        nibbles.bitcast::<ByteVector<S>>().swizzle_dyn_within_blocks(halves)
    }

    #[inline(always)]
    fn ones(simd: S, bitmaps: ByteVector<S>) -> ByteVector<S> {
        const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        ByteVector::<S>::block_splat(ONES.simd_into(simd)).swizzle_dyn_within_blocks(bitmaps)
    }

    #[inline(always)]
    fn sums(simd: S, bytes: ByteVector<S>) -> Counters<S> {
        let (low, high) = bytes.as_slice().split_at(16);
        let (first, second) = (u8x16::from_slice(simd, low) + u8x16::from_slice(simd, high)).widen();
        Counters::<S>::from_slice(simd, first.combine(second).as_slice())
    }
}
