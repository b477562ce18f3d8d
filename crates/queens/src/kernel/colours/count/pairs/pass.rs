//! Which lane counts which set of rows.
//!
//! A *pass* counts the last two queens for up to four stems that have the same parent. Each of its *steps* reads
//! eight vectors of placements, one for each *slot*, and works out their safe squares in two rows. It then adds to a
//! vector of *counters*, each of which is for one set of rows. Where the stems need few slots and counters, they get
//! several copies of them, and a step takes as many vectors from each list.

use std::cmp::Reverse;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::simd::MAX_LANES;

use super::super::row_tree::Stem;

pub(super) const SLOTS: usize = 8;
pub(super) const MAX_STEMS: usize = 4;

/// A number for each counter. There are twice as many counters as lanes.
pub(super) type ByCounter = [u8; 2 * MAX_LANES];

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub stem: usize,
    /// Which of the stem's vectors in a step it reads.
    pub vector: usize,
    pub rows: [usize; 2],
}

#[derive(Default)]
pub(super) struct Pass {
    /// The rows that all its stems have.
    pub parent: u16,
    /// The row that each stem adds.
    pub rows: Vec<usize>,
    /// How many vectors a step takes from each stem's list.
    pub vectors: usize,
    pub slots: [Slot; SLOTS],
    /// The set of rows that each counter is for.
    pub row_sets: Vec<usize>,
    /// For the first and the second row of each counter, which half of which slot has it: twice the slot, or one more.
    pub halves: [ByCounter; 2],
    /// How far apart those rows are.
    pub distances: ByCounter,
}

impl Pass {
    /// The passes for those stems after `parent` that are as long as stems get.
    pub(super) fn all_after(parent: &Stem, lanes: usize) -> Vec<Self> {
        let mut stems: Vec<&Stem> = parent.longer.iter().filter(|stem| !stem.endings.is_empty()).collect();
        stems.sort_by_key(|stem| Reverse(stem.endings.len()));
        let (mut passes, mut rest) = (Vec::new(), &stems[..]);
        while !rest.is_empty() {
            let fit =
                (1..=rest.len().min(MAX_STEMS)).rfind(|&count| copies_that_fit(&rest[..count], lanes) > 0);
            let (own, others) = rest.split_at(fit.expect("any one stem fits a pass"));
            passes.push(Self::new(parent, own, lanes));
            rest = others;
        }
        passes
    }

    fn new(parent: &Stem, stems: &[&Stem], lanes: usize) -> Self {
        let mut pass = Self {
            parent: parent.rows,
            rows: stems.iter().map(|stem| stem.row_after(parent)).collect(),
            vectors: copies_that_fit(stems, lanes),
            ..Self::default()
        };
        let mut slot = 0;
        for vector in 0..pass.vectors {
            for (index, stem) in stems.iter().enumerate() {
                let rows = last_rows(stem);
                for ending in &stem.endings {
                    let [first, second] = [ending.rows.trailing_zeros(), ending.rows.ilog2()];
                    for (halves, row) in pass.halves.iter_mut().zip([first, second]) {
                        halves[pass.row_sets.len()] =
                            (2 * slot + (rows & u16::below(row as usize)).size()) as u8;
                    }
                    pass.distances[pass.row_sets.len()] = (second - first) as u8;
                    pass.row_sets.push(ending.set);
                }
                // A lone row takes both halves of its slot.
                for two in rows.members().collect::<Vec<_>>().chunks(2) {
                    pass.slots[slot] = Slot { stem: index, vector, rows: [two[0], two[two.len() - 1]] };
                    slot += 1;
                }
            }
        }
        pass
    }
}

/// The rows that any of a stem's endings has.
fn last_rows(stem: &Stem) -> u16 {
    stem.endings.iter().fold(0, |rows, ending| rows | ending.rows)
}

/// How many times over there are slots and counters for `stems`.
fn copies_that_fit(stems: &[&Stem], lanes: usize) -> usize {
    let slots: usize = stems.iter().map(|stem| last_rows(stem).size().div_ceil(2)).sum();
    let sets: usize = stems.iter().map(|stem| stem.endings.len()).sum();
    (SLOTS / slots).min(2 * lanes / sets)
}
