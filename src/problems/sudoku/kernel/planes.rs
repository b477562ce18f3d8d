//! Between a byte for each cell and the kernel's words, by way of the four binary places of each digit.
//!
//! Only the twelve words of those *planes* cross between a puzzle and its lane; the rest is vector work.

use fearless_simd::{mask8x32, u8x32};

use super::bands::{Bands, CELLS};
use crate::simd::prelude::*;

/// For each band and binary place, a word for each lane, with a cell's bit at `9 * row + column`.
#[derive(Default)]
pub(super) struct Planes([[[u32; MAX_LANES]; 4]; 3]);

impl Planes {
    #[inline(always)]
    pub(super) fn write_lane<S: Lanes>(&mut self, simd: S, lane: usize, cells: &[u8; 81]) {
        // The last band is loaded early, so as not to read past the end.
        for (planes, (start, early)) in self.0.iter_mut().zip([(0, 0), (27, 0), (49, 5)]) {
            let bytes = u8x32::from_slice(simd, &cells[start..start + 32]);
            for (place, plane) in planes.iter_mut().enumerate() {
                plane[lane] = (bytes & 1 << place).simd_eq(1 << place).to_bitmask() as u32 >> early;
            }
        }
    }

    #[inline(always)]
    pub(super) fn read_lane<S: Lanes>(&self, simd: S, lane: usize) -> [u8; 81] {
        let mut cells = [0; 96];
        for (band, planes) in self.0.iter().enumerate() {
            let mut bytes = u8x32::splat(simd, 0);
            for (place, plane) in planes.iter().enumerate() {
                bytes = mask8x32::from_bitmask(simd, plane[lane].into()).select(bytes | 1 << place, bytes);
            }
            bytes.store_slice(&mut cells[27 * band..27 * band + 32]);
        }
        *cells.first_chunk().expect("81 is less than 96")
    }

    /// The starting states of the puzzles in the lanes: a digit may go where it is given, and in any blank.
    #[inline(always)]
    pub(super) fn to_states<S: Lanes>(&self, simd: S, digits: &mut [Bands<S>; 9]) {
        for (band, planes) in self.0.iter().enumerate() {
            let mut places = [simd.splat(0); 4];
            for (place, plane) in places.iter_mut().zip(planes) {
                let dense = simd.load(plane, 0);
                *place = dense & 0x1ff | (dense & 0x1ff << 9) << 1 | (dense & 0x1ff << 18) << 2;
            }
            let blanks = (places[0] | places[1] | places[2] | places[3]) ^ CELLS;
            for (digit, words) in (1..).zip(digits.iter_mut()) {
                let mut given = simd.splat(CELLS);
                for (place, &plane) in places.iter().enumerate() {
                    given &= if digit >> place & 1 == 1 { plane } else { !plane };
                }
                words[band] = given | blanks;
            }
        }
    }

    /// Takes the digits of the lanes that are solved.
    #[inline(always)]
    pub(super) fn set_from_states<S: Lanes>(&mut self, simd: S, digits: &[Bands<S>; 9]) {
        for (band, planes) in self.0.iter_mut().enumerate() {
            for (place, plane) in planes.iter_mut().enumerate() {
                let mut cells = simd.splat(0);
                for (digit, words) in (1..).zip(digits) {
                    if digit >> place & 1 == 1 {
                        cells |= words[band];
                    }
                }
                let dense = cells & 0x1ff | cells >> 1 & 0x1ff << 9 | cells >> 2 & 0x1ff << 18;
                dense.store_slice(&mut plane[..S::LANES]);
            }
        }
    }
}
