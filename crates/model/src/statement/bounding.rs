//! Closing the open ends of ranges with the bounds that the constraints prove.

use std::collections::BTreeSet;

use super::Model;
use crate::constraints::{Constraint, Shape};
use crate::variables::{LIMIT, Ranges, Var};

impl Model {
    /// The ranges, with as many ends closed as can be.
    pub(crate) fn proved_ranges(&self, mut ranges: Ranges) -> Ranges {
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
    pub(crate) fn first_open(&self, ranges: &Ranges) -> Option<Var> {
        let is_refuted = self.vars.iter().any(|&var| ranges.closed(var).is_some_and(|(lo, hi)| lo > hi));
        self.vars.iter().copied().find(|&var| !is_refuted && ranges.closed(var).is_none())
    }

    /// A variable that may lie beyond the limit in a solution.
    pub(crate) fn unbounded(&self) -> Option<Var> {
        self.first_open(&self.proved_ranges(self.ranges.clone()))
    }

    /// Whether there may be solutions with an objective between these ends, though none is within the limit.
    pub(crate) fn may_hide_solutions(&self, lo: Option<i64>, hi: Option<i64>) -> bool {
        let mut ranges = self.ranges.clone();
        if let Some(objective) = self.objective {
            ranges.narrow(objective, lo.map(i128::from), hi.map(i128::from));
        }
        let ranges = self.proved_ranges(ranges);
        let asked = lo.into_iter().chain(hi).map(|end| end.abs() as f64).fold(0.0, f64::max);
        self.first_open(&ranges).is_some()
            && self.smallest_solution(&ranges, asked).is_none_or(|size| size >= LIMIT as f64 / 2.0)
    }

    /// A size that the values of some solution keep within, if there is any solution.
    ///
    /// With the closed variables fixed and each comparison decided, the `n` open ones are under linear inequalities. If those
    /// have a solution in integers, they have one within `n + 1` times their greatest subdeterminant. Such a determinant
    /// is at most `n + 1` times the greatest constant, times the lengths of the `n` longest rows.
    fn smallest_solution(&self, ranges: &Ranges, mut constant: f64) -> Option<f64> {
        let is_open = |var: Var| ranges.closed(var).is_none();
        let size = |var: Var| {
            ranges.lo(var).into_iter().chain(ranges.hi(var)).map(i64::abs).max().unwrap_or(0) as f64
        };
        let (open, mut lengths) = (self.vars.iter().filter(|&&var| is_open(var)).count(), Vec::new());
        let mut has_comparisons = false;
        let touches_open = |constraint: &&dyn Constraint| constraint.parts().vars.into_iter().any(is_open);
        for constraint in self.constraints.iter().map(|constraint| &**constraint).filter(touches_open) {
            let own = match constraint.shape() {
                Shape::Sum(terms, bound) => {
                    let open_weights = terms
                        .iter()
                        .filter(|&&(_, var)| is_open(var))
                        .map(|&(weight, _)| weight.abs() as f64);
                    // A variable may come twice, so the weights are added up and not squared.
                    lengths.push(open_weights.sum::<f64>().max(1.0));
                    terms.iter().map(|&(weight, var)| weight.abs() as f64 * size(var)).sum::<f64>()
                        + bound.abs() as f64
                }
                Shape::Comparisons => {
                    has_comparisons = true;
                    let parts = constraint.parts();
                    let sizes = parts
                        .vars
                        .into_iter()
                        .map(size)
                        .chain(parts.numbers.iter().map(|number| number.abs() as f64));
                    3.0 * sizes.fold(0.0, f64::max)
                }
                Shape::Other => return None,
            };
            constant = constant.max(own);
        }
        constant =
            self.vars.iter().filter(|&&var| is_open(var)).map(|&var| size(var)).fold(constant, f64::max);
        lengths.extend(std::iter::repeat_n(3.0, if has_comparisons { open } else { 0 }));
        lengths.sort_by(|one, other| other.total_cmp(one));
        Some((open as f64 + 1.0).powi(2) * (constant + 1.0) * lengths.iter().take(open).product::<f64>())
    }
}
