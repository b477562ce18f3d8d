//! Listing the last placements for one set of columns at a time, and counting the ways to add two queens to them.

use backtrail_engine::Isa;
use backtrail_engine::simd::prelude::*;

use super::super::colour::Quarter;
use super::super::counts::Counts;
use super::super::lists::RowShifts;
use super::bitmaps::{Bitmaps, MAX_STEPS};
use super::packing::{Nibbles, Packing, WholeBytes};
use super::pass::{MAX_STEMS, Pass, SLOTS};
use super::sorted::{Level, Spans, row_squares, split_diagonals};
use super::table::Drain;

/// Gives `parents` a queen in the row of each stem of a pass, and adds the ways to go on to its table.
pub(super) struct LastPair<'a> {
    pub isa: Isa,
    pub parents: Level<'a>,
    pub spans: &'a Spans,
    /// The columns that may be free before the last pair.
    pub free_sets: &'a [u16],
    pub quarter: Quarter,
    pub pass: &'a Pass,
    /// For one set of columns, the list of each stem. Each has as much room as a level.
    pub lists: &'a mut [u32],
    pub table: &'a mut [u32],
    pub counts: &'a mut Counts,
}

impl Kernel for LastPair<'_> {
    /// The placements that were listed.
    type Output = usize;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> usize {
        match S::LANES {
            16 => self.count::<S, WholeBytes>(simd),
            8 => self.count::<S, Nibbles>(simd),
            _ => unreachable!("pairs need 8 or 16 lanes"),
        }
    }
}

impl LastPair<'_> {
    #[inline(always)]
    fn count<S: Lanes, P: Packing<S>>(self, simd: S) -> usize {
        let Self { isa, parents, spans, free_sets, quarter, pass, lists, table, counts } = self;
        let [rising, falling] = split_diagonals(lists);
        // This slice, and the remainder by `MAX_STEMS` below, only spare bounds checks.
        let falling = &mut falling[..rising.len()];
        let starts: [u32; MAX_STEMS] = std::array::from_fn(|stem| (stem * rising.len() / MAX_STEMS) as u32);
        let mut rows = [[[0; 2]; 16]; MAX_STEMS];
        for (squares, &row) in rows.iter_mut().zip(&pass.rows) {
            *squares = row_squares(quarter.diagonals(row));
        }
        let (mut firsts, mut shifts) = ([0; SLOTS], [[RowShifts::new(simd, [0; 2]); 2]; SLOTS]);
        for ((first, shifts), slot) in firsts.iter_mut().zip(&mut shifts).zip(&pass.slots) {
            *first = starts[slot.stem] + (slot.vector * S::LANES) as u32;
            for (shifts, row) in shifts.iter_mut().zip(slot.rows) {
                *shifts = RowShifts::new(simd, quarter.diagonals(row));
            }
        }
        let (mut bitmaps, mut listed) = (Bitmaps::<S, P>::new(simd, pass), 0);

        for &free in free_sets {
            let mut ends = starts;
            match pass.rows.len() {
                1 => parents.pull::<S, 1>(simd, spans, free, &rows, [rising, falling], &mut ends),
                2 => parents.pull::<S, 2>(simd, spans, free, &rows, [rising, falling], &mut ends),
                3 => parents.pull::<S, 3>(simd, spans, free, &rows, [rising, falling], &mut ends),
                _ => parents.pull::<S, MAX_STEMS>(simd, spans, free, &rows, [rising, falling], &mut ends),
            }
            let lens: [u32; MAX_STEMS] = std::array::from_fn(|stem| ends[stem] - starts[stem]);
            listed += lens.iter().sum::<u32>() as usize;

            let lasts = pass.slots.map(|slot| ends[slot.stem % MAX_STEMS]);
            let (mut done, longest) = (0, lens.into_iter().fold(0, u32::max));
            while done < longest {
                let mut steps = 0;
                while done < longest && steps < MAX_STEPS {
                    let mut safe = [simd.splat(0); SLOTS];
                    // Read from memory, the shifts leave the registers to the bitmaps.
                    let shifts = std::hint::black_box(&shifts);
                    for (slot, (safe, [low, high])) in safe.iter_mut().zip(shifts).enumerate() {
                        // A list that has run out is read at its padding.
                        let at = lasts[slot].min(firsts[slot] + done) as usize;
                        let placements = [simd.splat(0xffff), simd.load(rising, at), simd.load(falling, at)];
                        *safe = low.safe_columns(placements) | high.safe_columns(placements) << 16;
                    }
                    bitmaps.set_step(steps, safe);
                    done += (pass.vectors * S::LANES) as u32;
                    steps += 1;
                }
                if bitmaps.add_pairs(steps, free, &counts.leftover_index, table) {
                    isa.dispatch(Drain { table, row_sets: &pass.row_sets, counts });
                }
            }
        }
        listed
    }
}
