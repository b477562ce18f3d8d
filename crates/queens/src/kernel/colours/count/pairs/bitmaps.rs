//! Counting pairs of safe squares by their bitmaps.
//!
//! The *bitmap* of a square says which placements of a step leave it safe. Two squares that do not attack each other can
//! be added to as many placements as both their bitmaps have.

use std::marker::PhantomData;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::simd::prelude::*;

use super::super::counts::BySet;
use super::packing::{ByteVector, Counters, Packing};
use super::pass::{Pass, SLOTS};

/// The steps that are counted together. Each adds up to 16 to a byte.
pub(super) const MAX_STEPS: usize = 8;
/// A table is drained once a counter has reached this. One below it still has room for two bytes of all the steps.
const FULL: u16 = u16::MAX - (2 * 16 * MAX_STEPS - 1) as u16;

/// The bitmaps of some steps.
pub(super) struct Bitmaps<S: Lanes, P> {
    simd: S,
    packing: PhantomData<P>,
    /// By step.
    turned: [[Vector<S>; 8]; MAX_STEPS],
    /// By column and step, the bitmaps of each counter's first row and of its second.
    picked: [[[ByteVector<S>; 2]; MAX_STEPS]; 16],
    halves: [ByteVector<S>; 2],
    /// For each distance between two columns, all ones where queens in a counter's rows then share no diagonal.
    at_peace: [ByteVector<S>; 16],
}

impl<S: Lanes, P: Packing<S>> Bitmaps<S, P> {
    #[inline(always)]
    pub(super) fn new(simd: S, pass: &Pass) -> Self {
        let (zero, distances) = (ByteVector::<S>::splat(simd, 0), P::spread(simd, &pass.distances));
        let mut at_peace = [zero; 16];
        for (distance, at_peace) in (0..).zip(&mut at_peace) {
            *at_peace = distances.simd_eq(distance).select(zero, !zero);
        }
        Self {
            simd,
            packing: PhantomData,
            turned: [[simd.splat(0); _]; _],
            picked: [[[zero; _]; _]; _],
            halves: [P::spread(simd, &pass.halves[0]), P::spread(simd, &pass.halves[1])],
            at_peace,
        }
    }

    /// Takes for each slot the `safe` columns of its first row, and in the high half those of its second.
    #[inline(always)]
    pub(super) fn set_step(&mut self, step: usize, safe: [Vector<S>; SLOTS]) {
        self.turned[step] = P::turn(self.simd, safe);
    }

    /// Adds the count of each pair of `free` columns to the entry of the columns that it leaves. Returns whether some
    /// counter is now full.
    #[inline(always)]
    pub(super) fn add_pairs(
        &mut self,
        steps: usize,
        free: u16,
        leftover_index: &BySet,
        table: &mut [u32],
    ) -> bool {
        // With the number of steps fixed, one column's bitmaps stay in registers.
        match steps {
            1 => self.add_steps::<1>(free, leftover_index, table),
            2 => self.add_steps::<2>(free, leftover_index, table),
            3 => self.add_steps::<3>(free, leftover_index, table),
            4 => self.add_steps::<4>(free, leftover_index, table),
            5 => self.add_steps::<5>(free, leftover_index, table),
            6 => self.add_steps::<6>(free, leftover_index, table),
            7 => self.add_steps::<7>(free, leftover_index, table),
            8 => self.add_steps::<8>(free, leftover_index, table),
            _ => unreachable!("there are at most `MAX_STEPS`"),
        }
    }

    #[inline(always)]
    fn add_steps<const STEPS: usize>(
        &mut self,
        free: u16,
        leftover_index: &BySet,
        table: &mut [u32],
    ) -> bool {
        let (simd, zero) = (self.simd, ByteVector::<S>::splat(self.simd, 0));
        let (mut earlier, mut most) = (0_u16, Counters::<S>::splat(simd, 0));
        for right in free.members() {
            let mut own = [[zero; 2]; STEPS];
            for (own, turned) in own.iter_mut().zip(&self.turned) {
                *own = [P::pick(turned, right, self.halves[0]), P::pick(turned, right, self.halves[1])];
            }
            self.picked[right][..STEPS].copy_from_slice(&own);

            for left in earlier.members() {
                let mut sums = zero;
                for (own, other) in own.iter().zip(&self.picked[left]) {
                    sums += P::ones(simd, own[0] & other[1]) + P::ones(simd, own[1] & other[0]);
                }
                // The remainder only spares a bounds check.
                let added = P::sums(simd, sums & self.at_peace[(right - left) % 16]);
                // `NOT_WANTED` wraps round to the first entry.
                let entry =
                    usize::from(leftover_index.get(free.without(right).without(left)).wrapping_add(1));
                let words = &mut table[entry * S::LANES..][..S::LANES];
                let counters = simd.load(words, 0).bitcast::<Counters<S>>() + added;
                counters.bitcast::<Vector<S>>().store_slice(words);
                most = most.max(counters);
            }
            earlier = earlier.with(right);
        }
        table[..S::LANES].fill(0);
        most.simd_ge(FULL).any_true()
    }
}
