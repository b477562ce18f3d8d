//! Products, quotients, remainders, powers and absolute values.
//!
//! Each operation only says what range its result can have for ranges of its operands. An operand's ends are then found
//! by bisection: a part at one end goes if all that it can yield misses the result.

use super::{Constraint, Parts};
use crate::network::{Cost, Poster, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellView, Conflict, Domains, Narrowed};
use crate::variables::{Ranges, Solution, Var};

/// Stands for any power that is greater.
const HUGE: i128 = 1 << 100;

/// The least and the greatest value.
type WideRange = (i128, i128);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Times,
    /// Rounds towards zero.
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    /// A negative exponent gives 1 divided by the power, rounded towards zero.
    Power,
    /// Of the first operand.
    Absolute,
}

/// `result = left operation right`.
pub(crate) struct Arithmetic {
    pub operation: Operation,
    pub left: Var,
    pub right: Var,
    pub result: Var,
}

impl Constraint for Arithmetic {
    fn holds(&self, solution: &Solution) -> bool {
        let (left, right) = (solution[self.left], solution[self.right]);
        let result = match self.operation {
            Operation::Times => left.checked_mul(right),
            Operation::Divide => left.checked_div(right),
            Operation::Remainder => left.checked_rem(right),
            Operation::Absolute => Some(left.abs()),
            Operation::Power => match left {
                0 if right < 0 => None,
                0 => Some((right == 0).into()),
                1 | -1 => Some(if right % 2 == 0 { 1 } else { left }),
                _ if right < 0 => Some(0),
                _ => u32::try_from(right).ok().and_then(|exponent| left.checked_pow(exponent)),
            },
        };
        result == Some(solution[self.result])
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let [left, mut right, result] = [self.left, self.right, self.result].map(|var| poster.view(var));
        let mut operation = self.operation;
        if operation == Operation::Times && left == right {
            (operation, right) = (Operation::Power, CellView::default().plus(2));
        }
        let scope = [left.cell, right.cell, result.cell];
        poster
            .add(Bisection { operation, operands: [left, right], result }, Cost::Cheap, scope)
            .on_each(Wakeup::Ends);
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("arithmetic").vars(&[self.left, self.right, self.result]).numbers([self.operation as i64])
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        let closed = |var| {
            ranges.closed(var).map(|(lo, hi)| (i128::from(lo), i128::from(hi))).filter(|(lo, hi)| lo <= hi)
        };
        let (left, right, result) = (closed(self.left), closed(self.right), closed(self.result));
        if let Some((left, right)) = left.zip(right) {
            let (lo, hi) = self.operation.image(left, right).unwrap_or((0, 0));
            ranges.narrow(self.result, Some(lo), Some(hi));
        }
        let mut keep_within = |var, size: i128| ranges.narrow(var, Some(-size), Some(size));
        match (self.operation, right, result) {
            (Operation::Absolute, _, Some(result)) => keep_within(self.left, size(result)),
            (Operation::Remainder, Some(right), _) => keep_within(self.result, size(right)),
            (Operation::Times, _, Some(result)) if result.0 > 0 || result.1 < 0 => {
                keep_within(self.left, size(result));
                keep_within(self.right, size(result));
            }
            _ => {}
        }
    }
}

fn size((lo, hi): WideRange) -> i128 {
    hi.max(-lo)
}

fn hull(values: impl IntoIterator<Item = i128>) -> Option<WideRange> {
    values
        .into_iter()
        .map(|value| (value, value))
        .reduce(|(lo, hi), (value, _)| (lo.min(value), hi.max(value)))
}

fn power(base: i128, exponent: i128) -> i128 {
    // Past 128, only whether the exponent is odd still makes a difference.
    base.saturating_pow(exponent.min(128 + exponent % 2) as u32).clamp(-HUGE, HUGE)
}

impl Operation {
    /// A range that holds every result, if there is any. For single values it is exact.
    #[inline(always)]
    fn image(self, x: WideRange, y: WideRange) -> Option<WideRange> {
        match self {
            Self::Times => hull([x.0 * y.0, x.0 * y.1, x.1 * y.0, x.1 * y.1]),
            Self::Absolute => Some((x.0.max(-x.1).max(0), size(x))),
            Self::Divide => {
                let divisors =
                    [y.0, y.1, -1, 1].into_iter().filter(|&own| own != 0 && (y.0..=y.1).contains(&own));
                hull(divisors.flat_map(|divisor| [x.0 / divisor, x.1 / divisor]))
            }
            Self::Remainder if y == (0, 0) => None,
            Self::Remainder if y.0 == y.1 && x.0 / y.0 == x.1 / y.0 => Some((x.0 % y.0, x.1 % y.0)),
            Self::Remainder => Some((x.0.clamp(1 - size(y), 0), x.1.clamp(0, size(y) - 1))),
            Self::Power => power_image(x, y),
        }
    }
}

/// The extremes are at the ends, or at small bases, for the two exponents at either end and those around zero.
fn power_image(x: WideRange, y: WideRange) -> Option<WideRange> {
    let within = |(lo, hi): WideRange| move |value: &i128| (lo..=hi).contains(value);
    let bases = [x.0, x.1, -1, 0, 1].into_iter().filter(within(x));
    let exponents = [y.0, y.0 + 1, y.1 - 1, y.1, -1, 0, 1].into_iter().filter(within(y));
    let result = |base: i128, exponent: i128| match exponent {
        0.. => Some(power(base, exponent)),
        _ => 1_i128.checked_div(power(base, -exponent)),
    };
    hull(bases.flat_map(|base| exponents.clone().filter_map(move |exponent| result(base, exponent))))
}

struct Bisection {
    operation: Operation,
    operands: [CellView; 2],
    result: CellView,
}

fn interval(store: &Domains, view: CellView) -> WideRange {
    (store.lo(view).into(), store.hi(view).into())
}

/// The least number in `0..=most` that `passes`, where all above one that passes do so too.
fn least_passing(most: i128, passes: impl Fn(i128) -> bool) -> i128 {
    if passes(0) {
        return 0;
    }
    let (mut failing, mut passing) = (0, most + 1);
    while passing - failing > 1 {
        let middle = (failing + passing) / 2;
        if passes(middle) { passing = middle } else { failing = middle }
    }
    passing
}

impl Propagator for Bisection {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let operands = self.operands.map(|view| interval(store, view));
        let (lo, hi) = self.operation.image(operands[0], operands[1]).ok_or(Conflict)?;
        let clamped = |end: i128| end.clamp((i64::MIN / 2).into(), (i64::MAX / 2).into()) as i64;
        store.within(self.result, clamped(lo), clamped(hi))?;
        let result = interval(store, self.result);
        for (place, (lo, hi)) in operands.into_iter().enumerate().filter(|(_, (lo, hi))| lo < hi) {
            let can_yield = |part: WideRange| {
                let (x, y) = if place == 0 { (part, operands[1]) } else { (operands[0], part) };
                self.operation.image(x, y).is_some_and(|(lo, hi)| lo <= result.1 && result.0 <= hi)
            };
            let least = lo + least_passing(hi - lo, |length| can_yield((lo, lo + length)));
            let most = hi - least_passing(hi - lo, |length| can_yield((hi - length, hi)));
            store.within(self.operands[place], least as i64, most as i64)?;
        }
        Ok(Sleep::settled_if(operands == self.operands.map(|view| interval(store, view))))
    }
}
