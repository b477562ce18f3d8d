//! Closing the open ends of ranges with the bounds that the constraints prove.

use std::collections::VecDeque;

use super::Model;
use crate::model::variables::{Ranges, Var};

impl Model {
    /// The ranges, with as many ends closed as can be.
    pub(super) fn proved_ranges(&self, mut ranges: Ranges) -> Ranges {
        if self.vars.iter().all(|&var| ranges.closed(var).is_some()) {
            return ranges;
        }
        let mut constraints_of = vec![Vec::new(); self.vars.len()];
        let (mut queue, mut is_queued) = (VecDeque::new(), vec![false; self.constraints.len()]);
        let enqueue = |queue: &mut VecDeque<usize>, is_queued: &mut [bool], place: usize| {
            if !std::mem::replace(&mut is_queued[place], true) {
                queue.push_back(place);
            }
        };
        for (place, constraint) in self.constraints.iter().enumerate() {
            for var in constraint.parts().vars.into_iter().filter(|&var| ranges.closed(var).is_none()) {
                constraints_of[var.index()].push(place);
                enqueue(&mut queue, &mut is_queued, place);
            }
        }
        while let Some(place) = queue.pop_front() {
            is_queued[place] = false;
            self.constraints[place].bound(&mut ranges);
            for var in ranges.newly_closed.drain(..) {
                constraints_of[var.index()]
                    .iter()
                    .for_each(|&place| enqueue(&mut queue, &mut is_queued, place));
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
