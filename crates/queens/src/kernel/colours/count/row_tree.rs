//! The order in which inner rows are filled, chosen so that the sets of a group share as much work as they can.
//!
//! A *stem* is some rows that several sets have in common. Its placements are listed once for all of them. With one
//! row of each set left unlisted, two stems serve these four sets:
//!
//! ```text
//! sets      {0,1,6}  {0,1,7}  {0,6,7}  {1,6,7}
//! stems     {0,1}             {6,7}
//! endings   {6}      {7}      {0}      {1}
//! ```

use std::collections::HashMap;
use std::rc::Rc;

use backtrail_engine::bits::{BitSet, Values};

use super::colour::{Colour, Quarter};

/// The order in which a colour's inner rows are filled.
pub(super) struct RowOrder {
    /// First these, which every set has.
    pub common: Vec<usize>,
    /// Then the others. The root has no rows.
    pub tree: Rc<Stem>,
}

/// The trees that have been found, since that takes longer than counting a small piece. Without their common rows, few
/// groups differ.
#[derive(Default)]
pub(super) struct KnownTrees(HashMap<(Quarter, Vec<u16>, usize), Rc<Stem>>);

impl KnownTrees {
    /// An order that leaves so many rows of each set `unlisted`. At least `min_depth` rows, those included, are not
    /// treated as common.
    pub(super) fn order(&mut self, colour: &Colour, unlisted: usize, min_depth: usize) -> RowOrder {
        let in_all = colour.inner_rows.iter().fold(u16::MAX, |common, set| common & set);
        let mut common = colour.inner.in_order(in_all);
        common.truncate(colour.inner_queens() - min_depth);
        let without_common = |&set: &u16| common.iter().copied().fold(set, u16::without);
        let known =
            self.0.entry((colour.inner, colour.inner_rows.iter().map(without_common).collect(), unlisted));
        let tree =
            known.or_insert_with_key(|(quarter, sets, _)| Rc::new(Stem::tree(sets, unlisted, *quarter)));
        RowOrder { common, tree: tree.clone() }
    }
}

/// Some rows that are filled, and what comes next.
pub(super) struct Stem {
    pub rows: u16,
    /// The stems with one more row.
    pub longer: Vec<Stem>,
    /// If it is as long as stems get, the sets that it is counted for.
    pub endings: Vec<Ending>,
}

/// The last rows of a set, which no stem has, and the index of that set.
#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub rows: u16,
    pub set: usize,
}

impl Stem {
    /// The root of a tree with a path for each of the `sets`, which ends so many `unlisted` rows short of it.
    ///
    /// The sets must all have the same number of rows, at least `unlisted`.
    fn tree(sets: &[u16], unlisted: usize, quarter: Quarter) -> Self {
        let mut stems = Vec::new();
        let mut left: Vec<(usize, u16)> = sets.iter().copied().enumerate().collect();
        for rows in StemSearch::cheapest(sets, unlisted, quarter) {
            let own = left.extract_if(.., |(_, whole)| contains(*whole, rows));
            let endings = own.map(|(set, whole)| Ending { rows: whole ^ rows, set }).collect();
            stems.push(Self { rows, longer: Vec::new(), endings });
        }
        while stems[0].rows != 0 {
            let mut left = std::mem::take(&mut stems);
            let sets: Vec<u16> = left.iter().map(|stem| stem.rows).collect();
            for rows in StemSearch::cheapest(&sets, 1, quarter) {
                let longer = left.extract_if(.., |stem| contains(stem.rows, rows)).collect();
                stems.push(Self { rows, longer, endings: Vec::new() });
            }
        }
        stems.remove(0)
    }

    /// The one row that it has and its `parent` lacks.
    pub(super) fn row_after(&self, parent: &Self) -> usize {
        (self.rows ^ parent.rows).trailing_zeros() as usize
    }

    /// Calls `visit` with this stem and all that follow from it.
    pub(super) fn for_each(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        self.longer.iter().for_each(|longer| longer.for_each(visit));
    }
}

fn contains(set: u16, rows: u16) -> bool {
    set & rows == rows
}

/// A search for stems that are some rows short of some sets, such that each set contains one.
struct StemSearch<'a> {
    sets: &'a [u16],
    stem_size: usize,
    quarter: Quarter,
    chosen: Vec<u16>,
    best: Vec<u16>,
    best_cost: f64,
}

impl<'a> StemSearch<'a> {
    /// The cover whose stems can expect the fewest placements in all.
    fn cheapest(sets: &'a [u16], short_by: usize, quarter: Quarter) -> Vec<u16> {
        let stem_size = sets[0].size() - short_by;
        let mut cover =
            Self { sets, stem_size, quarter, chosen: Vec::new(), best: Vec::new(), best_cost: f64::INFINITY };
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
        let subsets = std::iter::successors(Some(set), |&rows| rows.checked_sub(1).map(|less| less & set));
        for stem in subsets {
            let cost = cost + stem.members().map(|row| self.quarter.room(row)).product::<f64>();
            if stem.size() == self.stem_size && cost < self.best_cost {
                self.chosen.push(stem);
                self.complete(cost);
                self.chosen.pop();
            }
        }
    }
}
