//! The order in which inner rows are filled, chosen so that the sets of a group share as much work as they can.
//!
//! A *stem* is some rows that several sets have in common. Its placements are listed once for all of them.

use std::ops::Range;

use backtrail_engine::bits::{BitSet, Values};

use super::colour::Quarter;

/// Some rows that are filled, and what comes next.
pub(super) struct Stem {
    pub rows: u16,
    /// The stems with one more row.
    pub longer: Vec<Stem>,
    /// If one more row makes a whole set, the indices of those rows in [`RowTree::last_rows`].
    pub last_rows: Range<usize>,
}

/// A row that completes a set, and the index of that set.
#[derive(Clone, Copy)]
pub(super) struct LastRow {
    pub row: usize,
    pub set: usize,
}

/// A tree with a path for each of some sets of rows.
pub(super) struct RowTree {
    /// It has no rows.
    pub root: Stem,
    /// One or two of a stem at a time, which is how they are counted.
    pub last_rows: Vec<Vec<LastRow>>,
}

impl RowTree {
    /// The `sets` must all have the same number of rows, at least one.
    pub(super) fn new(sets: &[u16], quarter: Quarter) -> Self {
        let (mut stems, mut last_rows) = (Vec::new(), Vec::new());
        let mut left: Vec<(usize, u16)> = sets.iter().copied().enumerate().collect();
        for rows in StemSearch::cheapest(sets, quarter) {
            let own = left.extract_if(.., |(_, whole)| contains(*whole, rows));
            let own: Vec<LastRow> =
                own.map(|(set, whole)| LastRow { row: added_row(rows, whole), set }).collect();
            let first = last_rows.len();
            last_rows.extend(own.chunks(2).map(<[LastRow]>::to_vec));
            stems.push(Stem { rows, longer: Vec::new(), last_rows: first..last_rows.len() });
        }
        while stems[0].rows != 0 {
            let mut left = std::mem::take(&mut stems);
            let sets: Vec<u16> = left.iter().map(|stem| stem.rows).collect();
            for rows in StemSearch::cheapest(&sets, quarter) {
                let longer = left.extract_if(.., |stem| contains(stem.rows, rows)).collect();
                stems.push(Stem { rows, longer, last_rows: 0..0 });
            }
        }
        Self { root: stems.remove(0), last_rows }
    }
}

/// The one row that `longer` has and `rows` lacks.
pub(super) fn added_row(rows: u16, longer: u16) -> usize {
    (longer ^ rows).trailing_zeros() as usize
}

fn contains(set: u16, rows: u16) -> bool {
    set & rows == rows
}

/// A search for stems that are one row short of some sets, such that each set contains one.
struct StemSearch<'a> {
    sets: &'a [u16],
    quarter: Quarter,
    chosen: Vec<u16>,
    best: Vec<u16>,
    best_cost: f64,
}

impl<'a> StemSearch<'a> {
    /// The cover whose stems can expect the fewest placements in all.
    fn cheapest(sets: &'a [u16], quarter: Quarter) -> Vec<u16> {
        let mut cover =
            Self { sets, quarter, chosen: Vec::new(), best: Vec::new(), best_cost: f64::INFINITY };
        cover.complete(0.0);
        cover.best
    }

    /// Tries each stem of the first set that has none yet.
    fn complete(&mut self, cost: f64) {
        let is_covered = |set: u16| self.chosen.iter().any(|&stem| contains(set, stem));
        let Some(set) = self.sets.iter().copied().find(|&set| !is_covered(set)) else {
            (self.best, self.best_cost) = (self.chosen.clone(), cost);
            return;
        };
        for stem in set.members().map(|row| set.without(row)) {
            let cost = cost + stem.members().map(|row| self.quarter.room(row)).product::<f64>();
            if cost < self.best_cost {
                self.chosen.push(stem);
                self.complete(cost);
                self.chosen.pop();
            }
        }
    }
}
