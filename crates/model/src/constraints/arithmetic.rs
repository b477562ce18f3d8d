//! Products, quotients, remainders, powers and absolute values.
//!
//! Each operation only says what range its result can have for ranges of its operands. An operand's ends are then found
//! by bisection: a part at one end goes if all that it can yield misses the result.

use super::{Constraint, Parts};
use crate::network::{
    Because, Explained, Poster, Price, Propagated, Propagator, Purpose, Scratch, Sleep, Wakeup,
};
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
    /// Rounds down.
    FloorDivide,
    /// Has the sign of the divisor.
    Modulo,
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
            Operation::FloorDivide => (left * right.signum()).checked_div_euclid(right.abs()),
            Operation::Modulo => {
                (left * right.signum()).checked_rem_euclid(right.abs()).map(|rest| rest * right.signum())
            }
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
        let by_quotients = poster.purpose() != Purpose::FirstPlan;
        poster
            .add(Bisection { operation, operands: [left, right], result, by_quotients }, Price::Cheap, scope)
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
            (Operation::Remainder | Operation::Modulo, Some(right), _) => {
                keep_within(self.result, size(right))
            }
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

/// The range of what `divide` makes of the numbers, which all fit in 64 bits.
#[inline(always)]
fn quotients(x: WideRange, y: WideRange, divide: impl Fn(i64, i64) -> i64) -> Option<WideRange> {
    let divisors = [(y.0, y.1.min(-1)), (y.0.max(1), y.1)].into_iter().filter(|(lo, hi)| lo <= hi);
    let corners = divisors.flat_map(|(lo, hi)| [(x.0, lo), (x.0, hi), (x.1, lo), (x.1, hi)]);
    hull(corners.map(|(dividend, divisor)| divide(dividend as i64, divisor as i64).into()))
}

fn divide_down(dividend: i64, divisor: i64) -> i64 {
    dividend / divisor - i64::from(dividend % divisor != 0 && (dividend < 0) != (divisor < 0))
}

/// Narrows the range of the `remainders` where all the `quotients` are the same.
fn by_quotient(remainders: WideRange, x: WideRange, y: WideRange, quotients: WideRange) -> Option<WideRange> {
    if quotients.0 != quotients.1 {
        return Some(remainders);
    }
    let (least, most) = hull([quotients.0 * y.0, quotients.0 * y.1])?;
    Some((remainders.0.max(x.0 - most), remainders.1.min(x.1 - least)))
}

impl Operation {
    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder | Self::FloorDivide | Self::Modulo)
    }

    /// A range that holds every result, if there is any. For single values it is exact.
    #[inline(always)]
    fn image(self, x: WideRange, y: WideRange) -> Option<WideRange> {
        match self {
            Self::Times => hull([x.0 * y.0, x.0 * y.1, x.1 * y.0, x.1 * y.1]),
            Self::Absolute => Some((x.0.max(-x.1).max(0), size(x))),
            Self::Divide => quotients(x, y, |dividend, divisor| dividend / divisor),
            Self::FloorDivide => quotients(x, y, divide_down),
            Self::Modulo => {
                by_quotient(((y.0 + 1).min(0), (y.1 - 1).max(0)), x, y, quotients(x, y, divide_down)?)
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
    /// Whether a remainder goes by the quotient even where the divisor is open.
    by_quotients: bool,
}

impl Bisection {
    #[inline(always)]
    fn image(&self, x: WideRange, y: WideRange) -> Option<WideRange> {
        let image = self.operation.image(x, y)?;
        if self.operation == Operation::Remainder && self.by_quotients && y.0 < y.1 {
            return by_quotient(image, x, y, Operation::Divide.image(x, y)?);
        }
        Some(image)
    }
}

fn interval(store: &Domains, view: CellView) -> WideRange {
    (store.lo(view).into(), store.hi(view).into())
}

/// The least number in `0..=most` that `passes`, where all above one that passes do so too.
fn least_passing(most: i128, passes: impl Fn(i128) -> bool) -> i128 {
    // It is mostly small, so the steps start small.
    let (mut failing, mut passing) = (-1, 0);
    while passing <= most && !passes(passing) {
        (failing, passing) = (passing, (4 * passing + 1).min(most + 1));
    }
    while passing - failing > 1 {
        let middle = (failing + passing) / 2;
        if passes(middle) { passing = middle } else { failing = middle }
    }
    passing
}

impl Propagator for Bisection {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let operands = self.operands.map(|view| interval(store, view));
        let (lo, hi) = self.image(operands[0], operands[1]).ok_or(Conflict)?;
        let clamped = |end: i128| end.clamp((i64::MIN / 2).into(), (i64::MAX / 2).into()) as i64;
        store.within(self.result, clamped(lo), clamped(hi))?;
        let result = interval(store, self.result);
        for (place, (lo, hi)) in operands.into_iter().enumerate().filter(|(_, (lo, hi))| lo < hi) {
            let can_yield = |part: WideRange| {
                let (x, y) = if place == 0 { (part, operands[1]) } else { (operands[0], part) };
                self.image(x, y).is_some_and(|(lo, hi)| lo <= result.1 && result.0 <= hi)
            };
            let least = lo + least_passing(hi - lo, |length| can_yield((lo, lo + length)));
            let most = hi - least_passing(hi - lo, |length| can_yield((hi - length, hi)));
            store.within(self.operands[place], least as i64, most as i64)?;
        }
        Ok(Sleep::settled_if(operands == self.operands.map(|view| interval(store, view))))
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        let views = [self.operands[0], self.operands[1], self.result];
        let mut ends = views.map(|view| [because.lo(view), because.hi(view)]);
        let misses = |ends: &[[i64; 2]; 3]| {
            let [x, y, result] = ends.map(|[lo, hi]| (i128::from(lo), i128::from(hi)));
            self.image(x, y).is_none_or(|(lo, hi)| hi < result.0 || result.1 < lo)
        };
        misses(&ends).then_some(())?;
        for (place, &view) in views.iter().enumerate() {
            for (end, given) in <[i64; 2]>::from(because.given_ends(view)).into_iter().enumerate() {
                let own = std::mem::replace(&mut ends[place][end], given);
                ends[place][end] = if misses(&ends) { given } else { own };
            }
            because.at_least(view, ends[place][0]);
            because.at_most(view, ends[place][1]);
        }
        Some(())
    }

    fn steps(&self, _cells: usize) -> usize {
        40
    }
}
