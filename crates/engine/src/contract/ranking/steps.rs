//! A formula as steps on a stack of columns. Each step works on all candidates at once, so its dispatch costs little.

use super::Feature;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Below,
    Above,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Negate,
    Abs,
    Sqrt,
    Log,
    Exp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FormulaStep {
    Feature(Feature),
    Number(f64),
    Apply(Function),
    /// Joins the two top columns.
    Join(Operator),
    /// Joins the top column with a number on its right, which saves filling a column.
    JoinNumber(Operator, f64),
}

impl Operator {
    #[inline(always)]
    fn join(self, left: &mut [f64], right: impl Iterator<Item = f64>) {
        let pairs = left.iter_mut().zip(right);
        match self {
            Self::Add => pairs.for_each(|(left, right)| *left += right),
            Self::Subtract => pairs.for_each(|(left, right)| *left -= right),
            Self::Multiply => pairs.for_each(|(left, right)| *left *= right),
            Self::Divide => pairs.for_each(|(left, right)| *left /= right),
            Self::Power => pairs.for_each(|(left, right)| *left = libm::pow(*left, right)),
            Self::Below => pairs.for_each(|(left, right)| *left = f64::from(*left < right)),
            Self::Above => pairs.for_each(|(left, right)| *left = f64::from(*left > right)),
            Self::Min => pairs.for_each(|(left, right)| *left = left.min(right)),
            Self::Max => pairs.for_each(|(left, right)| *left = left.max(right)),
        }
    }
}

impl Function {
    /// The system's own logarithms and powers differ in their last bit, and so could choose otherwise on another machine.
    #[inline(always)]
    fn of(self, number: f64) -> f64 {
        match self {
            Self::Negate => -number,
            Self::Abs => number.abs(),
            Self::Sqrt => number.sqrt(),
            Self::Log => libm::log(number),
            Self::Exp => libm::exp(number),
        }
    }
}

/// Leaves the result for each of so many candidates at the start of the `stack`, which has room for a column a step.
#[inline(always)]
pub(super) fn evaluate(
    steps: &[FormulaStep],
    count: usize,
    stack: &mut [f64],
    mut fill: impl FnMut(Feature, &mut [f64]),
) {
    let mut end = 0;
    for &step in steps {
        match step {
            FormulaStep::Feature(feature) => {
                fill(feature, &mut stack[end..end + count]);
                end += count;
            }
            FormulaStep::Number(number) => {
                stack[end..end + count].fill(number);
                end += count;
            }
            FormulaStep::Apply(function) => {
                stack[end - count..end].iter_mut().for_each(|number| *number = function.of(*number));
            }
            FormulaStep::Join(operator) => {
                let (left, right) = stack[end - 2 * count..end].split_at_mut(count);
                operator.join(left, right.iter().copied());
                end -= count;
            }
            FormulaStep::JoinNumber(operator, number) => {
                operator.join(&mut stack[end - count..end], std::iter::repeat(number));
            }
        }
    }
}
