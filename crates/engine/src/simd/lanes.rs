//! Vectors of 32-bit lanes, each lane one search state.

use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, Avx512};

/// The most lanes that any instruction set has: the slack that a buffer needs for a whole-vector store.
pub const MAX_LANES: usize = 16;

/// The widest vector of `u32` that the instruction set has.
pub type Vector<S> = <S as Simd>::u32s;
/// One truth value for each lane of a [`Vector`].
pub type Mask<S> = <S as Simd>::mask32s;

/// A shift by a distance that is known only at run time, ready for use in a loop.
#[derive(Clone, Copy)]
pub struct Shift<S: Lanes> {
    bits: u32,
    each_lane: Vector<S>,
}

impl<S: Lanes> Shift<S> {
    /// A shift by this many `bits`.
    #[inline(always)]
    pub fn new(simd: S, bits: u32) -> Self {
        // Seeing that all lanes are equal, the compiler would pick a shift that also takes up the shuffle unit.
        Self { bits, each_lane: std::hint::black_box(simd.splat(bits)) }
    }

    /// Shifts each lane towards its high bits.
    #[inline(always)]
    pub fn left(self, vector: Vector<S>) -> Vector<S> {
        if S::SHIFTS_EACH_LANE { vector << self.each_lane } else { vector << self.bits }
    }

    /// Shifts each lane towards its low bits.
    #[inline(always)]
    pub fn right(self, vector: Vector<S>) -> Vector<S> {
        if S::SHIFTS_EACH_LANE { vector >> self.each_lane } else { vector >> self.bits }
    }
}

/// Moving lanes between vectors and buffers.
pub trait Lanes: Simd {
    /// The number of lanes in a [`Vector`].
    const LANES: usize = Vector::<Self>::LEN;
    /// Whether one instruction shifts each lane by its own distance.
    const SHIFTS_EACH_LANE: bool = true;

    /// A vector with `word` in every lane.
    #[inline(always)]
    fn splat(self, word: u32) -> Vector<Self> {
        Vector::<Self>::splat(self, word)
    }

    /// 0, 1, 2 and so on.
    #[inline(always)]
    fn lane_numbers(self) -> Vector<Self> {
        self.load(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0)
    }

    /// The words of `buffer` from `at` on.
    #[inline(always)]
    fn load(self, buffer: &[u32], at: usize) -> Vector<Self> {
        Vector::<Self>::from_slice(self, &buffer[at..at + Self::LANES])
    }

    /// Writes the chosen lanes side by side from `at`, and anything at all over the rest of a vector's width.
    #[inline(always)]
    fn pack(self, vector: Vector<Self>, chosen: Mask<Self>, buffer: &mut [u32], at: usize) {
        vector.compress(chosen).store_slice(&mut buffer[at..at + Self::LANES]);
    }

    /// Replaces the chosen lanes by consecutive words from `at`: the inverse of [`pack`](Self::pack).
    #[inline(always)]
    fn unpack(self, vector: Vector<Self>, chosen: Mask<Self>, buffer: &[u32], at: usize) -> Vector<Self> {
        self.load(buffer, at).expand_merge(chosen, vector)
    }

    /// The number of lanes that `mask` chooses.
    #[inline(always)]
    fn count(self, mask: Mask<Self>) -> usize {
        mask.to_bitmask().count_ones() as usize
    }

    /// Interleaves the 16-bit numbers of two vectors, in each 128-bit block by itself.
    #[inline(always)]
    fn interleave_halfwords(self, a: Vector<Self>, b: Vector<Self>) -> [Vector<Self>; 2] {
        let both: [Self::u16s; 2] = [a.bitcast(), b.bitcast()];
        [0, 4].map(|first| {
            Self::u16s::from_fn(self, |at| both[at % 2][at / 8 * 8 + first + at % 8 / 2]).bitcast()
        })
    }
}

/// On Zen 4 and 5, a `compress` that clears the unused lanes waits for the old contents of its register.
#[cfg(target_arch = "x86_64")]
impl Lanes for Avx512 {
    #[inline(always)]
    fn pack(self, vector: Vector<Self>, chosen: Mask<Self>, buffer: &mut [u32], at: usize) {
        vector.compress_merge(chosen, vector).store_slice(&mut buffer[at..at + Self::LANES]);
    }
}

