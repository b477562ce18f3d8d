//! The values of a vast cell, which the store has no room for. They tell the search how few are left.

use std::ops::RangeInclusive;

use crate::store::{Cell, CellView, Domain};

pub(super) struct Stencil {
    pub cell: Cell,
    /// In ascending order, each with the number of values in those before it.
    runs: Vec<(RangeInclusive<i64>, u64)>,
    pub total: u64,
}

impl Stencil {
    /// The `runs` are of the view's values. They ascend, and do not overlap.
    pub fn new(view: CellView, runs: impl Iterator<Item = RangeInclusive<i64>>) -> Self {
        let mut total = 0;
        let counted = runs.map(|run| {
            let before = total;
            total += run.end().abs_diff(*run.start()) + 1;
            (run.start() - view.offset..=run.end() - view.offset, before)
        });
        Self { cell: view.cell, runs: counted.collect(), total }
    }

    fn values_below(&self, value: i64) -> u64 {
        let place = self.runs.partition_point(|(run, _)| *run.end() < value);
        self.runs.get(place).map_or(self.total, |(run, before)| before + (value - run.start()).max(0) as u64)
    }

    /// The values of a `view` of its cell.
    pub fn runs(&self, view: CellView) -> impl Iterator<Item = (i64, i64)> {
        self.runs.iter().map(move |(run, _)| (run.start() + view.offset, run.end() + view.offset))
    }

    pub fn size(&self, domain: Domain) -> u64 {
        self.values_below(domain.hi() + 1) - self.values_below(domain.lo())
    }
}
