//! The least and the greatest value of each variable, where those are known.

use std::ops::RangeInclusive;

use super::{Flag, LIMIT, Var};

/// A variable that stands for an expression, or that a file left unbounded, starts with open ends. Constraints close
/// them with bounds that are proved, so that no solution is lost to [`LIMIT`] without anyone knowing.
#[derive(Clone, Default)]
pub struct Ranges {
    ends: Vec<(Option<i64>, Option<i64>)>,
    /// The variables that have had an end closed since this was last emptied.
    pub newly_closed: Vec<Var>,
}

impl Ranges {
    pub fn push(&mut self, lo: Option<i64>, hi: Option<i64>) {
        self.ends.push((lo, hi));
    }

    pub fn lo(&self, var: Var) -> Option<i64> {
        self.ends[var.index()].0
    }

    pub fn hi(&self, var: Var) -> Option<i64> {
        self.ends[var.index()].1
    }

    pub fn closed(&self, var: Var) -> Option<(i64, i64)> {
        self.lo(var).zip(self.hi(var))
    }

    pub fn value(&self, var: Var) -> Option<i64> {
        self.closed(var).filter(|(lo, hi)| lo == hi).map(|(lo, _)| lo)
    }

    pub fn is_true(&self, flag: Flag) -> bool {
        self.value(flag.var) == Some(i64::from(!flag.is_negated))
    }

    /// A variable's range, with the limit for an end that is open.
    pub fn clamped(&self, var: Var) -> RangeInclusive<i64> {
        self.lo(var).unwrap_or(-LIMIT)..=self.hi(var).unwrap_or(LIMIT)
    }

    /// Takes in bounds that every solution keeps to. Those beyond the limit are of no use.
    pub fn narrow(&mut self, var: Var, lo: Option<i128>, hi: Option<i128>) {
        let usable = |end: Option<i128>| end.filter(|end| end.abs() <= LIMIT.into()).map(|end| end as i64);
        let (lo, hi) = (usable(lo), usable(hi));
        let (old_lo, old_hi) = self.ends[var.index()];
        if (old_lo.is_none() && lo.is_some()) || (old_hi.is_none() && hi.is_some()) {
            self.newly_closed.push(var);
        }
        self.ends[var.index()] = (old_lo.into_iter().chain(lo).max(), old_hi.into_iter().chain(hi).min());
    }

    pub fn narrow_to(&mut self, var: Var, lo: i64, hi: i64) {
        self.narrow(var, Some(lo.into()), Some(hi.into()));
    }

    /// Narrows `var` to the least range that holds those of all the `options`.
    pub fn narrow_to_one_of(&mut self, var: Var, options: &[Var]) {
        let lo = options.iter().try_fold(LIMIT, |lo, &option| Some(lo.min(self.lo(option)?)));
        let hi = options.iter().try_fold(-LIMIT, |hi, &option| Some(hi.max(self.hi(option)?)));
        self.narrow(var, lo.map(i128::from), hi.map(i128::from));
    }
}
