//! A weighted sum compared with a constant.
//!
//! What is posted goes by the number of terms: rules for one or two, a [`Sum`] that adds up afresh for a few, and a
//! [`RunningSum`](budget) that keeps a running total for many.

mod budget;
mod differs;
mod same;
mod sum;
mod triple;

use super::{Constraint, Parts, Shape, Strength};
use crate::network::{Addend, CellRule, Poster, Sum, Trigger};
use crate::store::{CellLiteral, Domains, Narrowed};
use crate::variables::{Flag, Ranges, Solution, Var};

/// With weights up to this in all, and a bound up to its square, no sum can overflow 128 bits.
const MOST_WEIGHT: u128 = 1 << 62;
/// The most terms that are quicker to add up afresh than to keep a total of.
const FEW: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    AtMost,
    Equal,
}

/// The `truth` says whether the sum of the terms stands in the relation to the bound.
pub(crate) struct Linear {
    terms: Vec<(i64, Var)>,
    relation: Relation,
    bound: i128,
    truth: Flag,
    pub strength: Strength,
}

impl Linear {
    /// `None` if the numbers are so large that the sum might overflow.
    pub fn new(terms: Vec<(i64, Var)>, relation: Relation, bound: i128, truth: Flag) -> Option<Self> {
        let weight: u128 = terms.iter().map(|&(weight, _)| u128::from(weight.unsigned_abs())).sum();
        let fits = weight <= MOST_WEIGHT && bound.unsigned_abs() <= MOST_WEIGHT * MOST_WEIGHT;
        fits.then_some(Self { terms, relation, bound, truth, strength: Strength::Usual })
    }

    /// With one term for each cell that is no constant.
    fn over_cells(&self, poster: &Poster<'_>) -> Sum {
        let mut bound = self.bound;
        let mut weights = Vec::new();
        for &(weight, var) in &self.terms {
            let view = poster.view(var);
            bound -= i128::from(weight) * i128::from(view.offset);
            weights.push((view.cell, weight));
        }
        Sum::of(weights, bound)
    }

    /// Closes what ends follow from `sign * sum <= sign * bound`.
    fn close_one_way(&self, sign: i64, ranges: &mut Ranges) {
        let terms = || {
            self.terms.iter().filter(|&&(weight, _)| weight != 0).map(|&(weight, var)| (sign * weight, var))
        };
        let least = |(weight, var): (i64, Var)| {
            Some(i128::from(weight) * i128::from(if weight > 0 { ranges.lo(var) } else { ranges.hi(var) }?))
        };
        let leasts: Vec<Option<i128>> = terms().map(least).collect();
        let open = leasts.iter().filter(|least| least.is_none()).count();
        let slack = i128::from(sign) * self.bound - leasts.iter().flatten().sum::<i128>();
        for ((weight, var), own) in terms().zip(leasts).filter(|(_, own)| open == usize::from(own.is_none()))
        {
            let most = (slack + own.unwrap_or(0)).div_euclid(weight.abs().into());
            ranges.narrow(var, (weight < 0).then_some(-most), (weight > 0).then_some(most));
        }
    }
}

impl Constraint for Linear {
    fn holds(&self, solution: &Solution) -> bool {
        let sum: i128 =
            self.terms.iter().map(|&(weight, var)| i128::from(weight) * i128::from(solution[var])).sum();
        let is_related = if self.relation == Relation::Equal { sum == self.bound } else { sum <= self.bound };
        is_related == solution.is_true(self.truth)
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let (mut sum, truth) = (self.over_cells(poster), poster.literal(self.truth));
        let is_divisible = sum.reduce();
        match self.relation {
            Relation::AtMost => post_whether_at_most(poster, sum, truth),
            Relation::Equal if is_divisible => {
                poster.record(&sum.negated(0), truth);
                poster.record(&sum, truth);
                post_equal(poster, sum, truth, self.strength)
            }
            Relation::Equal => poster.store.make_true(!truth),
        }
    }

    fn parts(&self) -> Parts {
        let (weights, vars): (Vec<i64>, Vec<Var>) = self.terms.iter().copied().unzip();
        let rest = [self.relation as i64, (self.bound >> 64) as i64, self.bound as i64, self.strength as i64];
        Parts::of("linear").vars(&vars).flags(&[self.truth]).numbers(weights).numbers(rest)
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Sum(&self.terms, self.bound)
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        if ranges.is_true(self.truth) {
            self.close_one_way(1, ranges);
            if self.relation == Relation::Equal {
                self.close_one_way(-1, ranges);
            }
        }
    }

