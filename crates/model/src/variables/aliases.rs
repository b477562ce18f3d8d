//! Variables that differ by a constant, and so share a cell.

use super::Var;
use crate::store::{Cell, CellView, Domains};

/// A forest in which each variable is its parent plus an offset.
pub struct Aliases {
    parents: Vec<(usize, i128)>,
    /// For a root, the range that its whole tree allows it.
    ranges: Vec<(i128, i128)>,
    sizes: Vec<u32>,
    pub is_refuted: bool,
}

impl Aliases {
    pub fn new(ranges: &[(i64, i64)]) -> Self {
        Self {
            parents: (0..ranges.len()).map(|index| (index, 0)).collect(),
            ranges: ranges.iter().map(|&(lo, hi)| (lo.into(), hi.into())).collect(),
            sizes: vec![1; ranges.len()],
            is_refuted: ranges.iter().any(|(lo, hi)| lo > hi),
        }
    }

    fn root(&self, mut index: usize) -> (usize, i128) {
        let mut offset = 0;
        while self.parents[index].0 != index {
            offset += self.parents[index].1;
            index = self.parents[index].0;
        }
        (index, offset)
    }

    /// Says that `x = y + gap`.
    pub fn join(&mut self, x: Var, y: Var, gap: i128) {
        let ((x, x_offset), (y, y_offset)) = (self.root(x.index()), self.root(y.index()));
        let gap = gap + y_offset - x_offset;
        let (child, parent, gap) = if self.sizes[x] <= self.sizes[y] { (x, y, gap) } else { (y, x, -gap) };
        let lo = self.ranges[parent].0.max(self.ranges[child].0 - gap);
        let hi = self.ranges[parent].1.min(self.ranges[child].1 - gap);
        if lo > hi || (child == parent && gap != 0) {
            self.is_refuted = true;
        } else if child != parent {
            (self.parents[child], self.ranges[parent]) = ((parent, gap), (lo, hi));
            self.sizes[parent] += self.sizes[child];
        }
    }

    /// Each variable's view, of a new cell unless it is a constant.
    pub fn place_in(&self, store: &mut Domains) -> Vec<CellView> {
        let mut cells = vec![None; self.parents.len()];
        let view = |index| {
            let (root, offset) = self.root(index);
            let (lo, hi) = self.ranges[root];
            let new_cell = || if lo < hi { store.add_cell((hi - lo) as i64) } else { Cell::ZERO };
            cells[root].get_or_insert_with(new_cell).plus((lo + offset) as i64)
        };
        (0..self.parents.len()).map(view).collect()
    }
}
