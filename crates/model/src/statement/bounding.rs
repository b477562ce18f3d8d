//! Closing the open ends of ranges with the bounds that the constraints prove.

use std::collections::BTreeSet;

use super::Model;
use crate::variables::{Ranges, Var};

impl Model {
    /// The ranges, with as many ends closed as can be.
    pub(super) fn proved_ranges(&self, mut ranges: Ranges) -> Ranges {
        if self.vars.iter().all(|&var| ranges.closed(var).is_some()) {
            return ranges;
        }
        let (mut constraints_of, mut sizes) = (vec![Vec::new(); self.vars.len()], Vec::new());
        // Short constraints go first, so that a long one is not read anew for each of its variables.
        let mut queue = BTreeSet::new();
        for (place, constraint) in self.constraints.iter().enumerate() {
            let vars = constraint.parts().vars;
            sizes.push(vars.len());
            for var in vars.into_iter().filter(|&var| ranges.closed(var).is_none()) {
                constraints_of[var.index()].push(place);
                queue.insert((sizes[place], place));
            }
        }
        while let Some((_, place)) = queue.pop_first() {
            self.constraints[place].close_ranges(&mut ranges);
            for var in ranges.newly_closed.drain(..) {
                queue.extend(constraints_of[var.index()].iter().map(|&place| (sizes[place], place)));
            }
        }
        ranges
    }

    /// A variable that may have values beyond the limit, unless there is plainly no solution.
    pub(super) fn first_open(&self, ranges: &Ranges) -> Option<Var> {
        let is_refuted = self.vars.iter().any(|&var| ranges.closed(var).is_some_and(|(lo, hi)| lo > hi));
        self.vars.iter().copied().find(|&var| !is_refuted && ranges.closed(var).is_none())
    }

    /// A variable that may lie beyond the limit in a solution whose objective is between these ends.
    pub(crate) fn unbounded_between(&self, lo: Option<i64>, hi: Option<i64>) -> Option<Var> {
        let mut ranges = self.ranges.clone();
        if let Some(objective) = self.objective {
            ranges.narrow(objective, lo.map(i128::from), hi.map(i128::from));
        }
        self.first_open(&self.proved_ranges(ranges))
    }
}