#[cfg(target_arch = "aarch64")]
impl Lanes for fearless_simd::Neon {}

/// The library's `compress` also clears the unused lanes, which `pack` need not pay for.
#[cfg(target_arch = "x86_64")]
impl Lanes for Avx2 {
    #[inline(always)]
    fn pack(self, vector: Vector<Self>, chosen: Mask<Self>, buffer: &mut [u32], at: usize) {
        fearless_simd::kernel!(
            #[inline(always)]
            fn permute(avx2: Avx2, vector: Vector<Avx2>, sources: Vector<Avx2>) -> Vector<Avx2> {
                std::arch::x86_64::_mm256_permutevar8x32_epi32(vector.into(), sources.into()).simd_into(avx2)
            }
        );
        let sources = self.load(&CHOSEN_LANES.0[usize::from(chosen.to_bitmask() as u8)], 0);
        permute(self, vector, sources).store_slice(&mut buffer[at..at + Self::LANES]);
    }

    #[inline(always)]
    fn interleave_halfwords(self, a: Vector<Self>, b: Vector<Self>) -> [Vector<Self>; 2] {
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(avx2: Avx2, a: Vector<Avx2>, b: Vector<Avx2>) -> [Vector<Avx2>; 2] {
                use std::arch::x86_64::{_mm256_unpackhi_epi16, _mm256_unpacklo_epi16};
                let (a, b) = (a.into(), b.into());
                [_mm256_unpacklo_epi16(a, b).simd_into(avx2), _mm256_unpackhi_epi16(a, b).simd_into(avx2)]
            }
        );
        unpack(self, a, b)
    }
}

#[cfg(target_arch = "x86_64")]
#[repr(align(32))]
struct Permutations([[u32; 8]; 256]);

/// For each mask of eight lanes, the lanes that it chooses.
#[cfg(target_arch = "x86_64")]
static CHOSEN_LANES: Permutations = {
    let mut table = [[0; 8]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut rest, mut slot) = (mask as u32, 0);
        while rest != 0 {
            table[mask][slot] = rest.trailing_zeros();
            (rest, slot) = (rest & (rest - 1), slot + 1);
        }
        mask += 1;
    }
    Permutations(table)
};

/// With no shuffle to rely on, lanes move one by one, but still without a branch.
macro_rules! lane_by_lane {
    ($Simd:ty) => {
        impl Lanes for $Simd {
            const SHIFTS_EACH_LANE: bool = false;

            #[inline(always)]
            fn pack(self, vector: Vector<Self>, chosen: Mask<Self>, buffer: &mut [u32], at: usize) {
                let window = &mut buffer[at..at + 4];
                for (slot, word) in slots(chosen.to_bitmask()).into_iter().zip(vector.to_array()) {
                    window[slot] = word;
                }
            }

            #[inline(always)]
            fn unpack(
                self,
                vector: Vector<Self>,
                chosen: Mask<Self>,
                buffer: &[u32],
                at: usize,
            ) -> Vector<Self> {
                let window = &buffer[at..at + 4];
                let [a, b, c, d] = slots(chosen.to_bitmask());
                chosen.select(self.load(&[window[a], window[b], window[c], window[d]], 0), vector)
            }

            #[inline(always)]
            fn count(self, mask: Mask<Self>) -> usize {
                (0x4332_3221_3221_2110_u64 >> (4 * mask.to_bitmask()) & 7) as usize
            }
        }
    };
}

/// For each of four lanes, how many chosen lanes precede it.
#[inline(always)]
fn slots(mask: u64) -> [usize; 4] {
    let bit = |lane: u32| (mask >> lane & 1) as usize;
    [0, bit(0), bit(0) + bit(1), bit(0) + bit(1) + bit(2)]
}

#[cfg(not(target_arch = "x86_64"))]
lane_by_lane!(fearless_simd::Fallback);
#[cfg(target_arch = "x86_64")]
lane_by_lane!(fearless_simd::Sse2);