    fn alias(&self, ranges: &Ranges) -> Option<(Var, Var, i128)> {
        if self.relation != Relation::Equal || !ranges.is_true(self.truth) {
            return None;
        }
        let mut open = self.terms.iter().filter(|&&(_, var)| ranges.value(var).is_none());
        let (&(weight, x), &(other_weight, y)) = (open.next()?, open.next()?);
        let constant =
            |&(weight, var): &(i64, Var)| Some(i128::from(weight) * i128::from(ranges.value(var)?));
        let gap = self.bound - self.terms.iter().filter_map(constant).sum::<i128>();
        (open.next().is_none() && weight.abs() == 1 && other_weight == -weight)
            .then(|| (x, y, gap * i128::from(weight)))
    }
}

/// The least and the greatest that the sum can be, by what the cells started with.
fn initial_range(sum: &Sum, store: &Domains) -> (i128, i128) {
    let total = |is_negated: bool| -> i128 {
        let terms = sum.terms.iter().filter(|term| term.side.is_negated() == is_negated);
        terms.map(|term| i128::from(term.weight) * i128::from(store.initial_span(term.side.cell()))).sum()
    };
    (-total(true), total(false))
}

/// The `truth` says whether the sum is at most its bound.
pub(super) fn post_whether_at_most(poster: &mut Poster<'_>, sum: Sum, truth: CellLiteral) -> Narrowed {
    let opposite = sum.negated(-1);
    poster.record(&opposite, !truth);
    poster.record(&sum, truth);
    post_at_most(poster, opposite, !truth)?;
    post_at_most(poster, sum, truth)
}

/// The `guard` implies that the sum is at most its bound.
pub(super) fn post_at_most(poster: &mut Poster<'_>, sum: Sum, guard: CellLiteral) -> Narrowed {
    let (least, most) = initial_range(&sum, &poster.store);
    if guard == CellLiteral::FALSE || most <= sum.bound {
        return Ok(());
    }
    if least > sum.bound {
        return poster.store.make_true(!guard);
    }
    match sum.terms[..] {
        [Addend { side, weight: 1 }] => {
            let bound = sum.bound as i64;
            if guard != CellLiteral::TRUE {
                poster.on(Trigger::Rise(side), CellRule::Imply { side, threshold: bound + 1, then: !guard });
            }
            poster.when(guard, CellRule::Raise { side: side.opposite(), least: -bound })
        }
        [Addend { side: x, weight: 1 }, Addend { side: y, weight: 1 }] => {
            [(x, y), (y, x)].into_iter().try_for_each(|(from, other)| {
                let push = CellRule::Push { from, gap: -sum.bound as i64, to: other.opposite(), guard };
                poster.on(Trigger::Rise(guard.0), push);
                poster.now_and_on(from, push)
            })
        }
        _ => {
            if sum.terms.len() > FEW && budget::fits(most - least) {
                let slack = (sum.bound - least) as i64;
                budget::post(poster, sum, slack, guard);
            } else {
                sum.post_at_most(poster, guard);
            }
            Ok(())
        }
    }
}

/// The `truth` says whether the sum equals its bound.
fn post_equal(poster: &mut Poster<'_>, sum: Sum, truth: CellLiteral, strength: Strength) -> Narrowed {
    let (least, most) = initial_range(&sum, &poster.store);
    if !(least..=most).contains(&sum.bound) {
        return poster.store.make_true(!truth);
    }
    match sum.terms[..] {
        [] => return poster.store.make_true(truth),
        [Addend { side, .. }] => return poster.equality(side.cell(), sum.bound.abs() as i64, truth),
        [Addend { side: x, weight: 1 }, Addend { side: y, weight: 1 }]
            if x.is_negated() != y.is_negated() =>
        {
            let (x, y) = if y.is_negated() { (x, y) } else { (y, x) };
            same::post(poster, x.cell().plus(0), y.cell().plus(sum.bound as i64), truth);
            return Ok(());
        }
        _ => {}
    }
    if truth != CellLiteral::TRUE {
        differs::post(poster, sum.clone(), !truth);
    }
    if sum.terms.len() > FEW {
        post_at_most(poster, sum.negated(0), truth)?;
        post_at_most(poster, sum, truth)?;
    } else if truth == CellLiteral::TRUE && triple::suits(&sum, poster, strength) {
        triple::post(poster, sum, strength);
    } else if truth != CellLiteral::FALSE {
        sum.post_equal(poster, truth);
    }
    Ok(())
}
